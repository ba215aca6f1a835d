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
  intros Hb a v y; assert (0 < 1 + v) by (replace (1 + v) with (/ (2 * - b2)); [positive|unfold v; field; lra]).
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
  { intros y; apply (is_integral_le (is_integral_scal k (integrates (proper_marginal F 1 Rlt_0_1 P y)))
      (is_integral_scal 4 (is_integral_linear (-1) (IA y) (IA (y + 1))))); intros mu.
    replace (k * _) with (bell (y - mu)) by (unfold normal, bell; fold k; rewrite Rmult_1_r; field; lra).
    replace (y + 1 - mu) with (y - mu + 1) by ring; pose proof (bell_below_arctangent (y - mu)); lra. }
  assert (Sum : forall n, INR n * (k * d) <= 4 * (A (INR n) - A 0 + A 1 - A (- INR n + 1))).
  { induction n as [|n IH]; [simpl; rewrite Ropp_0, Rplus_0_l; lra|].
    rewrite S_INR; replace (- (INR n + 1) + 1) with (- INR n) by ring.
    pose proof (Step (INR n)); pose proof (Step (- INR n)); specialize (Above (INR n)); nra. }
  destruct (archimedes (k * d) (8 * PI) ltac:(nra)) as [n Large]; specialize (Sum n).
  pose proof (Range 0); pose proof (Range 1); pose proof (Range (INR n)).
  pose proof (Range (- INR n + 1)); lra.
Qed.

Lemma quadratic : quadratic_statement.
Proof.
  intros b1 b2; split; split.
  - intros [F HF]; exact (curvature_bound _ _ _ _ HF).
  - apply quadratic_has_prior.
  - intros (b0 & F & P & HF); split; [exact (curvature_bound _ _ _ _ HF)|].
    apply Rnot_le_lt; intros Hb; apply (proper_marginal_decays F (exp b0) P (exp_pos _)); intros y.
    rewrite !(proj2 HF); unfold log_quadratic; rewrite !Rplus_assoc, !(exp_plus b0).
    pose proof (exp_ineq1_le (b1 * y + b2 * y ^ 2)); pose proof (exp_ineq1_le (b1 * - y + b2 * (- y) ^ 2)).
    pose proof (exp_pos b0); pose proof (Rmult_le_pos _ _ Hb (pow2_ge_0 y)); nra.
  - intros [Low High]; pose proof (quadratic_is_normal b1 b2 High) as E; cbv zeta in E.
    assert (Hv : 0 <= -1 / (2 * b2) - 1).
    { replace (_ - 1) with ((1 + 2 * b2) / (2 * - b2)) by (field; lra); apply Rdiv_le_0_compat; lra. }
    destruct (gaussian_marginal (- b1 / (2 * b2)) _ Hv) as [Finite Marginal].
    do 2 eexists; split; [exact (gaussian_probability (- b1 / (2 * b2)) _ Hv)|split; [exact Finite|]].
    intros y; rewrite Marginal; apply E.
Qed.

Lemma gaussian_prior : gaussian_prior_statement.
Proof.
  intros a v Hv; pose proof (gaussian_marginal a v Hv) as Normal; split; [exact (proj2 Normal)|].
  intros F HF f Test; exact (proj2 (identifiability F _ _ HF Normal f Test)).
Qed.
