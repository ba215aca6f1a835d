(** The marginal solves the heat equation. In x it is a Laplace transform of μ, and in 1/4t it is
    one of −(x − μ)². Both derivatives come to the same integral of (μ − x)². *)

From Tweedie Require Import NormalMeans.

Section Space.
  Context {F : Prior} {v : R} (Hv : 0 < v) (Finite : finite_marginal (normal v) F).
  Notation M := (@M F v).

  Definition spread x := integral F (fun mu => (mu - x) ^ 2 * normal v x mu).
  Definition slope x := normal v x 0 * (M 1 (x / v) - x * M 0 (x / v)) / v.

  Lemma peak_derive (x : R) : is_derive (fun x => normal v x 0) x (- x / v * normal v x 0).
  Proof.
    unfold normal; differentiate; unfold Rdiv, Rminus; simpl pow.
    field; split; apply Rgt_not_eq, Rlt_gt; positive.
  Qed.

  Lemma first_derivative (x : R) : is_derive (marginal (normal v) F) x (slope x).
  Proof.
    eapply is_derive_ext; [intros; symmetry; apply (marginal_by_M Hv Finite)|].
    pose proof (M_derive Hv Finite 0 (x * / v)); pose proof (peak_derive x).
    unfold slope, Rdiv; differentiate; field; lra.
  Qed.

  Lemma second_derivative (x : R) :
    is_derive (Derive (marginal (normal v) F)) x (spread x / v ^ 2 - marginal (normal v) F x / v).
  Proof.
    eapply is_derive_ext; [intros; symmetry; apply is_derive_unique, first_derivative|].
    destruct (against_likelihood Hv _ x _
      (is_central_moment F _ _ (damping_regular v) x _ (M_converges Hv Finite _))) as [_ Spread].
    unfold spread; rewrite Spread, (marginal_by_M Hv Finite); fold M.
    pose proof (M_derive Hv Finite 0 (x * / v)); pose proof (M_derive Hv Finite 1 (x * / v)).
    pose proof (peak_derive x); unfold slope, Rdiv; differentiate; field; lra.
  Qed.
End Space.

Section Time.
  Variables (F : Prior) (P : probability F) (x : R).
  Let T mu := - (x - mu) ^ 2.
  Let L := moment F T (fun _ => 1).

  Lemma T_regular : regular T (fun _ => 1).
  Proof. unfold regular, T; repeat split; [continuous..|intros; lra]. Qed.

  Lemma L_converges s : 0 < s -> converges_near F T (fun _ => 1) s.
  Proof.
    intros Hs; apply (locally_open _ _ (open_gt 0)); [|exact Hs]; clear s Hs; intros s Hs.
    apply (integrable_bounded _ 1 P); unfold tilt, T; [continuous|]; intros mu.
    rewrite Rmult_1_r, Rabs_pos_eq by (left; positive).
    apply exp_le_1; pose proof (pow2_ge_0 (x - mu)); nra.
  Qed.

  Lemma kernel_moment n t : 0 < t ->
    integral F (fun mu => (-1) ^ n * T mu ^ n * normal (2 * t) x mu) =
    (-1) ^ n / sqrt (2 * PI * (2 * t)) * L n (/ (4 * t)).
  Proof.
    intros Ht; assert (Hs : 0 < / (4 * t)) by positive.
    unfold L; erewrite <-
      (proj2 (is_integral_scal _ (is_moment F _ _ T_regular n _ (L_converges _ Hs)))).
    apply integral_ext; intros mu; unfold normal, tilt.
    replace (/ (4 * t) * T mu) with (- (x - mu) ^ 2 / (2 * (2 * t))) by (unfold T; field; lra).
    unfold Rdiv; ring.
  Qed.

  Lemma marginal_by_L t : 0 < t ->
    marginal (normal (2 * t)) F x = L 0 (/ (4 * t)) / sqrt (2 * PI * (2 * t)).
  Proof.
    intros Ht; eapply eq_trans, eq_trans; [|apply (kernel_moment 0 t Ht)|unfold Rdiv; ring].
    apply integral_ext; intros; ring.
  Qed.

  Lemma time_derivative (t : R) : 0 < t -> is_derive (fun t => marginal (normal (2 * t)) F x) t
    (@spread F (2 * t) x / (2 * t) ^ 2 - marginal (normal (2 * t)) F x / (2 * t)).
  Proof.
    intros Ht; eapply is_derive_ext_loc.
    { apply (locally_open _ _ (open_gt 0)); [|exact Ht].
      intros; symmetry; now apply marginal_by_L. }
    unfold spread; rewrite (integral_ext _ (fun mu => (-1) ^ 1 * T mu ^ 1 * normal (2 * t) x mu))
      by (intros; unfold T; ring).
    rewrite kernel_moment, marginal_by_L by easy.
    assert (D : is_derive (L 0) (/ (4 * t)) (L 1 (/ (4 * t))))
      by (apply (moment_derive F _ _ T_regular), L_converges; positive).
    assert (Area : 0 < 2 * PI * (2 * t)) by positive; pose proof (sqrt_lt_R0 _ Area).
    clearbody L; differentiate.
    pose proof (sqrt_sqrt _ (Rlt_le _ _ Area)) as Root; set (r := sqrt _) in *.
    replace PI with (r * r / (4 * t)) by (rewrite Root; field; lra); field; lra.
  Qed.
End Time.

Lemma heat : heat_statement.
Proof.
  intros F P u x t Ht; assert (Hv : 0 < 2 * t) by lra.
  pose proof (proper_marginal F _ Hv P) as Finite.
  pose proof (second_derivative Hv Finite x) as Second.
  split; [|repeat split].
  - apply (is_derive_eq _ _ _ _ (time_derivative F P x t Ht)); symmetry; now apply is_derive_unique.
  - intros [|[|[|k]]] Hk;
      [easy|eexists; apply (first_derivative Hv Finite)|eexists; exact Second|lia].
  - now apply marginal_pos.
  - rewrite <- Rmult_1_r; apply (is_integral_le (integrates (Finite x)) (is_integral_scal _ P)).
    intros mu; rewrite Rmult_1_r; replace (4 * PI * t) with (2 * PI * (2 * t)) by ring.
    now apply normal_le_peak.
  - unfold u; do 2 f_equal; field.
Qed.
