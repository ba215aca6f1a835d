(** Gauss's integral, and the normal law as a prior.

    With I(x) = ∫₀ˣ e^(−t²/2) dt, the sum I(x)² + 2∫₀¹ e^(−x²(1 + t²)/2)/(1 + t²) dt has the
    derivative 0. It is π/2 at x = 0, and its second term vanishes far out. *)

From Tweedie Require Export Priors NormalMeans.

Definition bell t := exp (- t ^ 2 / 2).

Lemma bell_continuous : continuity bell.
Proof. unfold bell; continuous. Qed.

Section Gauss.
  Let I x := RInt bell 0 x.
  Let T t := - (1 + t ^ 2) / 2.
  Let w t := / (1 + t ^ 2).
  Let L := moment uniform T w.

  Lemma arctangent_regular : regular T w.
  Proof.
    repeat split; [unfold T; continuous| |intros t; left; apply Rinv_0_lt_compat; nra].
    apply (continuity_inv (fun t => 1 + t ^ 2)); [continuous|intros; nra].
  Qed.

  Lemma uniform_converges s : converges_near uniform T w s.
  Proof.
    destruct arctangent_regular as (CT & Cw & _).
    unfold converges_near; apply filter_forall; intros; simpl; unfold tilt; continuous.
  Qed.

  Lemma I_derive (x : R) : is_derive I x (bell x).
  Proof.
    apply (is_derive_RInt bell I 0);
      [apply filter_forall; intros; apply is_RInt_of|apply continuity_at];
      apply bell_continuous.
  Qed.

  Lemma L_slope x : x * L 1 (x * x) = - bell x / 2 * I x.
  Proof.
    pose proof bell_continuous as Cb.
    assert (E : x * RInt (fun t => bell (x * t + 0)) 0 1 = RInt bell (x * 0 + 0) (x * 1 + 0)).
    { rewrite <- (RInt_comp_lin bell) by now apply ex_RInt_of.
      symmetry; apply (RInt_scal (fun t => bell (x * t + 0))), ex_RInt_of; continuous. }
    replace (x * 0 + 0) with 0 in E by ring; replace (x * 1 + 0) with x in E by ring.
    assert (Scaled : integrable uniform (fun t => bell (x * t + 0))) by (simpl; continuous).
    replace (L 1 (x * x)) with (- bell x / 2 * RInt (fun t => bell (x * t + 0)) 0 1);
      [unfold I; rewrite <- E; ring|].
    etransitivity; [symmetry; apply (is_integral_scal _ (integrates Scaled))|].
    apply integral_ext; intros t; unfold tilt, bell, T, w.
    replace (x * x * _) with (- x ^ 2 / 2 + - (x * t + 0) ^ 2 / 2) by field.
    rewrite exp_plus; field; nra.
  Qed.

  Lemma L_at_0 : L 0 0 = PI / 4.
  Proof.
    unfold L, moment; rewrite (integral_ext _ w)
      by (intros; unfold tilt; rewrite Rmult_0_l, exp_0; ring).
    simpl; rewrite (RInt_primitive atan), atan_1, atan_0; [lra|apply arctangent_regular|].
    intros; apply is_derive_Reals, derivable_pt_lim_atan.
  Qed.

  Lemma conserved x : I x ^ 2 + 2 * L 0 (x * x) = PI / 2.
  Proof.
    rewrite (constant (fun x => I x ^ 2 + 2 * L 0 (x * x)) 0 x).
    - rewrite Rmult_0_l, L_at_0; unfold I; rewrite RInt_point; unfold zero; simpl; lra.
    - clear x; intros x; pose proof (I_derive x); pose proof (L_slope x).
      pose proof (moment_derive _ _ _ arctangent_regular 0 _ (uniform_converges (x * x))) as D.
      fold L in D; clearbody I L; differentiate; lra.
  Qed.

  Lemma L_small x : Rabs (L 0 (x * x)) <= bell x * (PI / 4).
  Proof.
    pose proof (fun s => is_transform _ _ _ arctangent_regular s (uniform_converges s)) as Is.
    rewrite <- L_at_0; apply (is_integral_abs_le (Is _) (is_integral_scal _ (Is 0))); intros t.
    rewrite Rabs_pos_eq by apply (tilt_nonneg _ _ arctangent_regular).
    unfold tilt; rewrite Rmult_0_l, exp_0, Rmult_1_l.
    apply Rmult_le_compat_r; [apply arctangent_regular|apply exp_le; unfold T; nra].
  Qed.

  Lemma half_integral e : 0 < e -> exists N, 0 <= N /\
    forall x, N < Rabs x -> Rabs (Rabs (I x) - sqrt (2 * PI) / 2) < e.
  Proof.
    intros He; pose proof PI_RGT_0; set (r := sqrt (2 * PI) / 2).
    assert (Hr : 0 < r) by (unfold r; positive).
    assert (Square : r * r = PI / 2) by (pose proof (sqrt_sqrt (2 * PI)); unfold r; lra).
    exists (2 + Rabs (ln (e / r))); split; [split_Rabs; lra|]; intros x Far.
    assert (Small : bell x < e / r).
    { rewrite <- (exp_ln (e / r)) by positive; apply exp_increasing; split_Rabs; nra. }
    apply Rlt_div_r in Small; [|easy].
    pose proof (conserved x) as E; rewrite <- pow2_abs in E; pose proof (Rabs_pos (I x)).
    pose proof (L_small x) as Tail; apply Rabs_le_between in Tail.
    assert (bell x * (PI / 2) < e * r) by (rewrite <- Square; nra).
    apply Rabs_def1; nra.
  Qed.

  Theorem gauss_integral : is_integral lebesgue bell (sqrt (2 * PI)).
  Proof.
    pose proof bell_continuous as Cb; assert (Pos : forall x, 0 <= bell x) by (left; apply exp_pos).
    refine (lebesgue_integral Cb Pos (proj2 (line_iff _ _ Cb) _)); intros e He.
    destruct (half_integral (e / 2) ltac:(lra)) as (N & HN & Near); exists N; intros a b Ha Hb.
    pose proof (fun u v => nondecreasing I bell u v I_derive Pos) as Up.
    assert (I 0 = 0) by apply (RInt_point 0 bell).
    pose proof (Up a 0 ltac:(lra)); pose proof (Up 0 b ltac:(lra)).
    pose proof (Near a ltac:(split_Rabs; lra)); pose proof (Near b ltac:(split_Rabs; lra)).
    rewrite (RInt_primitive I _ _ _ Cb I_derive); split_Rabs; lra.
  Qed.
End Gauss.

Lemma normal_mass y : is_integral lebesgue (normal 1 y) 1.
Proof.
  assert (0 < sqrt (2 * PI)) by positive.
  apply (is_integral_ext
    (is_integral_scal (/ sqrt (2 * PI)) (lebesgue_affine 1 (- y) Rlt_0_1 gauss_integral)));
    [intros mu|field; lra].
  unfold normal, bell; rewrite !Rmult_1_r, Rmult_comm; apply Rmult_eq_compat_r; f_equal; field.
Qed.

Lemma normal_continuous v y : continuity (fun z => normal v z y).
Proof. unfold normal; continuous. Qed.

Definition standard :=
  weighted lebesgue _ (normal_continuous 1 0) (fun z => normal_pos 1 z 0 Rlt_0_1).

Lemma affine_continuous a s : continuity (fun z => a + s * z).
Proof. continuous. Qed.

Definition gaussian a v := image standard _ (affine_continuous a (sqrt v)).

Lemma gaussian_mean_eq a v f : gaussian_mean a v f = integral (gaussian a v) f.
Proof. apply (f_equal (improper line)); extensionality z; ring. Qed.

(** Complete the square. *)
Lemma standard_quadratic A B C : 0 <= A -> is_integral standard
  (fun z => exp (C + B * z - A * z ^ 2 / 2)) (exp (C + B ^ 2 / (2 * (1 + A))) / sqrt (1 + A)).
Proof.
  intros HA; assert (Hs : 0 < sqrt (1 + A)) by positive.
  pose proof (sqrt_sqrt (1 + A) ltac:(lra)) as Square; set (s := sqrt (1 + A)) in *.
  assert (Hpi : 0 < sqrt (2 * PI)) by positive.
  apply (is_integral_ext (F := lebesgue)
    (is_integral_scal (exp (C + B ^ 2 / (2 * (1 + A))) / sqrt (2 * PI))
    (lebesgue_affine s (- B / s) Hs gauss_integral))); [intros z|field; lra].
  unfold normal, bell; rewrite !Rmult_1_r; apply Rmult_eq_reg_r with (sqrt (2 * PI)); [|lra].
  field_simplify; [|lra..]; rewrite <- !exp_plus; f_equal.
  replace A with (s * s - 1) by lra; field; split; nra.
Qed.

Lemma gaussian_mgf a v s : 0 <= v ->
  is_integral (gaussian a v) (fun mu => exp (s * mu)) (exp (a * s + v * s ^ 2 / 2)).
Proof.
  intros Hv; apply (is_integral_ext (standard_quadratic 0 (s * sqrt v) (s * a) (Rle_refl 0))).
  - intros z; f_equal; field.
  - rewrite Rplus_0_r, sqrt_1, Rdiv_1, Rpow_mult_distr, pow2_sqrt by easy; f_equal; field.
Qed.

Lemma gaussian_probability a v : 0 <= v -> probability (gaussian a v).
Proof.
  intros Hv; apply (is_integral_ext (gaussian_mgf a v 0 Hv)); intros; rewrite <- exp_0; f_equal;
    field.
Qed.

Lemma gaussian_marginal a v : 0 <= v ->
  has_marginal (normal 1) (gaussian a v) (fun y => normal (1 + v) y a).
Proof.
  intros Hv; enough (H : forall y, is_integral (gaussian a v) (normal 1 y) (normal (1 + v) y a))
    by (split; intros y; apply (H y)).
  intros y; apply (is_integral_ext (is_integral_scal (/ sqrt (2 * PI))
    (standard_quadratic v ((y - a) * sqrt v) (- (y - a) ^ 2 / 2) Hv))); unfold normal.
  - intros z; rewrite !Rmult_1_r, Rmult_comm; apply Rmult_eq_compat_r; f_equal.
    rewrite <- (sqrt_sqrt v Hv) at 2; field.
  - rewrite Rpow_mult_distr, pow2_sqrt, (sqrt_mult (2 * PI)) by (try easy; left; positive).
    replace (_ / 2 + _) with (- (y - a) ^ 2 / (2 * (1 + v))) by (field; lra).
    field; split; apply Rgt_not_eq, Rlt_gt; positive.
Qed.
