(** Every statement of Statements.v holds. *)

From Tweedie Require Import Statements.
From Tweedie Require NormalMeans Robbins West Polynomials Quadratics Identifiability Heat.
From Tweedie Require Separation Instances.

Theorem proper_marginal : proper_marginal_statement.
Proof. exact NormalMeans.proper_marginal. Qed.

Theorem well_defined : well_defined_statement.
Proof. exact NormalMeans.well_defined. Qed.

Theorem tweedie_mean : tweedie_mean_statement.
Proof. exact NormalMeans.tweedie_mean. Qed.

Theorem tweedie_variance : tweedie_variance_statement.
Proof. exact NormalMeans.tweedie_variance. Qed.

Theorem convexity : convexity_statement.
Proof. exact NormalMeans.convexity. Qed.

Theorem robbins : robbins_statement.
Proof. exact Robbins.robbins. Qed.

Theorem west_well_defined : west_well_defined_statement.
Proof. exact West.west_well_defined. Qed.

Theorem west_mean : west_mean_statement.
Proof. exact West.west_mean. Qed.

Theorem west_variance : west_variance_statement.
Proof. exact West.west_variance. Qed.

Theorem factorisation : factorisation_statement.
Proof. exact NormalMeans.factorisation. Qed.

Theorem no_polynomial : no_polynomial_statement.
Proof. exact Polynomials.no_polynomial. Qed.

Theorem no_polynomial_improper : no_polynomial_improper_statement.
Proof. exact Polynomials.no_polynomial_improper. Qed.

Theorem no_spline : no_spline_statement.
Proof. exact Polynomials.no_spline. Qed.

Theorem quadratic : quadratic_statement.
Proof. exact Quadratics.quadratic. Qed.

Theorem low_degree : low_degree_statement.
Proof. exact Quadratics.low_degree. Qed.

Theorem gaussian_prior : gaussian_prior_statement.
Proof. exact Quadratics.gaussian_prior. Qed.

Theorem identifiability : identifiability_statement.
Proof. exact Identifiability.identifiability. Qed.

Theorem heat : heat_statement.
Proof. exact Heat.heat. Qed.

Theorem separation : separation_statement.
Proof. exact Separation.separation. Qed.

Theorem prior_instances : prior_instances_statement.
Proof. exact Instances.prior_instances. Qed.

Theorem west_instances : west_instances_statement.
Proof. exact Instances.west_instances. Qed.

Theorem refutation_instances : refutation_instances_statement.
Proof. exact Instances.refutation_instances. Qed.
