(** The Laplace transform of a statistic T, against a weight w and a prior F.

    Where the transform is finite, it may be differentiated under the integral. No theorem of
    convergence is needed: the remainder of the tangent is at most h² times an integrable function.
    Tweedie's formula, West's and the heat equation all come from this one fact. *)

From Tweedie Require Export Integrals.

Section Laplace.
  Variables (F : Prior) (T w : R -> R).

  Definition tilt s x := exp (s * T x) * w x.
  Definition moment n s := integral F (fun x => T x ^ n * tilt s x).
  Definition converges_near (s : R) := locally s (fun s => integrable F (tilt s)).

  (** The hypotheses that every lemma shares. *)
  Definition regular := continuity T /\ continuity w /\ forall x, 0 <= w x.
  Hypothesis Regular : regular.

  Lemma tilt_nonneg s x : 0 <= tilt s x.
  Proof. apply Rmult_le_pos; [left; apply exp_pos|apply Regular]. Qed.

  Lemma tilt_shift s h x : tilt (s + h) x = exp (h * T x) * tilt s x.
  Proof. unfold tilt; rewrite Rmult_plus_distr_r, exp_plus; ring. Qed.

  Lemma integrable_tilted f B d s : continuity f -> 0 <= d ->
    integrable F (tilt (s + d)) -> integrable F (tilt (s + - d)) ->
    (forall x, Rabs (f x) <= B * exp (d * Rabs (T x))) -> integrable F (fun x => f x * tilt s x).
  Proof.
    intros Cf Hd Right Left Bound; destruct Regular as (CT & Cw & _).
    eapply dominated;
      [unfold tilt; continuous|apply (integrable_scal B (integrable_plus Right Left))|].
    intros x; cbv beta; specialize (Bound x); pose proof (tilt_nonneg s x).
    pose proof (exp_abs_le (d * T x)) as Two; rewrite Rabs_mult, (Rabs_pos_eq d) in Two by easy.
    assert (0 <= B) by (pose proof (Rabs_pos (f x)); pose proof (exp_pos (d * Rabs (T x))); nra).
    rewrite !tilt_shift, Rabs_mult, (Rabs_pos_eq (tilt s x)), <- Ropp_mult_distr_l by easy.
    assert (Rabs (f x) <= B * (exp (d * T x) + exp (- (d * T x)))) by nra; nra.
  Qed.

  Lemma is_moment n s : converges_near s ->
    is_integral F (fun x => T x ^ n * tilt s x) (moment n s).
  Proof.
    intros (d & Hd & Finite)%near_iff; destruct Regular as (CT & _).
    apply integrates, (integrable_tilted _ (INR (fact n) / d ^ n) d);
      [continuous|lra|apply Finite; split_Rabs; lra..|].
    intros x; rewrite <- RPow_abs; now apply power_le_exp, Rabs_pos.
  Qed.

  Lemma tangent_remainder n h d t : 0 < d -> Rabs h <= d ->
    Rabs (t ^ n * (exp (h * t) - 1 - h * t)) <=
    h ^ 2 * (INR (fact (2 + n)) / d ^ (2 + n) * exp (2 * d * Rabs t)).
  Proof.
    intros Hd Hh; pose proof (Rabs_pos t) as Ht; rewrite Rabs_mult, <- RPow_abs.
    eapply Rle_trans; [apply Rmult_le_compat_l; [now apply pow_le|apply exp_remainder]|].
    replace (_ * (_ * _)) with (h ^ 2 * (Rabs t ^ (2 + n) * exp (Rabs (h * t))))
      by (rewrite pow_add, pow2_abs; ring).
    apply Rmult_le_compat_l; [apply pow2_ge_0|].
    replace (2 * d * Rabs t) with (d * Rabs t + d * Rabs t) by ring.
    rewrite exp_plus, <- Rmult_assoc, Rabs_mult.
    apply Rmult_le_compat; [now apply pow_le|left; positive|now apply power_le_exp|].
    apply exp_le; nra.
  Qed.

  Theorem moment_derive n s : converges_near s -> is_derive (moment n) s (moment (S n) s).
  Proof.
    intros Near; destruct Regular as (CT & _).
    destruct (proj1 (near_iff _ _) (locally_locally _ _ Near)) as (r & Hr & Around).
    pose proof (fun x Hx => locally_singleton _ _ (Around x Hx)) as Finite.
    set (d := r / 2); set (B := INR (fact (2 + n)) / d ^ (2 + n)).
    assert (Envelope : integrable F (fun x => exp (2 * d * Rabs (T x)) * tilt s x)).
    { apply (integrable_tilted _ 1 (2 * d)); unfold d;
        [continuous|lra|apply Finite; split_Rabs; lra..|].
      intros x; rewrite Rabs_pos_eq by (left; positive); lra. }
    eapply (derive_by_remainder _ _ _ d (B * _)); [unfold d; lra|]; intros h Hh.
    assert (There : converges_near (s + h)) by (apply Around; unfold d in Hh; split_Rabs; lra).
    pose proof (is_integral_linear (- h) (is_moment (S n) s Near)
      (is_integral_linear (-1) (is_moment n s Near) (is_moment n _ There))) as Remainder.
    eapply Rle_trans; [|apply (is_integral_abs_le Remainder
      (is_integral_scal (h ^ 2) (is_integral_scal B (integrates Envelope))))].
    { right; f_equal; ring. }
    intros x; rewrite tilt_shift; pose proof (tilt_nonneg s x).
    replace (- h * _ + _) with (T x ^ n * (exp (h * T x) - 1 - h * T x) * tilt s x)
      by (simpl; ring).
    rewrite Rabs_mult, (Rabs_pos_eq (tilt s x)) by easy.
    assert (Hd : 0 < d) by (unfold d; lra).
    pose proof (tangent_remainder n h d (T x) Hd Hh) as Bound; fold B in Bound; nra.
  Qed.

  Lemma is_transform s : converges_near s -> is_integral F (tilt s) (moment 0 s).
  Proof. intros Near; apply (is_integral_ext (is_moment 0 s Near)); intros; simpl; ring. Qed.

  Lemma is_central_moment a s : converges_near s ->
    is_integral F (fun x => (T x - a) ^ 2 * tilt s x)
      (moment 2 s - 2 * a * moment 1 s + a ^ 2 * moment 0 s).
  Proof.
    intros Near; apply (is_integral_ext (is_integral_linear (a ^ 2) (is_moment 0 s Near)
      (is_integral_linear (- 2 * a) (is_moment 1 s Near) (is_moment 2 s Near)))); intros; ring.
  Qed.
End Laplace.
