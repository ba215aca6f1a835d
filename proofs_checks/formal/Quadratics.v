(** Which quadratics have a prior, and what that prior is. *)

From Tweedie Require Import Gaussian Identifiability.

(** The convexity of c bounds β₂ below. *)
Lemma curvature_bound F b0 b1 b2 : has_marginal (normal 1) F (log_quadratic b0 b1 b2) -> -1/2 <= b2.
Proof.
  intros [Finite E]; pose proof (proj1 (convexity F Finite 1 (-1)) (1 / 2) ltac:(lra)) as Convex.
  unfold c, log_m in Convex; rewrite !E in Convex; unfold log_quadratic in Convex.
  rewrite !ln_exp in Convex; lra.
Qed.

(** Take H = e^(−μ²/2) dF to be a multiple of N(β₁, 1 + 2β₂). *)
Lemma quadratic_has_prior b0 b1 b2 :
  -1/2 <= b2 -> exists F, has_marginal (normal 1) F (log_quadratic b0 b1 b2).
Proof.
  intros Hb; set (w mu := sqrt (2 * PI * 1) * exp (b0 + mu ^ 2 / 2)).
  assert (Cw : continuity w) by (unfold w; continuous).
  assert (Pos : forall mu, 0 < w mu) by (intros; unfold w; positive).
  set (F := weighted (gaussian b1 (1 + 2 * b2)) w Cw Pos); exists F.
  enough (H : forall y, is_integral F (normal 1 y) (log_quadratic b0 b1 b2 y))
    by (split; intros y; apply (H y)).
  intros y; apply (is_integral_ext (F := gaussian b1 (1 + 2 * b2))
    (is_integral_scal (exp (b0 - y ^ 2 / 2)) (gaussian_mgf b1 (1 + 2 * b2) y ltac:(lra)))).
  - intros mu; unfold normal, w; field_simplify; [|apply Rgt_not_eq, Rlt_gt; positive].
    rewrite <- !exp_plus; f_equal; field.
  - unfold log_quadratic; rewrite <- exp_plus; f_equal; field.
Qed.

Lemma quadratic_is_normal b1 b2 : b2 < 0 ->
  let a := - b1 / (2 * b2) in let v := -1 / (2 * b2) - 1 in
  forall y, normal (1 + v) y a = log_quadratic (ln (normal (1 + v) 0 a)) b1 b2 y.
Proof.
  intros Hb a v y; assert (0 < 1 + v)
    by (replace (1 + v) with (/ (2 * - b2)); [positive|unfold v; field; lra]).
  unfold log_quadratic; rewrite Rplus_assoc, exp_plus, exp_ln by now apply normal_pos.
  unfold normal; symmetry; unfold Rdiv; rewrite Rmult_comm, <- Rmult_assoc, <- exp_plus.
  do 2 f_equal; unfold a, v; field; lra.
Qed.

Lemma bell_below_arctangent u : bell u <= 4 * (atan (u + 1) - atan u).
Proof.
  destruct (mean_value atan (fun x => / (1 + x ^ 2)) u (u + 1)) as (x & Hx & ->);
    [intros; apply is_derive_Reals, derivable_pt_lim_atan|].
  rewrite Rmin_left, Rmax_right in Hx by lra.
  replace (4 * _) with (/ ((1 + x ^ 2) / 4)) by (field; nra).
  unfold bell; rewrite Ropp_div, exp_Ropp; apply Rinv_le_contravar; [nra|].
  pose proof (exp_ineq1_le (u ^ 2 / 2)); pose proof (pow2_ge_0 (2 * u - x)).
  assert ((x - u) ^ 2 <= 1) by nra; lra.
Qed.

(** Under a probability, m(y) + m(−y) is at most the increment of a bounded function. So it does
    not stay away from 0. *)
Lemma proper_marginal_decays F d : probability F -> 0 < d ->
  ~ forall y, d <= marginal (normal 1) F y + marginal (normal 1) F (- y).
Proof.
  intros P Hd Above; set (A y := integral F (fun mu => atan (y - mu))).
  assert (Bounded : forall u, Rabs (atan u) <= PI / 2)
    by (intros u; pose proof (atan_bound u); apply Rabs_le; lra).
  assert (IA : forall y, is_integral F (fun mu => atan (y - mu)) (A y)).
  { intros y; apply integrates, (integrable_bounded _ (PI / 2) P); [|intros; apply Bounded].
    pose proof (derivable_continuous _ derivable_pt_atan); continuous. }
  assert (Range : forall y, - (PI / 2 * 1) <= A y <= PI / 2 * 1).
  { intros y; apply Rabs_le_between, (is_integral_abs_le (IA y) (is_integral_scal _ P)).
    intros; rewrite Rmult_1_r; apply Bounded. }
  set (k := sqrt (2 * PI * 1)); assert (Hk : 0 < k) by (unfold k; positive).
  assert (Step : forall y, k * marginal (normal 1) F y <= 4 * (-1 * A y + A (y + 1))).
  { intros y; apply
      (is_integral_le (is_integral_scal k (integrates (proper_marginal F 1 Rlt_0_1 P y)))
      (is_integral_scal 4 (is_integral_linear (-1) (IA y) (IA (y + 1))))); intros mu.
    replace (k * _) with (bell (y - mu))
      by (unfold normal, bell; fold k; rewrite Rmult_1_r; field; lra).
    replace (y + 1 - mu) with (y - mu + 1) by ring; pose proof (bell_below_arctangent (y - mu));
      lra. }
  assert (Sum : forall n, INR n * (k * d) <= 4 * (A (INR n) - A 0 + A 1 - A (- INR n + 1))).
  { induction n as [|n IH]; [simpl; rewrite Ropp_0, Rplus_0_l; lra|].
    rewrite S_INR; replace (- (INR n + 1) + 1) with (- INR n) by ring.
    pose proof (Step (INR n)); pose proof (Step (- INR n)); specialize (Above (INR n)); nra. }
  destruct (archimedes (k * d) (8 * PI) ltac:(nra)) as [n Large]; specialize (Sum n).
  pose proof (Range 0); pose proof (Range 1); pose proof (Range (INR n)).
  pose proof (Range (- INR n + 1)); lra.
Qed.

Lemma proper_range F b0 b1 b2 :
  probability F -> has_marginal (normal 1) F (log_quadratic b0 b1 b2) -> -1/2 <= b2 < 0.
Proof.
  intros P HF; split; [exact (curvature_bound _ _ _ _ HF)|].
  apply Rnot_le_lt; intros Hb; apply (proper_marginal_decays F (exp b0) P (exp_pos _)); intros y.
  rewrite !(proj2 HF); unfold log_quadratic; rewrite !Rplus_assoc, !(exp_plus b0).
  pose proof (exp_ineq1_le (b1 * y + b2 * y ^ 2)).
  pose proof (exp_ineq1_le (b1 * - y + b2 * (- y) ^ 2)).
  pose proof (exp_pos b0); pose proof (Rmult_le_pos _ _ Hb (pow2_ge_0 y)); nra.
Qed.

Lemma gaussian_of_quadratic b1 b2 : -1/2 <= b2 < 0 ->
  let G := gaussian (- b1 / (2 * b2)) (-1 / (2 * b2) - 1) in
  exists b0, probability G /\ has_marginal (normal 1) G (log_quadratic b0 b1 b2).
Proof.
  intros [Low High] G; assert (Hv : 0 <= -1 / (2 * b2) - 1).
  { replace (_ - 1) with ((1 + 2 * b2) / (2 * - b2)) by (field; lra); apply Rdiv_le_0_compat; lra. }
  destruct (gaussian_marginal (- b1 / (2 * b2)) _ Hv) as [Finite Marginal].
  eexists; split; [exact (gaussian_probability _ _ Hv)|split; [exact Finite|]].
  intros y; unfold G; rewrite Marginal; exact (quadratic_is_normal b1 b2 High y).
Qed.

Lemma quadratic : quadratic_statement.
Proof.
  intros b1 b2; split; split.
  - intros [F HF]; exact (curvature_bound _ _ _ _ HF).
  - apply quadratic_has_prior.
  - intros (b0 & F & P & HF); exact (proper_range _ _ _ _ P HF).
  - intros [b0 H]%(gaussian_of_quadratic b1); eauto.
Qed.

Lemma low_degree : low_degree_statement.
Proof.
  intros b y; apply (improper_eq line), lebesgue_converges.
  apply (is_integral_ext (is_integral_scal (exp (b ^ 2 / 2 + b * y)) (normal_mass (y + b))));
    [|ring].
  intros mu; unfold normal; field_simplify; [|apply Rgt_not_eq, Rlt_gt; positive..].
  rewrite <- !exp_plus; do 2 f_equal; field.
Qed.

Lemma gaussian_prior : gaussian_prior_statement.
Proof.
  split; [intros a v y Hv; rewrite gaussian_mean_eq; exact (proj2 (gaussian_marginal a v Hv) y)|].
  intros F b0 b1 b2 P HF; pose proof (proper_range _ _ _ _ P HF) as Range; split; [easy|].
  destruct (gaussian_of_quadratic b1 b2 Range) as (c0 & _ & HG); set (G := gaussian _ _) in HG.
  set (k := exp (b0 - c0)); assert (Ck : continuity (fun _ => k)) by continuous.
  set (kG := weighted G _ Ck (fun _ => exp_pos _)).
  assert (Scaled : forall f u, is_integral G f u -> is_integral kG f (k * u)).
  { intros f u I; apply (is_integral_ext (F := G) (is_integral_scal k I)); intros; ring. }
  assert (Same : forall y, is_integral kG (normal 1 y) (log_quadratic b0 b1 b2 y)).
  { intros y; apply (is_integral_ext (Scaled _ _ (conj (proj1 HG y) (proj2 HG y)))); [easy|].
    unfold k, log_quadratic; rewrite <- exp_plus; f_equal; ring. }
  exists k; intros f Test; rewrite gaussian_mean_eq.
  rewrite (proj2 (identifiability F kG _ HF
    (conj (fun y => proj1 (Same y)) (fun y => proj2 (Same y))) f Test)).
  exact (proj2 (Scaled _ _ (integrates (proj1 (identifiability G G _ HG HG f Test))))).
Qed.
