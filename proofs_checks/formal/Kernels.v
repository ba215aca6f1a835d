(** West's model holds for every kernel that is continuous, positive and bounded. In u = log λ, the
    joint density falls exponentially on both sides. *)

From Tweedie Require Import Lebesgue.

Definition logistic a x := exp (a * x) / (1 + exp (a * x)) ^ 2.

Lemma logistic_integrable a : 0 < a -> integrable lebesgue (logistic a).
Proof.
  intros Ha; assert (Pos : forall x, 0 <= logistic a x) by (left; unfold logistic; positive).
  assert (Cg : continuity (logistic a)).
  { intros x; apply continuity_pt_filterlim, (ex_derive_continuous (logistic a)).
    unfold logistic; auto_derive; apply Rgt_not_eq, Rlt_gt; positive. }
  destruct (bounded_converges line (fun x _ => Pos x) (/ a)) as [l H];
    [intros u v _; now apply ex_RInt_of| |apply (lebesgue_integral Cg Pos H)].
  intros u v _; rewrite (RInt_primitive (fun x => - / (a * (1 + exp (a * x))))); [|easy|].
  - assert (0 < / (a * (1 + exp (a * v)))) by positive.
    enough (/ (a * (1 + exp (a * u))) <= / a) by lra.
    apply Rinv_le_contravar; [easy|pose proof (exp_pos (a * u)); nra].
  - intros x; pose proof (exp_pos (a * x)); unfold logistic; differentiate; [nra|field; lra].
Qed.

Lemma below_logistic a x : 0 < a -> exp (- a * Rabs x) <= 4 * logistic a x.
Proof.
  intros Ha; unfold logistic, Rdiv; rewrite <- Rmult_assoc; apply Rle_div_r;
    [apply Rlt_gt; positive|].
  pose proof (exp_pos (a * x)); destruct (Rle_dec 0 x).
  - rewrite Rabs_pos_eq, <- Ropp_mult_distr_l, exp_Ropp, Rmult_comm by easy; apply Rle_div_l;
      [easy|].
    pose proof (exp_ineq1_le (a * x)); assert (1 <= exp (a * x)) by nra; nra.
  - rewrite Rabs_left, Rmult_opp_opp by lra; pose proof (exp_le_1 (a * x) ltac:(nra)).
    assert ((1 + exp (a * x)) ^ 2 <= 4) by nra; nra.
Qed.

Lemma exponential_substitution (f g : R -> R) l : is_integral lebesgue g l ->
  (forall u, g u = exp u * f (exp u)) -> converges half_line f l.
Proof.
  intros I E P [[e He] Ball]; pose proof (proj1 (proj1 I)) as Cg.
  destruct (proj1 (line_iff _ _ Cg) (lebesgue_converges I) e He) as [N Near].
  exists (fun a => 0 < a < exp (- N)) (fun b => exp N < b); [|now exists (exp N)|].
  { exists (mkposreal _ (exp_pos (- N))); intros a Close Ha.
    change (Rabs (a - 0) < exp (- N)) in Close; split_Rabs; lra. }
  intros a b [Pa Ha] Hb; assert (Pb : 0 < b) by (pose proof (exp_pos N); lra).
  exists (RInt g (ln a) (ln b)); split;
    [|apply Ball, Near; apply exp_lt_inv; now rewrite exp_ln].
  pose proof (Rmin_pos a b Pa Pb); apply (is_RInt_ext (fun x => / x * g (ln x))).
  - simpl; intros x Hx; rewrite E, exp_ln by lra; field; lra.
  - apply (is_RInt_comp g ln Rinv); intros x Hx; simpl in Hx; [now apply continuity_at|].
    split; [apply is_derive_ln|apply continuous_Rinv]; lra.
Qed.

Lemma double_exponential_decay a b : 0 < a -> 0 < b ->
  exists C, forall u, a * u - b * exp u <= C - a * Rabs u.
Proof.
  intros Ha Hb; set (u0 := ln (2 * a / b)); exists (2 * a * Rabs u0); intros u.
  assert (E : b * exp u = 2 * a * exp (u - u0)).
  { unfold Rminus, u0; rewrite exp_plus, exp_Ropp, exp_ln by positive; field; lra. }
  pose proof (exp_ineq1_le (u - u0)); pose proof (exp_pos (u - u0)); rewrite E; split_Rabs; nra.
Qed.

Lemma positive_kernel alpha beta p B y : 0 < alpha -> 0 < beta ->
  continuity p -> (forall x, 0 < p x <= B) -> west_model alpha beta p y.
Proof.
  intros Ha Hb Cp Bounded; set (a := (alpha + 1) / 2); assert (Pa : 0 < a) by (unfold a; lra).
  enough (H : forall y, exists l, 0 < l /\ converges half_line (joint alpha beta p y) l).
  { repeat split; auto;
      [intros x; left; apply Bounded|intros x; destruct (H x) as (l & _ & Hl); now exists l|].
    destruct (H y) as (l & Pos & Hl); now rewrite <- (improper_eq _ Hl) in Pos. }
  clear y; intros y; set (g u := p (exp (u / 2) * y) * exp (a * u - beta / 2 * exp u)).
  assert (Pos : forall u, 0 < g u) by (intros u; unfold g; positive; apply Bounded).
  assert (I : integrable lebesgue g).
  { destruct (double_exponential_decay a (beta / 2)) as [C Decay]; [lra..|].
    apply (dominated _ g (fun u => B * exp C * 4 * logistic a u));
      [unfold g; continuous|now apply integrable_scal, logistic_integrable|].
    intros u; rewrite Rabs_pos_eq, !Rmult_assoc by now left.
    apply Rmult_le_compat; [left; apply Bounded|left; positive|apply Bounded|].
    eapply Rle_trans; [|apply Rmult_le_compat_l, below_logistic, Pa; left; positive].
    rewrite <- exp_plus; apply exp_le; specialize (Decay u); lra. }
  eexists; split;
    [exact (positive _ _ I Pos)|apply (exponential_substitution _ _ _ (integrates I))].
  intros u; unfold g, joint, Rpower; rewrite ln_exp; replace (sqrt (exp u)) with (exp (u / 2)).
  - replace (a * u - _) with (u + u / 2 + (alpha / 2 - 1) * u + - beta / 2 * exp u)
      by (unfold a; field).
    rewrite !exp_plus; ring.
  - symmetry; apply sqrt_lem_1; [left; positive..|rewrite <- exp_plus; f_equal; field].
Qed.
