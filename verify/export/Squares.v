(* A square convicts a density. On a grid y = (a + j b)/d, the likelihoods of mu, each times
   exp((y - centre)^2/2v), are the powers of one number t. So the coefficients of a square c(t)^2
   weight them to a sum that is never negative, and must do the same to a marginal. *)
From Tweedie Require Export Separation Calculus.
Open Scope R_scope.

Fixpoint plus_poly (p q : list Z) : list Z :=
  match p, q with
  | nil, _ => q
  | _, nil => p
  | a :: p, b :: q => (a + b)%Z :: plus_poly p q
  end.

Fixpoint times_poly (p q : list Z) : list Z :=
  match p with
  | nil => nil
  | a :: p => plus_poly (map (Z.mul a) q) (0%Z :: times_poly p q)
  end.

Definition horner (p : list Z) (t : R) := fold_right (fun a rest => IZR a + t * rest) 0 p.

Lemma horner_plus p t : forall q, horner (plus_poly p q) t = horner p t + horner q t.
Proof. induction p as [|a p IH]; intros [|b q]; simpl; rewrite ?plus_IZR, ?IH; ring. Qed.

Lemma horner_times p q t : horner (times_poly p q) t = horner p t * horner q t.
Proof.
  induction p as [|a p IH]; simpl; [ring|].
  assert (scaled : horner (map (Z.mul a) q) t = IZR a * horner q t).
  { clear. induction q as [|b q IH]; simpl; rewrite ?mult_IZR, ?IH; ring. }
  rewrite horner_plus, scaled. simpl. rewrite IH. ring.
Qed.

(* Each weight goes with the numerator of its point. *)
Fixpoint on_grid (a b : Z) (p : list Z) : list (Z * Z) :=
  match p with nil => nil | w :: p => (w, a) :: on_grid (a + b) b p end.

Fixpoint total (d : Z) (f : R -> R) (terms : list (Z * Z)) : R :=
  match terms with nil => 0 | (w, a) :: rest => IZR w * f (IZR a / IZR d) + total d f rest end.

Fixpoint at_each (d : Z) (P : R -> Prop) (terms : list (Z * Z)) : Prop :=
  match terms with nil => True | (_, a) :: rest => P (IZR a / IZR d) /\ at_each d P rest end.

Lemma total_geometric d b f t p : (forall y, f (y + IZR b / IZR d) = f y * t) ->
  forall a, total d f (on_grid a b p) = f (IZR a / IZR d) * horner p t.
Proof.
  intros ratio. induction p as [|w p IH]; intros a; simpl; [ring|].
  rewrite IH, plus_IZR, Rdiv_plus_distr, ratio. ring.
Qed.

Lemma total_scaled d k (P : R -> Prop) f g terms :
  (forall y, P y -> f y = k * g y) -> at_each d P terms -> total d f terms = k * total d g terms.
Proof.
  intros same. induction terms as [|[w a] rest IH]; simpl; [intros; ring|].
  intros [here there]. rewrite (same _ here), (IH there). ring.
Qed.

Definition tilting v centre y := exp ((y - centre) ^ 2 / (2 * v)).

Lemma square_nonnegative v F centre a b d p : 0 < v -> finite_marginal (normal v) F ->
  0 <= total d (fun y => tilting v centre y * marginal (normal v) F y)
         (on_grid a b (times_poly p p)).
Proof.
  intros Hv finite.
  pose (weighted := map (fun '(w, a) =>
    (IZR w * tilting v centre (IZR a / IZR d), IZR a / IZR d))).
  assert (as_total : forall f terms,
    combination (weighted terms) f = total d (fun y => tilting v centre y * f y) terms).
  { intros f. induction terms as [|[w n] rest IH]; simpl; [easy|]. rewrite <- IH. ring. }
  apply Rnot_lt_le. rewrite <- as_total. intros negative.
  refine (separation _ (normal v) _ _ _ negative _); [|now exists F].
  intros mu. rewrite as_total.
  rewrite (total_geometric _ _ _ (exp (IZR b / IZR d * (mu - centre) / v))), horner_times.
  - apply Rmult_le_pos; [left; unfold tilting, normal; positive | apply Rle_0_sqr].
  - intros y. generalize (IZR b / IZR d). intros h. unfold tilting, normal.
    assert (merge : forall s t k, exp s * (exp t / k) = exp (s + t) / k).
    { intros. rewrite exp_plus. unfold Rdiv. ring. }
    rewrite !merge, (Rmult_comm (_ / _) (exp _)), merge. do 2 f_equal. field. lra.
Qed.

Lemma no_density centre a b d p terms v (has_value : R -> Prop) (m : R -> R) :
  0 < v -> on_grid a b (times_poly p p) = terms -> at_each d has_value terms ->
  total d (fun y => tilting v centre y * m y) terms < 0 ->
  ~ exists F k, 0 < k /\ finite_marginal (normal v) F /\
      forall y, has_value y -> marginal (normal v) F y = k * m y.
Proof.
  intros Hv <- values negative (F & k & Hk & finite & same).
  pose proof (square_nonnegative v F centre a b d p Hv finite) as nonnegative.
  rewrite (total_scaled d k has_value _ (fun y => tilting v centre y * m y)) in nonnegative;
    [nra | | easy].
  intros y ->%same. ring.
Qed.
