(* The main theorem, for noise of any variance, and for a formula that is a polynomial on some
   interval: a log density of degree 3 or more, or a rule of degree 2 or more. *)
From Coq Require Import Bool.
From Tweedie Require Import NormalMeans Polynomials.
From Tweedie Require Export Rules.
Open Scope R_scope.

Definition has_degree K (f : R -> R) :=
  exists beta, beta K <> 0 /\ forall y, f y = polynomial beta K y.

Lemma plus_monomial K f a n : has_degree K f -> (n < K)%nat ->
  has_degree K (fun y => a * y ^ n + f y).
Proof.
  intros (beta & leading & expansion) lower.
  pose (gamma k := if Nat.eq_dec k n then a + beta k else beta k).
  assert (sums : forall y L,
    polynomial gamma L y = (if le_dec n L then a * y ^ n else 0) + polynomial beta L y).
  { unfold polynomial, gamma. induction L as [|L IH]; cbn [sum_f_R0]; rewrite ?IH;
      destruct Nat.eq_dec as [<- |]; repeat destruct le_dec; try lia; ring. }
  exists gamma. split; [unfold gamma; destruct Nat.eq_dec; [lia | easy]|].
  intros y. rewrite sums, expansion. destruct le_dec; [easy | lia].
Qed.

(* a y^K, and lower terms as pairs of a coefficient and a power. *)
Fixpoint sparse a K (lower : list (R * nat)) (y : R) : R :=
  match lower with nil => a * y ^ K | (b, n) :: rest => b * y ^ n + sparse a K rest y end.

Lemma sparse_degree a K lower : a <> 0 -> forallb (fun term => snd term <? K) lower = true ->
  has_degree K (sparse a K lower).
Proof.
  intros leading. induction lower as [|[b n] rest IH].
  - exists (fun k => if Nat.eq_dec k K then a else 0). split; [now destruct Nat.eq_dec|].
    intros y. unfold polynomial. destruct K as [|K]; [easy|]. rewrite tech5, sum_eq_R0.
    + destruct Nat.eq_dec; [simpl; ring | easy].
    + intros k small. destruct Nat.eq_dec; [lia | ring].
  - intros [here%Nat.ltb_lt there]%andb_prop. now apply (plus_monomial K _ b n (IH there)).
Qed.

Lemma rescaled K f a s : a <> 0 -> s <> 0 -> has_degree K f -> has_degree K (fun y => a * f (s * y)).
Proof.
  intros Ha Hs (beta & leading & expansion). exists (fun k => a * beta k * s ^ k). split.
  - auto using Rmult_integral_contrapositive_currified, pow_nonzero.
  - intros y. rewrite expansion. unfold polynomial. rewrite scal_sum.
    apply sum_eq. intros. rewrite Rpow_mult_distr. ring.
Qed.

Lemma antiderivative K f : has_degree K f ->
  exists g, has_degree (S K) g /\ forall y : R, is_derive g y (f y).
Proof.
  intros (beta & leading & expansion).
  pose (gamma k := match k with O => 0 | S j => beta j / INR k end).
  assert (whole : forall k, INR (S k) <> 0) by (intros; now apply not_0_INR).
  exists (polynomial gamma (S K)). split.
  - exists gamma. split; [|easy].
    apply Rmult_integral_contrapositive_currified; auto using Rinv_neq_0_compat.
  - intros y. rewrite expansion. clear leading expansion. induction K as [|K IH].
    + unfold polynomial. simpl. auto_derive; [easy | field].
    + apply (is_derive_plus (polynomial gamma (S K)) (fun y => gamma (S (S K)) * y ^ S (S K)));
        [exact IH|].
      eapply is_derive_eq; [apply is_derive_scal, (is_derive_pow (fun y => y)), @is_derive_id|].
      unfold gamma, one. cbn - [INR pow]. now field.
Qed.

(* The prior of mu/s. *)
Definition divided (F : Prior) (s : R) : Prior.
Proof.
  refine {| integrable f := integrable F (fun x => f (x / s));
            integral f := integral F (fun x => f (x / s)) |}.
  - intros a f g. apply (linear F).
  - intros f finite sign. now apply (nonnegative F).
  - intros f finite sign. now apply (positive F).
  - intros f g regular finite bound. refine (dominated F _ _ _ finite (fun x => bound _)).
    apply (continuity_comp (fun x => x / s) f); [continuous | easy].
Defined.

Lemma log_m_degree F s a b K f : 0 < s -> a < b -> (3 <= K)%nat -> has_degree K f ->
  finite_marginal (normal (s ^ 2)) F -> ~ forall y, a < y < b -> log_m (s ^ 2) F y = f y.
Proof.
  intros Hs order high degree finite same. assert (Hv : 0 < s ^ 2) by nra.
  assert (scaling : forall y, is_integral F (fun mu => normal 1 y (mu / s))
    (s * marginal (normal (s ^ 2)) F (s * y))).
  { intros y. apply (is_integral_ext (is_integral_scal s (integrates (finite (s * y))))); [|easy].
    intros mu. unfold normal. assert (0 < 2 * PI) by positive.
    rewrite (Rmult_1_r (2 * PI)), (sqrt_mult (2 * PI)), sqrt_pow2 by lra.
    replace (- (y - mu / s) ^ 2 / (2 * 1)) with (- (s * y - mu) ^ 2 / (2 * s ^ 2)) by (field; lra).
    field. split; apply Rgt_not_eq; unfold Rgt; positive. }
  apply (rescaled K f 1 s) in degree; [|lra..].
  destruct (plus_monomial K _ (ln s) 0 degree ltac:(lia)) as (beta & leading & expansion).
  apply (no_polynomial_improper beta K (a / s) (b / s) high leading).
  { apply Rmult_lt_compat_r; positive. }
  exists (divided F s). split; [intros y; apply scaling|].
  intros y [above%Rlt_div_l below%Rlt_div_r]; [|lra..].
  rewrite <- expansion, <- same by lra. unfold log_m at 1, marginal at 1. cbn [integral divided].
  rewrite (proj2 (scaling y)), ln_mult; [unfold log_m; ring | easy | now apply marginal_pos].
Qed.

Lemma no_polynomial_rule a b lead K lower s (has_value : R -> Prop) rule :
  0 < s -> a < b -> lead <> 0 -> (2 <=? K) && forallb (fun term => snd term <? K) lower = true ->
  (forall y, a <= y <= b -> has_value y) ->
  (forall y, a <= y <= b -> rule y = sparse lead K lower y) ->
  ~ is_bayes_rule (s ^ 2) has_value rule.
Proof.
  intros Hs order leading [high%Nat.leb_le lesser]%andb_prop values expansion (F & finite & same).
  assert (Hv : 0 < s ^ 2) by nra.
  destruct (antiderivative K _ (sparse_degree lead K lower leading lesser)) as (g & degree & slope).
  apply (rescaled _ _ (/ s ^ 2) 1) in degree; [|apply Rinv_neq_0_compat; lra | lra].
  apply (plus_monomial _ _ (- / s ^ 2 / 2) 2) in degree; [|lia].
  apply (plus_monomial _ _ ((potential (s ^ 2) F a - g a) / s ^ 2) 0) in degree; [|lia].
  apply (log_m_degree F s a b (S K) _ Hs order ltac:(lia) degree finite). intros y within.
  destruct (mean_value (fun y => potential (s ^ 2) F y - g y) _ a y
    (fun y => is_derive_minus _ _ y _ _ (potential_derive Hv finite y) (slope y))) as (z & between & E).
  rewrite Rmin_left, Rmax_right in between by lra.
  rewrite same, expansion, (@minus_eq_zero R_AbelianGroup) in E by (try apply values; lra).
  change (zero * (y - a)) with (0 * (y - a)) in E.
  rewrite Rmult_1_l. replace (g y) with (potential (s ^ 2) F y - potential (s ^ 2) F a + g a) by lra.
  unfold potential. field. lra.
Qed.

(* A constant times exp (f y). The tactic below finds f for a product of exponentials. *)
Definition has_exponent (m f : R -> R) := exists k, forall y, m y = k * exp (f y).

Lemma exponent_constant k : has_exponent (fun _ => k) (fun _ => 0).
Proof. exists k. intros. rewrite exp_0. ring. Qed.

Lemma exponent_exp f : has_exponent (fun y => exp (f y)) f.
Proof. exists 1. intros. ring. Qed.

Lemma exponent_opp m f : has_exponent m f -> has_exponent (fun y => - m y) f.
Proof. intros [k E]. exists (- k). intros. rewrite E. ring. Qed.

Lemma exponent_mult m n f g : has_exponent m f -> has_exponent n g ->
  has_exponent (fun y => m y * n y) (fun y => f y + g y).
Proof. intros [k E] [l E']. exists (k * l). intros. rewrite E, E', exp_plus. ring. Qed.

Lemma exponent_inv m f : has_exponent m f -> has_exponent (fun y => / m y) (fun y => - f y).
Proof. intros [k E]. exists (/ k). intros. now rewrite E, exp_Ropp, Rinv_mult. Qed.

Ltac find_exponent :=
  lazymatch goal with
  | |- has_exponent (fun _ => ?k) _ => apply (exponent_constant k)
  | |- has_exponent (fun y => exp (@?f y)) _ => apply (exponent_exp f)
  | |- has_exponent (fun y => - @?m y) _ => eapply (exponent_opp m); find_exponent
  | |- has_exponent (fun y => / @?m y) _ => eapply (exponent_inv m); find_exponent
  | |- has_exponent (fun y => @?m y * @?n y) _ => eapply (exponent_mult m n); find_exponent
  | |- has_exponent (fun y => @?m y / @?n y) _ =>
      eapply (exponent_mult m (fun y => / n y)); find_exponent
  end.

Lemma no_polynomial_density a b lead K lower s (has_value : R -> Prop) (m piece f : R -> R) :
  0 < s -> a < b -> lead <> 0 -> (3 <=? K) && forallb (fun term => snd term <? K) lower = true ->
  (forall y, a <= y <= b -> has_value y) -> (forall y, a <= y <= b -> m y = piece y) ->
  has_exponent piece f -> (forall y, a <= y <= b -> f y = sparse lead K lower y) ->
  ~ exists F k, 0 < k /\ finite_marginal (normal (s ^ 2)) F /\
      forall y, has_value y -> marginal (normal (s ^ 2)) F y = k * m y.
Proof.
  intros Hs order leading [high%Nat.leb_le lesser]%andb_prop values pieces [l exponent] expansion.
  intros (F & k & _ & finite & same).
  pose proof (sparse_degree lead K lower leading lesser) as degree.
  apply (plus_monomial _ _ (ln (k * l)) 0) in degree; [|lia].
  apply (log_m_degree F s a b K _ Hs order high degree finite). intros y within.
  assert (above : 0 < marginal (normal (s ^ 2)) F y) by (apply marginal_pos; [nra | easy]).
  revert above. unfold log_m. rewrite same, pieces, exponent, <- expansion by (try apply values; lra).
  rewrite <- Rmult_assoc. intros above. pose proof (exp_pos (f y)).
  rewrite ln_mult, ln_exp by nra. ring.
Qed.
