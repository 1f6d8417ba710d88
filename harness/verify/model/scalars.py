"""IR values as lists of scalars, and where those lie in memory."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from harness.ir.layout import DataLayout
from harness.ir.types import VOID, ArrayType, StructType, Type, integer, member
from harness.verify.model.arrays import unsigned
from harness.verify.model.choices import Choices, joined
from harness.verify.verdicts import NotChecked

MAX_WIDTH = 1024
_MAX_SCALARS = 1024


def width(scalar: Type) -> int:
    if not 0 < scalar.bits <= MAX_WIDTH:
        raise NotChecked(f"cannot model the type {scalar}")
    return scalar.bits


def size(scalar: Type) -> int:
    return (width(scalar) + 7) // 8


def _parts(type_: StructType | ArrayType) -> range:
    return range(len(type_.fields) if isinstance(type_, StructType) else type_.length)


@cache
def members(type_: Type) -> Sequence[Type]:
    """The scalars and vectors that a value consists of."""
    if type_.scalars > _MAX_SCALARS:
        raise NotChecked(f"cannot model a value of more than {_MAX_SCALARS} scalars")
    if not isinstance(type_, StructType | ArrayType):
        return [] if type_ is VOID else [type_]
    return [inner for index in _parts(type_) for inner in members(member(type_, index))]


@cache
def scalar_types(type_: Type) -> Sequence[Type]:
    return [inner.scalar for inner in members(type_) for _ in range(inner.lanes)]


def span(aggregate: Type, indices: tuple[int, ...]) -> slice:
    """Where a member lies among the scalars of a struct or array."""
    start = 0
    for index in indices:
        start += sum(len(scalar_types(member(aggregate, n))) for n in range(index))
        aggregate = member(aggregate, index)
    return slice(start, start + len(scalar_types(aggregate)))


def stored_as(inner: Type) -> Type:
    """A vector whose elements are no whole bytes lies in memory as one integer."""
    return integer(inner.bits) if inner.lanes > 1 and width(inner.scalar) % 8 else inner


def in_memory(type_: Type, layout: DataLayout) -> Sequence[tuple[Type, int]]:
    """The scalars that memory holds for a value, with their offsets."""
    if not members(type_):
        return []
    if isinstance(type_, StructType | ArrayType):
        return [
            (scalar, layout.member_offset(type_, index) + offset)
            for index in _parts(type_)
            for scalar, offset in in_memory(member(type_, index), layout)
        ]
    stored = stored_as(type_)
    return [(stored.scalar, n * size(stored.scalar)) for n in range(stored.lanes)]


def names(name: str, type_: Type) -> list[str]:
    """What reports call each scalar of a value."""
    count = len(scalar_types(type_))
    return [name] if count == 1 else [f"{name}[{index}]" for index in range(count)]


def bit_field(pieces: Sequence[Choices], piece_width: int, start: int, length: int) -> Choices:
    """Some bits of the string that the pieces form, the first piece lowest."""
    first, last = start // piece_width, (start + length - 1) // piece_width
    if piece_width == length and first == last:
        return pieces[first]
    room = max(piece_width, length)
    field, *rest = (resized(piece, room) for piece in pieces[first : last + 1])
    field = field.moved(lambda bits: bits >> start % piece_width)
    for index, piece in enumerate(rest, first + 1):
        field = joined(field, piece, index * piece_width - start)
    return resized(field, length).distinct()


def resized(value: Choices, width: int) -> Choices:
    return value.moved(lambda bits: unsigned(bits, width))


def recast(pieces: Sequence[Choices], old: Type, new: Type, layout: DataLayout) -> list[Choices]:
    """The same bits as another scalar or vector."""
    order, length = -1 if layout.is_big_endian else 1, width(new.scalar)
    pieces = pieces[::order]
    lanes = [bit_field(pieces, width(old.scalar), n * length, length) for n in range(new.lanes)]
    return lanes[::order]
