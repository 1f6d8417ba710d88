"""How an IR value is held as a list of scalar nodes, and how those pack into 32-bit words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from harness.backend.amdgpu.analysis.known_bits import all_ones
from harness.backend.amdgpu.graph.nodes import GraphBuilder
from harness.backend.amdgpu.machine.words import words_type
from harness.backend.amdgpu.target.unit import Unsupported
from harness.ir.layout import AMDGPU
from harness.ir.types import (
    F16,
    I1,
    I32,
    I64,
    VOID,
    ArrayType,
    FloatType,
    IntType,
    PointerType,
    StructType,
    Type,
    member,
)
from harness.ir.values import Const, Undef, Value

Scalars = list[Value]

RESOURCE_SPACE = 8  # such a pointer is a buffer's descriptor
_MAX_SCALARS = 1024


def members(type_: Type, offset: int = 0) -> Iterator[tuple[Type, int]]:
    """The scalars and vectors in a type, with their offsets in memory."""
    if type_.scalars > _MAX_SCALARS:
        raise Unsupported(f"a value of more than {_MAX_SCALARS} scalars, such as '{type_}'")
    if isinstance(type_, StructType | ArrayType):
        count = len(type_.fields) if isinstance(type_, StructType) else type_.length
        for index in range(count):
            yield from members(member(type_, index), offset + AMDGPU.member_offset(type_, index))
    elif type_ is not VOID:
        yield type_, offset


def scalar_types(type_: Type) -> list[Type]:
    return [piece.scalar for piece, _ in members(type_) for _ in range(piece.lanes)]


def by_member(type_: Type, scalars: Scalars) -> Iterator[tuple[Type, int, Scalars]]:
    """Each member of a value, with its offset and its share of the scalars."""
    start = 0
    for piece, offset in members(type_):
        yield piece, offset, scalars[start : start + piece.lanes]
        start += piece.lanes


def held_as(scalar: Type) -> Type:
    """The type of the node that holds an IR scalar."""
    if scalar is I1 or isinstance(scalar, FloatType):
        return scalar
    if isinstance(scalar, PointerType) and scalar.address_space == RESOURCE_SPACE:
        return words_type(4)
    if not isinstance(scalar, IntType | PointerType) or scalar.bits > 64:
        raise Unsupported(f"the type '{scalar}'")
    return I32 if scalar.bits <= 32 else I64


def extend(b: GraphBuilder, x: Value, bits: int, signed: bool) -> Value:
    """Define the bits above an integer's own. An i1 becomes an i32."""
    if x.type is I1:
        return b.select(x, Const.of_int(I32, -1 if signed else 1), 0)
    spare = x.type.bits - bits
    if not spare:
        return x
    if not signed:
        return b.op("and", x, all_ones(bits))
    if x.type is I32:
        return b.op("sext_inreg", x, bits)
    return b.op("ashr", b.op("shl", x, spare), spare)


def resize(b: GraphBuilder, x: Value, bits: int, target: Type, signed: bool = False) -> Value:
    """Truncate or extend an integer of so many bits to the IR type `target`."""
    held = held_as(target)
    if target.bits > bits:
        return b.cast("sext" if signed else "zext", extend(b, x, bits, signed), held)
    if held is I1 and x.type is not I1:
        return b.compare("eq", b.op("and", b.cast("trunc", x, I32), 1), 1)
    return b.cast("trunc", x, held)


def to_words(b: GraphBuilder, type_: Type, scalars: Scalars) -> Scalars:
    """The bits of a scalar or vector in memory order. Bits past its end are unspecified."""
    width = _lane_width(type_)
    if type_.scalar is F16 and type_.lanes > 1:
        padded = [*scalars, Undef(F16)]
        return [b.part(b.pack(*padded[n : n + 2]), 0) for n in range(0, type_.lanes, 2)]
    if width >= 32 or (type_.lanes == 1 and width > 1):
        return [word for scalar in scalars for word in b.parts(scalar)]
    words: Scalars = []
    for index, scalar in enumerate(scalars):
        shift = index * width % 32
        is_topmost = width > 1 and (shift + width == 32 or index == len(scalars) - 1)
        field = scalar if is_topmost else extend(b, scalar, width, signed=False)
        if shift:
            words[-1] = b.op("or", words[-1], b.op("shl", field, shift))
        else:
            words.append(field)
    return words


def from_words(b: GraphBuilder, type_: Type, words: Sequence[Value]) -> Scalars:
    width, held = _lane_width(type_), held_as(type_.scalar)
    scalars: Scalars = []
    for index in range(type_.lanes):
        first, shift = divmod(index * width, 32)
        if held is F16 and type_.lanes > 1:
            scalars.append(b.lane(words[first], shift // 16))
            continue
        x = b.build(words[first : first + (width + 31) // 32])
        x = b.op("lshr", x, shift) if shift else x
        scalars.append(resize(b, x, 32, I1) if held is I1 else b.cast("bitcast", x, held))
    return scalars


def _lane_width(type_: Type) -> int:
    held_as(type_.scalar)
    width = type_.scalar.bits
    if type_.lanes > 1 and width.bit_count() != 1:
        raise Unsupported(f"the memory layout of '{type_}'")
    return width
