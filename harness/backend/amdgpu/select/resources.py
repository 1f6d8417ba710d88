"""Accesses through descriptors, and exports."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from harness.backend.amdgpu.analysis.known_bits import split_offset
from harness.backend.amdgpu.graph.nodes import Detailed, detail_of
from harness.backend.amdgpu.machine.constants import is_inline
from harness.backend.amdgpu.machine.details import Access, Export
from harness.backend.amdgpu.machine.memory_opcodes import LONGEST_ADDRESS, memory_opcode
from harness.backend.amdgpu.machine.registers import NULL, Imm, Modified
from harness.backend.amdgpu.machine.words import word_count
from harness.backend.amdgpu.select.integers import word_op
from harness.backend.amdgpu.select.selector import Operand, Selector, Words, split
from harness.backend.amdgpu.target.unit import Unsupported
from harness.backend.rules import RuleSet
from harness.ir.types import I32
from harness.ir.values import Const, Inst, Undef, Value

_FEWEST_SEPARATE = 3  # for two addresses, the longer encoding is not worth it
_STREAMING_HINT = 2  # the one bit of a cache policy that a load may do without


class Offset(NamedTuple):
    register: Words  # it may have none
    field: int = 0


_BufferAddress = tuple[Words, Value, Value]  # index and offset, descriptor, scalar offset

offsets = RuleSet[Value, Selector, Offset]("select")
separating = RuleSet[int, Selector, int]("select")


@offsets.on("vector")
def buffer_offset(offset: Value, s: Selector) -> Offset | None:
    """buffer [x + K] -> [x] offset:K. What does not fit is a round number that others may share."""
    base, constant = split_offset(offset)
    field = constant % (1 << s.subtarget.buffer_offset_bits)
    if base is offset or constant >> 31:
        return None
    if constant == field:
        return Offset(s.words(base) if base else (), field)
    rest = constant - field
    return Offset(word_op(s, "add", base, rest) if base else (Imm(rest),), field)


@offsets.on("scalar")
def scalar_buffer_offset(offset: Value, s: Selector) -> Offset | None:
    """s_buffer_load [K] -> offset:K, when K fits."""
    step = 4 if s.subtarget.scalar_offset_in_dwords else 1
    fitting = range(0, 1 << s.subtarget.scalar_buffer_offset_bits, step)
    return Offset((), offset.bits) if isinstance(offset, Const) and offset.bits in fitting else None


@separating.on("image")
def image_separate_addresses(count: int, s: Selector) -> int | None:
    """image_op v[a:c] -> image_op [va, vb, vc], so that no word has to be moved into a run."""
    is_possible = count <= s.subtarget.separate_addresses or s.subtarget.separate_rest
    return s.subtarget.separate_addresses if is_possible and count >= _FEWEST_SEPARATE else None


def buffer(node: Inst, s: Selector) -> Words:
    """Its operands are any data, the descriptor, the two offsets and any index."""
    access, data = detail_of(node, Access), _stored(node)
    descriptor, offset, scalar_offset, *index = node.operands[len(data) :]
    _must_be_uniform(node, s, descriptor, scalar_offset)
    size = word_count(data[0].type if data else node.type)
    keeps_policy = not access.policy & ~(s.subtarget.scalar_policy_bits | _STREAMING_HINT)
    if access.is_invariant and access.bits >= 32 and s.is_scalar(offset) and keeps_policy:
        return _scalar_buffer(access, descriptor, offset, size, s)
    register, field = offsets.apply("vector", offset, s, s.board) or Offset(s.words(offset))
    access = replace(access, offset=field, has_offset_register=bool(register))
    if not access.is_invariant:
        vector = (*(s.words(index[0]) if index else ()), *register)
        return _vector_buffer(node.op, access, (vector, descriptor, scalar_offset), data, size, s)
    words: Words = ()
    for start in range(0, size, 4):
        count = min(size - start, 4)
        piece = replace(access, bits=min(access.bits, 32 * count))
        further = Const(I32, 4 * start)  # it may not fit the field any more
        words += _vector_buffer("load", piece, (register, descriptor, further), (), count, s)
    return words


def _scalar_buffer(
    access: Access, descriptor: Value, offset: Value, size: int, s: Selector
) -> Words:
    register, field = offsets.apply("scalar", offset, s, s.board) or Offset(s.words(offset))
    count = 4 if size == 3 and not s.subtarget.three_dword_scalar_load else size
    access = replace(access, bits=32 * count, offset=field)
    opcode = memory_opcode("s_buffer", "load", access, "s4 s1" if register else "s4", count)
    inst = s.emit(opcode, descriptor, register)
    inst.detail = replace(access, policy=access.policy & s.subtarget.scalar_policy_bits)
    return split(inst.results[0])[:size]


def _vector_buffer(
    verb: str,
    access: Access,
    address: _BufferAddress,
    data: Sequence[Value],
    size: int,
    s: Selector,
) -> Words:
    vector, descriptor, scalar_offset = address
    (word,) = s.words(scalar_offset)
    scalar: Operand
    if word == Imm(0) and not s.subtarget.constant_soffset:
        scalar = Modified(NULL)
    elif (
        isinstance(word, Imm)
        and s.subtarget.constant_soffset
        and is_inline(word.bits, I32, s.subtarget)
    ):
        scalar = Modified(word)
    else:
        scalar = Modified(s.gather((word,), "s"))
    moved = size
    if access.bits == 96 and not (access.format or s.subtarget.three_dword_access):
        # Each word is checked against the buffer's size, so one more does no harm.
        access, moved = replace(access, bits=128), size + 1
    opcode = memory_opcode(
        "buffer", verb, access, f"v{len(vector)} s4 .1" if vector else "s4 .1", moved
    )
    operands: list[Operand] = [*([vector] if vector else []), descriptor, scalar, *data]
    inst = s.emit(opcode, *operands, _initial_texel(moved, s))
    inst.detail = access
    words = split(inst.results[0]) if inst.results else ()
    return words[:3] + words[4:] if moved > size else words


def image(node: Inst, s: Selector) -> Words:
    """Its operands are any data, the words of its address, the descriptor and any sampler."""
    access, data = detail_of(node, Access), _stored(node)
    assert access.image
    rest, count = node.operands[len(data) :], 2 if access.image.has_sampler else 1
    address, descriptors = [s.words(word)[0] for word in rest[:-count]], rest[-count:]
    _must_be_uniform(node, s, *descriptors)
    if s.subtarget.only_separate_addresses:
        # The sampler takes the field of one address.
        most = s.subtarget.separate_addresses - (1 if access.image.has_sampler else 0)
    else:
        most = separating.apply("image", len(address), s, s.board) or 1
    parts: list[Words] = [(word,) for word in address[: most - 1]]
    if last := address[most - 1 :]:
        padding = 16 - len(last) if len(last) > LONGEST_ADDRESS else 0
        parts.append((*last, *s.words(Undef(I32)) * padding))
    form = [f"v{len(part)}" for part in parts] + [f"s{word_count(d.type)}" for d in descriptors]
    size = word_count(data[0].type if data else node.type)
    opcode = memory_opcode("image", node.op, access, " ".join(form), size)
    inst = s.emit(opcode, *parts, *descriptors, *data, _initial_texel(size, s))
    inst.detail = access
    return split(inst.results[0]) if inst.results else ()


def _stored(node: Inst) -> Sequence[Value]:
    return node.operands[:1] if node.op == "store" else ()


def _initial_texel(size: int, s: Selector) -> Words:
    """A load with a status writes neither that nor the texel in every case."""
    data = (Imm(0),) if s.subtarget.strict_null else s.words(Undef(I32))
    return (*data * (size - 1), Imm(0))


def _must_be_uniform(node: Inst, s: Selector, *operands: Value) -> None:
    if any(map(s.divergence.is_divergent, operands)):
        assert isinstance(node, Detailed)
        raise Unsupported("a descriptor or scalar offset that differs between lanes", node.origin)


def export(node: Inst, s: Selector) -> Words:
    s.emit("exp", *node.operands).detail = detail_of(node, Export)
    return ()
