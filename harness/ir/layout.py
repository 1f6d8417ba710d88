"""Sizes, alignments and offsets in bytes, under a target's data layout."""

from __future__ import annotations

from functools import cache

from harness.ir.types import (
    ArrayType,
    IntType,
    PointerType,
    ScalableType,
    StructType,
    Type,
    VectorType,
    vector,
)

_DEFAULTS = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-a:0"


def align_up(offset: int, boundary: int) -> int:
    return -(-offset // boundary) * boundary


class DataLayout:
    """The pointer types that it is asked about must have been read under it."""

    def __init__(self, text: str, vscale: int = 0) -> None:
        """Without `vscale`, scalable vectors have no length."""
        self.text, self.vscale = text, vscale
        self.is_big_endian = "E" in text.split("-")
        self._pointers: dict[int, list[int]] = {}  # size, alignments and index width, in bits
        self._alignments: dict[str, dict[int, int]] = {kind: {} for kind in "ifva"}
        # Structs that each hold the one before twice would otherwise take exponential time.
        self.alignment = cache(self._alignment)
        self._field_offsets = cache(self._offsets)
        for part in f"{_DEFAULTS}-{text}".split("-"):
            head, *numbers = part.split(":")
            size = int(head.lstrip("abcdefghijklmnopqrstuvwxyz") or 0) if numbers else 0
            if head.startswith("p"):
                self._pointers[size] = list(map(int, numbers))
            elif numbers and head[0] in self._alignments:
                self._alignments[head[0]][size] = max(int(numbers[0]) // 8, 1)

    def pointer_bits(self, address_space: int) -> int:
        return self._pointer(address_space)[0]

    def index_bits(self, address_space: int) -> int:
        size, *rest = self._pointer(address_space)
        return rest[2] if len(rest) > 2 else size

    def _alignment(self, type_: Type) -> int:
        if isinstance(type_, ArrayType):
            return self.alignment(type_.element)
        if isinstance(type_, StructType):
            fields = map(self.alignment, type_.fields)
            return 1 if type_.packed else max([self._alignments["a"][0], *fields])
        if isinstance(type_, PointerType):
            return self._pointer(type_.address_space)[1] // 8
        if isinstance(type_, IntType):
            listed = self._alignments["i"]
            return listed[min((n for n in listed if n >= type_.bits), default=max(listed))]
        if isinstance(type_, ScalableType):
            return self.alignment(vector(type_.scalar, type_.lanes // type_.vscale))
        natural = 1 << max(self.store_size(type_) - 1, 0).bit_length()
        kind = "v" if isinstance(type_, VectorType) else "f"
        return self._alignments[kind].get(type_.bits, natural)

    def store_size(self, type_: Type) -> int:
        """The bytes that a store of the type writes."""
        if isinstance(type_, ArrayType):
            return type_.length * self.allocation_size(type_.element)
        if isinstance(type_, StructType):
            widest = 1 if type_.packed else max(map(self.alignment, type_.fields), default=1)
            return align_up(self._field_offsets(type_)[-1], widest)
        return (type_.bits + 7) // 8

    def allocation_size(self, type_: Type) -> int:
        """The distance between neighbours in an array."""
        if isinstance(type_, ScalableType):
            least = vector(type_.scalar, type_.lanes // type_.vscale)
            return type_.vscale * self.allocation_size(least)
        return align_up(self.store_size(type_), self.alignment(type_))

    def member_offset(self, aggregate: StructType | ArrayType, index: int) -> int:
        if isinstance(aggregate, ArrayType):
            return index * self.allocation_size(aggregate.element)
        return self._field_offsets(aggregate)[index]

    def _pointer(self, address_space: int) -> list[int]:
        return self._pointers.get(address_space, self._pointers[0])

    def _offsets(self, struct: StructType) -> list[int]:
        """Where each field starts, then where the last one ends."""
        offsets, end = [], 0
        for field in struct.fields:
            offsets.append(end if struct.packed else align_up(end, self.alignment(field)))
            end = offsets[-1] + self.allocation_size(field)
        return [*offsets, end]


AMDGPU = DataLayout(
    "p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32"
    "-i64:64"
)
# llc rewrites such a pointer into a descriptor and an offset, which it aligns by another rule.
FAT_POINTER_SPACE = 7
