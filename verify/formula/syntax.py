"""From tokens to the tree of their syntax, by recursive descent.

Each rule of the grammar is a method. It yields the rules within it and is sent what they found,
so that deep nesting does not use Python's stack.
"""

from collections.abc import Callable, Generator
from typing import NamedTuple, cast

from verify.formula.tokens import Token

LEAVES = ("NUMBER", "FRACTION", "VARIABLE", "PI", "E", "OTHERWISE", "BOUND", "INFINITY")
STARTS_AN_ATOM = (*LEAVES, "OPEN", "OPEN_BAR", "ROOT", "FUNCTION")


class Branch(NamedTuple):
    rule: str
    children: list["Branch | Token"]


Syntax = Branch | Token
Rule = Generator["Rule", Syntax, Syntax]


class Unexpected(Exception):
    """No formula goes on with this token, which is None at the end of the text."""

    def __init__(self, token: Token | None) -> None:
        self.token = token


def syntax_of(tokens: list[Token]) -> Syntax:
    parser = _Parser(tokens)
    waiting, found = [parser.either()], None
    while True:
        try:
            waiting.append(next(waiting[-1]) if found is None else waiting[-1].send(found))
            found = None
        except StopIteration as finished:
            waiting.pop()
            found = cast(Syntax, finished.value)
            if not waiting:
                break
    if parser.rest:
        raise Unexpected(parser.rest[-1])
    return found


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.rest = tokens[::-1]

    def sees(self, *kinds: str) -> bool:
        return bool(self.rest) and self.rest[-1].type in kinds

    def take(self, *kinds: str) -> Token:
        if not self.sees(*kinds):
            raise Unexpected(self.rest[-1] if self.rest else None)
        return self.rest.pop()

    def joined(self, name: str, joint: str, part: Callable[[], Rule]) -> Rule:
        """part (JOINT part)*"""
        parts = [(yield part())]
        while self.sees(joint):
            parts += self.take(joint), (yield part())
        return Branch(name, parts) if parts[1:] else parts[0]

    def either(self) -> Rule:
        return self.joined("either", "OR", self.both)

    def both(self) -> Rule:
        return self.joined("both", "AND", self.comparison)

    def comparison(self) -> Rule:
        return self.joined("comparison", "RELATION", self.sum)

    def sum(self) -> Rule:
        return self.joined("sum", "SIGN", self.product)

    def product(self) -> Rule:
        """signed ((TIMES | OVER) signed | power)*"""
        parts = [(yield self.signed())]
        while self.sees("TIMES", "OVER", *STARTS_AN_ATOM):
            if self.sees("TIMES", "OVER"):
                parts.append(self.take("TIMES", "OVER"))
            parts.append((yield self.signed()))
        return Branch("product", parts) if parts[1:] else parts[0]

    def signed(self) -> Rule:
        """SIGN signed | power, where a power is atom (POWER signed | RAISED)?"""
        if self.sees("SIGN"):
            return Branch("signed", [self.take("SIGN"), (yield self.signed())])
        base = yield self.atom()
        if self.sees("POWER"):
            return Branch("power", [base, self.take("POWER"), (yield self.signed())])
        return Branch("power", [base, self.take("RAISED")]) if self.sees("RAISED") else base

    def atom(self) -> Rule:
        """ROOT atom | (call | brackets | VARIABLE | BOUND) (POSITIVE | FACTORIAL)?
        | NUMBER FACTORIAL | any other leaf"""
        if self.sees("ROOT"):
            return Branch("root", [self.take("ROOT"), (yield self.atom())])
        found: Syntax
        if self.sees("VARIABLE", "BOUND"):
            found = self.take("VARIABLE", "BOUND")
        elif self.sees(*LEAVES):
            found = self.take(*LEAVES)
            if found.type != "NUMBER" or not self.sees("FACTORIAL"):
                return found
        else:
            found = yield self.call() if self.sees("FUNCTION") else self.brackets()
        if self.sees("POSITIVE"):
            return Branch("positive", [found, self.take("POSITIVE")])
        if self.sees("FACTORIAL"):
            return Branch("factorial", [found, self.take("FACTORIAL")])
        return found

    def call(self) -> Rule:
        """FUNCTION (RAISED | POWER NUMBER)? brackets"""
        parts: list[Syntax] = [self.take("FUNCTION")]
        if self.sees("RAISED"):
            parts.append(self.take("RAISED"))
        elif self.sees("POWER"):
            parts += self.take("POWER"), self.take("NUMBER")
        return Branch("call", [*parts, (yield self.brackets())])

    def brackets(self) -> Rule:
        """OPEN_BAR sum CLOSE_BAR | OPEN either (COMMA either)* CLOSE"""
        if self.sees("OPEN_BAR"):
            parts = [self.take("OPEN_BAR"), (yield self.sum())]
            return Branch("bars", [*parts, self.take("CLOSE_BAR")])
        parts = [self.take("OPEN"), (yield self.either())]
        while self.sees("COMMA"):
            parts += self.take("COMMA"), (yield self.either())
        return Branch("group", [*parts, self.take("CLOSE")])
