(* The functions of a formula that Coq's library lacks. *)
From Coq Require Export Reals.
Open Scope R_scope.

Definition below (a b : R) : bool := if Rlt_dec a b then true else false.

Definition at_most (a b : R) : bool := negb (below b a).

Definition equal (a b : R) : bool := andb (at_most a b) (at_most b a).

Definition signum (u : R) : R := if below 0 u then 1 else if below u 0 then -1 else 0.

(* u to the power p, for u >= 0 and p > 0. Coq's Rpower is right only for u > 0. *)
Definition real_power (u p : R) : R := if below 0 u then Rpower u p else 0.

Definition arcsin (u : R) : R := 2 * atan (u / (1 + sqrt (1 - u ^ 2))).

Definition arccos (u : R) : R := PI / 2 - arcsin u.

Definition arccosh (u : R) : R := ln (u + sqrt (u ^ 2 - 1)).

Definition arctanh (u : R) : R := ln ((1 + u) / (1 - u)) / 2.
