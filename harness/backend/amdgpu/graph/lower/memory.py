"""Addresses, and loads and stores cut into the pieces that one instruction can move.

A `load` or `store` node has its address space as its predicate and the bits that it moves as
its `source_type`. A narrow load fills its register with zeros.
"""

from __future__ import annotations

from collections.abc import Iterator

from harness.backend.amdgpu.graph.lower.scalars import (
    Scalars,
    by_member,
    extend,
    from_words,
    members,
    resize,
    to_words,
)
from harness.backend.amdgpu.graph.nodes import GraphBuilder, word_count, words_type
from harness.backend.amdgpu.target.unit import Unsupported
from harness.ir import types
from harness.ir.layout import AMDGPU
from harness.ir.types import I32, I64, VOID, PointerType, StructType, Type
from harness.ir.values import Const, Inst, Value

_SPACES = {0: "flat", 1: "global", 4: "constant"}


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
            offset += Const(index_type, index.bits).signed * stride
        else:
            index = resize(b, index, index_type.bits, I64, signed=True)
            address = b.op("add", address, b.op("mul", index, stride))
    return _advanced(b, address, offset)


def load(b: GraphBuilder, inst: Inst, address: Value) -> Scalars:
    space, scalars = _space(b, inst.operands[0].type), []
    for type_, start in members(inst.type):
        words: Scalars = []
        for offset, piece in _pieces(b, type_, start, inst.align):
            loaded = load_node(b, space, _advanced(b, address, start + offset), piece)
            loaded.flags = inst.flags & {"volatile"}
            if offset % 4:
                words[-1] = b.op("or", words[-1], b.op("shl", loaded, offset % 4 * 8))
            else:
                words += b.parts(loaded)
        scalars += from_words(b, type_, words)
    return scalars


def load_node(b: GraphBuilder, space: str, address: Value, piece: Type) -> Inst:
    node = b.make("load", words_type(word_count(piece)), [address])
    node.predicate, node.source_type = space, piece
    return node


def store(b: GraphBuilder, inst: Inst, scalars: Scalars, address: Value) -> None:
    space = _space(b, inst.operands[1].type)
    if space == "constant":
        raise Unsupported("a store to constant memory")
    for type_, start, lanes in by_member(inst.operands[0].type, scalars):
        words = to_words(b, type_, lanes)
        if type_.bits % 8 and type_.scalar.bits > 1:
            words[-1] = extend(b, words[-1], type_.bits % 32, signed=False)
        for offset, piece in _pieces(b, type_, start, inst.align):
            data = b.build(words[offset // 4 :][: word_count(piece)])
            data = b.op("lshr", data, offset % 4 * 8) if offset % 4 else data
            node = b.make("store", VOID, [data, _advanced(b, address, start + offset)])
            node.predicate, node.source_type = space, piece
            node.flags = inst.flags & {"volatile"}


def _space(b: GraphBuilder, pointer: Type) -> str:
    assert isinstance(pointer, PointerType)
    space = _SPACES.get(pointer.address_space)
    if space is None or (space == "flat" and not b.subtarget.flat):
        raise Unsupported(f"memory in address space {pointer.address_space}")
    return space


def _advanced(b: GraphBuilder, address: Value, offset: int) -> Value:
    return b.op("add", address, offset) if offset else address


def _pieces(b: GraphBuilder, type_: Type, start: int, align: int) -> Iterator[tuple[int, Type]]:
    """Offsets and types of accesses that cover a member. None is wider than it is aligned."""
    if start:
        align = min(align, start & -start)
    sizes = [16, 12, 8, 4, 2, 1] if b.subtarget.three_dword_access else [16, 8, 4, 2, 1]
    offset, end = 0, AMDGPU.store_size(type_)
    while offset < end:
        size = next(n for n in sizes if n <= end - offset and min(n, I32.bits // 8) <= align)
        yield offset, words_type(size // 4) if size >= 4 else types.integer(8 * size)
        offset += size
