"""A polynomial in any atoms as a sum of squares, from an exact Gram matrix."""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations_with_replacement

from flint import fmpq

from verify.kernel.expr import forms
from verify.kernel.expr import tree as t
from verify.kernel.expr.forms import Form, Monomial
from verify.kernel.work import spend

MAX_BASIS = 40

Gram = list[list[fmpq]]


def sum_of_squares(g: Form) -> t.Node | None:
    """The squares are of combinations of the square roots of g's positive terms."""
    basis = [_halved(monomial) for monomial, c in g.ordered if c > 0 and _is_square(monomial)]
    if not 0 < len(basis) <= MAX_BASIS:
        return None
    places = defaultdict(list)
    for i, j in combinations_with_replacement(range(len(basis)), 2):
        places[frozenset(forms.merged([*basis[i], *basis[j]]).items())].append((i, j))
    gram = [[fmpq(0)] * len(basis) for _ in basis]
    for monomial, c in g.terms.items():
        if not (pairs := [(i, j) for i, j in places[monomial] if i == j] or places[monomial]):
            return None
        for i, j in pairs:
            gram[i][j] = gram[j][i] = c / len(pairs) / (1 if i == j else 2)
    return _eliminated(gram, basis)


def _is_square(monomial: Monomial) -> bool:
    return all(k % 2 == 0 or getattr(atom, "name", "") == "exp" for atom, k in monomial)


def _halved(monomial: Monomial) -> Monomial:
    return frozenset((atom, k // 2 if k % 2 == 0 else Fraction(k) / 2) for atom, k in monomial)


def _eliminated(gram: Gram, basis: list[Monomial]) -> t.Node | None:
    """Complete one square after another."""
    spend(len(basis) ** 3)
    squares = []
    for k in range(len(basis)):
        if (pivot := (row := gram[k])[k]) < 0 or (not pivot and any(row)):
            return None
        if pivot:
            c, root = Form(dict(zip(basis, row, strict=True))).primitive
            square = t.power(root.tree, t.number(2))
            squares.append(t.multiply(forms.constant(c * c / pivot).tree, square))
            gram = [[a - r[k] * b / pivot for a, b in zip(r, row, strict=True)] for r in gram]
    return t.add(*squares)
