(* By Tweedie's formula a rule is the derivative of a potential, v log m + y^2/2. So integrals of
   the rule give the marginal on a grid, where a square can convict it. *)
From Tweedie Require Export Squares.
From Tweedie Require Import NormalMeans.
Open Scope R_scope.

Definition potential v F y := v * log_m v F y + y ^ 2 / 2.

Section OfPrior.
  Context {v : R} {F : Prior} (Hv : 0 < v) (finite : finite_marginal (normal v) F).
  Let rule := mean (normal v) F (fun mu => mu).

  Lemma potential_derive (y : R) : is_derive (potential v F) y (rule y).
  Proof.
    destruct (well_defined F v Hv finite y 1%nat) as (_ & smooth & _).
    unfold rule, potential. rewrite (tweedie_mean F v Hv finite).
    auto_derive; [easy|]. change (fun x => log_m v F x) with (log_m v F). field.
  Qed.

  Lemma mean_derive (y : R) : is_derive rule y (/ v * (@E F v 2 y - @E F v 1 y ^ 2)).
  Proof.
    apply (is_derive_ext (@E F v 1)); [intros; symmetry; apply (mean_is_E Hv finite)|].
    apply (is_derive_eq _ _ _ _ (E_derive Hv finite 1 y)). ring.
  Qed.

  Lemma mean_nondecreasing a b : a <= b -> rule a <= rule b.
  Proof.
    apply (nondecreasing _ _ _ _ mean_derive). intros y.
    apply Rmult_le_pos; [left; positive | apply (E_variance_nonneg Hv finite)].
  Qed.

  Lemma potential_integral a b : RInt rule a b = potential v F b - potential v F a.
  Proof.
    apply is_RInt_unique, (is_RInt_derive (potential v F)); intros y _; [apply potential_derive|].
    apply (ex_derive_continuous rule). eexists. apply mean_derive.
  Qed.
End OfPrior.

Section Convictions.
  Variables (v : R) (has_value : R -> Prop) (rule : R -> R).

  Definition is_bayes_rule := exists F, finite_marginal (normal v) F /\
    forall y, has_value y -> mean (normal v) F (fun mu => mu) y = rule y.

  Lemma no_decreasing_rule a b :
    0 < v -> a <= b -> has_value a /\ has_value b -> rule b < rule a -> ~ is_bayes_rule.
  Proof.
    intros Hv order [at_a at_b] falls (F & finite & same).
    pose proof (mean_nondecreasing Hv finite a b order) as rises.
    rewrite (same a at_a), (same b at_b) in rises. lra.
  Qed.

  (* The potential crosses a smooth stretch by an integral, and a knot by monotonicity. *)
  Record is_potential (G : R -> R) : Prop := {
    along : forall a b low high (piece : R -> R), a < b ->
      (forall y, a <= y <= b -> has_value y) -> (forall y, a <= y <= b -> rule y = piece y) ->
      low <= RInt piece a b <= high -> low <= G b - G a <= high;
    across : forall a b low high, a < b -> has_value a /\ has_value b ->
      low <= rule a * (b - a) -> rule b * (b - a) <= high -> low <= G b - G a <= high
  }.

  Lemma no_rule centre a b d p terms :
    0 < v -> on_grid a b (times_poly p p) = terms ->
    (forall G, is_potential G -> G (IZR a / IZR d) = 0 ->
      total d (fun y => exp ((G y - centre * (y - IZR a / IZR d)) / v)) terms < 0) ->
    ~ is_bayes_rule.
  Proof.
    intros Hv <- negative (F & finite & same). set (start := IZR a / IZR d) in *.
    pose (G y := potential v F y - potential v F start).
    assert (rise : forall x y, G y - G x = potential v F y - potential v F x)
      by (intros; unfold G; ring).
    assert (steps : is_potential G).
    { split; intros x y low high; rewrite rise.
      - intros piece order values pieces. rewrite <- (potential_integral Hv finite).
        rewrite (RInt_ext piece (mean (normal v) F (fun mu => mu))); [easy|].
        intros z. rewrite Rmin_left, Rmax_right by lra. intros within.
        rewrite same, pieces; [easy | lra | apply values; lra].
      - intros order [at_x at_y]. rewrite <- (same x at_x), <- (same y at_y).
        destruct (mean_value _ _ x y (potential_derive Hv finite)) as (z & within & ->).
        rewrite Rmin_left, Rmax_right in within by lra.
        pose proof (mean_nondecreasing Hv finite x z (proj1 within)).
        pose proof (mean_nondecreasing Hv finite z y (proj2 within)). nra. }
    specialize (negative G steps ltac:(unfold G; ring)).
    pose proof (square_nonnegative v F centre a b d p Hv finite) as nonnegative.
    pose (k := (potential v F start - centre * start + centre ^ 2 / 2) / v).
    rewrite (total_scaled d (exp k) (fun _ => True) _
      (fun y => exp ((G y - centre * (y - start)) / v))) in nonnegative.
    - pose proof (exp_pos k). nra.
    - intros y _. rewrite <- (exp_ln _ (marginal_pos Hv finite y)). unfold tilting.
      rewrite <- !exp_plus. f_equal. unfold k, G, potential, log_m. field. lra.
    - generalize (on_grid a b (times_poly p p)). now induction l as [|[? ?] ? ?].
  Qed.
End Convictions.
