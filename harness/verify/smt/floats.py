"""Between the solver's floats, which have one NaN, and bit patterns, which have many."""

from __future__ import annotations

from harness.verify.smt.terms import Sort, Term, holds, make


def as_float(bits: Term, sort: Sort) -> Term:
    return make("fp_to_fp_from_bv", sort, (bits,), sort)


def as_bits(number: Term, nan: Term) -> Term:
    """`nan` is the pattern for a NaN."""
    return make("float_bits", nan.sort, (number, nan))


def is_nan(number: Term) -> Term:
    return holds("fp_is_nan", number)


def negated(number: Term) -> Term:
    return make("fp_neg", number.sort, (number,))


def rounded(op: str, *operands: Term, mode: str = "RNE") -> Term:
    return make(op, operands[0].sort, operands, (mode,))


def converted(number: Term, sort: Sort, mode: str = "RNE") -> Term:
    return make("fp_to_fp_from_fp", sort, (number,), (mode, *sort))


def magnitude(number: Term) -> Term:
    return make("fp_abs", number.sort, (number,))
