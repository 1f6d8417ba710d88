"""Sizes, alignments and offsets in bytes, under AMDGPU's data layout."""

from harness.ir.types import ArrayType, IntType, StructType, Type


def align_up(offset: int, boundary: int) -> int:
    return -(-offset // boundary) * boundary


def alignment(type_: Type) -> int:
    if isinstance(type_, ArrayType):
        return alignment(type_.element)
    if isinstance(type_, StructType):
        return 1 if type_.packed else max(map(alignment, type_.fields), default=1)
    natural = 1 << max(store_size(type_) - 1, 0).bit_length()
    return min(natural, 8) if isinstance(type_, IntType) else natural


def store_size(type_: Type) -> int:
    """The bytes that a store of the type writes."""
    if isinstance(type_, ArrayType):
        return type_.length * allocation_size(type_.element)
    if isinstance(type_, StructType):
        return align_up(_field_offsets(type_)[-1], alignment(type_))
    return (type_.bits + 7) // 8


def allocation_size(type_: Type) -> int:
    """The distance between neighbours in an array."""
    return align_up(store_size(type_), alignment(type_))


def member_offset(aggregate: StructType | ArrayType, index: int) -> int:
    if isinstance(aggregate, ArrayType):
        return index * allocation_size(aggregate.element)
    return _field_offsets(aggregate)[index]


def _field_offsets(struct: StructType) -> list[int]:
    """Where each field starts, then where the last one ends."""
    offsets, end = [], 0
    for field in struct.fields:
        offsets.append(end if struct.packed else align_up(end, alignment(field)))
        end = offsets[-1] + allocation_size(field)
    return [*offsets, end]
