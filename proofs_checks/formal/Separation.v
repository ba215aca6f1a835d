(** The lemma behind separation witnesses: integrate the combination of likelihoods. *)

From Tweedie Require Import Integrals.

Lemma integral_of_combination {Y} (p : Y -> R -> R) F m witness (y0 : Y) : has_marginal p F m ->
  is_integral F (fun x => combination witness (fun y => p y x)) (combination witness m).
Proof.
  intros [Finite E]; induction witness as [|[w y] rest IH]; simpl.
  - apply (is_integral_ext (is_integral_scal 0 (integrates (Finite y0)))); intros; ring.
  - exact (is_integral_linear w (conj (Finite y) (E y)) IH).
Qed.

Lemma separation : separation_statement.
Proof.
  intros Y p m [|[w y] rest] Above Below [F HF]; [simpl in Below; lra|].
  destruct (integral_of_combination p F m ((w, y) :: rest) y HF) as [I E].
  pose proof (nonnegative F _ I Above); lra.
Qed.
