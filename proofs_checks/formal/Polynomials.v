(** The main theorem. If log m is a polynomial on an interval, then so is log M. It is that
    polynomial everywhere, and has a ridge. No polynomial of degree 3 or more has one. *)

From Tweedie Require Import NormalMeans Ridge.

Fixpoint complex_polynomial (beta : nat -> R) K (z : C) : C :=
  match K with
  | O => beta O
  | S k => (complex_polynomial beta k z + beta K * power z K)%C
  end.

Lemma power_is_polynomial k : real_polynomial (fun z => power z k).
Proof. induction k; simpl; [apply of_constant|apply of_product; [apply of_identity|easy]]. Qed.

Lemma complex_polynomial_real beta K : real_polynomial (complex_polynomial beta K).
Proof.
  induction K as [|K IH]; [apply of_constant|].
  exact (of_sum _ _ IH (of_product _ _ (of_constant _) (power_is_polynomial (S K)))).
Qed.

Lemma on_the_axis beta K (x : R) : complex_polynomial beta K x = polynomial beta K x.
Proof.
  induction K as [|K IH]; [unfold polynomial; by_parts|].
  cbn [complex_polynomial]; rewrite IH, power_real; unfold polynomial; by_parts.
Qed.

(** Along the ray at the angle θ, the height above the real axis is a polynomial in r. *)
Lemma above_the_axis beta K (r : R) theta :
  Re (complex_polynomial beta K (r * cis theta)%C) - polynomial beta K (r * cos theta) =
  polynomial (fun k => beta k * (cos (INR k * theta) - cos theta ^ k)) K r.
Proof.
  unfold polynomial; induction K as [|K IH]; [simpl; rewrite Rmult_0_l, cos_0; ring|].
  cbn [complex_polynomial sum_f_R0]; rewrite <- IH, power_scaled, de_moivre, Rpow_mult_distr;
    by_parts.
Qed.

(** One of the angles π/K and 2π/K makes its leading coefficient positive. Here K ≥ 3 is used. *)
Lemma rising_ray b K : (3 <= K)%nat -> b <> 0 ->
  exists theta, 0 < b * (cos (INR K * theta) - cos theta ^ K).
Proof.
  intros HK Hb; pose proof (le_INR _ _ HK) as Three; simpl in Three; pose proof PI_RGT_0.
  assert (Small : forall a, 0 < a <= 2 * PI -> -1 < cos (a / INR K) ^ K < 1).
  { intros a Ha; assert (0 < sin (a / INR K)) by (apply sin_gt_0; [positive|apply Rlt_div_l; nra]).
    pose proof (sin2_cos2 (a / INR K)) as One; unfold Rsqr in One.
    enough (Rabs (cos (a / INR K) ^ K) < 1) by (split_Rabs; lra).
    rewrite <- RPow_abs; apply pow_lt_1_compat; [split_Rabs; nra|lia]. }
  assert (Cancel : forall a, INR K * (a / INR K) = a) by (intros; field; lra).
  destruct (Rlt_dec 0 b).
  - exists (2 * PI / INR K); rewrite Cancel, cos_2PI; specialize (Small (2 * PI) ltac:(lra)); nra.
  - exists (PI / INR K); rewrite Cancel, cos_PI; specialize (Small PI ltac:(lra)); nra.
Qed.

Lemma polynomial_below beta K :
  exists B, 0 <= B /\ forall r, 1 <= r -> - B * r ^ K <= polynomial beta K r.
Proof.
  unfold polynomial; induction K as [|K (B & HB & IH)].
  - exists (Rabs (beta O)); split; intros; simpl; split_Rabs; lra.
  - exists (B + Rabs (beta (S K))); split; [split_Rabs; lra|]; intros r Hr.
    specialize (IH r Hr); pose proof (pow_R1_Rle r K Hr); cbn [sum_f_R0].
    assert (r ^ K <= r ^ S K) by (simpl; nra); split_Rabs; nra.
Qed.

Lemma leading_term_wins beta K :
  (3 <= K)%nat -> 0 < beta K -> exists r, r ^ 2 < polynomial beta K r.
Proof.
  destruct K as [|K]; [lia|]; intros HK Hb; destruct (polynomial_below beta K) as (B & HB & Below).
  set (r := 1 + (B + 1) / beta (S K)); exists r.
  assert (Hr : 1 <= r) by (enough (0 < (B + 1) / beta (S K)) by (unfold r; lra); positive).
  assert (Far : beta (S K) * r = beta (S K) + B + 1) by (unfold r; field; lra).
  pose proof (Rle_pow r 2 K Hr ltac:(lia)); pose proof (pow_R1_Rle r K Hr); specialize (Below r Hr).
  change (r ^ 2 < polynomial beta K r + beta (S K) * (r * r ^ K)); rewrite <- Rmult_assoc, Far; nra.
Qed.

Section OnAnInterval.
  Context {F : Prior} {beta : nat -> R} {K : nat} {a b : R}.
  Hypotheses (Finite : finite_marginal (normal 1) F) (Hab : a < b).
  Hypothesis Agrees : forall y, a < y < b -> log_m 1 F y = polynomial beta K y.

  Let log_M z := (complex_polynomial beta K z + (/ 2)%R * z * z + ln (sqrt (2 * PI * 1)))%C.

  Lemma log_M_polynomial : real_polynomial log_M.
  Proof. repeat constructor; apply complex_polynomial_real. Qed.

  Lemma log_M_iff (y : R) : @M F 1 0 y = exp (Re (log_M y)) <-> log_m 1 F y = polynomial beta K y.
  Proof.
    pose proof (c_eq Finite y) as E; unfold c in E; unfold log_M; rewrite on_the_axis; split;
      intros H.
    - rewrite H, ln_exp in E; simpl in E; lra.
    - rewrite <- (exp_ln _ (M_pos Rlt_0_1 Finite y)); f_equal; simpl; lra.
  Qed.

  Lemma log_M_near : locally ((a + b) / 2) (fun y => @M F 1 0 y = exp (Re (log_M y))).
  Proof.
    apply near_iff; exists ((b - a) / 4); split; [lra|]; intros y Hy.
    apply log_M_iff, Agrees; split_Rabs; lra.
  Qed.

  Lemma everywhere y : log_m 1 F y = polynomial beta K y.
  Proof.
    apply log_M_iff, (polynomial_everywhere F _ _ (damping_regular 1) (M_converges Rlt_0_1 Finite)
      _ log_M_polynomial log_M_near).
  Qed.

  Lemma degree_at_most_2 : (3 <= K)%nat -> beta K <> 0 -> False.
  Proof.
    intros HK Hb; destruct (rising_ray _ K HK Hb) as (theta & Rising).
    destruct (leading_term_wins
      (fun k => beta k * (cos (INR k * theta) - cos theta ^ k)) K HK Rising)
      as (r & Above); rewrite <- above_the_axis in Above.
    pose proof (polynomial_ridge F _ _ (damping_regular 1) (M_converges Rlt_0_1 Finite)
      _ log_M_polynomial log_M_near (r * cis theta)%C) as Ridge.
    replace (Re (r * cis theta)%C) with (r * cos theta) in Ridge by by_parts.
    unfold log_M in Ridge; rewrite on_the_axis in Ridge; unfold Re in *; simpl in Ridge.
    pose proof (sin2_cos2 theta) as One; unfold Rsqr in One.
    assert (r ^ 2 * (sin theta * sin theta) <= r ^ 2) by nra; nra.
  Qed.
End OnAnInterval.

Lemma no_polynomial_improper : no_polynomial_improper_statement.
Proof.
  intros beta K a b HK Hb Hab (F & Finite & E); exact (degree_at_most_2 Finite Hab E HK Hb).
Qed.

Lemma no_polynomial : no_polynomial_statement.
Proof.
  intros beta K HK Hb (F & P & E); apply (no_polynomial_improper beta K 0 1 HK Hb Rlt_0_1).
  exists F; auto using proper_marginal, Rlt_0_1.
Qed.

Lemma no_spline : no_spline_statement.
Proof.
  intros beta K gamma L a knot b [Ha Hb] [y Differ] (F & Finite & Left & Right); apply Differ.
  now rewrite <- (everywhere Finite Ha Left), <- (everywhere Finite Hb Right).
Qed.
