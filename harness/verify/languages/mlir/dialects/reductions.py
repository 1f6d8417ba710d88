"""Combines values in an order that MLIR leaves open."""

from __future__ import annotations

from harness.verify.languages.mlir import constants
from harness.verify.languages.mlir.builder import Builder
from harness.verify.languages.mlir.dialects import arith
from harness.verify.languages.mlir.types import Operand, Scalar
from harness.verify.verdicts import NotChecked

# `arith`'s names for those of `#arith.atomic_rmw_kind`, by their numbers.
ATOMIC_KINDS = """addf addi andi assign maximumf maxnumf maxsi maxui minimumf minnumf minsi minui
    mulf muli ori xori""".split()
_LARGEST_TERM = 16


def kind_of_vectors(word: str, type_: Scalar) -> str:
    """`arith`'s name for one of `#vector.kind`."""
    if word in ("add", "mul", "and", "or", "xor"):
        return word + ("f" if type_.is_float else "i")
    return word


def neutral(kind: str, type_: Scalar) -> Operand:
    top, infinity = 1 << type_.bits - 1, float("inf")
    integers = {"muli": 1, "andi": -1, "minui": -1, "minsi": top - 1, "maxsi": top}
    floats = {"addf": 0.0, "mulf": 1.0, "minimumf": infinity, "maximumf": -infinity}
    if kind == "assign":
        raise NotChecked("cannot model a reduction that assigns")
    if type_.is_float:
        return constants.of_number(floats.get(kind, float("nan")), type_)
    return constants.of_bits(integers.get(kind, 0), type_)


def combined(
    b: Builder, kind: str, type_: Scalar, total: Operand, term: Operand, flags: str = ""
) -> Operand:
    if kind in ("addf", "mulf"):
        keep_exact(b, type_, term)
        keep_exact(b, type_, total, largest=2.0 ** (constants.digits(type_) - 7))
    return arith.binary(b, kind, type_, total, term, flags)


def keep_exact(b: Builder, type_: Scalar, term: Operand, largest: float = _LARGEST_TERM) -> None:
    """If the reading asks for it, the source is only for inputs that make this a small quarter."""
    b.findings.reorders_floats = True
    if b.reading.is_exact and b.reading.is_source:
        quarters = b.emit(f"fmul {type_} {term}, {constants.of_number(4, type_)}")
        is_whole = b.emit(f"fcmp oeq {type_} {b.call('trunc', type_, quarters)}, {quarters}")
        size, limit = b.call("fabs", type_, term), constants.of_number(largest, type_)
        b.require(b.all_of(is_whole, b.emit(f"fcmp ole {type_} {size}, {limit}")), "is not exact")
