"""Accesses through pointers: which unit makes one, how it forms the address, and fences."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from harness.backend.amdgpu.analysis.known_bits import possible_bits
from harness.backend.amdgpu.graph.nodes import detail_of
from harness.backend.amdgpu.machine.details import Access, Fence, Space, Symbol
from harness.backend.amdgpu.machine.memory_opcodes import memory_opcode
from harness.backend.amdgpu.machine.mir import MInst, control, wait_for
from harness.backend.amdgpu.machine.opcodes import Family, control_opcode
from harness.backend.amdgpu.machine.registers import Imm
from harness.backend.amdgpu.machine.words import word_count
from harness.backend.amdgpu.select.selector import Selector, Words, is_undefined, split
from harness.backend.rules import RuleSet
from harness.ir.types import I32
from harness.ir.values import Const, Inst, Value

# The last word of a buffer descriptor: a 32-bit data format and, under HSA, address translation.
_DESCRIPTOR_FORMAT = 0xF000
_DESCRIPTOR_ATC = 1 << 24


class Address(NamedTuple):
    """pointer + lane_offset + offset, for the unit "s", "buffer", "global", "flat" or "ds"."""

    unit: str
    pointer: Value
    lane_offset: Value | None = None  # the pointer is then uniform
    offset: int = 0


addressing = RuleSet[Address, Selector, Address]("select")


@addressing.on("add")
def address_offset(address: Address, s: Selector) -> Address | None:
    """[p + K] -> [p] offset:K, when K fits the instruction's offset field."""
    match address.pointer:
        case Inst("add", [pointer, Const(signed=offset)]):
            checks_base = address.unit == "ds" and s.subtarget.lds_checks_base
            if checks_base and possible_bits(pointer) >> 31:
                return None
            if address.offset + offset in _offsets(address.unit, s):
                return address._replace(pointer=pointer, offset=address.offset + offset)
    return None


@addressing.on("add")
def address_uniform_base(address: Address, s: Selector) -> Address | None:
    """[p + i] -> an access that adds them itself, for a uniform p. global_* takes a 32-bit i."""
    assert isinstance(address.pointer, Inst)
    pointer, index = address.pointer.operands
    if address.lane_offset or not s.is_scalar(pointer) or s.is_scalar(index):
        return None
    if address.unit == "buffer" or (address.unit == "global" and s.words(index)[1] == Imm(0)):
        return address._replace(pointer=pointer, lane_offset=index)
    return None


def _offsets(unit: str, s: Selector) -> range:
    if unit == "s":
        return range(0, 1024 if s.subtarget.scalar_offset_in_dwords else 1 << 20, 4)
    if unit == "global":
        reach = 1 << s.subtarget.global_offset_bits - 1
        return range(-reach, reach)
    return range({"buffer": 4096, "flat": 1, "ds": 65536}[unit])


def _unit(pointer: Value, access: Access, s: Selector) -> str:
    subtarget, is_scalar = s.subtarget, s.is_scalar(pointer)
    is_invariant = access.space is Space.CONSTANT and not access.is_volatile
    if is_invariant and is_scalar and access.bits in (32, 64, 128, 256):
        return "s"
    if access.space in (Space.FLAT, Space.LDS):
        return "flat" if access.space is Space.FLAT else "ds"
    if subtarget.global_offset_bits:
        return "global"
    if subtarget.flat and (subtarget.flat_for_global or not (subtarget.addr64 or is_scalar)):
        return "flat"
    return "buffer"


def access(node: Inst, s: Selector) -> Words:
    (*data, pointer), detail = node.operands, detail_of(node, Access)
    address = Address(_unit(pointer, detail, s), pointer)
    while isinstance(address.pointer, Inst):
        if not (folded := addressing.apply(address.pointer.op, address, s, s.board)):
            break
        address = folded
    if address.unit == "ds" and s.subtarget.lds_limit_in_m0:
        s.set_m0(Const.of_int(I32, -1))
    form, parts = _form(address, s)
    size = word_count(data[0].type if data else node.type)
    inst = s.emit(memory_opcode(address.unit, node.op, detail, form, size), *parts, *data)
    inst.detail = replace(detail, offset=address.offset)
    # After a page fault the load is replayed, and must find its address as it was.
    inst.early_clobber = s.subtarget.xnack and address.unit == "s"
    return split(inst.results[0]) if inst.results else ()


def _form(address: Address, s: Selector) -> tuple[str, list[Words]]:
    """The banks and sizes of the address's operands, and their values."""
    pointer, is_scalar = s.words(address.pointer), s.is_scalar(address.pointer)
    if address.unit == "global" and is_scalar and not all(map(is_undefined, pointer)):
        return "v1 s2", [s.words(address.lane_offset or Const(I32, 0))[:1], pointer]
    if address.unit != "buffer":
        return f"{'s' if address.unit == 's' else 'v'}{len(pointer)}", [pointer]
    translation = _DESCRIPTOR_ATC if s.unit.os == "amdhsa" else 0
    zero, last = Imm(0), Imm(_DESCRIPTOR_FORMAT | translation)
    if address.lane_offset:
        return "v2 s4 .1", [s.words(address.lane_offset), (*pointer, zero, last), (zero,)]
    if is_scalar:
        return "s4 .1", [(*pointer, Imm(0xFFFFFFFF), last), (zero,)]
    return "v2 s4 .1", [pointer, (zero, zero, zero, last), (zero,)]


def address_of_symbol(node: Inst, s: Selector) -> Words:
    inst = s.emit("symbol_address")
    inst.detail = detail_of(node, Symbol)
    return split(inst.results[0])


def barrier(node: Inst, s: Selector) -> Words:
    if not s.subtarget.barrier_backs_off:
        s.code.append(wait_for(s.subtarget.counters.own))
    s.code += map(control, s.subtarget.barrier)
    return ()


def fence(node: Inst, s: Selector) -> Words:
    """What came before has finished, and what comes after sees no stale cache."""
    scope, acquires, releases = detail_of(node, Fence)
    acquires = acquires and s.unit.invalidates_caches
    counters, caches = s.subtarget.counters, s.subtarget.caches
    awaited = counters.load, counters.sample, counters.store, counters.lds
    before, after = (
        [MInst(control_opcode(name, Family.CACHE)) for name in names[scope] if is_wanted]
        for names, is_wanted in ((caches.release, releases), (caches.acquire, acquires))
    )
    s.code += [*before, wait_for(awaited), *after]
    return ()
