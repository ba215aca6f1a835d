(** The definitions and the statements, to be read beside Datta & Polson (2025), "Polynomial
    Log-Marginals and Tweedie's Formula: When Is Bayes Possible?". Theorems.v proves each
    statement. They depend on no other file of this folder.

    [Derive f] is f′, [Derive_n f k] is the kth derivative, and [ex_derive] and [ex_derive_n] say
    that they exist. [locally y P] says that P holds near y. [INR] takes a natural number to R. *)

#[export] Set Warnings "-ambiguous-paths".
From Coq Require Export Reals List.
From Coquelicot Require Export Coquelicot.
Open Scope R_scope.

(** * Priors *)

(** A prior is known by its integral, a positive linear functional on the functions that it can
    integrate. Its mass may be infinite. Bridge.v shows that every non-zero measure on the line is
    a prior, with Lebesgue's integral and the same integrable functions. *)
Record Prior := {
  integrable : (R -> R) -> Prop;
  integral : (R -> R) -> R;
  linear : forall a f g, integrable f -> integrable g ->
    integrable (fun x => a * f x + g x) /\
    integral (fun x => a * f x + g x) = a * integral f + integral g;
  nonnegative : forall f, integrable f -> (forall x, 0 <= f x) -> 0 <= integral f;
  positive : forall f, integrable f -> (forall x, 0 < f x) -> 0 < integral f;
  dominated : forall f g, continuity f -> integrable g -> (forall x, Rabs (f x) <= g x) ->
    integrable f
}.

Definition probability F := integrable F (fun _ => 1) /\ integral F (fun _ => 1) = 1.

(** Bayes' rule, where [p y x] is the likelihood of the observation y under the parameter x. *)
Section Bayes.
  Context {Y : Type} (p : Y -> R -> R) (F : Prior).
  Definition marginal y := integral F (p y).
  Definition finite_marginal := forall y, integrable F (p y).
  Definition has_marginal m := finite_marginal /\ forall y, marginal y = m y.
  Definition mean f y := integral F (fun x => f x * p y x) / marginal y.
  Definition variance f y := mean (fun x => (f x - mean f y) ^ 2) y.
End Bayes.

(** The density at y of N(mu, v). The paper's noise is [normal 1]. *)
Definition normal v y mu := exp (- (y - mu) ^ 2 / (2 * v)) / sqrt (2 * PI * v).
Definition log_m v F y := ln (marginal (normal v) F y).
Definition c F y := y ^ 2 / 2 + log_m 1 F y.

(** * Tweedie's formula (Section 1.1) *)

(** The theorems ask only that the marginal be finite, which it is for every probability. *)
Definition proper_marginal_statement : Prop :=
  forall F v, 0 < v -> probability F -> finite_marginal (normal v) F.

(** Then all that they speak of exists: log m, its derivatives, and the posterior moments. *)
Definition well_defined_statement : Prop :=
  forall F v, 0 < v -> finite_marginal (normal v) F -> forall y k,
    0 < marginal (normal v) F y /\
    ex_derive_n (log_m v F) k y /\
    integrable F (fun mu => mu ^ k * normal v y mu).

(** E(μ | y) = y + σ² (log m)′(y), for noise of variance v = σ². *)
Definition tweedie_mean_statement : Prop :=
  forall F v, 0 < v -> finite_marginal (normal v) F -> forall y,
    mean (normal v) F (fun mu => mu) y = y + v * Derive (log_m v F) y.

(** Var(μ | y) = c″(y), and the kth derivative of c is the posterior's kth cumulant. *)
Definition tweedie_variance_statement : Prop :=
  forall F, finite_marginal (normal 1) F -> forall y,
    variance (normal 1) F (fun mu => mu) y = Derive_n (c F) 2 y /\
    let cgf s := ln (mean (normal 1) F (fun mu => exp (s * mu)) y) in
    forall k, (1 <= k)%nat -> Derive_n cgf k 0 = Derive_n (c F) k y.

(** c is convex, and the rule c′ never decreases (Section 2.2). *)
Definition convexity_statement : Prop :=
  forall F, finite_marginal (normal 1) F -> forall x y,
    (forall t, 0 <= t <= 1 -> c F (t * x + (1 - t) * y) <= t * c F x + (1 - t) * c F y) /\
    (x <= y -> Derive (c F) x <= Derive (c F) y).

(** Robbins's formula for Poisson counts: E(λ | y) = (y + 1) m(y + 1)/m(y). The marginal of
    any probability on λ ≥ 0 is finite. A count with m(y) = 0 cannot occur, and has no posterior. *)
Definition poisson (y : nat) lambda := lambda ^ y * exp (- lambda) / INR (fact y).
Definition robbins_statement : Prop :=
  forall F, finite_marginal poisson F -> let m := marginal poisson F in
  forall y, m y <> 0 ->
    integrable F (fun lambda => lambda * poisson y lambda) /\
    mean poisson F (fun lambda => lambda) y = (INR y + 1) * m (y + 1)%nat / m y.

(** * West's formulas (Theorem 1) *)

(** y has the density √λ p(√λ y), and λ is Gamma(α/2, β/2). The Gamma law's constant cancels from
    the posterior and from g. The integrals over 0 < λ < ∞ are improper Riemann integrals. *)
Section West.
  Variables (alpha beta : R) (p : R -> R).
  Definition joint y lambda :=
    sqrt lambda * p (sqrt lambda * y) * (Rpower lambda (alpha / 2 - 1) * exp (- beta / 2 * lambda)).
  Definition over_precision (f : R -> R) : R := RInt_gen f (at_right 0) (Rbar_locally p_infty).
  Definition p_y y := over_precision (joint y).
  Definition west_E f y := over_precision (fun lambda => f lambda * joint y lambda) / p_y y.
  Definition west_Var f y := west_E (fun lambda => (f lambda - west_E f y) ^ 2) y.
  Definition g_y y := - Derive (fun y => ln (p_y y)) y.
  Definition G_y y := Derive g_y y.

  (** The kernel is non-negative, its marginal exists, and y can occur. The kernel need not be
      differentiable, continuous or bounded. *)
  Definition west_model y :=
    0 < alpha /\ 0 < beta /\ (forall x, 0 <= p x) /\
    (forall x, ex_RInt_gen (joint x) (at_right 0) (Rbar_locally p_infty)) /\ 0 < p_y y.
End West.

(** The integrals converge, and g and G exist. At y = 0 they may not, but y multiplies them. *)
Definition west_well_defined_statement : Prop :=
  forall alpha beta p y, west_model alpha beta p y ->
    (forall k, ex_RInt_gen (fun lambda => lambda ^ k * joint alpha beta p y lambda)
      (at_right 0) (Rbar_locally p_infty)) /\
    (y <> 0 -> ex_derive (fun y => ln (p_y alpha beta p y)) y /\ ex_derive (g_y alpha beta p) y).

(** E(λ | y) = ((α + 1) − y g)/β. *)
Definition west_mean_statement : Prop :=
  forall alpha beta p y, west_model alpha beta p y ->
    west_E alpha beta p (fun lambda => lambda) y = ((alpha + 1) - y * g_y alpha beta p y) / beta.

(** Var(λ | y) = (2(α + 1) − 3y g − y² G)/β². *)
Definition west_variance_statement : Prop :=
  forall alpha beta p y, west_model alpha beta p y ->
    west_Var alpha beta p (fun lambda => lambda) y =
    (2 * (alpha + 1) - 3 * y * g_y alpha beta p y - y ^ 2 * G_y alpha beta p y) / beta ^ 2.

(** * The main theorem (Theorem 2) *)

(** m > 0 and m = φ·M, where M is the Laplace transform of dH = e^(−μ²/2) dF. *)
Definition factorisation_statement : Prop :=
  forall F, finite_marginal (normal 1) F -> forall y,
    0 < marginal (normal 1) F y /\
    marginal (normal 1) F y =
      normal 1 y 0 * integral F (fun mu => exp (y * mu) * exp (- mu ^ 2 / 2)).

(** β₀ + β₁ y + … + β_K y^K. *)
Definition polynomial (beta : nat -> R) K y := sum_f_R0 (fun k => beta k * y ^ k) K.

(** No probability has a log marginal that is a polynomial of degree K ≥ 3. *)
Definition no_polynomial_statement : Prop :=
  forall beta K, (3 <= K)%nat -> beta K <> 0 ->
    ~ exists F, probability F /\ forall y, log_m 1 F y = polynomial beta K y.

(** Nor has any prior of infinite mass, and not even on one interval of y. *)
Definition no_polynomial_improper_statement : Prop :=
  forall beta K a b, (3 <= K)%nat -> beta K <> 0 -> a < b ->
    ~ exists F, finite_marginal (normal 1) F /\
      forall y, a < y < b -> log_m 1 F y = polynomial beta K y.

(** No log marginal is a spline with a true knot, where two different polynomials meet. *)
Definition no_spline_statement : Prop :=
  forall beta K gamma L a knot b, a < knot < b ->
    (exists y, polynomial beta K y <> polynomial gamma L y) ->
    ~ exists F, finite_marginal (normal 1) F /\
      (forall y, a < y < knot -> log_m 1 F y = polynomial beta K y) /\
      (forall y, knot < y < b -> log_m 1 F y = polynomial gamma L y).

(** * Quadratics (Theorem 2, K ≤ 2) *)

Definition log_quadratic b0 b1 b2 y := exp (b0 + b1 * y + b2 * y ^ 2).

(** A quadratic log m has a prior exactly when β₂ ≥ −1/2. For the right β₀, it has a probability
    exactly when β₂ < 0 too. So degrees 0 and 1 have a prior, and it is improper. *)
Definition quadratic_statement : Prop :=
  forall b1 b2,
    (forall b0, (exists F, has_marginal (normal 1) F (log_quadratic b0 b1 b2)) <-> -1/2 <= b2) /\
    ((exists b0 F, probability F /\ has_marginal (normal 1) F (log_quadratic b0 b1 b2))
      <-> -1/2 <= b2 < 0).

(** For degrees 0 and 1, that prior is e^(bμ) dμ. *)
Definition over_line (f : R -> R) : R := RInt_gen f (Rbar_locally m_infty) (Rbar_locally p_infty).
Definition low_degree_statement : Prop :=
  forall b y, over_line (fun mu => normal 1 y mu * exp (b * mu)) = exp (b ^ 2 / 2 + b * y).

(** The mean of f under N(a, v), which is the point mass at a if v = 0. *)
Definition gaussian_mean a v f := over_line (fun z => f (a + sqrt v * z) * normal 1 z 0).

(** The integrals of these functions determine a measure, by Riesz's theorem. *)
Definition test_function f := continuity f /\ exists L, forall x, L <= Rabs x -> f x = 0.

(** The prior N(a, v) has the marginal N(a, 1 + v). Conversely, a probability whose log m is
    quadratic is N(−β₁/2β₂, −1/2β₂ − 1). The statement has a multiple k of that law, because a
    functional can keep some of its mass at infinity. A measure cannot, and then k = 1. *)
Definition gaussian_prior_statement : Prop :=
  (forall a v y, 0 <= v -> gaussian_mean a v (normal 1 y) = normal (1 + v) y a) /\
  forall F b0 b1 b2, probability F -> has_marginal (normal 1) F (log_quadratic b0 b1 b2) ->
    -1/2 <= b2 < 0 /\ exists k, forall f, test_function f ->
      integral F f = k * gaussian_mean (- b1 / (2 * b2)) (-1 / (2 * b2) - 1) f.

(** Indeed, no two priors have the same marginal. *)
Definition identifiability_statement : Prop :=
  forall F F' m, has_marginal (normal 1) F m -> has_marginal (normal 1) F' m ->
  forall f, test_function f -> integrable F f /\ integral F f = integral F' f.

(** * The heat equation (Theorem 3) *)

(** u = G_t ∗ F solves u_t = u_xx, is bounded for each t > 0, and is m at t = 1/2. The heat kernel
    G_t is the density of N(0, 2t). *)
Definition heat_statement : Prop :=
  forall F, probability F -> let u x t := marginal (normal (2 * t)) F x in
  forall x t, 0 < t ->
    is_derive (fun t => u x t) t (Derive_n (fun x => u x t) 2 x) /\
    (forall k, (k <= 2)%nat -> ex_derive_n (fun x => u x t) k x) /\
    0 < u x t <= / sqrt (4 * PI * t) /\
    u x (1 / 2) = marginal (normal 1) F x.

(** * Separation *)

(** If Σ w p(y | x) ≥ 0 for every parameter x, while Σ w m(y) < 0, then no prior has the marginal
    m. The sums run over a list of pairs (w, y), and the noise is of any kind. *)
Definition combination {Y : Type} (witness : list (R * Y)) (f : Y -> R) :=
  fold_right (fun '(w, y) rest => w * f y + rest) 0 witness.
Definition separation_statement : Prop :=
  forall Y (p : Y -> R -> R) m witness,
    (forall x, 0 <= combination witness (fun y => p y x)) -> combination witness m < 0 ->
    ~ exists F, has_marginal p F m.

(** * The hypotheses can be met *)

(** A prior may be a probability, or improper: the flat prior has m = 1. By [gaussian_prior] and
    [quadratic], the main theorem's K ≥ 3 cannot be lowered. *)
Definition prior_instances_statement : Prop :=
  (forall a v, 0 <= v -> exists F,
    probability F /\ has_marginal (normal 1) F (fun y => normal (1 + v) y a)) /\
  (exists F, ~ integrable F (fun _ => 1) /\ has_marginal (normal 1) F (fun _ => 1)) /\
  (exists F, probability F /\ finite_marginal poisson F /\ forall y, marginal poisson F y <> 0) /\
  (exists f, test_function f /\ f 0 = 1).

(** West's model holds with the normal kernel and with Cauchy's, at every y. *)
Definition cauchy x := / (PI * (1 + x ^ 2)).
Definition west_instances_statement : Prop :=
  forall alpha beta y, 0 < alpha -> 0 < beta ->
    west_model alpha beta (fun x => normal 1 x 0) y /\ west_model alpha beta cauchy y.

(** No prior has log m = −y⁴, or the spline log m = −y²/4 + max(y, 0)³, or Cauchy's density for m.
    The last has a separation witness of three points. *)
Definition refutation_instances_statement : Prop :=
  ~ (exists F, has_marginal (normal 1) F (fun y => exp (- y ^ 4))) /\
  ~ (exists F, has_marginal (normal 1) F (fun y => exp (- y ^ 2 / 4 + Rmax y 0 ^ 3))) /\
  ~ (exists F, has_marginal (normal 1) F cauchy).
