"""The public door: read a certificate of any format, call its check, and have it explained.

The conversion of an old format and the English come from outside the kernel. Neither can make a
false statement valid, since the statement names the subject that was checked.
"""

from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any, NamedTuple

from verify.errors import BadInput, NotShown
from verify.kernel.allowance import MAX_WORK, Allowance, Format1Allowance, TooMuchWork, symbols
from verify.kernel.balls import precision
from verify.kernel.certificate import FORMAT, Certificate
from verify.kernel.counts.subject import CountSubject, CountTable, read_counts
from verify.kernel.fields import Fields, formula
from verify.kernel.noise import Normal
from verify.kernel.statement import Statement
from verify.kernel.subject import KINDS, Subject
from verify.kernel.tabulated import Tabulated
from verify.kernel.work import metered

MAX_PRECISION = 16_384
MAX_ATOMS = 2_000
WORK_PER_TRIAL, WORK_PER_PAIR = 8_000, 25  # a binomial check reads each count, and pairs them

About = Subject | Tabulated | CountSubject | CountTable | Statement


class Test(NamedTuple):
    check: str  # a function in `checks`, which is imported when it is needed
    verdict: str | None  # what a valid witness proves, unless its finding has a verdict of its own
    subjects: tuple[type, ...] = (Subject,)
    work_per_part: int = 0  # of the formula, beyond MAX_WORK: a long mixture is no abuse
    work_per_atom: int = 0  # of the witness's prior


TESTS = {
    "ridge": Test("ridge:check", "not-bayes"),
    "order": Test("order:check", "not-bayes"),
    "pole": Test("paths:pole", "not-bayes"),
    "branch": Test("paths:branch", "not-bayes"),
    "pieces": Test("paths:pieces", "not-bayes"),
    "moments": Test("moments:check", "not-bayes"),
    "grid": Test("grid:check", "not-bayes"),
    "zero": Test("zero:check", "not-bayes"),
    "deconvolution": Test("deconvolution:check", "not-bayes", work_per_part=60),
    "prior": Test("prior.check:check", None, work_per_part=300),
    "mixture": Test("mixture.check:check", None, work_per_part=300),
    "signed": Test("mixture.signed:check", "not-bayes", work_per_part=300),
    "distance": Test("distance:check", None, (Subject, Tabulated), 60, 1500),
    "table": Test("table:check", "not-bayes", (Tabulated,)),
    "consistent": Test("table:consistent", None, (Tabulated,), 140, 500),
    "count-range": Test("counts.square:out_of_range", "not-bayes", (CountSubject,), 60),
    "count-square": Test("counts.square:square", "not-bayes", (CountSubject,), 300),
    "count-tail": Test("counts.prior:tail", "not-bayes", (CountSubject,), 300),
    "count-prior": Test("counts.prior:check", None, (CountSubject,), 1000),
    "count-hankel": Test("counts.hankel:check", None, (CountSubject,), 300),
    "count-table": Test("counts.table:check", "not-bayes", (CountTable,), 140),
    "count-consistent": Test("counts.table:consistent", None, (CountTable,), 1500),
    "proof": Test("statement:proof", "true", (Statement,)),
    "counterexample": Test("statement:counterexample", "false", (Statement,)),
}


@dataclass(frozen=True)
class Recheck:
    """If valid, `statement` and `verdict` are what is proved; if not, `statement` says why."""

    valid: bool
    statement: str
    verdict: str | None = None
    finding: Any = field(default=None, repr=False, compare=False)  # the same, as data


@precision(128, 10)
def recheck(certificate: Certificate) -> Recheck:
    """Check a certificate from its text alone. A malformed one raises BadInput."""
    from verify.explain.statement import statement

    test = TESTS[Fields(certificate.witness).choice("test", *TESTS)]
    allowance = Allowance()
    if certificate.format < FORMAT:
        from verify.formula.format1 import converted

        with metered(Allowance()):
            certificate = converted(certificate)  # within the grammar's limits, which are wider
        allowance = Format1Allowance(1.25 * MAX_WORK)  # a few operations count for more today
    else:
        symbols(certificate.subject.get("formula"))
    witness = Fields(certificate.witness)
    bits = witness.integer("bits", 32, MAX_PRECISION) if "bits" in witness.document else None
    with metered(allowance):
        subject = _subject(Fields(certificate.subject))
        if not isinstance(subject, test.subjects):
            raise BadInput(f"the test {certificate.test} is not for this kind of subject")
        if isinstance(subject, CountSubject) and (n := subject.noise.trials):
            allowance.units += n * (WORK_PER_TRIAL + n * WORK_PER_PAIR)
        allowance.reserve = lambda: test.work_per_part and test.work_per_part * _size(subject)
        try:
            if test.work_per_atom and "prior" in witness.document:
                atoms = len(witness.items("prior", MAX_ATOMS))
                allowance.units += MAX_WORK / 2 + test.work_per_atom * atoms
                allowance(2 * len(str(witness.document)))  # for reading its constants
            with precision(bits):
                finding = resolve_name(f"verify.kernel.checks.{test.check}")(subject, witness)
        except NotShown as error:
            _size(subject)  # a malformed formula is bad input, even if the check never read it
            return Recheck(False, f"The certificate proves nothing: {error}.")
        except RecursionError:
            raise TooMuchWork("the certificate is nested past the limit") from None
    verdict = getattr(finding, "verdict", test.verdict)
    with precision(bits):
        return Recheck(True, statement(certificate.test, subject, finding), verdict, finding)


def _subject(fields: Fields) -> About:
    if fields.document.get("noise", Normal.name) != Normal.name:
        return read_counts(fields)
    if (kind := fields.choice("kind", *KINDS, "table", "statement")) == "statement":
        return Statement.read(fields)
    formula(sigma := fields.document.get("sigma"), "sigma")
    if kind == "table":
        return Tabulated.read(fields, Normal(str(sigma)))
    # The formula is read when it is needed, so that a malformed witness is refused at once.
    return Subject(kind, fields.document.get("formula", ""), Normal(str(sigma)))


def _size(subject: About) -> int:
    return len(subject.rows) if isinstance(subject, Tabulated | CountTable) else subject.tree.size
