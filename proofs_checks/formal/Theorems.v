(** Every statement of Statements.v holds. *)

From Tweedie Require Import Statements.
From Tweedie Require NormalMeans Robbins Separation.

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

Theorem separation : separation_statement.
Proof. exact Separation.separation. Qed.
