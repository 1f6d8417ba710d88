"""Loads and stores: which unit makes the access, and how it forms the address."""

from __future__ import annotations

from typing import NamedTuple

from harness.backend.amdgpu.machine.registers import Imm
from harness.backend.amdgpu.select.selector import Selector, Words, is_undefined, split
from harness.backend.rules import RuleSet
from harness.ir.types import I32
from harness.ir.values import Const, Inst, Value

# The last word of a buffer descriptor: a 32-bit data format and, under HSA, address translation.
_DESCRIPTOR_FORMAT = 0xF000
_DESCRIPTOR_ATC = 1 << 24


class Address(NamedTuple):
    """pointer + lane_offset + offset, for one of the units "s", "buffer", "global" and "flat"."""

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
            if address.offset + offset in _offsets(address.unit, s):
                return address._replace(pointer=pointer, offset=address.offset + offset)
    return None


@addressing.on("add")
def address_uniform_base(address: Address, s: Selector) -> Address | None:
    """[p + i] -> an access that adds them itself, for a uniform p. global_* takes a 32-bit i."""
    assert isinstance(address.pointer, Inst)
    pointer, index = address.pointer.operands
    if address.lane_offset or not s.is_uniform(pointer) or s.is_uniform(index):
        return None
    if address.unit == "buffer" or (address.unit == "global" and s.words(index)[1] == Imm(0)):
        return address._replace(pointer=pointer, lane_offset=index)
    return None


def _offsets(unit: str, s: Selector) -> range:
    if unit == "s":
        return range(0, 1024 if s.subtarget.scalar_offset_in_dwords else 1 << 20, 4)
    reach = 1 << s.subtarget.global_offset_bits >> 1
    return {"buffer": range(4096), "global": range(-reach, reach), "flat": range(1)}[unit]


def _unit(node: Inst, s: Selector) -> str:
    subtarget, is_uniform = s.subtarget, s.is_uniform(node.operands[-1])
    is_whole_words = node.source_type.bits in (32, 64, 128, 256)
    is_invariant = node.predicate in ("kernarg", "constant") and "volatile" not in node.flags
    if is_invariant and is_uniform and is_whole_words:
        return "s"
    if node.predicate == "flat":
        return "flat"
    if subtarget.global_offset_bits:
        return "global"
    if subtarget.flat and (subtarget.flat_for_global or not (subtarget.addr64 or is_uniform)):
        return "flat"
    return "buffer"


def access(node: Inst, s: Selector) -> Words:
    *data, pointer = node.operands
    address = Address(_unit(node, s), pointer)
    while isinstance(address.pointer, Inst):
        if not (folded := addressing.apply(address.pointer.op, address, s, s.board)):
            break
        address = folded
    bits = node.source_type.bits
    kind = "b" if data or bits >= 32 else "i" if "signed" in node.flags else "u"
    form, parts = _form(address, s)
    inst = s.emit(f"{address.unit}_{node.op}_{kind}{bits}{form}", *parts, *data)
    inst.offset, inst.volatile = address.offset, "volatile" in node.flags
    inst.may_access_lds = node.predicate == "flat"
    # After a page fault the load is replayed, and must find its address as it was.
    inst.early_clobber = s.subtarget.xnack and address.unit == "s"
    return split(inst.results[0]) if inst.results else ()


def _form(address: Address, s: Selector) -> tuple[str, list[Words]]:
    """The opcode's suffix, and its address operands."""
    pointer, is_uniform = s.words(address.pointer), s.is_uniform(address.pointer)
    if address.unit == "global" and is_uniform and not all(map(is_undefined, pointer)):
        return "_saddr", [s.words(address.lane_offset or Const(I32, 0))[:1], pointer]
    if address.unit != "buffer":
        return "", [pointer]
    last = Imm(_DESCRIPTOR_FORMAT | _DESCRIPTOR_ATC * (s.unit.os == "amdhsa"))
    if address.lane_offset:
        return "_addr64", [s.words(address.lane_offset), (*pointer, Imm(0), last)]
    if is_uniform:
        return "", [(*pointer, Imm(0xFFFFFFFF), last)]
    return "_addr64", [pointer, (Imm(0), Imm(0), Imm(0), last)]
