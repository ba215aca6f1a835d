"""The axioms that a formal proof may rest on: the classical ones of Coq's own libraries."""

import re
from collections.abc import Collection

CLASSICAL = {
    # The real numbers.
    "ClassicalDedekindReals.sig_forall_dec",
    "ClassicalDedekindReals.sig_not_dec",
    # The excluded middle, extensionality and choice.
    "Classical_Prop.classic",
    "ClassicalUniqueChoice.dependent_unique_choice",
    "RelationalChoice.relational_choice",
    "Ensembles.Extensionality_Ensembles",
    "JMeq.JMeq_eq",
    "ClassicalEpsilon.constructive_indefinite_description",
    "Description.constructive_definite_description",
    "Epsilon.epsilon_statement",
    "Eqdep.Eq_rect_eq.eq_rect_eq",
    "FunctionalExtensionality.functional_extensionality_dep",
    "IndefiniteDescription.constructive_indefinite_description",
    "ProofIrrelevance.proof_irrelevance",
    "PropExtensionality.propositional_extensionality",
    # The same, as mathcomp-analysis states them.
    "boolp.constructive_indefinite_description",
    "boolp.functional_extensionality_dep",
    "boolp.propositional_extensionality",
}
# These modules specify the machine integers and floats with which Interval computes.
PRIMITIVE = {"PrimInt63", "Uint63", "Sint63", "PrimFloat", "FloatAxioms"}


def foreign_assumptions(printed: str, own_modules: Collection[str]) -> list[str]:
    """What `Print Assumptions` lists besides these, in a file that has imported nothing.

    There every name begins with its module. An admitted lemma is listed as an axiom, and so is a
    definition for which one of Coq's checks was switched off.
    """
    entries = printed.removeprefix("Closed under the global context").removeprefix("Axioms:")
    return [
        name
        for name in re.findall(r"^[^\s:]+", entries, re.MULTILINE)
        if (module := name.partition(".")[0]) in own_modules
        or not (name in CLASSICAL or module in PRIMITIVE)
    ]
