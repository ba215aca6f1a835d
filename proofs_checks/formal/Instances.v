(** An instance of each theorem's hypotheses, so that none is true for want of cases. *)

From Tweedie Require Import Gaussian Polynomials Separation Kernels.
Import ListNotations.

Lemma flat_is_improper : ~ integrable lebesgue (fun _ => 1).
Proof.
  intros H%integrates%lebesgue_converges; set (l := integral _ _) in H; clearbody l.
  assert (S : segment line 0 (Rabs l + 1)) by (repeat split; split_Rabs; lra).
  pose proof (below_the_limit line (fun _ _ => Rle_0_1) H S) as Bounded.
  rewrite RInt_const in Bounded; change ((Rabs l + 1 - 0) * 1 <= l) in Bounded; split_Rabs; lra.
Qed.

Lemma prior_instances : prior_instances_statement.
Proof.
  split; [|split; [|split]].
  - intros a v Hv; exists (gaussian a v); auto using gaussian_probability, gaussian_marginal.
  - exists lebesgue; split; [exact flat_is_improper|split; intros y; apply (normal_mass y)].
  - exists (atom 1); repeat split; intros y; apply Rgt_not_eq, Rlt_gt.
    unfold marginal, poisson; simpl; positive.
  - exists (fun x => (1 - Rabs x + Rabs (1 - Rabs x)) / 2); split; [split; [continuous|exists 1]|];
      intros; split_Rabs; lra.
Qed.

Lemma west_instances : west_instances_statement.
Proof.
  intros alpha beta y Ha Hb; pose proof PI_RGT_0; split.
  - apply (positive_kernel _ _ _ (/ sqrt (2 * PI * 1)) _ Ha Hb (normal_continuous 1 0)).
    auto using normal_pos, normal_le_peak, Rlt_0_1.
  - assert (Below : forall x, PI <= PI * (1 + x ^ 2)) by (intros x; pose proof (pow2_ge_0 x); nra).
    apply (positive_kernel _ _ _ (/ PI) _ Ha Hb).
    + apply (continuity_inv (fun x => PI * (1 + x ^ 2)));
        [continuous|intros x; specialize (Below x); lra].
    + intros x; specialize (Below x); split; [apply Rinv_0_lt_compat|apply Rinv_le_contravar]; lra.
Qed.

Lemma log_marginal {F f} :
  has_marginal (normal 1) F (fun y => exp (f y)) -> forall y, log_m 1 F y = f y.
Proof. intros [_ E] y; unfold log_m; now rewrite E, ln_exp. Qed.

(** The witness says that e^μ + e^(−μ) ≥ 2. Cauchy's density fails it, since √e < 2. *)
Lemma cauchy_has_no_prior : ~ exists F, has_marginal (normal 1) F cauchy.
Proof.
  apply (separation R _ _ [(exp (1 / 2), -1); (-2, 0); (exp (1 / 2), 1)]);
    cbn [combination fold_right].
  - intros mu; pose proof (normal_pos 1 0 mu Rlt_0_1).
    assert (Side :
      forall y, y ^ 2 = 1 -> exp (1 / 2) * normal 1 y mu = exp (y * mu) * normal 1 0 mu).
    { intros y Hy; unfold normal, Rdiv; rewrite <- !Rmult_assoc, <- !exp_plus; do 2 f_equal.
      rewrite Rmult_1_r; lra. }
    rewrite !Side by ring; pose proof (exp_ineq1_le (1 * mu)); pose proof (exp_ineq1_le (-1 * mu));
      nra.
  - assert (exp (1 / 2) * exp (1 / 2) <= 3)
      by (rewrite <- exp_plus; eapply Rle_trans, exp_le_3; apply exp_le; lra).
    pose proof PI_RGT_0; replace (_ + _) with ((exp (1 / 2) - 2) / PI)
      by (unfold cauchy; field; lra).
    apply Rlt_div_l; nra.
Qed.

Lemma refutation_instances : refutation_instances_statement.
Proof.
  repeat split; [intros [F HF]..|exact cauchy_has_no_prior].
  - apply (no_polynomial_improper (fun k => nth k [0; 0; 0; 0; -1] 0) 4%nat 0 1);
      [lia|simpl; lra|lra|].
    exists F; split; [apply HF|]; intros y _; rewrite (log_marginal HF); unfold polynomial; simpl;
      ring.
  - pose (beta k := nth k [0; 0; -1 / 4; 1] 0); apply (no_spline beta 2%nat beta 3%nat (-1) 0 1);
      [lra|exists 1; unfold polynomial, beta; simpl; lra|].
    exists F; split; [apply HF|]; split; intros y Hy; rewrite (log_marginal HF);
      [rewrite Rmax_right|rewrite Rmax_left]; unfold polynomial, beta; simpl; lra.
Qed.
