(** West's formulas.

    Let m_k(y) be the integral of λᵏ against the joint density. To scale y is to scale λ, and that
    tilts the posterior by an exponential in λ. So y leaves the kernel, and the derivative of a
    Laplace transform gives y m_k′ = β m_(k+1) − (α + 1 + 2k) m_k. *)

From Tweedie Require Import Laplace Lebesgue.

Lemma converges_scaled s {f l} : 0 < s ->
  converges half_line f l -> converges half_line (fun x => f (s * x)) (/ s * l).
Proof.
  intros Hs H; replace (fun x => f (s * x)) with (fun x => f (s * x + 0))
    by (extensionality x; now rewrite Rplus_0_r).
  refine (converges_affine half_line s 0 (Rgt_not_eq _ _ Hs) _
    (proj2 (affine_to_infinity s 0 Hs)) H).
  intros P (d & Hd & Near)%near_iff; apply near_iff; exists (d / s); split; [positive|].
  intros x Close%Rle_div_r Hx; [apply Near; split_Rabs; nra|easy].
Qed.

Section West.
  Context {alpha beta : R} {p : R -> R}.
  Notation joint := (joint alpha beta p).
  Notation p_y := (p_y alpha beta p).
  Notation g_y := (g_y alpha beta p).
  Notation model := (west_model alpha beta p).

  Definition m k y := improper half_line (fun lambda => lambda ^ k * joint y lambda).

  (** This is y m_k′(y), where y ≠ 0. *)
  Definition euler k y := beta * m (S k) y - (alpha + 1 + 2 * INR k) * m k y.

  Lemma p_y_eq y : p_y y = m 0 y.
  Proof. apply (f_equal (improper half_line)); extensionality lambda; ring. Qed.

  Lemma joint_scaled y h lambda : 0 < lambda ->
    joint y (exp (2 * h) * lambda) =
    exp ((alpha - 1) * h) * exp (beta / 2 * (1 - exp (2 * h)) * lambda) * joint (exp h * y) lambda.
  Proof.
    intros Pos; unfold Statements.joint, Rpower; rewrite ln_mult, ln_exp, sqrt_mult
      by (try left; positive).
    replace (sqrt (exp (2 * h))) with (exp h)
      by (symmetry; apply sqrt_lem_1; [left; positive..|rewrite <- exp_plus; f_equal; ring]).
    replace (exp h * sqrt lambda * y) with (sqrt lambda * (exp h * y)) by ring.
    set (s := sqrt lambda); set (q := p _).
    assert (Left : forall a b c, exp a * s * q * (exp b * exp c) = s * q * exp (a + b + c))
      by (intros; rewrite !exp_plus; ring).
    assert (Right :
      forall a b c d, exp a * exp b * (s * q * (exp c * exp d)) = s * q * exp (a + b + c + d))
      by (intros; rewrite !exp_plus; ring).
    rewrite Left, Right; do 2 f_equal; field.
  Qed.

  Lemma rescale f y h l : converges half_line (fun lambda => f lambda * joint y lambda) l ->
    converges half_line (fun lambda =>
      f (exp (2 * h) * lambda) * exp (beta / 2 * (1 - exp (2 * h)) * lambda) *
        joint (exp h * y) lambda)
      (exp (- (alpha + 1) * h) * l).
  Proof.
    intros H; apply (converges_ext _
      (converges_scal _ (/ exp ((alpha - 1) * h)) (converges_scaled _ (exp_pos (2 * h)) H))).
    - intros lambda Pos; rewrite joint_scaled by exact Pos; field; apply exp_neq_0.
    - rewrite <- Rmult_assoc, <- !exp_Ropp, <- exp_plus; do 2 f_equal; ring.
  Qed.

  Section Posterior.
    Context {y : R} (Model : model y).

    Lemma joint_converges x : converges half_line (joint x) (p_y x).
    Proof. destruct Model as (_ & _ & _ & Finite & _); exact (RInt_gen_correct _ (Finite x)). Qed.

    Lemma joint_density : is_density half_line (joint y).
    Proof.
      apply (density_of_mass _ (joint_converges y)); [apply Model|intros lambda _].
      repeat apply Rmult_le_pos; [apply sqrt_pos|apply Model|left; apply exp_pos..].
    Qed.

    Let posterior := with_density half_line joint_density.
    Let J := moment posterior (fun lambda => lambda) (fun _ => 1).

    Lemma flat_regular : regular (fun lambda => lambda) (fun _ => 1).
    Proof. repeat split; [continuous..|intros; lra]. Qed.

    (** The tilt s = β(1 − e^(2h))/2 gives the marginal at e^(−h) y, which is finite. *)
    Lemma J_converges s :
      s < beta / 2 -> converges_near posterior (fun lambda => lambda) (fun _ => 1) s.
    Proof.
      intros Hs; apply (locally_open _ _ (open_lt (beta / 2))); [|exact Hs]; clear s Hs.
      intros s Hs; change R in s.
      assert (Hb : 0 < beta) by apply Model; set (h := ln (2 * (beta / 2 - s) / beta) / 2).
      eapply proj1, density_integral;
        [unfold tilt; continuous|apply (tilt_nonneg _ _ flat_regular)|].
      eapply converges_ext; [apply (rescale (fun _ => 1) (exp (- h) * y) h)| |reflexivity].
      - eapply (converges_ext _ (joint_converges _));
          [intros; symmetry; apply Rmult_1_l|reflexivity].
      - intros lambda _; cbv beta; unfold tilt.
        replace (exp h * _) with y by (rewrite exp_Ropp; field; apply exp_neq_0).
        replace (2 * h) with (ln (2 * (beta / 2 - s) / beta)) by (unfold h; field).
        rewrite exp_ln by positive; replace (beta / 2 * _) with s by (field; lra); ring.
    Qed.

    Lemma scaling k h : converges half_line (fun lambda => lambda ^ k * joint (exp h * y) lambda)
      (exp (- (alpha + 1 + 2 * INR k) * h) * J k (beta / 2 * (1 - exp (-2 * h)))).
    Proof.
      assert (Hs : beta / 2 * (1 - exp (-2 * h)) < beta / 2)
        by (pose proof (exp_pos (-2 * h)); destruct Model as (_ & ? & _); nra).
      pose proof (density_converges _ _ (is_moment _ _ _ flat_regular k _ (J_converges _ Hs))) as H.
      apply (converges_ext _ (converges_scal _ (/ exp (2 * h) ^ k) (rescale _ y h _ H))).
      - intros lambda _; unfold tilt; rewrite Rpow_mult_distr.
        replace (beta / 2 * (1 - exp (-2 * h)) * _) with
          (- (beta / 2 * (1 - exp (2 * h)) * lambda)).
        + rewrite exp_Ropp; field; auto using exp_neq_0, pow_nonzero.
        + replace (-2 * h) with (- (2 * h)) by ring; rewrite exp_Ropp; field; apply exp_neq_0.
      - rewrite <- Rpower_pow by positive; unfold Rpower.
        rewrite ln_exp, <- Rmult_assoc, <- exp_Ropp, <- exp_plus; do 2 f_equal; ring.
    Qed.

    Lemma m_converges k : converges half_line (fun lambda => lambda ^ k * joint y lambda) (J k 0).
    Proof.
      pose proof (scaling k 0) as H; rewrite !Rmult_0_r, exp_0, !Rmult_1_l in H.
      now replace (beta / 2 * (1 - 1)) with 0 in H by ring.
    Qed.

    Lemma is_m k : converges half_line (fun lambda => lambda ^ k * joint y lambda) (m k y).
    Proof. unfold m; rewrite (improper_eq _ (m_converges k)); apply m_converges. Qed.

    Lemma m_pos : 0 < m 0 y.
    Proof. rewrite <- p_y_eq; apply Model. Qed.

    Lemma west_E_eq : west_E alpha beta p (fun lambda => lambda) y = m 1 y / m 0 y.
    Proof.
      unfold west_E; rewrite p_y_eq; f_equal.
      apply (f_equal (improper half_line)); extensionality lambda; ring.
    Qed.

    Lemma west_Var_eq :
      west_Var alpha beta p (fun lambda => lambda) y = m 2 y / m 0 y - (m 1 y / m 0 y) ^ 2.
    Proof.
      unfold west_Var; rewrite west_E_eq; unfold west_E; rewrite p_y_eq; pose proof m_pos.
      set (E := m 1 y / m 0 y); transitivity ((E ^ 2 * m 0 y + (-2 * E * m 1 y + m 2 y)) / m 0 y);
        [f_equal; apply (improper_eq half_line)|unfold E; field; lra].
      apply (converges_ext _
        (converges_linear _ (E ^ 2) (is_m 0) (converges_linear _ (-2 * E) (is_m 1) (is_m 2))));
        intros; ring.
    Qed.

    Lemma euler_derive k : is_derive (fun h : R => m k (exp h * y)) 0 (euler k y).
    Proof.
      eapply is_derive_ext; [intros h; symmetry; apply (improper_eq _ (scaling k h))|].
      assert (E : beta / 2 * (1 + - exp (-2 * 0)) = 0) by (rewrite Rmult_0_r, exp_0; ring).
      assert (Hs : beta / 2 * (1 + - exp (-2 * 0)) < beta / 2) by (destruct Model; lra).
      pose proof (moment_derive _ _ _ flat_regular k _ (J_converges _ Hs)) as D; fold J in D.
      unfold euler, m; rewrite !(improper_eq _ (m_converges _)); clearbody J; differentiate.
      rewrite E, !Rmult_0_r, exp_0; field.
    Qed.

    Lemma euler_at_0 k : y = 0 -> euler k y = 0.
    Proof.
      intros Zero; rewrite <- (is_derive_unique _ _ _ (euler_derive k)),
        (Derive_ext _ (fun _ => m k 0)).
      - apply Derive_const.
      - intros; now rewrite Zero, Rmult_0_r.
    Qed.

    Hypothesis Hy : y <> 0.

    Lemma m_derive k : is_derive (m k) y (euler k y / y).
    Proof.
      assert (One : y / y = 1) by now field.
      apply (is_derive_ext_loc (fun x => m k (exp (ln (x / y)) * y))).
      { apply near_iff; exists (Rabs y / 2); split; [split_Rabs; lra|]; intros x Hx.
        rewrite exp_ln; [f_equal; now field|].
        assert (x / y * y = x) by (now field); split_Rabs; nra. }
      apply is_derive_eq with (/ y * euler k y); [|now field].
      apply (is_derive_comp (fun h => m k (exp h * y)) (fun x => ln (x / y))).
      - rewrite One, ln_1; apply euler_derive.
      - differentiate; now field.
    Qed.

    Lemma log_derive : is_derive (fun y => ln (p_y y)) y (euler 0 y / y / m 0 y).
    Proof.
      apply (is_derive_ext (fun y => ln (m 0 y))); [intros; now rewrite p_y_eq|].
      pose proof (m_derive 0); pose proof m_pos; differentiate; field; lra.
    Qed.

    Lemma g_eq : g_y y = - (euler 0 y / y / m 0 y).
    Proof. apply Ropp_eq_compat, is_derive_unique, log_derive. Qed.
  End Posterior.

  Lemma g_derive {y : R} : model y -> y <> 0 -> is_derive g_y y
    ((euler 0 y / m 0 y - beta * (euler 1 y * m 0 y - m 1 y * euler 0 y) / m 0 y ^ 2) / y ^ 2).
  Proof.
    intros Model Hy; pose proof (m_pos Model) as Pos.
    pose proof (m_derive Model Hy 0) as D; pose proof (m_derive Model Hy 1).
    apply (is_derive_ext_loc (fun y => - (euler 0 y / y / m 0 y))).
    - apply (filter_imp (fun x => x <> 0 /\ 0 < m 0 x)).
      + intros x [Hx Px]; rewrite <- p_y_eq in Px; symmetry; apply g_eq; [|easy].
        unfold west_model in *; tauto.
      + apply filter_and; [now apply open_neq|].
        apply (ex_derive_continuous (m 0) y (ex_intro _ _ D)), (open_gt 0 _ Pos).
    - unfold euler in *; generalize dependent m; intros m; intros.
      differentiate; simpl INR; field; lra.
  Qed.
End West.

Lemma west_well_defined : west_well_defined_statement.
Proof.
  intros alpha beta p y Model; split; [intros k; eexists|intros Hy; split; eexists].
  - exact (is_m Model k).
  - exact (log_derive Model Hy).
  - exact (g_derive Model Hy).
Qed.

Lemma west_mean : west_mean_statement.
Proof.
  intros alpha beta p y Model; pose proof (m_pos Model); assert (0 < beta) by apply Model.
  rewrite west_E_eq; destruct (Req_dec y 0) as [->|Hy].
  - pose proof (euler_at_0 Model 0 eq_refl) as E; unfold euler in E; simpl INR in E.
    field_simplify_eq; lra.
  - rewrite (g_eq Model Hy); unfold euler; simpl INR; field; lra.
Qed.

Lemma west_variance : west_variance_statement.
Proof.
  intros alpha beta p y Model; pose proof (m_pos Model); assert (0 < beta) by apply Model.
  rewrite (west_Var_eq Model); destruct (Req_dec y 0) as [->|Hy].
  - assert (Next :
      forall k, @m alpha beta p (S k) 0 = (alpha + 1 + 2 * INR k) * @m alpha beta p k 0 / beta).
    { intros k; pose proof (euler_at_0 Model k eq_refl) as E; unfold euler in E; field_simplify_eq;
        lra. }
    rewrite !Next; simpl INR; field; lra.
  - unfold G_y; rewrite (is_derive_unique _ _ _ (g_derive Model Hy)), (g_eq Model Hy).
    unfold euler; simpl INR; field; lra.
Qed.
