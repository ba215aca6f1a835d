"""A prior in the notation of statistics."""

from verify.formula.numbers import rational_text
from verify.formula.wording import Text, joined, say
from verify.priors import families
from verify.priors.candidate import Candidate

_TEMPLATES = {
    families.Atom: "an atom at ${}$",
    families.Gaussian: "$N({}, {})$",
    families.Uniform: "$U[{}, {}]$",
    families.Laplace: "$Laplace({}, {})$",
    families.Cauchy: "$Cauchy({}, {})$",
    families.Student3: "$t_3({}, {})$",
}


def in_words(candidate: Candidate) -> Text:
    match candidate:
        case families.Mixture(components=[(_, only)]):
            return in_words(only)
        case families.Mixture(components=components):
            total = sum(weight for weight, _ in components)
            parts = (
                say("{} with weight ${}$", in_words(prior), rational_text(weight / total))
                for weight, prior in components
            )
            return say("the mixture ({})", joined("; ", parts))
        case families.Undersmoothed(prior=prior, fraction=fraction):
            template = "{}, under noise of variance ${}$ only"
            return say(template, in_words(prior), rational_text(fraction))
    if family := _TEMPLATES.get(type(candidate)):
        return say(family, *map(rational_text, vars(candidate).values()))
    return say("{}", repr(candidate))
