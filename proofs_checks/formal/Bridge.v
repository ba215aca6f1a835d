(** Every non-zero measure on the Borel sets of the line is a prior, whether its mass is finite or
    not. The prior integrates exactly the functions that the measure does, to the same values. So
    each theorem of Statements.v holds for Lebesgue's integral, as mathcomp-analysis defines it. *)

#[local] Set Warnings "-ambiguous-paths,-notation-overridden".
From Coq Require Import Reals.
From Tweedie Require Statements Polynomials.
From mathcomp Require Import all_ssreflect ssralg ssrnum.
From mathcomp.classical Require Import boolp classical_sets.
From mathcomp.analysis Require Import reals ereal Rstruct measure.
From mathcomp.analysis Require Import lebesgue_measure lebesgue_integral.
Import Order.TTheory GRing.Theory Num.Theory.
Local Open Scope classical_set_scope.
Local Open Scope ring_scope.

Notation line := [the measurableType _ of (real_realType : realType) : Type].

Definition every_measure_statement : Prop :=
  forall mu : {measure set line -> \bar real_realType}, mu setT <> 0%E ->
  exists F : Statements.Prior, forall f : R -> R,
    (Statements.integrable F f <-> mu.-integrable setT (fun x => (f x)%:E)) /\
    (Statements.integrable F f -> (Statements.integral F f)%:E = (\int[mu]_x (f x)%:E)%E).

Section Measure.
  Variable mu : {measure set line -> \bar real_realType}.
  Hypothesis nonzero : mu setT <> 0%E.

  Let summable (f : R -> R) := mu.-integrable setT (fun x => (f x)%:E).
  Let value (f : R -> R) : R := fine (\int[mu]_x (f x)%:E)%E.

  Lemma valueE f : summable f -> (value f)%:E = (\int[mu]_x (f x)%:E)%E.
  Proof. by move=> If; rewrite fineK //; exact: integral_fune_fin_num. Qed.

  Lemma value_linear (a : R) f g : summable f -> summable g ->
    summable (fun x => a * f x + g x) /\ value (fun x => a * f x + g x) = a * value f + value g.
  Proof.
    move=> If Ig; have Ia := integrablerM measurableT a If.
    split; first exact: (integrableD measurableT Ia Ig).
    rewrite {1}/value (integralD measurableT Ia Ig) (integralM measurableT If).
    by rewrite -(valueE _ If) -(valueE _ Ig).
  Qed.

  Lemma value_nonnegative f : summable f -> (forall x, Rle 0 (f x)) -> Rle 0 (value f).
  Proof.
    move=> If f0; apply/RleP; rewrite -lee_fin valueE //.
    by apply: integral_ge0 => x _; rewrite lee_fin; exact/RleP/f0.
  Qed.

  (** A positive function with the integral 0 would make the whole line a null set. *)
  Lemma value_positive f : summable f -> (forall x, Rlt 0 (f x)) -> Rlt 0 (value f).
  Proof.
    move=> If f0; have f0' x := Rlt_le _ _ (f0 x).
    case: (value_nonnegative _ If f0') => // zero; case: nonzero.
    have [|N [_ null cover]] := proj1 (ae_eq_integral_abs mu measurableT (proj1 If)).
      transitivity (value f)%:E; last by rewrite -zero.
      rewrite valueE //; apply: eq_integral => x _.
      by rewrite gee0_abs // lee_fin; exact/RleP/f0'.
    rewrite -null; congr (mu _); apply/seteqP; split=> // x _.
    by apply: cover => /(_ I) [] /=; exact: Rgt_not_eq (f0 x).
  Qed.

  Lemma value_dominated f g :
    continuity f -> summable g -> (forall x, Rle (Rabs (f x)) (g x)) -> summable f.
  Proof.
    move=> cf Ig below; apply: (le_integrable measurableT _ _ Ig).
    - apply/(@EFin_measurable_fun _ line real_realType setT f).
      by apply: continuous_measurable_fun => x; apply/continuity_ptE/cf.
    - by move=> x _; rewrite /= lee_fin; apply: le_trans (ler_norm _); exact/RleP/below.
  Qed.

  Definition prior_of_measure := Statements.Build_Prior
    summable value value_linear value_nonnegative value_positive value_dominated.
End Measure.

Theorem every_measure : every_measure_statement.
Proof.
  by move=> mu nonzero; exists (prior_of_measure mu nonzero) => f; split=> //; exact: valueE.
Qed.

(** For example, here is the main theorem with no functional in its statement. *)
Corollary no_polynomial_for_measures (mu : {measure set line -> \bar real_realType}) beta K :
  mu setT <> 0%E -> (3 <= K)%coq_nat -> beta K <> R0 ->
  ~ forall y, mu.-integrable setT (fun x => (Statements.normal R1 y x)%:E) /\
    (\int[mu]_x (Statements.normal R1 y x)%:E)%E = (exp (Statements.polynomial beta K y))%:E.
Proof.
  move=> nonzero HK Hb H; apply: (Polynomials.no_polynomial_improper beta K R0 R1 HK Hb Rlt_0_1).
  exists (prior_of_measure mu nonzero); split=> [y|y _]; first exact: (proj1 (H y)).
  by rewrite /Statements.log_m /Statements.marginal /= (proj2 (H y)) /= ln_exp.
Qed.

(** The hypothesis of the bridge can be met. *)
Example nonzero_measure : exists mu : {measure set line -> \bar real_realType}, mu setT <> 0%E.
Proof.
  exists [the measure _ _ of @dirac _ line R0 real_realType].
  by rewrite /= diracE in_setT => -[]; exact: R1_neq_R0.
Qed.
