"""The intrinsics for images, buffers and exports."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from harness.backend.amdgpu.graph.lower import memory
from harness.backend.amdgpu.graph.lower.scalars import Scalars, from_words, members, to_words
from harness.backend.amdgpu.graph.nodes import GraphBuilder
from harness.backend.amdgpu.machine.details import Access, BufferFormat, Export, Image, Space
from harness.backend.amdgpu.machine.memory_syntax import EXPORT_TARGETS
from harness.backend.amdgpu.machine.words import words_type
from harness.backend.amdgpu.target.unit import Unsupported
from harness.backend.intrinsics import ImageIntrinsic
from harness.ir.layout import AMDGPU
from harness.ir.types import F16, I32, VOID, Type, vector
from harness.ir.values import Const, Inst, Undef, Value

BUFFER = re.compile(r"llvm\.amdgcn\.(s|raw|struct)(?:\.ptr)?\.(t?)buffer\.(load|store)(\.format)?")
_MNEMONICS = {"getlod": "get_lod", "getresinfo": "get_resinfo"}
_OWN_LEVEL = {"l", "lz", "d", "cd"}  # such a sample needs no neighbours


class Call:
    """The arguments of an intrinsic, in the forms that its instruction may want."""

    def __init__(self, b: GraphBuilder, inst: Inst, operands: list[Scalars]) -> None:
        self.b, self.inst, self.operands = b, inst, operands

    def number(self, position: int) -> int:
        (value,) = self.operands[position]
        if not isinstance(value, Const):
            raise Unsupported("a variable where a constant is needed")
        return value.bits

    def words(self, position: int) -> Scalars:
        return to_words(self.b, self.inst.operands[position].type, self.operands[position])

    def packed(self, positions: Sequence[int]) -> Scalars:
        """The words for some scalars of one width."""
        b, values = self.b, [self.operands[n][0] for n in positions]
        type_ = self.inst.operands[positions[0]].type if values else I32
        if type_.bits not in (16, 32):
            raise Unsupported(f"an image address of the type '{type_}'")
        if type_.bits == 32:
            return [b.part(x, 0) for x in values]
        halves = [b.cast("bitcast", x, F16) for x in values]
        return to_words(b, vector(F16, len(halves)), halves)

    def run(self, position: int) -> Value:
        return self.b.build(self.words(position))

    def access(self, bits: int) -> Access:
        policy = self.number(-1)
        return Access(Space.RESOURCE, bits, is_volatile=bool(policy >> 31), policy=policy & 0x7F)


def image(call: Call, intrinsic: ImageIntrinsic) -> Scalars:
    b, inst, operation = call.b, call.inst, intrinsic.operation
    subtarget, kind, is_store = b.subtarget, operation.name, operation.name == "store"
    is_plain_sample = kind == "sample" and not intrinsic.modifiers
    is_basic = is_plain_sample or kind in ("load", "store", "getresinfo")
    if kind.startswith(("atomic", "msaa")) or intrinsic.suffix:
        raise Unsupported(f"'{intrinsic.name}'")
    if not subtarget.images or not (subtarget.graphics or (is_basic and not call.number(-2) & 1)):
        raise Unsupported(f"this use of an image on {subtarget.name}")
    data_type = inst.operands[0].type if is_store else next(members(inst.type))[0]
    dmask, status = call.number(1 if is_store else 0) & 15, call.number(-2)
    count = 4 if kind == "gather4" else max(dmask.bit_count(), 1)
    size = _texel_size(b, data_type, count)
    if not (dmask or is_store or status):
        return _texel(b, data_type, []) + _status(inst, [])
    if not is_store:
        dmask = dmask or 1
    if kind == "gather4" and dmask.bit_count() != 1:
        raise Unsupported("a gather of more than one channel")

    coordinates = intrinsic.coordinates(inst)
    a16 = inst.operands[coordinates[0]].type.bits == 16
    g16 = bool(intrinsic.gradients) and inst.operands[intrinsic.gradients[0]].type.bits == 16
    if (a16 and not subtarget.a16) or (intrinsic.gradients and a16 != g16 and not subtarget.g16):
        raise Unsupported(f"16-bit addresses of this kind on {subtarget.name}")
    # Halves share a register only within the derivatives of one direction, or the coordinates.
    middle = len(intrinsic.gradients) // 2
    groups: list[Sequence[int]] = [[n] for n in range(operation.leading, intrinsic.gradients.start)]
    groups += [intrinsic.gradients[:middle], intrinsic.gradients[middle:], coordinates]
    operands = [word for group in groups for word in call.packed(group)]
    operands += [call.run(coordinates.stop + n) for n in range(1 + operation.sampler)]

    mnemonic = [_MNEMONICS.get(kind, kind), *intrinsic.modifiers]
    if g16 and subtarget.g16:
        mnemonic.append("g16")
    unorm = bool(call.number(-3)) if operation.sampler else not subtarget.only_separate_addresses
    detail = Image(
        "_".join(mnemonic),
        intrinsic.dimension,
        dmask,
        has_sampler=operation.sampler,
        takes_derivatives=operation.sampler and _OWN_LEVEL.isdisjoint(intrinsic.modifiers),
        has_channel_for_each_bit=operation.lanes_follow_dmask,
        unorm=unorm,
        a16=a16,
        lwe=bool(status & 2) and not is_store,
    )
    access = replace(call.access(32 * size), d16=data_type.scalar.bits == 16, image=detail)
    if is_store:
        b.detailed("store", VOID, [_texel_data(call, count), *operands], access)
        return []
    has_status = bool(status & 3)
    access = replace(access, bits=32 * (size + has_status), tfe=bool(status & 1))
    words = b.parts(b.detailed("load", words_type(size + has_status), operands, access))
    return _texel(b, data_type, words[:size]) + _status(inst, words[size:])


def buffer(call: Call, name: re.Match[str]) -> Scalars:
    b, inst, (family, typed, verb, formatted) = call.b, call.inst, name.groups()
    is_store = verb == "store"
    first = 1 if is_store else 0  # the descriptor comes after any data
    type_, *status = [inst.operands[0].type] if is_store else (t for t, _ in members(inst.type))
    rest = [x for (x,) in call.operands[first + 1 : -2 if typed else -1]]
    index = [rest.pop(0)] if family == "struct" else []
    descriptor, (offset, scalar_offset) = call.run(first), (*rest, Const(I32, 0))[:2]
    access = replace(call.access(0), has_index=bool(index), tfe=bool(status))
    if status and not b.subtarget.graphics:
        raise Unsupported(f"the status of a load on {b.subtarget.name}")

    def address(at: int) -> Scalars:
        return [descriptor, memory.advanced(b, offset, at), scalar_offset, *index]

    if typed or formatted:
        if type_.lanes > 4:
            raise Unsupported(f"a texel of the type '{type_}'")
        size, is_d16 = _texel_size(b, type_, type_.lanes), type_.scalar.bits == 16
        format_ = BufferFormat(type_.lanes, call.number(-2) & 0x7F if typed else None)
        access = replace(access, bits=32 * size, d16=is_d16, format=format_)
        if is_store:
            b.detailed("store", VOID, [_texel_data(call, type_.lanes), *address(0)], access)
            return []
        words = b.parts(memory.load_node(b, address(0), access))
        return _texel(b, type_, words[:size]) + words[size:]

    total = AMDGPU.store_size(type_)
    if family == "s":
        if total not in (1, 2, 4, 8, 12, 16, 32, 64):
            raise Unsupported(f"a scalar load of '{type_}'")
        parts, access = [(0, total)], replace(access, is_invariant=True)
    else:
        parts = list(memory.pieces(total, 16, b.subtarget.three_dword_access or not is_store))
    if status and len(parts) > 1:
        raise Unsupported(f"the status of a load of '{type_}'")
    words = call.words(0) if is_store else []
    for at, size in parts:
        piece = replace(access, bits=8 * size)
        if is_store:
            b.detailed("store", VOID, [memory.piece_of(b, words, at, size), *address(at)], piece)
        else:
            memory.gather_piece(b, words, at, memory.load_node(b, address(at), piece))
    return [] if is_store else from_words(b, type_, words) + _status(inst, words[-1:])


def export(call: Call, is_packed: bool) -> Scalars:
    subtarget, target = call.b.subtarget, call.number(0)
    since = {16: 10, 20: 10, 21: 11, 22: 11}.get(target, 6)
    is_gone = subtarget.generation >= 11 and (is_packed or target == 9 or target >= 32)
    if (
        target not in EXPORT_TARGETS
        or is_gone
        or subtarget.generation < since
        or not subtarget.graphics
    ):
        raise Unsupported(f"this export on {subtarget.name}")
    sources = [call.run(n) for n in range(2, len(call.operands) - 2) for _ in range(1 + is_packed)]
    enabled = call.number(1) & 15
    sources = [x if enabled >> n & 1 else Undef(I32) for n, x in enumerate(sources)]
    detail = Export(target, enabled, is_packed, bool(call.number(-2)), bool(call.number(-1)))
    call.b.detailed("export", VOID, sources, detail)
    return []


def _texel_size(b: GraphBuilder, type_: Type, count: int) -> int:
    """The registers that so many channels take."""
    if type_.scalar.bits == 32:
        return count
    if type_.scalar.bits != 16 or not b.subtarget.d16:
        raise Unsupported(f"a texel of the type '{type_}' on {b.subtarget.name}")
    return count if b.subtarget.unpacked_d16 else (count + 1) // 2


def _texel(b: GraphBuilder, type_: Type, words: Scalars) -> Scalars:
    """The elements that the instruction does not give are undefined."""
    words = [*words, *[Undef(I32)] * type_.lanes]
    if type_.scalar.bits == 16 and b.subtarget.unpacked_d16:
        return [from_words(b, type_.scalar, [word])[0] for word in words[: type_.lanes]]
    return from_words(b, type_, words)


def _texel_data(call: Call, count: int) -> Value:
    b, type_ = call.b, call.inst.operands[0].type
    is_unpacked = type_.scalar.bits == 16 and b.subtarget.unpacked_d16
    words = [b.part(x, 0) for x in call.operands[0]] if is_unpacked else call.words(0)
    return b.build([*words, *[Undef(I32)] * 4][: _texel_size(b, type_, count)])


def _status(inst: Inst, words: Scalars) -> Scalars:
    return [*words, Undef(I32)][:1] if inst.type.depth else []
