(** Robbins's formula: a factor λ moves the Poisson likelihood up by one count. *)

From Tweedie Require Import Integrals.

Lemma poisson_step y lambda : (INR y + 1) * poisson (y + 1) lambda = lambda * poisson y lambda.
Proof.
  unfold poisson; rewrite Nat.add_1_r, fact_simpl, mult_INR, S_INR; simpl pow.
  pose proof (pos_INR y); field; split; [apply INR_fact_neq_0|lra].
Qed.

Lemma robbins : robbins_statement.
Proof.
  intros F Finite m y _.
  pose proof (is_integral_scal (INR y + 1) (integrates (Finite (y + 1)%nat))) as Above.
  destruct (is_integral_ext Above (poisson_step y) eq_refl) as [I E].
  split; [exact I|]. unfold mean; now rewrite E.
Qed.
