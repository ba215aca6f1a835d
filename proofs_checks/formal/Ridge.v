(** A Laplace transform that is finite on the real line is entire, and has a ridge: its modulus is
    largest on the real axis.

    Suppose that it is e^P on an interval, for a polynomial P. Then Z′ − P′Z is entire and vanishes
    there, so it vanishes everywhere, and |Z| = e^(Re P) on the whole plane. *)

From Tweedie Require Export Laplace Entire.

Section Ridge.
  Variables (F : Prior) (w : R -> R) (x0 : R).
  Hypothesis Regular : regular (fun t => t) w.
  Hypothesis Converges : forall s, converges_near F (fun t => t) w s.
  Notation tilt := (tilt (fun t => t) w).
  Notation M := (moment F (fun t => t) w).

  Lemma integrable_exponential n f B d : continuity f -> 0 <= d ->
    (forall t, Rabs (f t) <= B * exp (d * Rabs t)) ->
    integrable F (fun t => t ^ n * f t * tilt x0 t).
  Proof.
    intros Cf Hd Bound;
      apply (integrable_tilted F _ _ Regular _ (INR (fact n) / 1 ^ n * B) (1 + d));
      [continuous|lra|apply (locally_singleton _ _ (Converges _))..|].
    intros t; rewrite Rabs_mult, <- RPow_abs, Rmult_plus_distr_r, exp_plus.
    eapply Rle_trans; [apply Rmult_le_compat, Bound|].
    3: apply (power_le_exp n 1).
    all: auto using pow_le, Rabs_pos; lra.
  Qed.

  Lemma integrable_wave n l z : integrable F (fun t => t ^ n * wave l z t * tilt x0 t).
  Proof.
    exact (integrable_exponential n _ _ _ (wave_continuous l z) (Cmod_ge_0 z) (wave_growth l z)).
  Qed.

  (** [Z n z] is the nth derivative of the transform, at x0 + z. *)
  Definition Z n z : C :=
    (integral F (fun t => t ^ n * wave 1 z t * tilt x0 t),
     integral F (fun t => t ^ n * wave (- Ci)%C z t * tilt x0 t)).

  Lemma is_Z n l z : is_integral F (fun t => t ^ n * wave l z t * tilt x0 t) (Re (l * Z n z)%C).
  Proof.
    apply (is_integral_ext (is_integral_linear (Re l) (integrates (integrable_wave n 1 z))
      (is_integral_scal (- Im l) (integrates (integrable_wave n (- Ci)%C z)))));
      [intros; unfold wave|]; by_parts.
  Qed.

  Lemma Z_real n (x : R) : Z n x = M n (x0 + x).
  Proof.
    pose proof (is_moment F _ _ Regular n _ (Converges (x0 + x))) as I.
    apply injective_projections; simpl;
      [|rewrite <- (Rmult_0_l (M n (x0 + x))), <- (proj2 (is_integral_scal 0 I))];
      apply integral_ext; intros t; rewrite tilt_shift; unfold wave; simpl;
      rewrite Rmult_0_r, cos_0, sin_0, (Rmult_comm t); ring.
  Qed.

  Definition coefficient n k := M (n + k) x0 / INR (fact k).

  Lemma is_partial_sum n l z K :
    is_integral F (fun t => t ^ n * wave_taylor l z K t * tilt x0 t)
      (sum_f_R0 (fun k => coefficient n k * Re (l * power z k)%C) K).
  Proof.
    pose proof (fun k => is_integral_scal (Re (l * power z k)%C / INR (fact k))
      (is_moment F _ _ Regular (n + k) _ (Converges x0))) as Term.
    unfold wave_taylor, coefficient; induction K as [|K IH]; cbn [sum_f_R0];
      [apply (is_integral_ext (Term O))|apply (is_integral_ext (is_integral_plus IH (Term (S K))))];
      intros; rewrite ?pow_add; unfold Rdiv; ring.
  Qed.

  Lemma Z_series n : sums_to (coefficient n) (Z n).
  Proof.
    intros l z; pose proof (Cmod_ge_0 z).
    assert (Envelope :
      integrable F (fun t => t ^ 0 *
        (Rabs t ^ n * (Cmod l * exp (3 * Cmod z * Rabs t))) * tilt x0 t)).
    { apply (integrable_exponential 0 _ (INR (fact n) / 1 ^ n * Cmod l) (1 + 3 * Cmod z));
        [continuous|lra|intros t].
      assert (0 <= Cmod l * exp (3 * Cmod z * Rabs t))
        by (apply Rmult_le_pos; [apply Cmod_ge_0|left; positive]).
      rewrite Rabs_pos_eq, Rmult_plus_distr_r, exp_plus
        by auto using Rmult_le_pos, pow_le, Rabs_pos.
      pose proof (power_le_exp n 1 _ Rlt_0_1 (Rabs_pos t)); nra. }
    apply integrates in Envelope; set (B := integral F _) in Envelope.
    apply is_series_Reals, is_lim_seq_Reals, (geometric_approach _ _ B); intros K.
    eapply Rle_trans; [|apply (is_integral_abs_le
      (is_integral_linear (-1) (is_partial_sum n l z K) (is_Z n l z))
      (is_integral_scal ((/ 2) ^ S K) Envelope))].
    { right; f_equal; ring. }
    intros t; pose proof (tilt_nonneg _ _ Regular x0 t); pose proof (wave_remainder l z K t).
    replace (-1 * _ + _) with (t ^ n * tilt x0 t * (wave l z t - wave_taylor l z K t)) by ring.
    rewrite !Rabs_mult, <- RPow_abs, (Rabs_pos_eq (tilt x0 t)), pow_O by easy.
    assert (0 <= Rabs t ^ n * tilt x0 t) by auto using Rmult_le_pos, pow_le, Rabs_pos; nra.
  Qed.

  Lemma Z_derive z s : is_velocity (fun s => Z 0 (s * z)%C) s (z * Z 1 (s * z))%C.
  Proof.
    apply (series_derive (Z_series 0) (Z_series 1)); intros k; unfold coefficient.
    rewrite fact_simpl, mult_INR; simpl Nat.add.
    field; split; [apply INR_fact_neq_0|now apply not_0_INR].
  Qed.

  Theorem ridge l z : Re (l * Z 0 z)%C <= Cmod l * M 0 (x0 + Re z).
  Proof.
    apply (is_integral_le (is_Z 0 l z)
      (is_integral_scal _ (is_transform F _ _ Regular _ (Converges _)))).
    intros t; rewrite tilt_shift, (Rmult_comm (Re z)); pose proof (tilt_nonneg _ _ Regular x0 t).
    pose proof (Rle_trans _ _ _ (Rle_abs _) (wave_le l z t)); nra.
  Qed.

  Variable P : C -> C.
  Hypothesis Polynomial : real_polynomial P.
  Hypothesis Agrees : locally x0 (fun x => M 0 x = exp (Re (P x))).

  Lemma Z_equation P' : real_polynomial P' ->
    (forall x : R, is_derive (fun x : R => Re (P x)) x (Re (P' x))) ->
    forall z, Z 1 z = (P' (x0 + z) * Z 0 z)%C.
  Proof.
    intros HP' D z.
    enough (Zero : ((-1)%R * (P' (x0 + z) * Z 0 z) + Z 1 z)%C = 0)
      by (rewrite <- (Cplus_0_r (_ * _)%C), <- Zero; by_parts).
    revert z; apply identity_theorem.
    { apply entire_linear; [apply (entire_times_polynomial x0 HP')|]; eexists; apply Z_series. }
    destruct (proj1 (near_iff _ _) (locally_locally _ _ Agrees)) as (d & Hd & Near).
    apply near_iff; exists d; split; [easy|]; intros h Hh.
    specialize (Near (x0 + h) ltac:(split_Rabs; lra)); rewrite !Z_real, <- RtoC_plus.
    enough (E : M 1 (x0 + h) = Re (P' (x0 + h)) * M 0 (x0 + h)) by (rewrite E; by_parts).
    rewrite <- (is_derive_unique _ _ _ (moment_derive F _ _ Regular 0 _ (Converges _))).
    rewrite (Derive_ext_loc _ _ _ Near), (locally_singleton _ _ Near).
    apply is_derive_unique, (is_derive_comp exp _ _ _ _ (is_derive_exp _) (D _)).
  Qed.

  (** Along each line through x0, |Z|² e^(−2 Re P) has the derivative 0. *)
  Lemma Z_modulus z : Cmod (Z 0 z) = exp (Re (P (x0 + z)%C)).
  Proof.
    destruct (polynomial_derive P Polynomial) as (P' & HP' & DP).
    assert (Equation : forall z, Z 1 z = (P' (x0 + z) * Z 0 z)%C).
    { apply (Z_equation P' HP'); intros x; destruct (DP 0 1 x) as [D _].
      rewrite Cplus_0_l, Cmult_1_l, Cmult_1_r in D; revert D; apply is_derive_ext.
      intros s; now rewrite Cplus_0_l, Cmult_1_r. }
    pose (U (s : R) := Re (Z 0 (s * z)%C)); pose (V (s : R) := Im (Z 0 (s * z)%C)).
    pose (Q (s : R) := Re (P (x0 + s * z)%C)).
    assert (Constant : (U 1 ^ 2 + V 1 ^ 2) / exp (Q 1) ^ 2 = (U 0 ^ 2 + V 0 ^ 2) / exp (Q 0) ^ 2).
    { apply (constant (fun s => (U s ^ 2 + V s ^ 2) / exp (Q s) ^ 2)); intros s.
      destruct (Z_derive z s) as [DU DV], (DP x0 z s) as [DQ _]; rewrite Equation in DU, DV.
      change (is_derive _ s ?d) with (is_derive U s d) in DU.
      change (is_derive _ s ?d) with (is_derive V s d) in DV.
      change (is_derive _ s ?d) with (is_derive Q s d) in DQ.
      replace (Z 0 _) with (U s, V s) in DU, DV by easy.
      clearbody U V Q; pose proof (exp_pos (Q s)); differentiate; [nra|simpl; field; lra]. }
    unfold U, V, Q in Constant; rewrite Cmult_0_l, Cmult_1_l, Cplus_0_r, Z_real in Constant.
    rewrite Rplus_0_r, (locally_singleton _ _ Agrees) in Constant.
    apply sqrt_lem_1; [nra|left; positive|].
    apply Rmult_eq_reg_r with (/ exp (Re (P (x0 + z)%C)) ^ 2).
    - unfold Re at 1 2, Im at 1, Rdiv in Constant; fold (Re (P (x0 + z)%C)) in Constant.
      rewrite Constant; simpl; field; split; apply exp_neq_0.
    - apply Rgt_not_eq, Rlt_gt; positive.
  Qed.

  Theorem polynomial_everywhere x : M 0 x = exp (Re (P x)).
  Proof.
    pose proof (Z_modulus (x - x0)) as E; rewrite Z_real, Cmod_R, <- RtoC_plus in E.
    replace (x0 + (x - x0)) with x in E by ring; rewrite <- E, Rabs_pos_eq; [easy|].
    destruct (is_transform F _ _ Regular _ (Converges x)) as [I <-].
    exact (nonnegative F _ I (tilt_nonneg _ _ Regular x)).
  Qed.

  Theorem polynomial_ridge z : Re (P z) <= Re (P (Re z)).
  Proof.
    set (u := Z 0 (z - x0)%C); pose proof (ridge (Cconj u) (z - x0)%C) as Ridge; fold u in Ridge.
    replace (Cmod (Cconj u)) with (Cmod u) in Ridge by (unfold Cmod; f_equal; by_parts).
    replace (Re (_ * u)%C) with (Cmod u * Cmod u) in Ridge
      by (unfold Cmod; rewrite sqrt_sqrt by nra; clearbody u; by_parts).
    unfold u in Ridge; rewrite Z_modulus, polynomial_everywhere in Ridge.
    replace (x0 + (z - x0))%C with z in Ridge by by_parts.
    replace (x0 + Re (z - x0)%C) with (Re z) in Ridge by by_parts.
    apply Rnot_lt_le; intros Above%exp_increasing; pose proof (exp_pos (Re (P z))); nra.
  Qed.
End Ridge.
