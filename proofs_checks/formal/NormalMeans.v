(** Tweedie's formulas. The marginal is m = φ·M, where M is the Laplace transform of
    dH = e^(−μ²/2) dF, and the posterior moments are M⁽ⁿ⁾/M. *)

From Tweedie Require Export Laplace.

Definition damping v mu := exp (- mu ^ 2 / (2 * v)).


Lemma normal_pos v y mu : 0 < v -> 0 < normal v y mu.
Proof. intros Hv; unfold normal; positive. Qed.

Lemma normal_le_peak v y mu : 0 < v -> normal v y mu <= / sqrt (2 * PI * v).
Proof.
  intros Hv; rewrite <- (Rmult_1_l (/ _)); apply Rmult_le_compat_r; [left; positive|].
  apply exp_le_1, Rle_div_l; [lra|]. pose proof (pow2_ge_0 (y - mu)); lra.
Qed.

Lemma normal_factors v y mu : 0 < v ->
  normal v y mu = normal v y 0 * tilt (fun mu => mu) (damping v) (y / v) mu.
Proof.
  intros Hv; unfold normal, tilt, damping.
  replace (- (y - mu) ^ 2 / (2 * v))
    with (- (y - 0) ^ 2 / (2 * v) + (y / v * mu + - mu ^ 2 / (2 * v))) by (field; lra).
  rewrite !exp_plus; unfold Rdiv; ring.
Qed.

Lemma damping_regular v : regular (fun mu => mu) (damping v).
Proof. unfold regular, damping; repeat split; [continuous..|left; positive]. Qed.

Lemma proper_marginal : proper_marginal_statement.
Proof.
  intros F v Hv P y; apply (integrable_bounded _ (/ sqrt (2 * PI * v)) P).
  - unfold normal; continuous.
  - intros mu; rewrite Rabs_pos_eq; [now apply normal_le_peak|left; now apply normal_pos].
Qed.

Section AnyVariance.
  Context {F : Prior} {v : R} (Hv : 0 < v) (Finite : finite_marginal (normal v) F).

  (** [M n] is the nth derivative of M. Its argument is y/v. *)
  Definition M := moment F (fun mu => mu) (damping v).

  Lemma M_finite s : integrable F (tilt (fun mu => mu) (damping v) s).
  Proof.
    apply (integrable_ext (integrable_scal (/ normal v (s * v) 0) (Finite (s * v)))).
    intros mu; rewrite (normal_factors v _ mu Hv); replace (s * v / v) with s by (field; lra).
    field; now apply Rgt_not_eq, normal_pos.
  Qed.

  Lemma M_converges s : converges_near F (fun mu => mu) (damping v) s.
  Proof. unfold converges_near; apply filter_forall, M_finite. Qed.

  Lemma M_derive n (s : R) : is_derive (M n) s (M (S n) s).
  Proof. apply moment_derive, M_converges; apply damping_regular. Qed.

  Lemma M_pos s : 0 < M 0 s.
  Proof.
    destruct (is_transform F _ _ (damping_regular v) s (M_converges s)) as [I E].
    unfold M; rewrite <- E; apply (positive F _ I); intros; unfold tilt, damping; positive.
  Qed.

  (** An integral against the likelihood is φ(y) times one against H. *)
  Lemma against_likelihood f y u :
    is_integral F (fun mu => f mu * tilt (fun mu => mu) (damping v) (y / v) mu) u ->
    is_integral F (fun mu => f mu * normal v y mu) (normal v y 0 * u).
  Proof.
    intros I; apply (is_integral_ext (is_integral_scal (normal v y 0) I)); [|easy].
    intros mu; rewrite (normal_factors v y mu Hv); ring.
  Qed.

  Lemma likelihood_moment n y :
    is_integral F (fun mu => mu ^ n * normal v y mu) (normal v y 0 * M n (y / v)).
  Proof. apply against_likelihood, (is_moment F _ _ (damping_regular v)), M_converges. Qed.

  Lemma marginal_by_M y : marginal (normal v) F y = normal v y 0 * M 0 (y / v).
  Proof. rewrite <- (proj2 (likelihood_moment 0 y)); apply integral_ext; intros; simpl; ring. Qed.

  Lemma marginal_pos y : 0 < marginal (normal v) F y.
  Proof. apply (positive F _ (Finite y)); intros; now apply normal_pos. Qed.

  Lemma mean_by_H f y u :
    is_integral F (fun mu => f mu * tilt (fun mu => mu) (damping v) (y / v) mu) u ->
    mean (normal v) F f y = u / M 0 (y / v).
  Proof.
    intros [_ E]%against_likelihood; unfold mean; rewrite E, marginal_by_M.
    field; split; apply Rgt_not_eq; [apply M_pos|now apply normal_pos].
  Qed.

  (** [E n y] is E(μⁿ | y). *)
  Definition E n y := M n (y / v) / M 0 (y / v).

  Lemma mean_is_E y : mean (normal v) F (fun mu => mu) y = E 1 y.
  Proof.
    apply mean_by_H,
      (is_integral_ext (is_moment F _ _ (damping_regular v) 1 _ (M_converges (y / v))));
      intros; [ring|easy].
  Qed.

  Lemma variance_is_E y : variance (normal v) F (fun mu => mu) y = E 2 y - E 1 y ^ 2.
  Proof.
    unfold variance; rewrite mean_is_E.
    rewrite (mean_by_H _ _ _ (is_central_moment F _ _ (damping_regular v) _ _ (M_converges _))).
    fold M; unfold E; field; apply Rgt_not_eq, M_pos.
  Qed.

  Lemma E_variance_nonneg y : 0 <= E 2 y - E 1 y ^ 2.
  Proof.
    rewrite <- variance_is_E; apply Rdiv_le_0_compat; [|apply marginal_pos].
    apply nonnegative.
    - eapply against_likelihood, (is_central_moment F _ _ (damping_regular v)), M_converges.
    - intros mu; apply Rmult_le_pos; [apply pow2_ge_0|left; now apply normal_pos].
  Qed.

  Lemma E_derive n (y : R) : is_derive (E n) y (/ v * (E (S n) y + -1 * (E n y * E 1 y))).
  Proof.
    pose proof (M_derive n (y * / v)); pose proof (M_derive 0 (y * / v)).
    pose proof (M_pos (y * / v)); unfold E, Rdiv; differentiate; field; lra.
  Qed.

  Lemma log_m_eq y : log_m v F y = - y ^ 2 / (2 * v) - ln (sqrt (2 * PI * v)) + ln (M 0 (y / v)).
  Proof.
    unfold log_m; rewrite marginal_by_M, ln_mult by auto using M_pos, normal_pos.
    unfold normal; rewrite ln_div, ln_exp, Rminus_0_r by positive; easy.
  Qed.

  Lemma log_m_derive (y : R) : is_derive (log_m v F) y (/ v * (E 1 y + -1 * y)).
  Proof.
    eapply is_derive_ext; [intros; symmetry; apply log_m_eq|].
    pose proof (M_derive 0 (y * / v)); pose proof (M_pos (y * / v)).
    unfold E, Rdiv; differentiate; field; lra.
  Qed.

  (** Every derivative of log m is a polynomial in y and the posterior moments. *)
  Inductive in_moments : (R -> R) -> Prop :=
  | by_constant a : in_moments (fun _ => a)
  | by_identity : in_moments (fun y => y)
  | by_moment n : in_moments (fun y => E n y)
  | by_sum f g : in_moments f -> in_moments g -> in_moments (fun y => f y + g y)
  | by_product f g : in_moments f -> in_moments g -> in_moments (fun y => f y * g y).

  Definition derives_in_moments (f : R -> R) :=
    exists f', in_moments f' /\ forall y : R, is_derive f y (f' y).

  Lemma in_moments_derive f : in_moments f -> derives_in_moments f.
  Proof.
    induction 1 as [a| |n|f g _ (f' & ? & Df) _ (g' & ? & Dg)|f g ? (f' & ? & Df) ? (g' & ? & Dg)].
    - exists (fun _ => 0); split; [constructor|intros; now auto_derive].
    - exists (fun _ => 1); split; [constructor|intros; now auto_derive].
    - eexists; split; [|apply E_derive]; repeat constructor.
    - exists (fun y => f' y + g' y); split; [now constructor|].
      intros y; now apply (is_derive_plus f g).
    - exists (fun y => f' y * g y + f y * g' y); split; [now repeat constructor|].
      intros y; now apply Derive.is_derive_mult.
  Qed.

  Lemma log_m_smooth k : derives_in_moments (Derive_n (log_m v F) k).
  Proof.
    induction k as [|k (f & Hf & D)].
    - eexists; split; [|apply log_m_derive]; repeat constructor.
    - apply in_moments_derive; replace (Derive_n _ (S k)) with f; [easy|].
      extensionality y; symmetry; apply is_derive_unique, D.
  Qed.
End AnyVariance.

Lemma well_defined : well_defined_statement.
Proof.
  intros F v Hv Finite y k; repeat split.
  - now apply marginal_pos.
  - destruct k; [easy|]. destruct (log_m_smooth Hv Finite k) as (f & _ & D); eexists; apply D.
  - now apply likelihood_moment.
Qed.

Lemma factorisation : factorisation_statement.
Proof.
  intros F Finite y; split; [exact (marginal_pos Rlt_0_1 Finite y)|].
  rewrite (marginal_by_M Rlt_0_1 Finite), Rdiv_1; f_equal.
  apply integral_ext; intros mu; unfold tilt, damping; rewrite Rmult_1_r; ring.
Qed.

Lemma tweedie_mean : tweedie_mean_statement.
Proof.
  intros F v Hv Finite y.
  rewrite (mean_is_E Hv Finite), (is_derive_unique _ _ _ (log_m_derive Hv Finite y)); field; lra.
Qed.

Section UnitVariance.
  Context {F : Prior} (Finite : finite_marginal (normal 1) F).
  Notation E := (@E F 1).
  Notation M := (@M F 1).

  Lemma c_eq y : c F y = ln (M 0 y) - ln (sqrt (2 * PI * 1)).
  Proof. unfold c; rewrite (log_m_eq Rlt_0_1 Finite), Rdiv_1; field. Qed.

  Lemma c_derive (y : R) : is_derive (c F) y (E 1 y).
  Proof. pose proof (log_m_derive Rlt_0_1 Finite y); unfold c; differentiate; field. Qed.

  Lemma rule_derive (y : R) : is_derive (E 1) y (E 2 y - E 1 y ^ 2).
  Proof. apply (is_derive_eq _ _ _ _ (E_derive Rlt_0_1 Finite 1 y)); field. Qed.

  Lemma rule_nondecreasing x y : x <= y -> E 1 x <= E 1 y.
  Proof. apply (nondecreasing _ _ _ _ rule_derive (E_variance_nonneg Rlt_0_1 Finite)). Qed.

  Lemma posterior_cgf y s :
    ln (mean (normal 1) F (fun mu => exp (s * mu)) y) = c F (s + y) - c F y.
  Proof.
    rewrite (mean_by_H Rlt_0_1 Finite _ _ (M 0 (y + s))).
    - rewrite !c_eq, Rdiv_1, (Rplus_comm s), ln_div by apply (M_pos Rlt_0_1 Finite); ring.
    - apply (is_integral_ext
        (is_transform F _ _ (damping_regular 1) _ (M_converges Rlt_0_1 Finite (y + s)))); [|easy].
      intros mu; now rewrite Rdiv_1, tilt_shift.
  Qed.
End UnitVariance.

Lemma tweedie_variance : tweedie_variance_statement.
Proof.
  intros F Finite y; split.
  - rewrite (variance_is_E Rlt_0_1 Finite); symmetry; apply is_derive_unique.
    eapply is_derive_ext; [|apply (rule_derive Finite)].
    intros x; symmetry; apply is_derive_unique, (c_derive Finite).
  - intros cgf [|k] Hk; [lia|].
    rewrite <- (Rplus_0_l y) at 1;
      rewrite <- Derive_n_comp_trans, <- Nat.add_1_r, <- !Derive_n_comp.
    apply Derive_n_ext; intros s; simpl; unfold cgf.
    rewrite (Derive_ext _ _ s (posterior_cgf Finite y)); pose proof (c_derive Finite (s + y)).
    erewrite !is_derive_unique; [reflexivity|auto_derive; [eexists; eassumption|reflexivity]..].
Qed.

Lemma convexity : convexity_statement.
Proof.
  intros F Finite x y; split.
  - intros t Ht; set (z := t * x + (1 - t) * y).
    pose proof (fun b => above_tangent _ _ z b (c_derive Finite) (rule_nondecreasing Finite)) as T.
    pose proof (Rmult_le_compat_l t _ _ (proj1 Ht) (T x)).
    pose proof (Rmult_le_compat_l (1 - t) _ _ ltac:(lra) (T y)). unfold z in *; lra.
  - rewrite !(is_derive_unique _ _ _ (c_derive Finite _)); apply (rule_nondecreasing Finite).
Qed.
