(** The little that we need of the complex plane: powers, polynomials, derivatives along a line,
    and the Taylor series of the exponential. *)

From Tweedie Require Export Calculus.

Fixpoint power (z : C) n : C := match n with O => 1 | S n => (z * power z n)%C end.

(** This tactic proves an identity by real and imaginary parts. *)
Ltac by_parts := try apply injective_projections; unfold Re, Im; simpl; try in_R; ring.

Lemma power_real (x : R) n : power x n = x ^ n.
Proof. induction n as [|n IH]; [easy|]. simpl; now rewrite IH, RtoC_mult. Qed.

Lemma power_scaled (s : R) z n : power (s * z)%C n = ((s ^ n)%R * power z n)%C.
Proof. induction n as [|n IH]; simpl; [|rewrite IH]; by_parts. Qed.

Lemma Cmod_power z n : Cmod (power z n) = Cmod z ^ n.
Proof. induction n as [|n IH]; simpl; [apply Cmod_1|now rewrite Cmod_mult, IH]. Qed.

Lemma Re_le_Cmod z : Rabs (Re z) <= Cmod z.
Proof. eapply Rle_trans; [apply Rmax_l|apply Rmax_Cmod]. Qed.

Definition cis theta : C := (cos theta, sin theta).

Lemma de_moivre theta n : power (cis theta) n = cis (INR n * theta).
Proof.
  induction n as [|n IH]; [unfold cis; simpl; now rewrite Rmult_0_l, cos_0, sin_0|].
  simpl power; rewrite IH, S_INR, Rmult_plus_distr_r, Rmult_1_l.
  unfold cis; rewrite cos_plus, sin_plus; by_parts.
Qed.

(** * Derivatives of complex functions of a real variable *)

Definition is_velocity (f : R -> C) (s : R) (d : C) :=
  is_derive (fun s => Re (f s)) s (Re d) /\ is_derive (fun s => Im (f s)) s (Im d).

Lemma velocity_plus {f g s u v w} : is_velocity f s u -> is_velocity g s v ->
  w = (u + v)%C -> is_velocity (fun s => f s + g s)%C s w.
Proof.
  intros [Fx Fy] [Gx Gy] ->.
  exact (conj (is_derive_plus _ _ _ _ _ Fx Gx) (is_derive_plus _ _ _ _ _ Fy Gy)).
Qed.

Lemma velocity_mult {f g s u v w} : is_velocity f s u -> is_velocity g s v ->
  w = (u * g s + f s * v)%C -> is_velocity (fun s => f s * g s)%C s w.
Proof.
  intros [Fx Fy] [Gx Gy] ->; pose proof Derive.is_derive_mult as Leibniz; split;
    eapply is_derive_eq.
  - exact (is_derive_minus _ _ _ _ _ (Leibniz _ _ _ _ _ Fx Gx) (Leibniz _ _ _ _ _ Fy Gy)).
  - unfold minus, plus, opp; by_parts.
  - exact (is_derive_plus _ _ _ _ _ (Leibniz _ _ _ _ _ Fx Gy) (Leibniz _ _ _ _ _ Fy Gx)).
  - unfold plus; by_parts.
Qed.

(** The polynomials with real coefficients. *)
Inductive real_polynomial : (C -> C) -> Prop :=
| of_constant (a : R) : real_polynomial (fun _ => a)
| of_identity : real_polynomial (fun z => z)
| of_sum P Q : real_polynomial P -> real_polynomial Q -> real_polynomial (fun z => P z + Q z)%C
| of_product P Q : real_polynomial P -> real_polynomial Q -> real_polynomial (fun z => P z * Q z)%C.

Lemma polynomial_derive P : real_polynomial P -> exists P', real_polynomial P' /\
  forall a z s, is_velocity (fun s => P (a + s * z)%C) s (z * P' (a + s * z))%C.
Proof.
  induction 1 as [b| |P Q _ (P' & ? & DP) _ (Q' & ? & DQ)|P Q ? (P' & ? & DP) ? (Q' & ? & DQ)];
    [ exists (fun _ => RtoC 0) | exists (fun _ => RtoC 1) | exists (fun z => P' z + Q' z)%C
    | exists (fun z => P' z * Q z + P z * Q' z)%C ];
    (split; [now repeat constructor|intros a z s]).
  1, 2: split; simpl; differentiate; ring.
  - apply (velocity_plus (DP a z s) (DQ a z s)); by_parts.
  - apply (velocity_mult (DP a z s) (DQ a z s)); by_parts.
Qed.

(** * The exponential *)

(** [wave l z t] is the real part of l·e^(zt). *)
Definition wave (l z : C) t := exp (t * Re z) * Re (l * cis (t * Im z))%C.

Lemma wave_continuous l z : continuity (wave l z).
Proof. unfold wave; simpl; continuous. Qed.

Lemma wave_le l z t : Rabs (wave l z t) <= Cmod l * exp (t * Re z).
Proof.
  unfold wave; rewrite Rabs_mult, Rabs_pos_eq, Rmult_comm by (left; positive).
  apply Rmult_le_compat_r; [left; positive|]. eapply Rle_trans; [apply Re_le_Cmod|].
  rewrite Cmod_mult; unfold Cmod at 2, cis, fst, snd.
  rewrite <- !Rsqr_pow2, Rplus_comm, sin2_cos2, sqrt_1; lra.
Qed.

Lemma wave_growth l z t : Rabs (wave l z t) <= Cmod l * exp (Cmod z * Rabs t).
Proof.
  eapply Rle_trans; [apply wave_le|]; apply Rmult_le_compat_l, exp_le; [apply Cmod_ge_0|].
  pose proof (Re_le_Cmod z); split_Rabs; nra.
Qed.

Lemma taylor (f : nat -> R -> R) n : (forall k (s : R), is_derive (f k) s (f (S k) s)) ->
  exists s, 0 < s < 1 /\
    f O 1 - sum_f_R0 (fun k => f k 0 / INR (fact k)) n = f (S n) s / INR (fact (S n)).
Proof.
  intros D; assert (E : forall k, Derive_n (f O) k = f k).
  { induction k as [|k IH]; [easy|].
    extensionality s; simpl; rewrite IH; apply is_derive_unique, D. }
  destruct (Taylor_Lagrange (f O) n 0 1 Rlt_0_1) as (s & Hs & ->).
  { intros s _ [|k] _; [easy|]; simpl; rewrite E; eexists; apply D. }
  exists s; split; [easy|]. rewrite (sum_eq _ (fun k => f k 0 / INR (fact k)));
    intros; rewrite E, Rminus_0_r, pow1; unfold Rdiv; ring.
Qed.

Definition wave_taylor l z n t := sum_f_R0 (fun k => t ^ k / INR (fact k) * Re (l * power z k)%C) n.

(** The bound falls geometrically, and is a fixed exponential in t. So it can be integrated. *)
Lemma wave_remainder l z n t :
  Rabs (wave l z t - wave_taylor l z n t) <= (/ 2) ^ S n * (Cmod l * exp (3 * Cmod z * Rabs t)).
Proof.
  destruct (taylor (fun k s => t ^ k * wave (l * power z k)%C z (s * t)) n) as (s & Hs & E).
  { intros k s; unfold wave, Re, Im; simpl; differentiate; ring. }
  replace (wave l z t - _) with (t ^ S n * wave (l * power z (S n))%C z (s * t) / INR (fact (S n))).
  2: { rewrite <- E; f_equal; [simpl; rewrite Cmult_1_r, !Rmult_1_l; easy|apply sum_eq; intros k _].
    unfold wave, cis, Rdiv; rewrite !Rmult_0_l, exp_0, cos_0, sin_0; by_parts. }
  clear E; generalize (S n); clear n; intros n.
  pose proof (Cmod_ge_0 z); pose proof (Cmod_ge_0 l); pose proof (Rabs_pos t).
  set (u := Cmod z * Rabs t); assert (Hu : 0 <= u) by (unfold u; nra).
  rewrite Rabs_div, (Rabs_pos_eq (INR _)), Rabs_mult, <- RPow_abs
    by auto using INR_fact_neq_0, pos_INR.
  apply Rle_div_l; [apply Rlt_gt; positive|].
  eapply Rle_trans; [apply Rmult_le_compat_l; [now apply pow_le|apply wave_growth]|].
  rewrite Cmod_mult, Cmod_power, Rabs_mult, (Rabs_pos_eq s) by lra.
  apply Rle_trans with (Cmod l * (INR (fact n) / 2 ^ n * exp (2 * u) * exp u)).
  - replace (Rabs t ^ n * _) with (Cmod l * (u ^ n * exp (s * u)))
      by (unfold u; rewrite Rpow_mult_distr; replace (s * _) with (Cmod z * (s * Rabs t)); ring).
    apply Rmult_le_compat_l, Rmult_le_compat;
      [easy|now apply pow_le|left; positive|apply power_le_exp; lra|apply exp_le; nra].
  - replace (3 * Cmod z * Rabs t) with (2 * u + u) by (unfold u; ring).
    rewrite exp_plus, pow_inv; unfold Rdiv; lra.
Qed.
