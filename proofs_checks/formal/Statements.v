(** The definitions and the statements, to be read beside Datta & Polson (2025), "Polynomial
    Log-Marginals and Tweedie's Formula: When Is Bayes Possible?". Theorems.v proves each
    statement. No other file can change what a statement means.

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

(** Robbins's formula for Poisson counts: E(λ | y) = (y + 1) m(y + 1)/m(y). A count with m(y) = 0
    cannot occur, and has no posterior. *)
Definition poisson (y : nat) lambda := lambda ^ y * exp (- lambda) / INR (fact y).
Definition robbins_statement : Prop :=
  forall F, finite_marginal poisson F -> let m := marginal poisson F in
  forall y, m y <> 0 ->
    integrable F (fun lambda => lambda * poisson y lambda) /\
    mean poisson F (fun lambda => lambda) y = (INR y + 1) * m (y + 1)%nat / m y.

(** * Separation *)

(** If Σ w p(y | x) ≥ 0 for every parameter x, while Σ w m(y) < 0, then no prior has the marginal
    m. The sums run over a list of pairs (w, y), and the noise is of any kind. *)
Definition combination {Y : Type} (witness : list (R * Y)) (f : Y -> R) :=
  fold_right (fun '(w, y) rest => w * f y + rest) 0 witness.
Definition separation_statement : Prop :=
  forall Y (p : Y -> R -> R) m witness,
    (forall x, 0 <= combination witness (fun y => p y x)) -> combination witness m < 0 ->
    ~ exists F, has_marginal p F m.
