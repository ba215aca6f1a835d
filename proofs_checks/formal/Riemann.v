(** Facts about Riemann's integral on a bounded interval. *)

From Tweedie Require Export Calculus.

Lemma continuity_at (f : R -> R) x : continuity f -> Continuity.continuous f x.
Proof. intros Cf; apply continuity_pt_filterlim, Cf. Qed.

Lemma ex_RInt_of (f : R -> R) a b : continuity f -> ex_RInt f a b.
Proof. intros Cf; apply (ex_RInt_continuous f); intros; now apply continuity_at. Qed.

Lemma is_RInt_of (f : R -> R) a b : continuity f -> is_RInt f a b (RInt f a b).
Proof. intros Cf; now apply (RInt_correct f), ex_RInt_of. Qed.

Lemma RInt_primitive (G g : R -> R) a b :
  continuity g -> (forall x : R, is_derive G x (g x)) -> RInt g a b = G b - G a.
Proof. intros Cg D; apply is_RInt_unique, (is_RInt_derive G); auto using continuity_at. Qed.

Lemma is_RInt_affine (f : R -> R) s c a b (l : R) : s <> 0 ->
  is_RInt f (s * a + c) (s * b + c) l -> is_RInt (fun x => f (s * x + c)) a b (/ s * l).
Proof.
  intros Hs I%is_RInt_comp_lin; apply (is_RInt_scal _ _ _ (/ s)) in I; revert I; apply is_RInt_ext.
  intros x _; change (/ s * (s * f (s * x + c)) = f (s * x + c)); now field.
Qed.

Lemma ex_RInt_within (f : R -> R) a b a' b' :
  a' <= a -> a <= b -> b <= b' -> ex_RInt f a' b' -> ex_RInt f a b.
Proof.
  intros Ha Hab Hb I; apply (ex_RInt_Chasles_2 f a'), (ex_RInt_Chasles_1 f _ _ b'), I; lra.
Qed.

Lemma RInt_widen (f : R -> R) a b a' b' : a' <= a -> a <= b -> b <= b' -> ex_RInt f a' b' ->
  (forall x, a' <= x <= b' -> 0 <= f x) -> RInt f a b <= RInt f a' b'.
Proof.
  intros Ha Hab Hb I Pos; pose proof (fun u v A B C => ex_RInt_within f u v a' b' A B C I) as Piece.
  rewrite <- (RInt_Chasles f a' a b'), <- (RInt_Chasles f a b b') by (apply Piece; lra).
  enough (0 <= RInt f a' a /\ 0 <= RInt f b b') by (unfold plus; simpl; lra).
  split; (apply RInt_ge_0; [|apply Piece|intros; apply Pos]); lra.
Qed.

Definition approximable (h : R -> R) a b e :=
  exists g : R -> R, ex_RInt g a b /\ forall x, Rabs (g x - h x) < e.

Lemma ex_RInt_uniform h a b : (forall e, 0 < e -> approximable h a b e) -> ex_RInt h a b.
Proof.
  intros Close; set (U := { g : R -> R | ex_RInt g a b }).
  set (Near (P : U -> Prop) := locally (T := fct_UniformSpace R R_UniformSpace) h
    (fun g => forall I, P (exist _ g I))).
  assert (Proper : ProperFilter Near).
  { split; [|split; unfold Near].
    - intros P [[e He] Ball]; destruct (Close e He) as (g & I & Hg); eexists; exact (Ball g Hg I).
    - now apply filter_forall.
    - intros P Q HP HQ; generalize (filter_and _ _ HP HQ); apply filter_imp; now intros g [].
    - intros P Q PQ; apply filter_imp; auto. }
  destruct (filterlim_RInt (fun g : U => proj1_sig g) a b Near Proper h
    (fun g => RInt (proj1_sig g) a b)) as (l & _ & I);
    [intros [g I]; exact (RInt_correct g a b I)| |now exists l].
  intros P; unfold filtermap, Near; now apply filter_imp.
Qed.

(** Replace the continuous factor by a step function, one step at a time. *)
Lemma ex_RInt_product (f w : R -> R) a b : a <= b ->
  continuity f -> ex_RInt w a b -> ex_RInt (fun x => f x * w x) a b.
Proof.
  intros Hab Cf Iw; apply ex_RInt_uniform; intros e He.
  destruct (ex_RInt_ub _ _ _ Iw) as [B Bounded]; rewrite Rmin_left, Rmax_right in Bounded by easy.
  change (forall x, a <= x <= b -> Rabs (w x) <= B) in Bounded.
  assert (HB : 0 < B + 1) by (specialize (Bounded a ltac:(lra)); split_Rabs; lra).
  destruct (Heine f _ (compact_P3 a b) (fun x _ => Cf x) (mkposreal _ (Rdiv_lt_0_compat _ _ He HB)))
    as [[d Hd] Uniform]; simpl in Uniform.
  enough (Steps :
    forall n v, a <= v <= b -> v <= a + INR n * d -> approximable (fun x => f x * w x) a v e).
  { destruct (archimedes d (b - a) Hd) as [n Hn]; apply (Steps n); lra. }
  induction n as [|n IH]; intros v Hv Reach.
  { replace v with a by (simpl in Reach; lra); eexists; split; [apply ex_RInt_point|].
    intros x; now rewrite (Rminus_diag_eq _ _ eq_refl), Rabs_R0. }
  rewrite S_INR in Reach; pose proof (pos_INR n); set (u := Rmax a (v - d)).
  assert (Hu : a <= u <= v /\ v - d <= u <= a + INR n * d)
    by (unfold u, Rmax; destruct Rle_dec; nra).
  clearbody u; destruct (IH u ltac:(lra) ltac:(lra)) as (g & Ig & Close).
  exists (fun x => if Rlt_dec u x then if Rlt_dec x v then f u * w x else g x else g x); split.
  - assert (Last : ex_RInt (fun x => f u * w x) u v)
      by (apply (ex_RInt_scal w), (ex_RInt_within w u v a b), Iw; lra).
    apply ex_RInt_Chasles with u; [revert Ig|revert Last]; apply ex_RInt_ext; intros x;
      rewrite Rmin_left, Rmax_right by lra; repeat destruct Rlt_dec; now intros; try lra.
  - intros x; repeat destruct Rlt_dec; try apply Close.
    specialize (Uniform u x ltac:(lra) ltac:(lra) ltac:(split_Rabs; lra)).
    apply Rlt_div_r in Uniform; [|easy]; specialize (Bounded x ltac:(lra)).
    rewrite <- Rmult_minus_distr_r, Rabs_mult; pose proof (Rabs_pos (f u - f x)); nra.
Qed.
