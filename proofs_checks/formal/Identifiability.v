(** No two priors have the same marginal.

    The transforms of their measures H agree on the real line, so on the imaginary axis too. Then
    the two integrals agree on every polynomial in sin(μ/K). Bernstein's polynomials in K sin(μ/K)
    approach a test function, with an error of at most ε + C(1 + μ⁴)/K². *)

From Tweedie Require Import NormalMeans Ridge.

(** The mean of g(k), where k counts the heads in n tosses of a coin with the bias p. *)
Fixpoint bernstein n p (g : nat -> R) : R :=
  match n with
  | O => g O
  | S n => (1 - p) * bernstein n p g + p * bernstein n p (fun k => g (S k))
  end.

Lemma bernstein_error n p value e C : 0 <= p <= 1 -> forall g a,
  (forall k, Rabs (g k - value) <= e + C * (INR k - a) ^ 2) ->
  Rabs (bernstein n p g - value) <= e + C * ((INR n * p - a) ^ 2 + INR n * p * (1 - p)).
Proof.
  intros Hp; induction n as [|n IH]; intros g a Close; [specialize (Close O); simpl in *; lra|].
  pose proof (IH g a Close) as Tails%Rabs_le_between.
  specialize (IH (fun k => g (S k)) (a - 1)); lapply IH; [intros Heads%Rabs_le_between|].
  - apply Rabs_le; rewrite S_INR; cbn [bernstein]; destruct Tails as [T1 T2], Heads as [H1 H2].
    apply (Rmult_le_compat_l (1 - p)) in T1, T2; [|lra..].
    apply (Rmult_le_compat_l p) in H1, H2; lra.
  - intros k; specialize (Close (S k)); rewrite S_INR in Close; lra.
Qed.

Lemma sin_near_identity u : Rabs (sin u - u) <= u ^ 2.
Proof.
  destruct (mean_value (fun u => sin u - u) (fun u => cos u - 1) 0 u) as (x & Hx & E);
    [intros; differentiate; ring|].
  destruct (mean_value cos (fun u => - sin u) 0 x) as (t & _ & E'); [intros; differentiate; ring|].
  rewrite sin_0 in E; rewrite cos_0 in E'; replace (sin u - u) with (- sin t * (x * u)) by nra.
  assert (0 <= x * u <= u ^ 2) by (unfold Rmin, Rmax in Hx; destruct Rle_dec; nra).
  pose proof (SIN_bound t); apply Rabs_le; nra.
Qed.

Lemma test_bounded g : test_function g -> exists B, forall x, Rabs (g x) <= B.
Proof.
  intros (Cg & L & Zero); assert (Cabs : continuity (fun x => Rabs (g x))) by continuous.
  destruct (continuity_ab_maj (fun x => Rabs (g x)) (- Rabs L) (Rabs L)) as (top & Top & _);
    [split_Rabs; lra|intros; apply Cabs|].
  exists (Rabs (g top)); intros x; destruct (Rle_dec L (Rabs x)).
  - rewrite (Zero x), Rabs_R0 by easy; apply Rabs_pos.
  - apply Top; split_Rabs; lra.
Qed.

(** A test function is bounded and uniformly continuous. One inequality says both. *)
Lemma test_modulus g e : test_function g -> 0 < e ->
  exists C, 0 <= C /\ forall x y, Rabs (g x - g y) <= e + C * (x - y) ^ 2.
Proof.
  intros Test He; destruct (test_bounded g Test) as [B Bounded], Test as (Cg & L & Zero).
  destruct (Heine g _ (compact_P3 (- L - 2) (L + 2)) (fun x _ => Cg x) (mkposreal e He))
    as [[r Hr] Uniform]; simpl in Uniform.
  pose proof (Rmin_l 1 r); pose proof (Rmin_r 1 r); pose proof (Rmin_pos 1 r Rlt_0_1 Hr).
  set (d := Rmin 1 r) in *; clearbody d.
  assert (HC : 0 <= 2 * B / d ^ 2)
    by (apply Rdiv_le_0_compat; [specialize (Bounded 0); split_Rabs; lra|positive]).
  exists (2 * B / d ^ 2); split; [easy|]; intros x y; destruct (Rlt_dec (Rabs (x - y)) d).
  - enough (Rabs (g x - g y) < e) by (pose proof (pow2_ge_0 (x - y)); nra).
    destruct (Rle_dec (L + 1) (Rabs x)); [rewrite !Zero|apply Uniform]; split_Rabs; lra.
  - assert (d ^ 2 <= (x - y) ^ 2) by (rewrite <- (pow2_abs (x - y)); nra).
    assert (2 * B / d ^ 2 * d ^ 2 = 2 * B) by (field; lra).
    assert (Rabs (g x - g y) <= 2 * B)
      by (pose proof (Bounded x); pose proof (Bounded y); split_Rabs; lra); nra.
Qed.

Definition approximant (g : R -> R) (K : nat) mu :=
  bernstein (K ^ 4) ((1 + sin (/ INR K * mu)) / 2) (fun k => g (2 * INR k / INR K ^ 3 - INR K)).

Lemma approximant_error g e C K mu : 0 <= C -> 0 < INR K ->
  (forall x y, Rabs (g x - g y) <= e + C * (x - y) ^ 2) ->
  Rabs (approximant g K mu - g mu) <= e + C / INR K ^ 2 * (mu ^ 4 + 1).
Proof.
  intros HC HK Modulus; unfold approximant; set (u := / INR K * mu); pose proof (SIN_bound u).
  eapply Rle_trans.
  { apply (bernstein_error _ _ _ e (4 * C / INR K ^ 6)) with (a := (mu + INR K) * INR K ^ 3 / 2);
      [lra|].
    intros k; eapply Rle_trans; [apply Modulus|right; field; lra]. }
  rewrite pow_INR; apply Rle_trans with
    (e + C / INR K ^ 2 * (INR K ^ 4 * (sin u - u) ^ 2 + (1 - sin u ^ 2)));
      [right; unfold u; field; lra|].
  apply Rplus_le_compat_l, Rmult_le_compat_l, Rplus_le_compat;
    [apply Rdiv_le_0_compat; positive| |nra].
  replace (mu ^ 4) with (INR K ^ 4 * (u ^ 2) ^ 2) by (unfold u; field; lra).
  apply Rmult_le_compat_l; [left; positive|apply pow_maj_Rabs, sin_near_identity].
Qed.

Lemma vanishing_error u A B : 0 <= A ->
  (forall e, 0 < e -> exists C, forall K, 0 < INR K -> Rabs u <= e * A + C / INR K ^ 2 * B) ->
    u = 0.
Proof.
  intros HA Small; enough (Rabs u <= 0) by (split_Rabs; lra); apply le_epsilon; intros r Hr.
  set (e := r / (A + 1)); assert (He : 0 < e) by (unfold e; positive).
  destruct (Small e He) as [C Bound], (archimedes e (Rabs (C * B) + e) He) as [K Large].
  assert (1 < INR K) by (pose proof (Rabs_pos (C * B)); nra); specialize (Bound K ltac:(lra)).
  assert (C * B / INR K ^ 2 <= e).
  { apply Rle_div_l; [nra|].
    pose proof (Rle_abs (C * B)); assert (INR K <= INR K ^ 2) by nra; nra. }
  assert (e * (A + 1) = r) by (unfold e; field; lra); unfold Rdiv in *; lra.
Qed.

Notation H_density := (tilt (fun mu => mu) (damping 1) 0).

Section OnePrior.
  Context {F : Prior} (Finite : finite_marginal (normal 1) F).

  Lemma H_moment n : is_integral F (fun mu => mu ^ n * H_density mu) (@M F 1 n 0).
  Proof. exact (is_moment F _ _ (damping_regular 1) n 0 (M_converges Rlt_0_1 Finite 0)). Qed.

  Lemma test_integrable g : test_function g -> integrable F (fun mu => g mu * H_density mu).
  Proof.
    intros Test; destruct (test_bounded g Test) as [B Bounded].
    apply (integrable_tilted F _ _ (damping_regular 1) g B 0 0 (proj1 Test) (Rle_refl 0));
      [apply (M_finite Rlt_0_1 Finite)..|intros x; now rewrite Rmult_0_l, exp_0, Rmult_1_r].
  Qed.

  Lemma integrated_error g h u e D : test_function g ->
    is_integral F (fun mu => h mu * H_density mu) u ->
    (forall mu, Rabs (h mu - g mu) <= e + D * (mu ^ 4 + 1)) ->
    Rabs (-1 * integral F (fun mu => g mu * H_density mu) + u)
      <= (e + D) * @M F 1 0 0 + D * @M F 1 4 0.
  Proof.
    intros Test Ih Close.
    apply (is_integral_abs_le (is_integral_linear (-1) (integrates (test_integrable g Test)) Ih)
      (is_integral_linear (e + D) (H_moment 0) (is_integral_scal D (H_moment 4)))); intros mu.
    pose proof (tilt_nonneg _ _ (damping_regular 1) 0 mu); specialize (Close mu).
    apply Rabs_le_between in Close; apply Rabs_le; nra.
  Qed.
End OnePrior.

Section TwoPriors.
  Variables (F F' : Prior) (m : R -> R).
  Hypotheses (HF : has_marginal (normal 1) F m) (HF' : has_marginal (normal 1) F' m).

  Lemma same_moments n : forall y, @M F 1 n y = @M F' 1 n y.
  Proof.
    destruct HF as [Finite E], HF' as [Finite' E']; induction n as [|n IH]; intros y.
    - specialize (E y); rewrite <- E', !marginal_by_M, Rdiv_1 in E by auto using Rlt_0_1.
      pose proof (normal_pos 1 y 0 Rlt_0_1); nra.
    - rewrite <- (is_derive_unique _ _ _ (M_derive Rlt_0_1 Finite n y)), (Derive_ext _ _ _ IH).
      apply is_derive_unique, (M_derive Rlt_0_1 Finite').
  Qed.

  Definition agree h := exists u,
    is_integral F (fun mu => h mu * H_density mu) u /\
      is_integral F' (fun mu => h mu * H_density mu) u.

  Lemma agree_linear a b {f g h} :
    agree f -> agree g -> (forall x, a * f x + b * g x = h x) -> agree h.
  Proof.
    intros (u & Iu & Iu') (v & Iv & Iv') E; exists (a * u + b * v).
    split; [ apply (is_integral_ext (is_integral_linear a Iu (is_integral_scal b Iv)))
           | apply (is_integral_ext (is_integral_linear a Iu' (is_integral_scal b Iv'))) ];
      intros; rewrite <- ?E; ring.
  Qed.

  Lemma agree_wave l z : agree (wave l z).
  Proof.
    pose proof (M_converges Rlt_0_1 (proj1 HF)) as C.
    pose proof (M_converges Rlt_0_1 (proj1 HF')) as C'.
    pose proof (damping_regular 1) as Regular; eexists; split.
    - apply (is_integral_ext (is_Z F _ 0 Regular C 0 l z)); [intros; ring|reflexivity].
    - apply (is_integral_ext (is_Z F' _ 0 Regular C' 0 l z)); [intros; ring|].
      rewrite <- (is_series_unique _ _ (Z_series F _ 0 Regular C 0 l z)).
      rewrite <- (is_series_unique _ _ (Z_series F' _ 0 Regular C' 0 l z)).
      apply Series_ext; intros k; unfold coefficient; do 2 f_equal; symmetry; apply same_moments.
  Qed.

  Lemma agree_bernstein s n : forall g t phase,
    agree (fun mu => bernstein n ((1 + sin (s * mu)) / 2) g * cos (t * mu + phase)).
  Proof.
    induction n as [|n IH]; intros g t phase.
    - apply (agree_linear (g O) 0 (agree_wave (cis phase) (0, t)) (agree_wave 0 0)); intros mu.
      unfold wave; simpl; rewrite Rmult_0_r, exp_0, cos_plus, (Rmult_comm t); ring.
    - assert (Times : forall g a, agree (fun mu =>
        (1 + a * sin (s * mu)) * bernstein n ((1 + sin (s * mu)) / 2) g * cos (t * mu + phase))).
      { intros h a; eapply (agree_linear 1 a (IH h t phase) (agree_linear (/ 2) (- / 2)
          (IH h (t + s) (phase - PI / 2)) (IH h (t - s) (phase - PI / 2)) (fun _ => eq_refl))).
        intros mu; set (x := t * mu + phase).
        replace ((t + s) * mu + _) with (x + s * mu - PI / 2) by (unfold x; ring).
        replace ((t - s) * mu + _) with (x - s * mu - PI / 2) by (unfold x; ring).
        rewrite !(cos_minus _ (PI / 2)), cos_PI2, sin_PI2, sin_plus, sin_minus; field. }
      apply (agree_linear (/ 2) (/ 2) (Times g (-1)) (Times (fun k => g (S k)) 1)).
      intros mu; simpl; field.
  Qed.

  Lemma agree_test g : test_function g ->
    integral F (fun mu => g mu * H_density mu) = integral F' (fun mu => g mu * H_density mu).
  Proof.
    intros Test; pose proof (M_pos Rlt_0_1 (proj1 HF) 0); apply Rminus_diag_uniq.
    apply (vanishing_error _ (2 * @M F 1 0 0) (2 * (@M F 1 0 0 + @M F 1 4 0))); [lra|]; intros e He.
    destruct (test_modulus g e Test He) as (C & HC & Modulus); exists C; intros K HK.
    assert (agree (approximant g K)) as (u & I & I').
    { eapply (agree_linear 1 0 (agree_bernstein (/ INR K) _ _ 0 0) (agree_wave 0 0)); intros mu.
      rewrite !Rmult_0_l, !Rplus_0_r, cos_0, Rmult_1_l, Rmult_1_r; reflexivity. }
    pose proof (fun mu => approximant_error g e C K mu HC HK Modulus) as Close.
    pose proof (integrated_error (proj1 HF) _ _ _ _ _ Test I Close) as Error%Rabs_le_between.
    pose proof (integrated_error (proj1 HF') _ _ _ _ _ Test I' Close) as Error'%Rabs_le_between.
    rewrite <- !same_moments in Error'; apply Rabs_le; lra.
  Qed.
End TwoPriors.

Lemma identifiability : identifiability_statement.
Proof.
  intros F F' m HF HF' f (Cf & L & Zero); set (g mu := f mu * exp (mu ^ 2 / 2)).
  assert (Test : test_function g).
  { unfold g; split; [continuous|]; exists L; intros x Far; rewrite Zero by easy; ring. }
  replace f with (fun mu => g mu * H_density mu).
  - exact (conj (test_integrable (proj1 HF) g Test) (agree_test F F' m HF HF' g Test)).
  - extensionality mu; unfold g, tilt, damping; rewrite Rmult_assoc, <- !exp_plus.
    replace (_ + _) with 0 by field; rewrite exp_0; ring.
Qed.
