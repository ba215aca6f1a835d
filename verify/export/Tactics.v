(* Tactics that bring a comparison of two formulas within reach of interval arithmetic. *)
From Coq Require Export Reals Lra.
From Interval Require Export Tactic.
From Tweedie Require Export Functions.
Open Scope R_scope.

(* lra reads a hidden hypothesis and interval does not, so a cell's bounds are its only ones. *)
Ltac hide H := apply (conj I) in H.

Ltac split_at x a := destruct (Rle_or_lt x a).

Lemma at_most_by_gap a b : 0 <= b - a -> a <= b.
Proof. lra. Qed.

(* interval compares a formula with a constant only. *)
Ltac by_gap :=
  lazymatch goal with
  | |- _ > _ => apply Rlt_gt; by_gap
  | |- _ >= _ => apply Rle_ge; by_gap
  | |- 0 < _ => idtac
  | |- 0 <= _ => idtac
  | |- _ < _ => apply Rminus_gt_0_lt
  | |- _ <= _ => apply at_most_by_gap
  | |- _ <> _ => apply Rminus_not_eq
  end.

Ltac enclose bits := by_gap; interval with (i_prec bits).

Lemma tanh_by_exp u : tanh u = 1 - 2 / (exp (2 * u) + 1).
Proof.
  unfold tanh, sinh, cosh. replace (2 * u) with (u + u) by ring.
  rewrite exp_plus, exp_Ropp. pose proof (exp_pos u). field. nra.
Qed.

Lemma max_by_abs a b : Rmax a b = (a + b + Rabs (a - b)) / 2.
Proof. unfold Rmax. destruct Rle_dec; split_Rabs; lra. Qed.

Lemma min_by_abs a b : Rmin a b = (a + b - Rabs (a - b)) / 2.
Proof. unfold Rmin. destruct Rle_dec; split_Rabs; lra. Qed.

Lemma abs_by_cases u : Rabs u = if below u 0 then - u else u.
Proof. unfold below. destruct Rlt_dec; split_Rabs; lra. Qed.

Lemma max_by_cases a b : Rmax a b = if below a b then b else a.
Proof. unfold below, Rmax. destruct Rlt_dec, Rle_dec; lra. Qed.

Lemma min_by_cases a b : Rmin a b = if below a b then a else b.
Proof. unfold below, Rmin. destruct Rlt_dec, Rle_dec; lra. Qed.

(* This leaves arithmetic, sqrt, exp, ln, sin, cos, atan, and the switches. *)
Ltac by_definition :=
  rewrite ?tanh_by_exp;
  unfold arccos, arcsin, arcsinh, arccosh, arctanh, real_power, Rpower, tan, sinh, cosh,
    signum, equal, at_most.

Ltac with_abs := by_definition; repeat rewrite ?max_by_abs, ?min_by_abs.

Ltac with_cases := by_definition; repeat rewrite ?abs_by_cases, ?max_by_cases, ?min_by_cases.

Lemma below_true a b : a < b -> below a b = true.
Proof. unfold below. now destruct Rlt_dec. Qed.

Lemma below_false a b : b <= a -> below a b = false.
Proof. unfold below. destruct Rlt_dec; [lra | easy]. Qed.

(* From the inside out, a condition is settled by `surely`, or else both its cases are taken. *)
Ltac branch surely :=
  repeat match goal with
  | |- context [below ?a ?b] =>
      lazymatch constr:((a, b)) with context [below] => fail | _ => idtac end;
      let H := fresh "case" in
      first
        [ rewrite (below_true a b) by surely
        | rewrite (below_false a b) by surely
        | destruct (Rlt_or_le a b) as [H | H];
            [rewrite (below_true a b H) | rewrite (below_false a b H)]; hide H ];
      cbv beta iota delta [andb orb negb]
  end.

Ltac known_value f a v fact :=
  match goal with
  | |- context [f ?u] =>
      replace (f u) with v by (symmetry; transitivity (f a); [apply f_equal; lra | exact fact])
  end.

Ltac known_values :=
  repeat first
    [ known_value exp 0 1 exp_0 | known_value ln 1 0 ln_1 | known_value atan 0 0 atan_0
    | known_value sqrt 0 0 sqrt_0 | known_value sqrt 1 1 sqrt_1
    | known_value sin 0 0 sin_0 | known_value sin (PI / 2) 1 sin_PI2 | known_value sin PI 0 sin_PI
    | known_value cos 0 1 cos_0 | known_value cos (PI / 2) 0 cos_PI2
    | known_value cos PI (-1) cos_PI ].

Ltac surely bits := first [enclose bits | lra | progress known_values; lra].

(* A comparison of constants. *)
Ltac evaluate bits := with_cases; branch ltac:(surely bits); surely bits.

(* The formula on a stretch without knots, as the value of an unknown on the right. *)
Ltac find_piece bits :=
  lazymatch goal with
  | |- ?formula = ?unknown =>
      pose (piece := unknown); change (formula = piece);
      with_cases; branch ltac:(surely bits); subst piece; reflexivity
  end.

Ltac multiply_out bits :=
  with_cases; branch ltac:(surely bits);
  unfold Q2R; cbn [QArith_base.Qnum QArith_base.Qden];
  field; repeat split; enclose 512%positive.

(* A sign that follows from the signs of the factors. *)
Ltac by_factors bits :=
  first
    [ lra
    | enclose bits
    | lazymatch goal with
      | |- 0 < _ * _ => apply Rmult_lt_0_compat
      | |- 0 < _ / _ => apply Rdiv_lt_0_compat
      | |- 0 < / _ => apply Rinv_0_lt_compat
      | |- 0 < _ ^ _ => apply pow_lt
      | |- 0 < sqrt _ => apply sqrt_lt_R0
      | |- 0 <= _ * _ => apply Rmult_le_pos
      | |- 0 <= _ / _ => apply Rle_mult_inv_pos
      | |- 0 <= _ ^ _ => apply pow_le
      | |- 0 <= sqrt _ => apply sqrt_pos
      | |- _ * _ <> 0 => apply Rmult_integral_contrapositive_currified
      | |- _ ^ _ <> 0 => apply pow_nonzero
      | |- _ <> 0 => apply Rgt_not_eq; unfold Rgt
      end; by_factors bits ].

Lemma ln_bounded u b : 0 < u -> u <= b -> ln u <= ln b.
Proof. intros positive [less | ->]; [left; now apply ln_increasing | lra]. Qed.

Lemma entropy_bounded u b : 0 < u -> u <= b ->
  -2 * sqrt b <= u * ln u <= b * (ln b + Rabs (ln b)) / 2.
Proof.
  intros positive small. pose proof (sqrt_le_1_alt _ _ small) as roots.
  pose proof (sqrt_lt_R0 u positive) as root. pose proof (sqrt_sqrt u ltac:(lra)) as square.
  pose proof (ln_bounded u b positive small). pose proof (exp_ineq1_le (- ln (sqrt u))) as below.
  rewrite exp_Ropp, exp_ln in below by easy. split; [|clear below square; split_Rabs; nra].
  clear H. revert roots root square below. generalize (sqrt u). intros s roots root <- below.
  apply (Rmult_le_compat_l s) in below; [|lra]. rewrite Rinv_r in below by lra.
  rewrite ln_mult by easy. nra.
Qed.

(* Where u is positive but nears 0, a term in u becomes an unknown that the lemma bounds. *)
Ltac bound_near_zero u term lemma bits :=
  assert_fails (assert (0 < u) by interval with (i_prec bits));
  let positive := fresh in let bound := fresh in
  assert (positive : True /\ 0 < u) by (split; [exact I | by_factors bits]);
  interval_intro u upper with (i_prec bits) as bound;
  apply (lemma _ _ (proj2 positive)) in bound;
  revert bound; generalize term; intros ? bound.

Ltac near_poles bits :=
  unfold Rdiv;
  repeat match goal with
  | |- context [- ?u * ln ?u] => rewrite (Ropp_mult_distr_l_reverse u (ln u))
  | |- context [?u * ln ?u] => bound_near_zero u (u * ln u) entropy_bounded bits
  | |- context [ln ?u] => bound_near_zero u (ln u) ln_bounded bits
  | |- context [/ ?u] => bound_near_zero u (/ u) Rinv_le_contravar bits
  end.

Lemma abs_bounds u : True /\ u <= Rabs u /\ - u <= Rabs u.
Proof. split_Rabs; lra. Qed.
