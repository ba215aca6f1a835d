(** A density w on an interval is a prior. Its integral is the improper Riemann integral of f·w, on
    the continuous functions f for which that converges absolutely. *)

From Tweedie Require Export Integrals Riemann.

(** An interval, with the two filters that approach its ends. *)
Record Domain := {
  inside : R -> Prop;
  lower : (R -> Prop) -> Prop;
  upper : (R -> Prop) -> Prop;
  lower_proper : ProperFilter lower;
  upper_proper : ProperFilter upper;
  has_1 : inside 1;
  between : forall a b x, inside a -> inside b -> a <= x <= b -> inside x;
  to_lower : forall a, inside a -> lower (fun x => inside x /\ x <= a);
  to_upper : forall b, inside b -> upper (fun x => inside x /\ b <= x)
}.
#[export] Existing Instances lower_proper upper_proper.

Definition line : Domain.
Proof.
  refine {| inside _ := True; lower := Rbar_locally m_infty; upper := Rbar_locally p_infty |};
    try easy; intros a _; exists a; intros; split; auto with real.
Defined.

Definition half_line : Domain.
Proof.
  refine {| inside x := 0 < x; lower := at_right 0; upper := Rbar_locally p_infty |};
    intros; try lra.
  - apply near_iff; exists a; split; [easy|intros; split_Rabs; lra].
  - exists b; intros; lra.
Defined.

Section Improper.
  Variable I : Domain.

  Definition converges (f : R -> R) (l : R) := is_RInt_gen f (lower I) (upper I) l.
  Definition improper (f : R -> R) : R := RInt_gen f (lower I) (upper I).
  Definition segment a b := inside I a /\ inside I b /\ a <= b.
  Definition local (f : R -> R) := forall a b, segment a b -> ex_RInt f a b.

  Lemma improper_eq {f l} : converges f l -> improper f = l.
  Proof. exact (is_RInt_gen_unique f l). Qed.

  Lemma converges_linear a {f g u v} :
    converges f u -> converges g v -> converges (fun x => a * f x + g x) (a * u + v).
  Proof. intros Hf Hg; exact (is_RInt_gen_plus _ _ _ _ (is_RInt_gen_scal _ a _ Hf) Hg). Qed.

  Lemma converges_scal a {f u} : converges f u -> converges (fun x => a * f x) (a * u).
  Proof. exact (is_RInt_gen_scal f a u). Qed.

  Lemma eventually_around a b : segment a b ->
    filter_prod (lower I) (upper I) (fun '(u, v) => segment u v /\ u <= a /\ b <= v).
  Proof.
    intros (Ha & Hb & Hab); apply (Filter_prod _ _ _ _ _ (to_lower I a Ha) (to_upper I b Hb)).
    intros u v [] []; repeat split; auto; lra.
  Qed.

  Lemma segment_1 : segment 1 1.
  Proof. repeat split; auto using has_1, Rle_refl. Qed.

  Lemma in_segment {a b} x : segment a b -> a <= x <= b -> inside I x.
  Proof. intros (Ha & Hb & _); now apply between. Qed.

  Lemma converges_ext {f g u v} :
    converges f u -> (forall x, inside I x -> f x = g x) -> u = v -> converges g v.
  Proof.
    intros H E <-; refine (is_RInt_gen_ext f g u _ H).
    generalize (eventually_around 1 1 segment_1); apply filter_imp; intros [a b] (S & _) x; simpl.
    rewrite Rmin_left, Rmax_right by apply S; intros Hx; apply E, (in_segment x S); lra.
  Qed.

  Lemma converges_around {f l a b} e : converges f l -> segment a b -> 0 < e ->
    exists u v, segment u v /\ u <= a /\ b <= v /\ ex_RInt f u v /\ Rabs (RInt f u v - l) < e.
  Proof.
    intros H S He; pose proof (H _ (locally_ball l (mkposreal e He))) as Near; hnf in Near.
    destruct (filter_ex _ (filter_and _ _ (eventually_around a b S) Near))
      as ([u v] & (? & ? & ?) & r & Is & Close).
    exists u, v; rewrite (is_RInt_unique f u v r Is); do 4 (split; [easy || now exists r|]);
      exact Close.
  Qed.

  Lemma converges_local {f l} : converges f l -> local f.
  Proof.
    intros H a b S; destruct (converges_around 1 H S Rlt_0_1) as (u & v & _ & Hu & Hv & Ex & _).
    apply (ex_RInt_within f a b u v); auto; apply S.
  Qed.

  Lemma local_product f {w} : continuity f -> local w -> local (fun x => f x * w x).
  Proof. intros Cf Lw a b S; apply ex_RInt_product; auto; apply S. Qed.

  Section Nonnegative.
    Context {f : R -> R} (Pos : forall x, inside I x -> 0 <= f x).

    Lemma widen {a b u v} : local f -> segment a b -> segment u v -> u <= a -> b <= v ->
      RInt f a b <= RInt f u v.
    Proof. intros Lf (_ & _ & Hab) S Hu Hv; apply RInt_widen; eauto using in_segment. Qed.

    Lemma below_the_limit {l a b} : converges f l -> segment a b -> RInt f a b <= l.
    Proof.
      intros H S; apply le_epsilon; intros e He.
      destruct (converges_around e H S He) as (u & v & S' & Hu & Hv & _ & Close).
      pose proof (widen (converges_local H) S S' Hu Hv); split_Rabs; lra.
    Qed.

    Lemma bounded_converges B : local f -> (forall a b, segment a b -> RInt f a b <= B) ->
      exists l, converges f l.
    Proof.
      intros Lf Bounded.
      destruct (completeness (fun r => exists a b, segment a b /\ r = RInt f a b))
        as (l & Upper & Least);
        [exists B; intros r (a & b & S & ->); auto|eauto using segment_1|].
      exists l; intros P [[e He] Ball].
      destruct (Classical_Prop.classic (exists a b, segment a b /\ l - e < RInt f a b))
        as [(a & b & S & Close)|None].
      - unfold filtermapi; generalize (eventually_around a b S); apply filter_imp.
        intros [u v] (S' & Hu & Hv); exists (RInt f u v); split; [apply (RInt_correct f), Lf, S'|].
        pose proof (widen Lf S S' Hu Hv); assert (RInt f u v <= l) by eauto.
        apply Ball; change (Rabs (RInt f u v - l) < e); apply Rabs_def1; lra.
      - enough (l <= l - e) by lra; apply Least; intros r (a & b & S & ->).
        apply Rnot_lt_le; intros Close; eauto.
    Qed.
  End Nonnegative.

  Lemma comparison {f g l} : local f -> (forall x, inside I x -> 0 <= f x <= g x) ->
    converges g l -> exists l', converges f l'.
  Proof.
    intros Lf Below H; apply (bounded_converges (fun x Hx => proj1 (Below x Hx)) l Lf);
      intros a b S.
    apply Rle_trans with (RInt g a b).
    - apply RInt_le; [apply S|now apply Lf|now apply (converges_local H)|].
      intros x Hx; apply Below, (in_segment x S); lra.
    - apply below_the_limit; auto; intros x Hx; specialize (Below x Hx); lra.
  Qed.

  Lemma converges_affine s c {f l} : s <> 0 ->
    filterlim (fun x => s * x + c) (lower I) (lower I) ->
    filterlim (fun x => s * x + c) (upper I) (upper I) ->
    converges f l -> converges (fun x => f (s * x + c)) (/ s * l).
  Proof.
    intros Hs Lower Upper H P HP.
    destruct (H _ (filterlim_scal_r (/ s) l P HP)) as [A B HA HB Near].
    exists (fun a => A (s * a + c)) (fun b => B (s * b + c)); [now apply Lower|now apply Upper|].
    intros a b Ha Hb.
    destruct (Near _ _ Ha Hb) as (r & Is & Pr); exists (/ s * r); split;
      [now apply is_RInt_affine|exact Pr].
  Qed.

  Definition is_density w := local w /\ (forall x, inside I x -> 0 <= w x) /\
    exists a b, segment a b /\ 0 < RInt w a b.

  Lemma density_of_mass {w l} :
    converges w l -> 0 < l -> (forall x, inside I x -> 0 <= w x) -> is_density w.
  Proof.
    intros H Hl Pos; destruct (converges_around l H segment_1 Hl)
      as (a & b & S & _ & _ & _ & Close).
    repeat split; [exact (converges_local H)|easy|]; exists a, b; split; [easy|split_Rabs; lra].
  Qed.

  Section Density.
    Context {w : R -> R} (Density : is_density w).

    Definition summable f := continuity f /\ exists l, converges (fun x => Rabs (f x) * w x) l.

    Lemma summable_below {f g l} : continuity f -> converges g l ->
      (forall x, inside I x -> Rabs (f x) * w x <= g x) -> summable f.
    Proof.
      intros Cf H Below; destruct Density as (Lw & Pos & _); split; [easy|].
      eapply comparison, H; [apply local_product; continuous|auto using Rmult_le_pos, Rabs_pos].
    Qed.

    Lemma summable_linear a f g : summable f -> summable g -> summable (fun x => a * f x + g x).
    Proof.
      intros (Cf & u & Hu) (Cg & v & Hv).
      eapply summable_below; [continuous|apply (converges_linear (Rabs a) Hu Hv)|].
      intros x Hx%Density; pose proof (Rabs_triang (a * f x) (g x)) as Triangle.
      rewrite Rabs_mult in Triangle; nra.
    Qed.

    (** Write f as the difference of f + |f| and |f|. *)
    Lemma summable_converges {f} : summable f ->
      converges (fun x => f x * w x) (improper (fun x => f x * w x)).
    Proof.
      intros Sf; pose proof Sf as (Cf & u & Hu).
      assert (Sabs : summable (fun x => Rabs (f x))).
      { eapply summable_below; [continuous|exact Hu|intros; rewrite Rabs_Rabsolu; apply Rle_refl]. }
      destruct (summable_linear 1 _ _ Sf Sabs) as (_ & v & Hv).
      assert (H : converges (fun x => f x * w x) (-1 * u + v)); [|now rewrite (improper_eq H)].
      apply (converges_ext (converges_linear (-1) Hu Hv)); [intros; split_Rabs; nra|easy].
    Qed.

    Lemma at_least_a_segment {f a b} m : summable f -> (forall x, 0 <= f x) -> segment a b ->
      (forall x, a <= x <= b -> m <= f x) -> m * RInt w a b <= improper (fun x => f x * w x).
    Proof.
      intros Sf%summable_converges Hf S Least; destruct Density as (Lw & Pos & _).
      eapply Rle_trans;
        [|apply (below_the_limit (fun x Hx => Rmult_le_pos _ _ (Hf x) (Pos x Hx)) Sf S)].
      apply (is_RInt_le _ _ a b _ _ (proj2 (proj2 S))
        (is_RInt_scal _ _ _ m _ (RInt_correct w a b (Lw a b S)))
        (RInt_correct _ a b (converges_local Sf a b S))).
      intros x Hx; apply Rmult_le_compat_r; [apply Pos, (in_segment x S)|apply Least]; lra.
    Qed.

    Definition with_density : Prior.
    Proof.
      refine {| integrable := summable; integral f := improper (fun x => f x * w x) |}.
      - intros a f g Sf Sg; split; [now apply summable_linear|]; apply improper_eq.
        apply (converges_ext (converges_linear a (summable_converges Sf) (summable_converges Sg)));
          intros; ring.
      - intros f Sf Pos; pose proof (at_least_a_segment 0 Sf Pos segment_1 (fun x _ => Pos x)); lra.
      - intros f Sf Pos; destruct Density as (_ & _ & a & b & S & Mass).
        destruct (continuity_ab_min f a b (proj2 (proj2 S)) (fun x _ => proj1 Sf x))
          as (x & Least & _).
        pose proof (at_least_a_segment (f x) Sf (fun x => Rlt_le _ _ (Pos x)) S Least).
        specialize (Pos x); nra.
      - intros f g Cf (_ & l & H) Below; apply (summable_below Cf H); intros x Hx%Density.
        apply Rmult_le_compat_r; [easy|]; eapply Rle_trans; [apply Below|apply Rle_abs].
    Defined.

    Lemma density_converges {f l} :
      is_integral with_density f l -> converges (fun x => f x * w x) l.
    Proof. intros [Sf <-]; exact (summable_converges Sf). Qed.

    Lemma density_integral {f l} : continuity f -> (forall x, 0 <= f x) ->
      converges (fun x => f x * w x) l -> is_integral with_density f l.
    Proof.
      intros Cf Pos H; split; [|exact (improper_eq H)].
      apply (summable_below Cf H); intros; rewrite Rabs_pos_eq by easy; apply Rle_refl.
    Qed.
  End Density.
End Improper.
