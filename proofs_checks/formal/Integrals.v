(** The rules of integration, from the four properties of a prior. *)

From Tweedie Require Export Calculus.

Definition is_integral F f v := integrable F f /\ integral F f = v.

Section Rules.
  Context {F : Prior}.

  Lemma integrates {f} : integrable F f -> is_integral F f (integral F f).
  Proof. now split. Qed.

  Lemma integral_ext f g : (forall x, f x = g x) -> integral F f = integral F g.
  Proof. now intros ->%functional_extensionality. Qed.

  Lemma is_integral_ext {f g u v} :
    is_integral F f u -> (forall x, f x = g x) -> u = v -> is_integral F g v.
  Proof. now intros H <-%functional_extensionality <-. Qed.

  Lemma integrable_ext {f g} : integrable F f -> (forall x, f x = g x) -> integrable F g.
  Proof. now intros H <-%functional_extensionality. Qed.

  Lemma is_integral_linear a {f g u v} : is_integral F f u -> is_integral F g v ->
    is_integral F (fun x => a * f x + g x) (a * u + v).
  Proof. intros [If <-] [Ig <-]; now apply linear. Qed.

  Lemma is_integral_plus {f g u v} : is_integral F f u -> is_integral F g v ->
    is_integral F (fun x => f x + g x) (u + v).
  Proof. intros If Ig; apply (is_integral_ext (is_integral_linear 1 If Ig)); intros; ring. Qed.

  Lemma is_integral_scal a {f u} : is_integral F f u -> is_integral F (fun x => a * f x) (a * u).
  Proof. intros I; apply (is_integral_ext (is_integral_linear (a - 1) I I)); intros; ring. Qed.

  Lemma is_integral_le {f g u v} : is_integral F f u -> is_integral F g v ->
    (forall x, f x <= g x) -> u <= v.
  Proof.
    intros If Ig H; destruct (is_integral_linear (-1) If Ig) as [I E].
    apply nonnegative in I; [lra|]. intros x; specialize (H x); lra.
  Qed.

  Lemma is_integral_abs_le {f g u v} : is_integral F f u -> is_integral F g v ->
    (forall x, Rabs (f x) <= g x) -> Rabs u <= v.
  Proof.
    intros If Ig H; apply Rabs_le; split.
    - replace (- v) with (-1 * v) by ring. apply (is_integral_le (is_integral_scal (-1) Ig) If).
      intros x; specialize (H x); split_Rabs; lra.
    - apply (is_integral_le If Ig); intros x; specialize (H x); split_Rabs; lra.
  Qed.

  Lemma integrable_scal a {f} : integrable F f -> integrable F (fun x => a * f x).
  Proof. intros I; apply (is_integral_scal a (integrates I)). Qed.

  Lemma integrable_plus {f g} : integrable F f -> integrable F g ->
    integrable F (fun x => f x + g x).
  Proof. intros If Ig; apply (is_integral_plus (integrates If) (integrates Ig)). Qed.

  Lemma integrable_bounded f B :
    probability F -> continuity f -> (forall x, Rabs (f x) <= B) -> integrable F f.
  Proof.
    intros [I _] Cf H; apply (dominated F _ _ Cf (integrable_scal B I)).
    intros x; rewrite Rmult_1_r; apply H.
  Qed.
End Rules.
