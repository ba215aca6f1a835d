(** Lebesgue measure as a prior: the density 1 on the line. *)

From Tweedie Require Export Densities.

Lemma flat_density : is_density line (fun _ => 1).
Proof.
  repeat split; [intros a b _; apply ex_RInt_const|intros; lra|].
  exists 0, 1; repeat split; [lra|]; rewrite RInt_const; change (0 < (1 - 0) * 1); lra.
Qed.

Definition lebesgue := with_density line flat_density.

Lemma lebesgue_converges {f l} : is_integral lebesgue f l -> converges line f l.
Proof. intros I; apply (converges_ext _ (density_converges _ _ I)); intros; ring. Qed.

Lemma lebesgue_integral {f l} :
  continuity f -> (forall x, 0 <= f x) -> converges line f l -> is_integral lebesgue f l.
Proof. intros Cf Pos H; apply density_integral, (converges_ext _ H); auto; intros; ring. Qed.

Lemma affine_to_infinity s c : 0 < s ->
  filterlim (fun x => s * x + c) (Rbar_locally m_infty) (Rbar_locally m_infty) /\
  filterlim (fun x => s * x + c) (Rbar_locally p_infty) (Rbar_locally p_infty).
Proof.
  intros Hs; split; intros P [N HN]; exists ((N - c) / s); intros x Hx; apply HN;
    [apply Rlt_div_r in Hx|apply Rlt_div_l in Hx]; lra.
Qed.

Lemma lebesgue_affine s c {f l} : 0 < s ->
  is_integral lebesgue f l -> is_integral lebesgue (fun x => f (s * x + c)) (/ s * l).
Proof.
  intros Hs I; destruct (affine_to_infinity s c Hs) as [Lower Upper].
  pose proof (fun f l => @converges_affine line s c f l (Rgt_not_eq _ _ Hs) Lower Upper) as Affine.
  destruct (proj1 I) as (Cf & u & Hu); split.
  - split; [continuous|eexists; exact (Affine _ _ Hu)].
  - exact (improper_eq _ (Affine _ _ (density_converges _ _ I))).
Qed.

Lemma line_iff f l : continuity f -> converges line f l <->
  forall e, 0 < e -> exists N, forall a b, a < - N -> N < b -> Rabs (RInt f a b - l) < e.
Proof.
  intros Cf; split.
  - intros H e He; destruct (H _ (locally_ball l (mkposreal e He))) as [P Q [A HA] [B HB] Near].
    exists (Rabs A + Rabs B); intros a b Ha Hb.
    destruct (Near a b) as (u & <-%(is_RInt_unique f) & Close);
      [apply HA; split_Rabs; lra|apply HB; split_Rabs; lra|exact Close].
  - intros H P [[e He] Ball]; destruct (H e He) as [N Near].
    exists (fun a => a < - N) (fun b => N < b); [now exists (- N)|now exists N|].
    intros a b Ha Hb; exists (RInt f a b); split; [now apply is_RInt_of|now apply Ball, Near].
Qed.
