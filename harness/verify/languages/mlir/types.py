"""The types that we model, and their values as operands of LLVM IR."""

from __future__ import annotations

import math
import re
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from harness.verify.languages.mlir import attributes, syntax
from harness.verify.languages.mlir.attributes import Expression
from harness.verify.verdicts import NotChecked, Reason

MOST_ELEMENTS = 1024
_FLOATS = {"f16": ("half", 16), "bf16": ("bfloat", 16), "f32": ("float", 32), "f64": ("double", 64)}
_SHAPED = re.compile(r"((?:(?:\d+|\?)x)*)(.*)", re.DOTALL)

Operand = int | str  # a constant integer, or any other as LLVM writes it
# An array of operands; a scalar has no dimension. numpy's stubs take each element for an array.
Elements: TypeAlias = Any


class Scalar(NamedTuple):
    text: str  # as LLVM has it
    bits: int

    def __str__(self) -> str:
        return self.text

    @property
    def is_float(self) -> bool:
        return self.text[0] not in "ip"

    @property
    def size(self) -> int:
        """In memory."""
        return 1 << max((self.bits - 1).bit_length() - 3, 0)

    @property
    def alignment(self) -> int:
        """The natural one. Every size is a power of two."""
        return self.size


def integer(bits: int) -> Scalar:
    return Scalar(f"i{bits}", bits)


BOOLEAN, POINTER = integer(1), Scalar("ptr", 64)


class Numeric(NamedTuple):
    """A scalar or a vector."""

    element: Scalar
    shape: tuple[int, ...] = ()

    @property
    def length(self) -> int:
        return math.prod(self.shape)


class MemRefType(NamedTuple):
    """None is for what only a value has."""

    item: Numeric
    sizes: tuple[int | None, ...]
    offset: int | None = 0
    strides: tuple[int | None, ...] | None = None  # without them, it is dense, row by row


class MemRef(NamedTuple):
    """The offset and the strides count items."""

    item: Numeric
    base: Operand
    offset: Operand
    sizes: list[Operand]
    strides: list[Operand]


Type = Numeric | MemRefType
Value: TypeAlias = Elements | MemRef


def elements(operands: object, shape: tuple[int, ...] = ()) -> Elements:
    return np.array(operands, object).reshape(shape)


@cache
def type_of(text: str, index_bits: int) -> Type:
    if text == "index":
        return Numeric(integer(index_bits))
    if found := re.fullmatch(r"[su]?i([1-9]\d*)", text):
        return Numeric(integer(int(found[1])))
    if text in _FLOATS:
        return Numeric(Scalar(*_FLOATS[text]))
    kind = text.partition("<")[0]
    first, *more = syntax.split(syntax.inside(text)) or [""]
    dimensions, rest = _SHAPED.findall(first)[0]
    if kind not in ("vector", "memref") or rest.startswith(("[", "*", "memref")):
        raise NotChecked(f"cannot model the type {text if kind in ('vector', 'memref') else kind}")
    item = type_of(rest, index_bits)
    assert isinstance(item, Numeric)
    sizes = tuple(map(_static, dimensions.split("x")[:-1]))
    if kind == "memref":
        return _laid_out(MemRefType(item, sizes), "".join(more[:1]))
    vector = Numeric(item.element, tuple(size or 0 for size in sizes))
    if vector.length > MOST_ELEMENTS:
        raise NotChecked(f"{text} has over {MOST_ELEMENTS:,} elements", reason=Reason.TOO_LARGE)
    return vector


def _static(text: str) -> int | None:
    return None if text.strip() == "?" else int(text)


def _laid_out(dense: MemRefType, layout: str) -> MemRefType:
    """What is neither of these two is a memory space, which changes no value."""
    if layout.startswith("strided"):
        strides, *offset = syntax.split(syntax.inside(layout))
        start = _static(offset[0].partition(":")[2]) if offset else 0
        return dense._replace(
            offset=start, strides=tuple(map(_static, syntax.split(strides[1:-1])))
        )
    if not layout.startswith("affine_map"):
        return dense
    inputs, results = attributes.affine_map(layout)
    if results == inputs:
        return dense
    if len(results) != 1 or len(inputs) != len(dense.sizes):
        raise NotChecked("cannot model a layout that is not strided")
    factors = _linear(results[0])
    return dense._replace(
        offset=factors.get("", 0), strides=tuple(factors.get(n, 0) for n in inputs)
    )


def _linear(expression: Expression) -> dict[str, int]:
    """The factor of each name, and the constant under none."""
    match expression:
        case int():
            return {"": expression}
        case str():
            return {expression: 1}
        case ("*", left, int(factor)):
            return {name: factor * own for name, own in _linear(left).items()}
        case ("+", left, right):
            ours, theirs = _linear(left), _linear(right)
            return {name: ours.get(name, 0) + theirs.get(name, 0) for name in {*ours, *theirs}}
    raise NotChecked("cannot model a layout that is not strided")
