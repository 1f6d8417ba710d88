"""Terms over bit-vectors and floats. A truth value is a vector of one bit.

Equal terms are one object, and each is simplified as it is made. So what a compiler has left alone
cancels out before the solver sees it. The names of the operations are the solver's.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import reduce
from typing import Any

# For a float, the bits of its exponent and of its significand. For a bit-vector, 0 and its width.
Sort = tuple[int, int]
Rule = Callable[..., "Term | None"]  # it gets the operands, and may give a simpler term


class Obstacle(Exception):
    """Says why there is no answer."""


class Unsupported(Obstacle):
    def __init__(self, what: str) -> None:
        super().__init__(f"there is no formula for {what}")


class OutOfWork(Obstacle):
    def __init__(self) -> None:
        super().__init__("it is beyond the solver's budget")


class Term:
    __slots__ = ("args", "choices", "detail", "op", "serial", "sort")
    __match_args__ = ("op", "args")

    def __init__(self, op: str, sort: Sort, args: tuple[Term, ...], detail: Any) -> None:
        self.op, self.sort, self.args, self.detail = op, sort, args, detail
        self.serial = len(_made)  # an order that is the same in every process
        # The variables in it for which something will be substituted.
        self.choices: frozenset[Term] = frozenset([self] if op == "choice" else ())
        for each in args:
            if not each.choices <= self.choices:
                self.choices = self.choices | each.choices if self.choices else each.choices

    @property
    def width(self) -> int:
        return self.sort[0] + self.sort[1]

    @property
    def value(self) -> int | None:
        return self.detail if self.op == "value" else None

    @property
    def sign(self) -> Term:
        return self.bits(self.width - 1, 1)

    def bits(self, start: int, length: int) -> Term:
        return make("bv_extract", (0, length), (self,), (start + length - 1, start))

    def like(self, other: Term | int) -> Term:
        return number(other, self.width) if isinstance(other, int) else other

    def __bool__(self) -> bool:
        raise TypeError("only the solver can tell whether a term is true")

    def __and__(self, other: Term | int) -> Term:
        return binary("bv_and", self, other)

    def __or__(self, other: Term | int) -> Term:
        return binary("bv_or", self, other)

    def __xor__(self, other: Term | int) -> Term:
        return binary("bv_xor", self, other)

    def __add__(self, other: Term | int) -> Term:
        return binary("bv_add", self, other)

    def __sub__(self, other: Term | int) -> Term:
        return binary("bv_sub", self, other)

    def __mul__(self, other: Term | int) -> Term:
        return binary("bv_mul", self, other)

    def __lshift__(self, other: Term | int) -> Term:
        return binary("bv_shl", self, other)

    def __rshift__(self, other: Term | int) -> Term:
        return binary("bv_shr", self, other)

    def __invert__(self) -> Term:
        return make("bv_not", self.sort, (self,))


_made: dict[object, Term] = {}
_steps_left = 0
FALSE = _made["value", (0, 1), (), 0] = Term("value", (0, 1), (), 0)
TRUE = _made["value", (0, 1), (), 1] = Term("value", (0, 1), (), 1)
_rules: Mapping[str, Rule] = {}


@contextmanager
def workspace(steps: int, rules: Mapping[str, Rule]) -> Iterator[None]:
    """Terms can be made within it, up to that many times, and mean nothing after it."""
    global _steps_left, _rules
    _steps_left, _rules, lasting = steps, rules, dict(_made)
    try:
        yield
    finally:
        _steps_left = 0
        _made.clear()
        _made.update(lasting)


def spend(steps: int) -> None:
    global _steps_left
    if (_steps_left := _steps_left - steps) < 0:
        raise OutOfWork


def make(op: str, sort: Sort, args: tuple[Term, ...] = (), detail: Any = ()) -> Term:
    spend(1)
    if op in _COMMUTATIVE and _rank(args[0]) > _rank(args[1]):
        args = args[::-1]
    if op in _FOLDS and all(each.op == "value" for each in args):
        return number(_FOLDS[op](args[0].width, *(each.detail for each in args)), sort[1])
    if op in _rules and (simpler := _rules[op](*args, *detail)) is not None:
        return simpler
    key = op, sort, args, detail
    if key not in _made:
        _made[key] = Term(*key)
    return _made[key]


def number(bits: int, width: int) -> Term:
    key = "value", (0, width), (), bits & (1 << width) - 1
    if key not in _made:
        _made[key] = Term(*key)
    return _made[key]


def truth(holds: object) -> Term:
    return TRUE if holds else FALSE


def unknown(name: str, width: int, *args: Term) -> Term:
    """An arbitrary value or, with arguments, an arbitrary function of them."""
    return make("apply", (0, width), args, name)


def binary(op: str, a: Term, b: Term | int) -> Term:
    return make(op, a.sort, (a, a.like(b)))


def holds(op: str, *args: Term) -> Term:
    return make(op, (0, 1), args)


def equal(a: Term, b: Term | int) -> Term:
    return holds("equal", a, a.like(b))


def less(a: Term, b: Term | int, is_signed: bool = False) -> Term:
    return holds("bv_slt" if is_signed else "bv_ult", a, a.like(b))


def at_most(a: Term, b: Term | int, is_signed: bool = False) -> Term:
    return ~less(a.like(b), a, is_signed)


def either(condition: Term, then: Term, otherwise: Term) -> Term:
    return make("ite", then.sort, (condition, then, otherwise))


def all_of(terms: Iterable[Term]) -> Term:
    return reduce(operator.and_, dict.fromkeys(terms), TRUE)


def any_of(terms: Iterable[Term]) -> Term:
    return reduce(operator.or_, dict.fromkeys(terms), FALSE)


def joined(pieces: Iterable[Term]) -> Term:
    """Side by side, the first lowest."""
    return reduce(
        lambda low, high: make("bv_concat", (0, low.width + high.width), (high, low)), pieces
    )


def resized(term: Term, width: int, is_signed: bool = False) -> Term:
    if width <= term.width:
        return term.bits(0, width)
    if is_signed:
        return make("bv_sign_extend", (0, width), (term,), (width - term.width,))
    return joined([term, number(0, width - term.width)])


def parts(roots: Iterable[Term], is_wanted: Callable[[Term], object] = id) -> list[Term]:
    """All the terms within them, each after its operands."""
    work = [root for root in dict.fromkeys(roots) if is_wanted(root)]
    seen = set(work)
    for term in work:
        for each in term.args:
            if each not in seen and is_wanted(each):
                seen.add(each)
                work.append(each)
    return in_order(work)


def in_order(terms: Iterable[Term]) -> list[Term]:
    return sorted(terms, key=operator.attrgetter("serial"))


def substituted(roots: Iterable[Term], choices: Mapping[Term, Term]) -> list[Term]:
    roots, new = list(roots), dict(choices)
    for term in parts(roots, lambda each: not each.choices.isdisjoint(choices)):
        if term not in new:
            args = tuple(new.get(each, each) for each in term.args)
            new[term] = make(term.op, term.sort, args, term.detail)
    return [new.get(root, root) for root in roots]


def quantified(op: str, body: Term, choices: Container[Term]) -> Term:
    """With "forall" or "exists" over those of the choices that it has."""
    names = {
        each: make("bound", each.sort, (), (len(_made),))
        for each in in_order(body.choices)
        if each in choices
    }
    (body,) = substituted([body], names)
    return holds(op, *names.values(), body) if names else body


def _rank(term: Term) -> tuple[bool, int]:
    """Constants go to the right."""
    return term.op == "value", term.serial


def as_signed(bits: int, width: int) -> int:
    return bits - (bits >> width - 1 << width)


_COMMUTATIVE = {"bv_and", "bv_or", "bv_xor", "bv_add", "bv_mul", "equal", "fp_add", "fp_mul"}
_COMMUTATIVE |= {f"bv_{sign}{op}_overflow" for sign in "us" for op in ("add", "mul")}
_FOLDS: dict[str, Callable[..., int]] = {
    "bv_and": lambda n, a, b: a & b,
    "bv_or": lambda n, a, b: a | b,
    "bv_xor": lambda n, a, b: a ^ b,
    "bv_add": lambda n, a, b: a + b,
    "bv_sub": lambda n, a, b: a - b,
    "bv_mul": lambda n, a, b: a * b,
    "bv_shl": lambda n, a, b: a << min(b, n),
    "bv_shr": lambda n, a, b: a >> b,
    "bv_ashr": lambda n, a, b: as_signed(a, n) >> b,
    "bv_not": lambda n, a: ~a,
    "bv_sign_extend": lambda n, a: as_signed(a, n),
    "bv_ult": lambda n, a, b: a < b,
    "bv_slt": lambda n, a, b: as_signed(a, n) < as_signed(b, n),
    "equal": lambda n, a, b: a == b,
}
