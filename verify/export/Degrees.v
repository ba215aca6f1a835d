(* The main theorem, for noise of any variance, and for a formula that is a polynomial on some
   interval: a log density of degree 3 or more, or a rule of degree 2 or more. *)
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

(* By Horner's rule, f is a polynomial of degree at most K, in which y^K has the coefficient a. *)
Fixpoint leads K a (f : R -> R) : Prop :=
  match K with
  | O => forall y, f y = a
  | S k => exists b g, leads k a g /\ forall y, f y = b + y * g y
  end.

Lemma leads_degree K a : a <> 0 -> forall f, leads K a f -> has_degree K f.
Proof.
  intros leading. induction K as [|K IH]; intros f.
  - intros E. exists (fun _ => a). split; [easy|]. intros y. rewrite E. cbn. ring.
  - intros (b & g & (beta & top & expansion)%IH & E).
    exists (fun k => match k with O => b | S j => beta j end). split; [easy|]. intros y.
    rewrite E, expansion. unfold polynomial. rewrite (decomp_sum _ (S K)), scal_sum by lia.
    f_equal; [ring | apply sum_eq; intros; simpl; ring].
Qed.

Lemma leads_ext K a b f g : leads K a f -> a = b -> (forall y, f y = g y) -> leads K b g.
Proof. now intros H <- <-%functional_extensionality. Qed.

Lemma leads_constant a : leads 0 a (fun _ => a).
Proof. easy. Qed.

Lemma leads_identity : leads 1 1 (fun y => y).
Proof. exists 0, (fun _ => 1). split; [easy | intros; ring]. Qed.

Lemma leads_linear s K : forall L a b f g, (L <= K)%nat -> leads K a f -> leads L b g ->
  leads K (if Nat.eqb L K then a + s * b else a) (fun y => f y + s * g y).
Proof.
  induction K as [|K IH]; intros [|L] a b f g order; try lia.
  - intros Ef Eg y. now rewrite Ef, Eg.
  - intros (u & f' & rest & Ef) Eg. exists (u + s * b), f'. split; [easy|].
    intros y. rewrite Ef, Eg. ring.
  - intros (u & f' & rest & Ef) (v & g' & others & Eg).
    exists (u + s * v), (fun y => f' y + s * g' y). split; [apply IH; [lia | easy..]|].
    intros y. rewrite Ef, Eg. ring.
Qed.

Lemma leads_scaled s K : forall a f, leads K a f -> leads K (a * s) (fun y => f y * s).
Proof.
  induction K as [|K IH]; intros a f; [intros E y; now rewrite E|].
  intros (b & g & rest%IH & E). exists (b * s), (fun y => g y * s). split; [easy|].
  intros y. rewrite E. ring.
Qed.

Lemma leads_opp K a f : leads K a f -> leads K (- a) (fun y => - f y).
Proof. intros H%(leads_scaled (-1)). apply (leads_ext _ _ _ _ _ H); intros; ring. Qed.

Lemma leads_plus f g K L a b : leads K a f -> leads L b g ->
  leads (Nat.max K L) (match Nat.compare K L with Lt => b | Eq => a + b | Gt => a end)
    (fun y => f y + g y).
Proof.
  intros Hf Hg. destruct (Nat.le_ge_cases L K) as [order | order];
    [ rewrite Nat.max_l by easy; apply (leads_ext _ _ _ _ _ (leads_linear 1 _ _ _ _ _ _ order Hf Hg))
    | rewrite Nat.max_r by easy; apply (leads_ext _ _ _ _ _ (leads_linear 1 _ _ _ _ _ _ order Hg Hf)) ];
    try (intros; ring); destruct (Nat.compare_spec K L), (Nat.eqb_spec L K), (Nat.eqb_spec K L);
    try lia; ring.
Qed.

Lemma leads_mult f g K L a b : leads K a f -> leads L b g ->
  leads (K + L) (a * b) (fun y => f y * g y).
Proof.
  intros Hf Hg. revert f Hf. induction K as [|K IH]; intros f.
  - intros E. apply (leads_ext _ _ _ _ _ (leads_scaled a _ _ _ Hg)); intros; rewrite ?E; ring.
  - intros (u & f' & rest%IH & E).
    assert (top : leads (S K + L) (a * b) (fun y => y * (f' y * g y))).
    { exists 0, (fun y => f' y * g y). split; [easy | intros; ring]. }
    apply (leads_ext _ _ _ _ _ (leads_linear u (S K + L) L _ _ _ _ ltac:(lia) top Hg)).
    + destruct (Nat.eqb_spec L (S K + L)); [lia | easy].
    + intros y. rewrite E. ring.
Qed.

Lemma leads_pow f n K a : leads K a f -> leads (n * K) (a ^ n) (fun y => f y ^ n).
Proof. intros H. induction n as [|n IH]; [easy | exact (leads_mult _ _ _ _ _ _ H IH)]. Qed.

(* A polynomial as it is written. *)
Inductive written :=
| Constant (a : R) | Unknown | Opposite (p : written) | Plus (p q : written)
| Times (p q : written) | Raised (p : written) (n : nat).

Fixpoint value (p : written) (y : R) : R :=
  match p with
  | Constant a => a
  | Unknown => y
  | Opposite p => - value p y
  | Plus p q => value p y + value q y
  | Times p q => value p y * value q y
  | Raised p n => value p y ^ n
  end.

(* Its degree and leading coefficient, with nothing cancelled. *)
Fixpoint top_term (p : written) : nat * R :=
  match p with
  | Constant a => (0%nat, a)
  | Unknown => (1%nat, 1)
  | Opposite p => let (K, a) := top_term p in (K, - a)
  | Plus p q => let (K, a) := top_term p in let (L, b) := top_term q in
      (Nat.max K L, match Nat.compare K L with Lt => b | Eq => a + b | Gt => a end)
  | Times p q => let (K, a) := top_term p in let (L, b) := top_term q in ((K + L)%nat, a * b)
  | Raised p n => let (K, a) := top_term p in ((n * K)%nat, a ^ n)
  end.

Lemma leads_written p K a f : top_term p = (K, a) -> (forall y, value p y = f y) -> leads K a f.
Proof.
  intros top <-%functional_extensionality.
  enough (H : leads (fst (top_term p)) (snd (top_term p)) (value p)) by now rewrite top in H.
  clear. induction p; cbn [top_term value];
    try destruct (top_term p); try destruct (top_term p1), (top_term p2); cbn [fst snd] in *.
  - apply leads_constant.
  - apply leads_identity.
  - apply leads_opp, IHp.
  - exact (leads_plus _ _ _ _ _ _ IHp1 IHp2).
  - exact (leads_mult _ _ _ _ _ _ IHp1 IHp2).
  - apply leads_pow, IHp.
Qed.

Ltac read y t :=
  lazymatch t with
  | y => constr:(Unknown)
  | context [y] =>
      lazymatch t with
      | - ?f => let p := read y f in constr:(Opposite p)
      | ?f + ?g => let p := read y f in let q := read y g in constr:(Plus p q)
      | ?f - ?g => let p := read y f in let q := read y g in constr:(Plus p (Opposite q))
      | ?f * ?g => let p := read y f in let q := read y g in constr:(Times p q)
      | ?f / ?a => let p := read y f in constr:(Times p (Constant (/ a)))
      | ?f ^ ?n => let p := read y f in constr:(Raised p n)
      end
  | _ => constr:(Constant t)
  end.

Ltac find_leading :=
  lazymatch goal with
  | |- leads _ _ ?f =>
      let y := fresh "y" in pose (y := 0);
      let t := eval cbv beta in (f y) in
      let p := read y t in
      eapply (leads_written p);
      [ cbv [top_term Nat.max Nat.compare Nat.add Nat.mul]; reflexivity
      | intros; cbv [value Rminus Rdiv]; reflexivity ]
  end.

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

Lemma no_polynomial_rule a b s (has_value : R -> Prop) (rule p : R -> R) K lead :
  0 < s -> a < b -> (forall y, a <= y <= b -> has_value y) ->
  (forall y, a <= y <= b -> rule y = p y) -> leads K lead p -> Nat.leb 2 K = true -> lead <> 0 ->
  ~ is_bayes_rule (s ^ 2) has_value rule.
Proof.
  intros Hs order values expansion form high%Nat.leb_le leading (F & finite & same).
  assert (Hv : 0 < s ^ 2) by nra.
  destruct (antiderivative K _ (leads_degree K lead leading p form)) as (g & degree & slope).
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

Lemma no_polynomial_density a b s (has_value : R -> Prop) (m piece f p : R -> R) K lead :
  0 < s -> a < b -> (forall y, a <= y <= b -> has_value y) ->
  (forall y, a <= y <= b -> m y = piece y) -> has_exponent piece f ->
  (forall y, a <= y <= b -> f y = p y) -> leads K lead p -> Nat.leb 3 K = true -> lead <> 0 ->
  ~ exists F k, 0 < k /\ finite_marginal (normal (s ^ 2)) F /\
      forall y, has_value y -> marginal (normal (s ^ 2)) F y = k * m y.
Proof.
  intros Hs order values pieces [l exponent] expansion form high%Nat.leb_le leading.
  intros (F & k & _ & finite & same).
  pose proof (leads_degree K lead leading p form) as degree.
  apply (plus_monomial _ _ (ln (k * l)) 0) in degree; [|lia].
  apply (log_m_degree F s a b K _ Hs order high degree finite). intros y within.
  assert (above : 0 < marginal (normal (s ^ 2)) F y) by (apply marginal_pos; [nra | easy]).
  revert above. unfold log_m. rewrite same, pieces, exponent, <- expansion by (try apply values; lra).
  rewrite <- Rmult_assoc. intros above. pose proof (exp_pos (f y)).
  rewrite ln_mult, ln_exp by nra. ring.
Qed.
