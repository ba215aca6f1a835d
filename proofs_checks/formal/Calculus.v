(** Facts of calculus that the libraries lack, or state in a less convenient form. *)

From Coq Require Export Lra Lia FunctionalExtensionality.
From Tweedie Require Export Statements.

(** This tactic proves a formula continuous, by its structure. *)
Ltac continuous :=
  unfold Rdiv, Rminus;
  repeat match goal with
  | _ => assumption
  | |- continuity (fun _ => ?a) => now apply continuity_const
  | |- continuity (fun x => x) => exact (derivable_continuous _ derivable_id)
  | |- continuity (fun x => @?f x + @?g x) => apply (continuity_plus f g)
  | |- continuity (fun x => @?f x * @?g x) => apply (continuity_mult f g)
  | |- continuity (fun x => - @?f x) => apply (continuity_opp f)
  | |- continuity (fun x => @?f x ^ ?n) =>
      apply (continuity_comp f (fun u => u ^ n)); [|apply derivable_continuous, derivable_pow]
  | |- continuity (fun x => ?h (@?f x)) => apply (continuity_comp f h); [|solve [
      auto using Rcontinuity_abs, continuity_cos, continuity_sin,
        (derivable_continuous _ derivable_exp)]]
  end.

(** This one proves a product, a quotient or a sum of positive factors positive. *)
Ltac positive :=
  repeat first [ assumption | apply exp_pos | apply PI_RGT_0 | apply INR_fact_lt_0 | lra
    | apply Rmult_lt_0_compat | apply Rinv_0_lt_compat | apply sqrt_lt_R0 | apply pow_lt
    | apply Rplus_lt_0_compat ].

(** Coquelicot states its equations in structures over R, where [ring] does not see them. *)
Ltac in_R := match goal with |- ?a = ?b => change (@eq R a b) end.

Lemma exp_le a b : a <= b -> exp a <= exp b.
Proof. intros [H| ->]; [left; now apply exp_increasing|lra]. Qed.

Lemma exp_le_1 a : a <= 0 -> exp a <= 1.
Proof. rewrite <- exp_0; apply exp_le. Qed.

Lemma exp_abs_le u : exp (Rabs u) <= exp u + exp (- u).
Proof. pose proof (exp_pos u); pose proof (exp_pos (- u)); split_Rabs; lra. Qed.

Lemma power_le_exp n d u : 0 < d -> 0 <= u -> u ^ n <= INR (fact n) / d ^ n * exp (d * u).
Proof.
  intros Hd Hu.
  assert (Terms : forall k, 0 <= (d * u) ^ k / INR (fact k)).
  { intros k; apply Rdiv_le_0_compat; [apply pow_le; nra|positive]. }
  apply Rle_trans with (INR (fact n) / d ^ n * ((d * u) ^ n / INR (fact n))).
  { rewrite Rpow_mult_distr; right; field; split; apply Rgt_not_eq, Rlt_gt; positive. }
  apply Rmult_le_compat_l; [left; positive|].
  eapply Rle_trans; [|apply (exp_ge_taylor _ n); nra].
  destruct n; [apply Rle_refl|]. rewrite tech5; pose proof (cond_pos_sum _ n Terms); lra.
Qed.

Lemma exp_remainder u : Rabs (exp u - 1 - u) <= u ^ 2 * exp (Rabs u).
Proof.
  pose proof (exp_ineq1_le u); pose proof (exp_ineq1_le (- u)); pose proof (exp_pos u).
  assert (exp u * exp (- u) = 1) by (rewrite <- exp_plus, <- exp_0; f_equal; ring).
  assert (exp u - 1 <= u * exp u) by nra.
  rewrite Rabs_pos_eq by lra; apply Rle_trans with (u * (exp u - 1)); [lra|].
  split_Rabs; [apply Rle_trans with (u ^ 2)|]; nra.
Qed.

Lemma archimedes e B : 0 < e -> exists n, B < INR n * e.
Proof.
  intros He; destruct (nfloor_ex (Rabs (B / e)) (Rabs_pos _)) as [n Floor]; exists (S n).
  apply Rlt_div_l; [easy|]; rewrite S_INR; split_Rabs; lra.
Qed.

Lemma geometric_approach (u : nat -> R) (l B : R) :
  (forall n, Rabs (l - u n) <= (/ 2) ^ S n * B) -> is_lim_seq u l.
Proof.
  intros H; assert (Limit : forall a, is_lim_seq (fun n => l + (/ 2) ^ n * a) l).
  { intros a; replace (Finite l) with (Finite (l + 0 * a)) by (f_equal; ring).
    apply is_lim_seq_plus', is_lim_seq_mult'; try apply is_lim_seq_const.
    apply is_lim_seq_geom; split_Rabs; lra. }
  eapply is_lim_seq_le_le; [|apply (Limit (- B / 2))|apply (Limit (B / 2))].
  intros n; specialize (H n); simpl in H; split_Rabs; lra.
Qed.

(** * Derivatives *)

Lemma near_iff (y : R) (P : R -> Prop) :
  locally y P <-> exists d, 0 < d /\ forall x, Rabs (x - y) <= d -> P x.
Proof.
  split.
  - intros [[d Hd] H]; exists (d / 2); split; [lra|].
    intros x Hx; apply H; change (Rabs (x - y) < d); lra.
  - intros (d & Hd & H); exists (mkposreal d Hd); intros x Hx; apply H; left; exact Hx.
Qed.

Lemma is_derive_eq (f : R -> R) (y l l' : R) : is_derive f y l -> l = l' -> is_derive f y l'.
Proof. now intros H <-. Qed.

Lemma Derive_eq (f : R -> R) (y l : R) : is_derive f y l -> Derive (fun x => f x) y = l.
Proof. apply is_derive_unique. Qed.

(** This tactic differentiates a formula. It looks among the hypotheses for the derivatives of
    unknown functions, and leaves an equation between the result and the value claimed. *)
Ltac differentiate :=
  auto_derive;
  [ repeat split; try (eexists; eassumption); auto; try lra
  | repeat match goal with H : is_derive _ _ _ |- _ => rewrite (Derive_eq _ _ _ H) end;
    try in_R ].

Lemma derive_by_remainder (f : R -> R) y l d B : 0 < d ->
  (forall h, Rabs h <= d -> Rabs (f (y + h) - f y - h * l) <= h ^ 2 * B) -> is_derive f y l.
Proof.
  intros Hd H; apply is_derive_Reals; intros e He.
  pose proof (Rabs_pos B); pose proof (Rle_abs B).
  assert (Hr : 0 < Rmin d (e / (Rabs B + 1))) by (apply Rmin_pos; positive).
  exists (mkposreal _ Hr); intros h Hh [Near Small]%Rmin_Rgt_l.
  apply Rlt_div_r in Small; [|lra]. pose proof (Rabs_pos_lt h Hh).
  replace (_ / h - l) with ((f (y + h) - f y - h * l) / h) by now field.
  rewrite Rabs_div by easy; apply Rlt_div_l; [easy|].
  eapply Rle_lt_trans; [apply H; lra|]. rewrite <- pow2_abs.
  assert (Rabs h * B < e) by nra; nra.
Qed.

Lemma mean_value (f f' : R -> R) a b : (forall x, is_derive f x (f' x)) ->
  exists x, Rmin a b <= x <= Rmax a b /\ f b - f a = f' x * (b - a).
Proof.
  intros D; apply MVT_gen; intros x _; [apply D|].
  apply continuity_pt_filterlim, (ex_derive_continuous f); eexists; apply D.
Qed.

Lemma constant (f : R -> R) a b : (forall x : R, is_derive f x 0) -> f b = f a.
Proof. intros D; destruct (mean_value f (fun _ => 0) a b D) as (_ & _ & H); lra. Qed.

Lemma nondecreasing (f f' : R -> R) a b :
  (forall x, is_derive f x (f' x)) -> (forall x, 0 <= f' x) -> a <= b -> f a <= f b.
Proof.
  intros D P Hab; destruct (mean_value f f' a b D) as (x & _ & H); specialize (P x); nra.
Qed.

Lemma above_tangent (f f' : R -> R) a b : (forall x, is_derive f x (f' x)) ->
  (forall x y, x <= y -> f' x <= f' y) -> f a + f' a * (b - a) <= f b.
Proof.
  intros D Up; destruct (mean_value f f' a b D) as (x & Hx & H).
  unfold Rmin, Rmax in Hx; destruct Rle_dec.
  - specialize (Up a x (proj1 Hx)); nra.
  - specialize (Up x a (proj2 Hx)); nra.
Qed.
