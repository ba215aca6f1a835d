(* Where two sides meet at an end of a cell, a derivative of their gap tells which is above. *)
Set Warnings "-ambiguous-paths".
From Coquelicot Require Export Coquelicot.
From Tweedie Require Import Tactics.
Open Scope R_scope.

Definition positive_but_at a low high (f : R -> R) :=
  forall x, low <= x <= high -> x <> a -> 0 < f x.

Lemma leaves_zero (s a low high : R) (f f' : R -> R) :
  s = 1 /\ a = low \/ s = -1 /\ a = high ->
  (forall x, low <= x <= high -> is_derive f x (f' x)) -> f a = 0 ->
  positive_but_at a low high (fun x => s * f' x) -> positive_but_at a low high f.
Proof.
  intros side slope zero away x within apart.
  assert (mean_value : forall u v, low <= u -> u < v -> v <= high ->
    exists z, f v - f u = f' z * (v - u) /\ u < z < v).
  { intros. apply MVT_cor2; [easy|]. intros. apply is_derive_Reals, slope. lra. }
  destruct side as [[-> ->] | [-> ->]].
  - destruct (mean_value low x) as (z & ? & ?); try lra. specialize (away z). cbv beta in away.
    assert (0 < 1 * f' z) by (apply away; lra). nra.
  - destruct (mean_value x high) as (z & ? & ?); try lra. specialize (away z). cbv beta in away.
    assert (0 < -1 * f' z) by (apply away; lra). nra.
Qed.

Lemma touches_strictly a low high (f : R -> R) x :
  positive_but_at a low high f -> low <= x <= high -> x <> a -> 0 < f x.
Proof. auto. Qed.

Lemma touches a low high (f : R -> R) x :
  positive_but_at a low high f -> low <= x <= high -> f a = 0 -> 0 <= f x.
Proof. intros away ? ?. destruct (Req_dec x a) as [-> | ?]; [lra | left; now apply away]. Qed.

Ltac vanishes := cbv beta; known_values; lra.

Ltac differentiate s bits :=
  eapply (leaves_zero s);
  [ lra
  | intros ? ?; auto_derive;
    [ repeat split; interval with (i_prec bits)
    | rewrite ?Rmult_1_l, ?Rmult_1_r; reflexivity ]
  | vanishes
  | cbv beta ].

(* The first derivative that does not vanish at a has the given order. It points to the side s. *)
Tactic Notation "touching" ident(x) constr(a) constr(s) constr(low) constr(high)
    int_or_var(order) constr(bits) :=
  by_gap;
  lazymatch goal with
  | |- _ ?gap =>
      lazymatch eval pattern x in gap with
      | ?f _ =>
          first
            [ apply (touches_strictly a low high f x); [| lra | lra]
            | apply (touches a low high f x); [| lra | vanishes] ]
      end
  end;
  do order differentiate s bits;
  let z := fresh "z" in
  intros z ? _; interval with (i_bisect z, i_depth 20, i_prec bits).
