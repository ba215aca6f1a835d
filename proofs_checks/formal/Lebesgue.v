(** Lebesgue measure as a prior: the improper Riemann integral, on the continuous functions for
    which it converges absolutely. *)

From Tweedie Require Export Integrals.

Definition on_line (f : R -> R) (l : R) :=
  is_RInt_gen f (Rbar_locally m_infty) (Rbar_locally p_infty) l.

Lemma continuity_at (f : R -> R) x : continuity f -> Continuity.continuous f x.
Proof. intros Cf; apply continuity_pt_filterlim, Cf. Qed.

Lemma ex_RInt_of (f : R -> R) a b : continuity f -> ex_RInt f a b.
Proof. intros Cf; apply (ex_RInt_continuous f); intros; now apply continuity_at. Qed.

Lemma is_RInt_of (f : R -> R) a b : continuity f -> is_RInt f a b (RInt f a b).
Proof. intros Cf; now apply (RInt_correct f), ex_RInt_of. Qed.

Lemma RInt_primitive (G g : R -> R) a b :
  continuity g -> (forall x : R, is_derive G x (g x)) -> RInt g a b = G b - G a.
Proof. intros Cg D; apply is_RInt_unique, (is_RInt_derive G); auto using continuity_at. Qed.

Lemma RInt_affine (f : R -> R) s c a b : continuity f ->
  s * RInt (fun x => f (s * x + c)) a b = RInt f (s * a + c) (s * b + c).
Proof.
  intros Cf; rewrite <- (RInt_comp_lin f) by now apply ex_RInt_of.
  symmetry; apply (RInt_scal (fun x => f (s * x + c))), ex_RInt_of; continuous.
Qed.

Lemma RInt_widen (f : R -> R) a b a' b' : continuity f -> (forall x, 0 <= f x) ->
  a' <= a -> b <= b' -> RInt f a b <= RInt f a' b'.
Proof.
  intros Cf Pos Ha Hb.
  rewrite <- (RInt_Chasles f a' a b'), <- (RInt_Chasles f a b b') by now apply ex_RInt_of.
  pose proof (fun u v H => RInt_ge_0 f u v H (ex_RInt_of f u v Cf) (fun x _ => Pos x)) as Piece.
  pose proof (Piece _ _ Ha); pose proof (Piece _ _ Hb); unfold plus; simpl; lra.
Qed.

Lemma on_line_iff f l : continuity f -> on_line f l <->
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

Lemma on_line_unique {f l} :
  on_line f l -> RInt_gen f (Rbar_locally m_infty) (Rbar_locally p_infty) = l.
Proof. exact (is_RInt_gen_unique f l). Qed.

Lemma on_line_linear a {f g u v} :
  on_line f u -> on_line g v -> on_line (fun x => a * f x + g x) (a * u + v).
Proof. intros Hf Hg; exact (is_RInt_gen_plus _ _ _ _ (is_RInt_gen_scal _ a _ Hf) Hg). Qed.

Lemma on_line_affine f l s c : continuity f -> 0 < s ->
  on_line f l -> on_line (fun x => f (s * x + c)) (l / s).
Proof.
  intros Cf Hs; rewrite !on_line_iff by continuous; intros H e He.
  destruct (H (s * e) ltac:(nra)) as [N Near]; exists ((N + Rabs c) / s); intros a b Ha Hb.
  assert (E : s * ((N + Rabs c) / s) = N + Rabs c) by (field; lra).
  apply (Rmult_lt_compat_l s) in Ha, Hb; [|easy..].
  specialize (Near (s * a + c) (s * b + c) ltac:(split_Rabs; lra) ltac:(split_Rabs; lra)).
  rewrite <- RInt_affine in Near by easy; apply Rmult_lt_reg_l with s; [easy|].
  rewrite <- (Rabs_pos_eq s) at 1 by lra; rewrite <- Rabs_mult.
  eapply Rle_lt_trans, Near; right; f_equal; field; lra.
Qed.

Section Nonnegative.
  Variables (f : R -> R) (Cf : continuity f) (Pos : forall x, 0 <= f x).

  Lemma below_the_limit l a b : on_line f l -> RInt f a b <= l.
  Proof.
    rewrite (on_line_iff _ _ Cf); intros H; apply le_epsilon; intros e He; destruct (H e He) as [N Near].
    set (r := Rabs N + Rabs a + Rabs b + 1).
    assert (N < r /\ - r <= a /\ b <= r) as (HN & Ha & Hb) by (unfold r; split_Rabs; lra).
    pose proof (RInt_widen f _ _ _ _ Cf Pos Ha Hb); specialize (Near (- r) r ltac:(lra) HN).
    clearbody r; split_Rabs; lra.
  Qed.

  Lemma bounded_converges B : (forall a b, a <= b -> RInt f a b <= B) -> exists l, on_line f l.
  Proof.
    intros Bounded; destruct (completeness (fun u => exists r, 0 <= r /\ u = RInt f (- r) r))
      as (l & Upper & Least).
    { exists B; intros u (r & Hr & ->); apply Bounded; lra. }
    { eexists; exists 0; split; [lra|reflexivity]. }
    exists l; apply (on_line_iff _ _ Cf); intros e He.
    destruct (Classical_Prop.classic (exists r, l - e < RInt f (- r) r)) as [[r Close]|None].
    - exists r; intros a b Ha Hb; set (s := Rabs a + Rabs b).
      assert (0 <= s /\ - s <= a /\ b <= s) as (Hs & Sa & Sb) by (unfold s; split_Rabs; lra).
      pose proof (Upper _ (ex_intro _ s (conj Hs eq_refl))).
      pose proof (RInt_widen f _ _ _ _ Cf Pos Sa Sb).
      pose proof (RInt_widen f (- r) r a b Cf Pos ltac:(lra) ltac:(lra)); apply Rabs_def1; lra.
    - enough (l <= l - e) by lra; apply Least; intros u (r & _ & ->).
      apply Rnot_lt_le; intros Close; apply None; now exists r.
  Qed.
End Nonnegative.

Definition summable (f : R -> R) :=
  continuity f /\ exists B, forall a b, a <= b -> RInt (fun x => Rabs (f x)) a b <= B.

Lemma summable_below (f g : R -> R) B : continuity f -> continuity g -> (forall x, Rabs (f x) <= g x) ->
  (forall a b, a <= b -> RInt g a b <= B) -> summable f.
Proof.
  intros Cf Cg Below Bounded; split; [easy|]; exists B; intros a b Hab.
  eapply Rle_trans; [apply RInt_le|now apply (Bounded a b)]; auto; apply ex_RInt_of; continuous.
Qed.

Lemma summable_dominated (f g : R -> R) :
  continuity f -> summable g -> (forall x, Rabs (f x) <= g x) -> summable f.
Proof.
  intros Cf (Cg & B & Bounded) Below; apply (summable_below f (fun x => Rabs (g x)) B); auto.
  - continuous.
  - intros x; eapply Rle_trans; [apply Below|apply Rle_abs].
Qed.

Lemma summable_linear k f g : summable f -> summable g -> summable (fun x => k * f x + g x).
Proof.
  intros (Cf & A & HA) (Cg & B & HB).
  apply (summable_below _ (fun x => Rabs k * Rabs (f x) + Rabs (g x)) (Rabs k * A + B));
    [continuous..|intros x; rewrite <- Rabs_mult; apply Rabs_triang|intros a b Hab].
  erewrite is_RInt_unique; [|apply @is_RInt_plus; [apply @is_RInt_scal|]; apply is_RInt_of; continuous].
  apply Rplus_le_compat; [apply Rmult_le_compat_l|]; auto using Rabs_pos.
Qed.

(** Write f as the difference of |f| + f and |f|. *)
Lemma summable_converges f : summable f ->
  on_line f (RInt_gen f (Rbar_locally m_infty) (Rbar_locally p_infty)).
Proof.
  intros Sf; pose proof Sf as (Cf & A & HA).
  assert (Sabs : summable (fun x => Rabs (f x))).
  { apply (summable_below _ (fun x => Rabs (f x)) A); [continuous..| |easy].
    intros; now rewrite Rabs_Rabsolu; right. }
  destruct (summable_linear 1 _ _ Sf Sabs) as (_ & B & HB).
  destruct (bounded_converges (fun x => Rabs (f x))) with (3 := HA) as [u Hu];
    [continuous|intros; apply Rabs_pos|].
  destruct (bounded_converges (fun x => Rabs (1 * f x + Rabs (f x)))) with (3 := HB) as [v Hv];
    [continuous|intros; apply Rabs_pos|].
  pose proof (on_line_linear (-1) Hu Hv) as H.
  replace (fun x => _) with f in H by (extensionality x; split_Rabs; lra).
  now rewrite (on_line_unique H).
Qed.

Definition lebesgue : Prior.
Proof.
  refine {| integrable := summable;
            integral f := RInt_gen f (Rbar_locally m_infty) (Rbar_locally p_infty);
            dominated := summable_dominated |}.
  - intros a f g Sf Sg; split; [now apply summable_linear|].
    apply on_line_unique, on_line_linear; now apply summable_converges.
  - intros f Sf Pos; eapply Rle_trans; [|apply (below_the_limit f (proj1 Sf) Pos _ 0 0)].
    + rewrite RInt_point; apply Rle_refl.
    + now apply summable_converges.
  - intros f Sf Pos; eapply Rlt_le_trans; [apply (RInt_gt_0 f 0 1 Rlt_0_1)|apply below_the_limit];
      auto using continuity_at, (proj1 Sf), Rlt_le, summable_converges.
Defined.

Lemma lebesgue_on_line {f l} : is_integral lebesgue f l -> on_line f l.
Proof. intros [I <-]; now apply summable_converges. Qed.

Lemma lebesgue_affine s c {f l} : 0 < s ->
  is_integral lebesgue f l -> is_integral lebesgue (fun x => f (s * x + c)) (l / s).
Proof.
  intros Hs I; pose proof (proj1 I) as (Cf & B & Bounded); split.
  - split; [continuous|]; exists (B / s); intros a b Hab; apply Rle_div_r; [easy|].
    rewrite Rmult_comm, (RInt_affine (fun x => Rabs (f x))) by continuous; apply Bounded; nra.
  - exact (on_line_unique (on_line_affine f l s c Cf Hs (lebesgue_on_line I))).
Qed.

(** The majorant is a logistic density, whose primitive is bounded. *)
Lemma exponential_decay f a B : 0 < a -> continuity f ->
  (forall x, Rabs (f x) <= B * exp (- a * Rabs x)) -> integrable lebesgue f.
Proof.
  intros Ha Cf Below; set (g x := exp (a * x) / (1 + exp (a * x)) ^ 2).
  assert (Cg : continuity g).
  { intros x; apply continuity_pt_filterlim, (ex_derive_continuous g).
    unfold g; auto_derive; apply Rgt_not_eq, Rlt_gt; positive. }
  assert (Sg : integrable lebesgue g).
  { apply (summable_below g g (/ a) Cg Cg); [intros; rewrite Rabs_pos_eq; [lra|left; unfold g; positive]|].
    intros u v _; rewrite (RInt_primitive (fun x => - / (a * (1 + exp (a * x))))); [|easy|].
    - assert (0 < / (a * (1 + exp (a * v)))) by positive.
      enough (/ (a * (1 + exp (a * u))) <= / a) by lra.
      apply Rinv_le_contravar; [easy|pose proof (exp_pos (a * u)); nra].
    - intros x; pose proof (exp_pos (a * x)); unfold g; differentiate; [nra|field; lra]. }
  apply (dominated _ _ _ Cf (integrable_scal (4 * B) Sg)); intros x; specialize (Below x).
  assert (0 <= B) by (pose proof (Rabs_pos (f x)); pose proof (exp_pos (- a * Rabs x)); nra).
  enough (exp (- a * Rabs x) <= 4 * g x) by nra.
  unfold g; unfold Rdiv; rewrite <- Rmult_assoc; apply Rle_div_r; [apply Rlt_gt; positive|].
  pose proof (exp_pos (a * x)); destruct (Rle_dec 0 x).
  - rewrite Rabs_pos_eq, <- Ropp_mult_distr_l, exp_Ropp, Rmult_comm by easy; apply Rle_div_l; [easy|].
    pose proof (exp_ineq1_le (a * x)); assert (1 <= exp (a * x)) by nra; nra.
  - rewrite Rabs_left, Rmult_opp_opp by lra; pose proof (exp_le_1 (a * x) ltac:(nra)).
    assert ((1 + exp (a * x)) ^ 2 <= 4) by nra; nra.
Qed.
