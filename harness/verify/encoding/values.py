"""A scalar as terms, and the choices that it leaves open.

Each use of a value that comes from undef chooses anew. So a value numbers those choices from 0, and
an operation renumbers those of its operands to keep them apart. Two sides that compute the same
thus have the same numbers. All other choices last: they are made when an instruction runs.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from typing import NamedTuple

from harness.verify.smt.terms import (
    FALSE,
    TRUE,
    Term,
    either,
    in_order,
    make,
    number,
    substituted,
)

SMALL = 16  # bits, of the numbers of objects and events
# The origin of what is no pointer, of null, and of the bytes of a type that does not fill them.
NO_ORIGIN, NULL, PADDED = (number(n, SMALL) for n in range(3))
NAN_BITS = 53  # a sign, and the payload of the widest format


class Freedom(Enum):
    INPUT = auto()  # the undef bits of one
    UNDEF = auto()
    NAN = auto()
    ROUNDING = auto()  # and all else that is open about a float
    FROZEN = auto()  # what poison becomes


class Choice(NamedTuple):
    is_output: bool
    freedom: Freedom
    input: int  # which one, if it is about one
    width: int
    is_lasting: bool = False  # it is made once, as by `freeze`
    number: int = 0

    @property
    def term(self) -> Term:
        return make("choice", (0, self.width), (), self)

    @property
    def series(self) -> Choice:
        return self._replace(number=0)


class Scalar(NamedTuple):
    bits: Term
    poison: Term = FALSE
    origin: Term = NO_ORIGIN  # of a pointer, the object that it is based on

    @staticmethod
    def poisonous(width: int) -> Scalar:
        return Scalar(number(0, width), TRUE)

    @property
    def choices(self) -> frozenset[Term]:
        return self.bits.choices | self.poison.choices | self.origin.choices

    def poisoned(self, condition: Term) -> Scalar:
        return Scalar(self.bits, self.poison | condition, self.origin)

    def with_bits(self, bits: Term) -> Scalar:
        return Scalar(bits, self.poison, self.origin)

    def choosing(self, choices: Mapping[Term, Term]) -> Scalar:
        return Scalar(*substituted(self, choices)) if choices else self

    @property
    def without_undef(self) -> Scalar:
        """One of the values that it may have."""
        return self.choosing({each: each.like(0) for each in passing(self.choices)})


Scalars = list[Scalar]


def pick(condition: Term, then: Scalar, otherwise: Scalar) -> Scalar:
    if then is otherwise:
        return then
    return Scalar(*(either(condition, *pair) for pair in zip(then, otherwise)))


def choices_in(values: Scalars) -> frozenset[Term]:
    return frozenset[Term]().union(*(each.choices for each in values))


def passing(choices: Iterable[Term]) -> list[Term]:
    """Those that each use makes anew."""
    return in_order(each for each in choices if not each.detail.is_lasting)


class Uses:
    """The operands of one operation, and its own choices."""

    def __init__(self, is_output: bool) -> None:
        self._is_output = is_output
        self._taken = Counter[Choice]()
        self._wholes: dict[int, Scalars] = {}  # by their identity

    def take(self, value: Scalar) -> Scalar:
        return self.take_together([value])[0]

    def take_together(self, values: Scalars) -> Scalars:
        """For the parts of one value, or for values of which only one counts."""
        before, renumbered = dict(self._taken), {}
        for term in passing(choices_in(values)):
            choice = term.detail
            own = choice._replace(number=choice.number + before.get(choice.series, 0))
            self._taken[choice.series] = max(self._taken[choice.series], own.number + 1)
            if own != choice:
                renumbered[term] = own.term
        return [each.choosing(renumbered) for each in values]

    def part_of(self, whole: Scalars, place: int) -> Scalar:
        """All parts that are taken of one value belong to one use."""
        if id(whole) not in self._wholes:
            self._wholes[id(whole)] = self.take_together(whole)
        return self._wholes[id(whole)][place]

    def choose(self, width: int, freedom: Freedom = Freedom.UNDEF, input_: int = 0) -> Term:
        return self.next_of(Choice(self._is_output, freedom, input_, width))

    def next_of(self, series: Choice) -> Term:
        self._taken[series] += 1
        return series._replace(number=self._taken[series] - 1).term
