"""The identities by which terms are simplified. The solver has many more.

These are the ones that make equal things one term: addresses, the bytes of a stored value, the
conditions of paths that meet again, and floats that pass through their bit patterns.
"""

from __future__ import annotations

from functools import partial

from harness.verify.smt.floats import (
    as_bits,
    as_float,
    converted,
    is_nan,
    magnitude,
    negated,
    rounded,
)
from harness.verify.smt.terms import (
    FALSE,
    TRUE,
    Rule,
    Sort,
    Term,
    either,
    equal,
    joined,
    number,
    resized,
)


def _is_ones(term: Term) -> bool:
    return term.value == (1 << term.width) - 1


def _are_opposite(a: Term, b: Term) -> bool:
    return (a.op == "bv_not" and a.args[0] is b) or (b.op == "bv_not" and b.args[0] is a)


def _and(a: Term, b: Term) -> Term | None:
    if b.value == 0 or _are_opposite(a, b):
        return a.like(0)
    if a is b or _is_ones(b):
        return a
    if a.op == "float_bits" and b.value == (1 << a.width - 1) - 1:
        return as_bits(magnitude(a.args[0]), a.args[1] & b)
    return b if b.op == "bv_and" and a in b.args else None


def _or(a: Term, b: Term) -> Term | None:
    if _is_ones(b) or _are_opposite(a, b):
        return a.like(-1)
    if a is b or b.value == 0:
        return a
    if a.op == b.op == "bv_and":
        for x, y in (a.args, a.args[::-1]):
            if x in b.args and _are_opposite(y, b.args[b.args[0] is x]):
                return x
    return b if b.op == "bv_or" and a in b.args else None


def _xor(a: Term, b: Term) -> Term | None:
    if a is b:
        return a.like(0)
    if a.op == "float_bits" and b.value == 1 << a.width - 1:
        return as_bits(negated(a.args[0]), a.args[1] ^ b)
    return a if b.value == 0 else ~a if _is_ones(b) else None


def _not(a: Term) -> Term | None:
    return a.args[0] if a.op == "bv_not" else None


def _base_and_offset(term: Term) -> tuple[Term, int]:
    if term.op == "bv_add" and (offset := term.args[1].value) is not None:
        return term.args[0], offset
    return term, 0


def _add(a: Term, b: Term) -> Term | None:
    """A constant goes outermost."""
    (x, first), (y, second) = _base_and_offset(a), _base_and_offset(b)
    if b.value is not None:
        return x + (first + b.value) if first else a if b.value == 0 else None
    return x + y + (first + second) if first or second else None


def _subtract(a: Term, b: Term) -> Term | None:
    (x, first), (y, second) = _base_and_offset(a), _base_and_offset(b)
    if b.value is not None:
        return a + -b.value
    if x is y:
        return a.like(first - second)
    if x.op == "bv_add" and y in x.args:
        return x.args[x.args[0] is y] + (first - second)
    return x - y + (first - second) if first or second else None


def _multiply(a: Term, b: Term) -> Term | None:
    if b.value is not None and b.value.bit_count() <= 1:
        return a << b.value.bit_length() - 1 if b.value else b
    return None


def _shift(a: Term, amount: Term) -> Term | None:
    return a if amount.value == 0 or a.value == 0 else None


def _less(a: Term, b: Term) -> Term | None:
    return FALSE if a is b or b.value == 0 or _is_ones(a) else None


def _equal(a: Term, b: Term) -> Term | None:
    (x, first), (y, second) = _base_and_offset(a), _base_and_offset(b)
    if x is y:
        return TRUE if first == second else FALSE
    if a.width == 1:
        return ~(a ^ b)
    if b.op == "value" and a.op == "ite" and any(each.op == "value" for each in a.args[1:]):
        return either(a.args[0], equal(a.args[1], b), equal(a.args[2], b))
    for made, other in ((a, b), (b, a)):
        if made.op == "float_bits":
            return same_floats(made, other, made.args[0].sort)
    return None


def same_floats(a: Term, b: Term, sort: Sort) -> Term:
    """Whether two bit patterns are equal, without asking for the bits of a computed number."""
    own = as_float(a, sort)
    return equal(own, as_float(b, sort)) & (~is_nan(own) | equal(as_nan(a), as_nan(b)))


def as_nan(bits: Term) -> Term:
    """A simpler term that has the same bits whenever they are a NaN's."""
    match bits:
        case Term("float_bits", [_, nan]):
            return nan
        case Term("ite", [condition, then, otherwise]) if bits.choices:
            return either(condition, as_nan(then), as_nan(otherwise))
    return bits


def _either(condition: Term, then: Term, otherwise: Term) -> Term | None:
    if condition is TRUE or then is otherwise:
        return then
    if condition is FALSE:
        return otherwise
    if condition.op == "bv_not":
        return either(condition.args[0], otherwise, then)
    if then.op == "ite" and then.args[0] is condition:
        return either(condition, then.args[1], otherwise)
    if otherwise.op == "ite" and otherwise.args[0] is condition:
        return either(condition, then, otherwise.args[2])
    if then.width == 1 and "value" in (then.op, otherwise.op):
        if then.op == "value":
            return condition | otherwise if then is TRUE else ~condition & otherwise
        return ~condition | then if otherwise is TRUE else condition & then
    return None


def _extract(whole: Term, last: int, start: int) -> Term | None:
    length = last + 1 - start
    if length == whole.width:
        return whole
    match whole:
        case Term("value"):
            return number(whole.detail >> start, length)
        case Term("bv_extract", [inner]):
            return inner.bits(whole.detail[1] + start, length)
        case Term("bv_sign_extend", [inner]) if not start:
            return resized(inner, length, is_signed=True)
        case Term("bv_concat", [_, low]) if last < low.width:
            return low.bits(start, length)
        case Term("bv_concat", [high, low]) if start >= low.width:
            return high.bits(start - low.width, length)
        case Term("bv_concat", [high, low]):
            own = low.width - start
            return joined([low.bits(start, own), high.bits(0, length - own)])
    return None


def _concatenate(high: Term, low: Term) -> Term | None:
    if high.op == low.op == "value":
        return number(high.detail << low.width | low.detail, high.width + low.width)
    if high.op != low.op or not (high.args and low.args) or high.args[0] is not low.args[0]:
        return None
    if high.op == "ite":
        return either(high.args[0], *map(joined, zip(low.args[1:], high.args[1:])))
    if high.op == "bv_extract" and high.detail[1] == low.detail[0] + 1:
        return high.args[0].bits(low.detail[1], high.width + low.width)
    return None


def _as_float(bits: Term, exponent: int, significand: int) -> Term | None:
    sort = exponent, significand
    match bits:
        case Term("float_bits", [own, _]) if own.sort == sort:
            return own
        case Term("ite", [condition, then, otherwise]) if bits.choices:
            return either(condition, as_float(then, sort), as_float(otherwise, sort))
        case Term("bv_xor", [inner, mask]) if mask.value == 1 << bits.width - 1:
            return negated(as_float(inner, sort))
    return None


def _convert(own: Term, mode: str, exponent: int, significand: int) -> Term | None:
    """An extension rounds nothing."""
    if own.sort == (exponent, significand):
        return own
    if own.op == "fp_to_fp_from_fp" and own.args[0].width < own.width:
        return converted(own.args[0], (exponent, significand), mode)
    return None


def _negate(own: Term) -> Term | None:
    return own.args[0] if own.op == "fp_neg" else None


def _scale(op: str, a: Term, b: Term, mode: str) -> Term | None:
    """A negation goes outside a product or a quotient, which rounds alike on both sides of zero."""
    if mode == "RNE" and a.op == "fp_neg":
        return negated(rounded(op, a.args[0], b))
    return negated(rounded(op, a, b.args[0])) if mode == "RNE" and b.op == "fp_neg" else None


SIMPLIFICATIONS: dict[str, Rule] = {
    "bv_and": _and,
    "bv_or": _or,
    "bv_xor": _xor,
    "bv_not": _not,
    "bv_add": _add,
    "bv_sub": _subtract,
    "bv_mul": _multiply,
    "bv_shl": _shift,
    "bv_shr": _shift,
    "bv_ult": _less,
    "equal": _equal,
    "ite": _either,
    "bv_extract": _extract,
    "bv_concat": _concatenate,
    "fp_to_fp_from_bv": _as_float,
    "fp_to_fp_from_fp": _convert,
    "fp_neg": _negate,
    "fp_mul": partial(_scale, "fp_mul"),
    "fp_div": partial(_scale, "fp_div"),
}
