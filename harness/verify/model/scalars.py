"""IR values as lists of scalars, and where those lie in memory."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from harness.ir import layout
from harness.ir.types import ArrayType, PointerType, StructType, Type, member
from harness.verify.model.arrays import ones
from harness.verify.model.behaviour import NotChecked
from harness.verify.model.choices import Choices, joined
from harness.verify.model.ieee import format_of

_MAX_SCALARS = 1024


@cache
def width(scalar: Type) -> int:
    """A pointer of more than 64 bits is only passed on, so 64 of them can stand for it."""
    if format_ := format_of(scalar):
        return format_.width
    if not 0 < scalar.bits <= 64 and not isinstance(scalar, PointerType):
        raise NotChecked(f"cannot model the type {scalar}")
    return min(scalar.bits, 64)


def size(scalar: Type) -> int:
    return (width(scalar) + 7) // 8


@cache
def members(type_: Type) -> Sequence[tuple[Type, int]]:
    """The scalars and vectors that a value consists of, with their offsets in memory."""
    if type_.scalars > _MAX_SCALARS:
        raise NotChecked(f"cannot model a value of more than {_MAX_SCALARS} scalars")
    if not isinstance(type_, StructType | ArrayType):
        return [] if type_.text == "void" else [(type_, 0)]
    count = len(type_.fields) if isinstance(type_, StructType) else type_.length
    return [
        (inner, layout.member_offset(type_, index) + offset)
        for index in range(count)
        for inner, offset in members(member(type_, index))
    ]


@cache
def scalar_types(type_: Type) -> Sequence[Type]:
    return [inner.scalar for inner, _ in members(type_) for _ in range(inner.lanes)]


@cache
def in_memory(type_: Type) -> Sequence[tuple[Type, int]]:
    """Each scalar with its offset."""
    for inner, _ in members(type_):
        if inner.scalar.bits > 64 or (inner.lanes > 1 and width(inner.scalar) % 8):
            raise NotChecked(f"cannot model the type {inner} in memory")
    return [
        (inner.scalar, offset + lane * size(inner.scalar))
        for inner, offset in members(type_)
        for lane in range(inner.lanes)
    ]


def names(name: str, type_: Type) -> list[str]:
    """What reports call each scalar of a value."""
    count = len(scalar_types(type_))
    return [name] if count == 1 else [f"{name}[{index}]" for index in range(count)]


def bit_field(pieces: Sequence[Choices], piece_width: int, start: int, length: int) -> Choices:
    """Some bits of the string that the pieces form, the first piece lowest."""
    first, last = start // piece_width, (start + length - 1) // piece_width
    if piece_width == length and first == last:
        return pieces[first]
    field = pieces[first].moved(lambda bits: bits >> start % piece_width)
    for index in range(first + 1, last + 1):
        field = joined(field, pieces[index], index * piece_width - start)
    return field.moved(lambda bits: bits & ones(length)).distinct()
