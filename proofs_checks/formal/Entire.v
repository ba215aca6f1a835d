(** Entire functions with real coefficients, and the identity theorem for them.

    Every series here is real: a complex number is known by the real parts of its multiples. *)

From Tweedie Require Export Plane.

Definition sums_to (a : nat -> R) (f : C -> C) :=
  forall l z, is_series (fun k => a k * Re (l * power z k)%C) (Re (l * f z)%C).

Definition entire f := exists a, sums_to a f.

Lemma is_series_eq (a b : nat -> R) (u v : R) :
  is_series a u -> (forall k, a k = b k) -> u = v -> is_series b v.
Proof. intros H E <-; exact (is_series_ext a b u E H). Qed.

Lemma entire_ext {f g} : entire f -> (forall z, f z = g z) -> entire g.
Proof. now intros H <-%functional_extensionality. Qed.

Lemma entire_linear (r : R) {f g} : entire f -> entire g -> entire (fun z => r * f z + g z)%C.
Proof.
  intros [a Ha] [b Hb]; exists (fun k => r * a k + b k); intros l z.
  apply (is_series_eq _ _ _ _ (is_series_plus _ _ _ _ (Ha (r * l)%C z) (Hb l z)));
    intros; unfold plus; by_parts.
Qed.

Lemma entire_shift {f} : entire f -> entire (fun z => z * f z)%C.
Proof.
  intros [a Ha]; exists (fun k => match k with O => 0 | S k => a k end); intros l z.
  apply is_series_decr_1, (is_series_eq _ _ _ _ (Ha (l * z)%C z)); intros; unfold plus, opp;
    by_parts.
Qed.

Lemma entire_times_polynomial (x : R) {P} : real_polynomial P ->
  forall f, entire f -> entire (fun z => P (x + z) * f z)%C.
Proof.
  induction 1 as [a| |P Q _ HP _ HQ|P Q _ HP _ HQ]; intros f Hf.
  - apply (entire_ext (entire_linear (a - 1) Hf Hf)); intros; by_parts.
  - apply (entire_ext (entire_linear x Hf (entire_shift Hf))); intros; by_parts.
  - apply (entire_ext (entire_linear 1 (HP f Hf) (HQ f Hf))); intros; by_parts.
  - apply (entire_ext (HP _ (HQ f Hf))); intros; by_parts.
Qed.

(** Along a line through 0, the series is a real power series of infinite radius. *)
Section Line.
  Context {a f} (Sum : sums_to a f) (l z : C).
  Definition along k := a k * Re (l * power z k)%C.

  Lemma along_series (s : R) : is_series (fun k => along k * s ^ k) (Re (l * f (s * z))%C).
  Proof.
    apply (is_series_eq _ _ _ _ (Sum l (s * z)%C)); [|easy].
    intros k; unfold along; rewrite power_scaled; by_parts.
  Qed.

  Lemma along_sum (s : R) : PSeries along s = Re (l * f (s * z))%C.
  Proof. apply is_series_unique, along_series. Qed.

  Lemma along_radius (s : R) : Rbar_lt (Rabs s) (CV_radius along).
  Proof.
    apply Rbar_not_le_lt; intros Small; apply (CV_disk_outside along (Rabs s + 1)).
    - apply (Rbar_le_lt_trans _ _ _ Small); simpl; split_Rabs; lra.
    - apply ex_series_lim_0; eexists; apply along_series.
  Qed.
End Line.

Theorem identity_theorem f : entire f ->
  locally 0 (fun x : R => Re (f x) = 0) -> forall z, f z = 0.
Proof.
  intros [a Sum] Near.
  assert (Zero : forall k, a k = 0).
  { intros k; pose proof (along_radius Sum 1 1 0) as Radius; rewrite Rabs_R0 in Radius.
    replace (a k) with (@along a 1 1 k) by (unfold along; rewrite power_real, pow1; by_parts).
    apply (PSeries_ext_recip _ (fun _ => 0) k Radius); [now rewrite CV_radius_const_0|].
    revert Near; apply filter_imp; intros x Hx.
    now rewrite (along_sum Sum), PSeries_const_0, Cmult_1_l, Cmult_1_r. }
  assert (Parts : forall l z, Re (l * f z)%C = 0).
  { intros l z; rewrite <- (Cmult_1_l z), <- (along_sum Sum), <- (PSeries_const_0 1).
    apply PSeries_ext; intros k; unfold along; rewrite Zero; ring. }
  intros z; pose proof (Parts 1 z); pose proof (Parts Ci z).
  apply injective_projections; simpl in *; lra.
Qed.

Lemma series_derive {a b f g} :
  sums_to a f -> sums_to b g -> (forall k, b k = INR (S k) * a (S k)) ->
  forall z (s : R), is_velocity (fun s => f (s * z)%C) s (z * g (s * z))%C.
Proof.
  intros Hf Hg Coefficients z s.
  assert (D : forall l, is_derive (fun s : R => Re (l * f (s * z))%C) s (Re (l * z * g (s * z))%C)).
  { intros l; apply (is_derive_ext _ _ _ _ (along_sum Hf l z)).
    apply (is_derive_eq _ _ _ _ (is_derive_PSeries _ _ (along_radius Hf l z s))).
    rewrite <- (along_sum Hg); apply PSeries_ext; intros k.
    unfold PS_derive, along; rewrite Coefficients; by_parts. }
  split; [specialize (D 1)|specialize (D (- Ci)%C)];
    (eapply is_derive_ext, is_derive_eq; [|exact D|]; intros; by_parts).
Qed.
