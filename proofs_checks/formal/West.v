(** West's formulas.

    In u = log λ, the integral m_k(y) of λᵏ against the joint density is a Laplace transform of eᵘ,
    taken at −β/2. To scale y is to translate u, which scales β instead. So y leaves the kernel, and
    y m_k′ = β m_(k+1) − (α + 1 + 2k) m_k. *)

From Tweedie Require Import Laplace Lebesgue.

Lemma exp_continuous : continuity exp.
Proof. exact (derivable_continuous _ derivable_exp). Qed.

Lemma exponential_substitution (f g : R -> R) l : is_integral lebesgue g l ->
  (forall u, g u = exp u * f (exp u)) -> is_RInt_gen f (at_right 0) (Rbar_locally p_infty) l.
Proof.
  intros I E P [[e He] Ball]; pose proof (proj1 (proj1 I)) as Cg.
  destruct (proj1 (on_line_iff _ _ Cg) (lebesgue_on_line I) e He) as [N Near].
  exists (fun a => 0 < a < exp (- N)) (fun b => exp N < b); [|now exists (exp N)|].
  { exists (mkposreal _ (exp_pos (- N))); intros a Close Ha.
    change (Rabs (a - 0) < exp (- N)) in Close; split_Rabs; lra. }
  intros a b [Pa Ha] Hb; assert (Pb : 0 < b) by (pose proof (exp_pos N); lra).
  exists (RInt g (ln a) (ln b)); split;
    [|apply Ball, Near; apply exp_lt_inv; now rewrite exp_ln].
  pose proof (Rmin_pos a b Pa Pb); apply (is_RInt_ext (fun x => / x * g (ln x))).
  - simpl; intros x Hx; rewrite E, exp_ln by lra; field; lra.
  - apply (is_RInt_comp g ln Rinv); intros x Hx; simpl in Hx; [now apply continuity_at|].
    split; [apply is_derive_ln|apply continuous_Rinv]; lra.
Qed.

Lemma double_exponential_decay a b : 0 < a -> 0 < b ->
  exists C, forall u, a * u - b * exp u <= C - a * Rabs u.
Proof.
  intros Ha Hb; set (u0 := ln (2 * a / b)); exists (2 * a * Rabs u0); intros u.
  assert (E : b * exp u = 2 * a * exp (u - u0)).
  { unfold Rminus, u0; rewrite exp_plus, exp_Ropp, exp_ln by positive; field; lra. }
  pose proof (exp_ineq1_le (u - u0)); pose proof (exp_pos (u - u0)); rewrite E; split_Rabs; nra.
Qed.

Section West.
  Context {alpha beta B : R} {p : R -> R}.
  Hypotheses (Ha : 0 < alpha) (Hb : 0 < beta) (Cp : continuity p) (Bounded : forall x, 0 <= p x <= B).
  Notation joint := (joint alpha beta p).
  Notation p_y := (p_y alpha beta p).
  Notation g_y := (g_y alpha beta p).

  Definition weight y u := exp ((alpha + 1) / 2 * u) * p (exp (u / 2) * y).
  Definition J y := moment lebesgue exp (weight y).
  Definition m k y := J y k (- beta / 2).

  Lemma weight_regular y : regular exp (weight y).
  Proof.
    unfold weight; repeat split; [apply exp_continuous|continuous|].
    intros u; apply Rmult_le_pos; [left; positive|apply Bounded].
  Qed.

  Lemma J_converges y s : s < 0 -> converges_near lebesgue exp (weight y) s.
  Proof.
    intros Hs; apply (locally_open _ _ (open_lt 0)); [|exact Hs]; clear s Hs; intros s Hs.
    destruct (double_exponential_decay ((alpha + 1) / 2) (- s)) as [C Decay]; [lra..|].
    apply (exponential_decay _ ((alpha + 1) / 2) (B * exp C)); [lra|unfold tilt, weight; continuous|].
    intros u; rewrite Rabs_pos_eq by apply (tilt_nonneg _ _ (weight_regular y)).
    unfold tilt, weight; rewrite <- Rmult_assoc, Rmult_comm, Rmult_assoc, <- !exp_plus.
    apply Rmult_le_compat; [apply Bounded|left; positive|apply Bounded|].
    apply exp_le; specialize (Decay u); lra.
  Qed.

  Lemma is_J y k s : s < 0 ->
    is_integral lebesgue (fun u => exp u ^ k * tilt exp (weight y) s u) (J y k s).
  Proof. intros Hs; now apply (is_moment _ _ _ (weight_regular y)), J_converges. Qed.

  Lemma against_joint f y l :
    is_integral lebesgue (fun u => f (exp u) * tilt exp (weight y) (- beta / 2) u) l ->
    is_RInt_gen (fun lambda => f lambda * joint y lambda) (at_right 0) (Rbar_locally p_infty) l.
  Proof.
    intros I; apply (exponential_substitution _ _ _ I); intros u.
    unfold tilt, weight, Statements.joint, Rpower; rewrite ln_exp.
    replace (sqrt (exp u)) with (exp (u / 2)).
    - replace ((alpha + 1) / 2 * u) with (u + u / 2 + (alpha / 2 - 1) * u) by field.
      rewrite !exp_plus; ring.
    - symmetry; apply sqrt_lem_1; [left; positive..|rewrite <- exp_plus; f_equal; field].
  Qed.

  Lemma over_precision_eq f y l :
    is_integral lebesgue (fun u => f (exp u) * tilt exp (weight y) (- beta / 2) u) l ->
    over_precision (fun lambda => f lambda * joint y lambda) = l.
  Proof. intros I; exact (is_RInt_gen_unique _ _ (against_joint f y l I)). Qed.

  Lemma p_y_eq y : p_y y = m 0 y.
  Proof.
    rewrite <- (over_precision_eq (fun _ => 1) y (m 0 y)) by (apply (is_J y 0); lra).
    unfold Statements.p_y; f_equal; extensionality lambda; ring.
  Qed.

  Lemma west_E_eq y : west_E alpha beta p (fun lambda => lambda) y = m 1 y / m 0 y.
  Proof.
    unfold west_E; rewrite p_y_eq; f_equal; apply (over_precision_eq (fun lambda => lambda)).
    apply (is_integral_ext (is_J y 1 (- beta / 2) ltac:(lra))); [intros; ring|easy].
  Qed.

  Lemma west_Var_eq y : 0 < m 0 y ->
    west_Var alpha beta p (fun lambda => lambda) y = m 2 y / m 0 y - (m 1 y / m 0 y) ^ 2.
  Proof.
    intros Pos; unfold west_Var; rewrite west_E_eq; unfold west_E.
    rewrite p_y_eq, (over_precision_eq (fun lambda => (lambda - m 1 y / m 0 y) ^ 2) y _
      (is_central_moment _ _ _ (weight_regular y) _ _ (J_converges y (- beta / 2) ltac:(lra)))).
    unfold m, J in *; field; lra.
  Qed.

  Lemma scaling k y h :
    m k (exp h * y) = exp (- (alpha + 1 + 2 * INR k) * h) * J y k (- beta / 2 * exp (-2 * h)).
  Proof.
    assert (Hs : - beta / 2 * exp (-2 * h) < 0) by (pose proof (exp_pos (-2 * h)); nra).
    apply (is_integral_ext (is_integral_scal (exp (- (alpha + 1 + 2 * INR k) * h))
      (lebesgue_affine 1 (2 * h) Rlt_0_1 (is_J y k _ Hs)))); [intros u|now rewrite Rdiv_1].
    unfold tilt, weight; rewrite <- !Rpower_pow by positive; unfold Rpower; rewrite !ln_exp.
    rewrite (Rmult_assoc (- beta / 2)), <- !Rmult_assoc, <- !exp_plus.
    replace (-2 * h + (1 * u + 2 * h)) with u by ring.
    f_equal; f_equal; [|do 2 f_equal; field].
    rewrite (Rmult_assoc (- beta / 2)), <- exp_plus.
    replace (-2 * h + (1 * u + 2 * h)) with u by ring; field.
  Qed.

  (** This is y m_k′(y), where y ≠ 0. *)
  Definition euler k y := beta * m (S k) y - (alpha + 1 + 2 * INR k) * m k y.

  Lemma euler_derive k y : is_derive (fun h : R => m k (exp h * y)) 0 (euler k y).
  Proof.
    eapply is_derive_ext; [intros; symmetry; apply scaling|].
    assert (E : - beta / 2 * exp (-2 * 0) = - beta / 2) by (rewrite Rmult_0_r, exp_0; ring).
    assert (Hs : - beta / 2 * exp (-2 * 0) < 0) by lra.
    pose proof (moment_derive _ _ _ (weight_regular y) k _ (J_converges y _ Hs)) as D; fold (J y) in D.
    unfold euler, m; generalize dependent (J y); intros L D; differentiate.
    rewrite E, !Rmult_0_r, exp_0; field.
  Qed.

  Lemma euler_at_0 k : euler k 0 = 0.
  Proof.
    rewrite <- (is_derive_unique _ _ _ (euler_derive k 0)), (Derive_ext _ (fun _ => m k 0)).
    - apply Derive_const.
    - intros; now rewrite Rmult_0_r.
  Qed.

  Lemma m_derive k (y : R) : y <> 0 -> is_derive (m k) y (euler k y / y).
  Proof.
    intros Hy; assert (One : y / y = 1) by now field.
    apply (is_derive_ext_loc (fun x => m k (exp (ln (x / y)) * y))).
    { apply near_iff; exists (Rabs y / 2); split; [split_Rabs; lra|]; intros x Hx.
      rewrite exp_ln; [f_equal; now field|]. assert (x / y * y = x) by (now field); split_Rabs; nra. }
    apply is_derive_eq with (/ y * euler k y); [|now field].
    apply (is_derive_comp (fun h => m k (exp h * y)) (fun x => ln (x / y))).
    - rewrite One, ln_1; apply euler_derive.
    - differentiate; now field.
  Qed.

  Lemma log_derive (y : R) : y <> 0 -> 0 < m 0 y ->
    is_derive (fun y => ln (p_y y)) y (euler 0 y / y / m 0 y).
  Proof.
    intros Hy Pos; apply (is_derive_ext (fun y => ln (m 0 y))); [intros; now rewrite p_y_eq|].
    pose proof (m_derive 0 y Hy); differentiate; field; lra.
  Qed.

  Lemma g_eq y : y <> 0 -> 0 < m 0 y -> g_y y = - (euler 0 y / y / m 0 y).
  Proof. intros Hy Pos; apply Ropp_eq_compat, is_derive_unique; now apply log_derive. Qed.

  Lemma g_derive (y : R) : y <> 0 -> 0 < m 0 y -> is_derive g_y y
    ((euler 0 y / m 0 y - beta * (euler 1 y * m 0 y - m 1 y * euler 0 y) / m 0 y ^ 2) / y ^ 2).
  Proof.
    intros Hy Pos; pose proof (m_derive 0 y Hy) as D; pose proof (m_derive 1 y Hy).
    apply (is_derive_ext_loc (fun y => - (euler 0 y / y / m 0 y))).
    - apply (filter_imp (fun x => x <> 0 /\ 0 < m 0 x)); [intros x []; symmetry; now apply g_eq|].
      apply filter_and; [now apply open_neq|].
      apply (ex_derive_continuous (m 0) y (ex_intro _ _ D)), (open_gt 0 _ Pos).
    - unfold euler in *; generalize dependent m; intros m; intros.
      differentiate; simpl INR; field; lra.
  Qed.
End West.

Lemma west_well_defined : west_well_defined_statement.
Proof.
  intros alpha beta p y (Ha & Hb & Cp & [B Bounded] & Pos); rewrite (p_y_eq Ha Hb Cp Bounded) in Pos.
  split; [intros k; eexists|intros Hy; split; eexists].
  - apply (against_joint (fun lambda => lambda ^ k)), (is_J Ha Cp Bounded); lra.
  - exact (log_derive Ha Hb Cp Bounded y Hy Pos).
  - exact (g_derive Ha Hb Cp Bounded y Hy Pos).
Qed.

Lemma west_mean : west_mean_statement.
Proof.
  intros alpha beta p y (Ha & Hb & Cp & [B Bounded] & Pos); rewrite (p_y_eq Ha Hb Cp Bounded) in Pos.
  rewrite (west_E_eq Ha Hb Cp Bounded); destruct (Req_dec y 0) as [->|Hy].
  - pose proof (euler_at_0 Ha Hb Cp Bounded 0) as E; unfold euler in E; simpl INR in E.
    field_simplify_eq; lra.
  - rewrite (g_eq Ha Hb Cp Bounded y Hy Pos); unfold euler; simpl INR; field; lra.
Qed.

Lemma west_variance : west_variance_statement.
Proof.
  intros alpha beta p y (Ha & Hb & Cp & [B Bounded] & Pos); rewrite (p_y_eq Ha Hb Cp Bounded) in Pos.
  rewrite (west_Var_eq Ha Hb Cp Bounded y Pos); destruct (Req_dec y 0) as [->|Hy].
  - assert (Next : forall k, @m alpha beta p (S k) 0 = (alpha + 1 + 2 * INR k) * @m alpha beta p k 0 / beta).
    { intros k; pose proof (euler_at_0 Ha Hb Cp Bounded k) as E; unfold euler in E.
      field_simplify_eq; lra. }
    rewrite !Next; simpl INR; field; lra.
  - unfold G_y; rewrite (is_derive_unique _ _ _ (g_derive Ha Hb Cp Bounded y Hy Pos)).
    rewrite (g_eq Ha Hb Cp Bounded y Hy Pos); unfold euler; simpl INR; field; lra.
Qed.
