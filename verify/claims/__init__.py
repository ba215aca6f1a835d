"""Claims, and the helpers that earn evidence for them. See docs/claims.md."""

from verify.claims.catalogue import Catalogue, select
from verify.claims.comparisons import at_most, close, less, negative, nonnegative, positive
from verify.claims.estimates import Estimate
from verify.claims.evidence import Evidence, Level, Outcome, all_of, fails
from verify.claims.identities import identity
from verify.claims.integrals import integrated
from verify.claims.model import Claim, Status, Steps, cited, claim, mutant, notes, paper, refuted
from verify.claims.proving import Proof, prove
from verify.claims.quantities import quantity
from verify.claims.results import Result, Run
from verify.claims.runner import run
from verify.claims.sampling import for_all, generator, seed
from verify.claims.verdicts import detected, silent, verdict
