"""Addresses, and loads and stores cut into the pieces that one instruction can move."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.backend.amdgpu.graph.lower.scalars import (
    Scalars,
    by_member,
    extend,
    from_words,
    members,
    resize,
    to_words,
)
from harness.backend.amdgpu.graph.nodes import Detailed, GraphBuilder
from harness.backend.amdgpu.machine.details import Access, Fence, Space
from harness.backend.amdgpu.machine.words import words_type
from harness.backend.amdgpu.target.unit import Unsupported
from harness.ir import types
from harness.ir.layout import AMDGPU
from harness.ir.types import VOID, PointerType, StructType, Type
from harness.ir.values import Const, Inst, Value

_SPACES = {0: Space.FLAT, 1: Space.GLOBAL, 3: Space.LDS, 4: Space.CONSTANT}
_LONGEST_COPY = 256
_SCOPES = {"workgroup": 0, "cluster": 1, "agent": 1, "": 2}


def element_address(b: GraphBuilder, gep: Inst, base: Value, indices: Scalars) -> Value:
    _space(b, gep.type.scalar)
    address, offset = base, 0
    type_: Type = types.array(gep.source_type, 0)
    for operand, index in zip(gep.operands[1:], indices):
        if isinstance(type_, StructType):
            assert isinstance(index, Const)
            offset += AMDGPU.member_offset(type_, index.bits)
            type_ = type_.fields[index.bits]
            continue
        type_, index_type = types.member(type_, 0), operand.type.scalar
        stride = AMDGPU.allocation_size(type_)
        if not stride:
            raise Unsupported(f"stepping over the type '{type_}'")
        if isinstance(index, Const):
            offset += Const.of_int(index_type, index.bits).signed * stride
        else:
            index = resize(b, index, index_type.bits, address.type, signed=True)
            address = b.op("add", address, b.op("mul", index, stride))
    return advanced(b, address, offset)


def load(b: GraphBuilder, inst: Inst, address: Value) -> Scalars:
    access, scalars = _access(b, inst, inst.operands[0].type), []
    for type_, start in members(inst.type):
        words: Scalars = []
        for offset, size in _pieces(b, access, type_, start, inst.align):
            piece = replace(access, bits=8 * size)
            gather_piece(
                b, words, offset, load_node(b, [advanced(b, address, start + offset)], piece)
            )
        scalars += from_words(b, type_, words)
    return scalars


def load_node(b: GraphBuilder, address: Sequence[Value], access: Access) -> Detailed:
    """A narrow load fills its register with zeros."""
    return b.detailed("load", words_type((access.bits + 31) // 32 + access.tfe), address, access)


def gather_piece(b: GraphBuilder, words: Scalars, offset: int, loaded: Value) -> None:
    if offset % 4:
        words[-1] = b.op("or", words[-1], b.op("shl", loaded, offset % 4 * 8))
    else:
        words += b.parts(loaded)


def piece_of(b: GraphBuilder, words: Scalars, offset: int, size: int) -> Value:
    data = b.build(words[offset // 4 :][: (size + 3) // 4])
    return b.op("lshr", data, offset % 4 * 8) if offset % 4 else data


def store(b: GraphBuilder, inst: Inst, scalars: Scalars, address: Value) -> None:
    access = _access(b, inst, inst.operands[1].type)
    if access.space is Space.CONSTANT:
        raise Unsupported("a store to constant memory")
    for type_, start, lanes in by_member(inst.operands[0].type, scalars):
        words = to_words(b, type_, lanes)
        if type_.bits % 8 and type_.scalar.bits > 1:
            words[-1] = extend(b, words[-1], type_.bits % 32, signed=False)
        for offset, size in _pieces(b, access, type_, start, inst.align):
            operands = [piece_of(b, words, offset, size), advanced(b, address, start + offset)]
            b.detailed("store", VOID, operands, replace(access, bits=8 * size))


def copy(b: GraphBuilder, call: Inst, target: Value, source: Value, size: Value) -> None:
    """All the loads come first, so the two may overlap."""
    if isinstance(size, Const):
        size = Const.of_int(call.operands[2].type, size.bits)
    if not isinstance(size, Const) or size.bits > _LONGEST_COPY:
        raise Unsupported(f"a copy whose length is not a constant up to {_LONGEST_COPY}")
    assert call.call
    if _space(b, call.operands[0].type) is Space.CONSTANT:
        raise Unsupported("a store to constant memory")
    is_volatile = isinstance(call.operands[3], Const) and bool(call.operands[3].bits)
    writing, reading = (
        Access(_space(b, x.type), 0, is_volatile=is_volatile) for x in call.operands[:2]
    )
    align = min(
        int(b.unit.module.attributes(each).get("align") or 1)
        for each in call.call.argument_attributes[:2]
    )
    narrower = writing if writing.space is Space.LDS else reading
    spans = list(_pieces(b, narrower, types.array(types.integer(8), size.bits), 0, align))
    data = [
        load_node(b, [advanced(b, source, at)], replace(reading, bits=8 * n)) for at, n in spans
    ]
    for (at, n), piece in zip(spans, data):
        b.detailed("store", VOID, [piece, advanced(b, target, at)], replace(writing, bits=8 * n))


def fence(b: GraphBuilder, inst: Inst) -> None:
    """The accesses of one wave keep their order anyway."""
    scope = re.sub("-?one-as", "", "".join(re.findall('"(.*)"', inst.ordering)))
    ordering = inst.ordering.split()[-1]
    if scope in _SCOPES:
        detail = Fence(_SCOPES[scope], ordering != "release", ordering != "acquire")
        b.detailed("memory_fence", VOID, [], detail)
    elif scope not in ("singlethread", "wavefront"):
        raise Unsupported(f"the scope '{scope}'")


def _access(b: GraphBuilder, inst: Inst, pointer: Type) -> Access:
    return Access(_space(b, pointer), 0, is_volatile="volatile" in inst.flags)


def _space(b: GraphBuilder, pointer: Type) -> Space:
    assert isinstance(pointer, PointerType)
    space = _SPACES.get(pointer.address_space)
    if space is None or (space is Space.FLAT and not b.subtarget.flat):
        raise Unsupported(f"memory in address space {pointer.address_space}")
    return space


def advanced(b: GraphBuilder, address: Value, offset: int) -> Value:
    return b.op("add", address, offset) if offset else address


def _pieces(
    b: GraphBuilder, access: Access, type_: Type, start: int, align: int
) -> Iterator[tuple[int, int]]:
    """Words must be aligned, and in the LDS so must the whole of an access."""
    if start:
        align = min(align, start & -start)
    is_lds, has_wide = access.space is Space.LDS, b.subtarget.three_dword_access
    widest = 8 if is_lds and not has_wide else 16
    if is_lds or align < 4:
        widest = min(widest, align)
    return pieces(AMDGPU.store_size(type_), widest, has_wide)


def pieces(total: int, widest: int, has_three_words: bool) -> Iterator[tuple[int, int]]:
    """The offsets and sizes of accesses that cover so many bytes."""
    sizes = [16, 12, 8, 4, 2, 1] if has_three_words else [16, 8, 4, 2, 1]
    offset = 0
    while offset < total:
        size = next(n for n in sizes if n <= min(total - offset, widest))
        yield offset, size
        offset += size
