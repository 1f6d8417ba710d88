"""What each instruction may be given. Rules, operand legalisation and the verifier all ask here."""

from __future__ import annotations

from typing import Any, NamedTuple

from harness.backend.amdgpu.machine.constants import is_inline
from harness.backend.amdgpu.machine.mir import MInst
from harness.backend.amdgpu.machine.opcodes import MASK, VECTOR_ALU, Family
from harness.backend.amdgpu.machine.registers import VCC, VGPRS, Imm, Ref, in_bank, is_vcc
from harness.backend.amdgpu.machine.words import word_count
from harness.backend.amdgpu.target.subtarget import Subtarget
from harness.ir.types import F16, FloatType, IntType, Type


class Violation(NamedTuple):
    message: str
    source: int = -1  # the operand that would mend it, by moving to...
    bank: str = ""  # ...this bank


def violation(inst: MInst, subtarget: Subtarget) -> Violation | None:
    for index, (bank, source) in enumerate(zip(inst.opcode.banks, inst.sources)):
        if bank in "vs" and not in_bank(source.value, bank):
            return Violation(f"must be in a {bank}gpr", index, bank)
        if bank == "k" and not isinstance(source.value, Imm):
            return Violation("must be a constant", index)
    if inst.family in VECTOR_ALU:
        if illegal := _encoding(inst, subtarget):
            return illegal
        if all(in_bank(source.value, "v") for source in inst.sources):
            return None
        return _literals(inst, subtarget) or _constant_bus(inst, subtarget)
    if inst.family is Family.SALU:
        if any(in_bank(source.value, "v") or not source.is_plain for source in inst.sources):
            return Violation("the scalar unit reads neither VGPRs nor modifiers")
        return _literals(inst, subtarget)
    return None


def attempt(inst: MInst, subtarget: Subtarget, **changes: Any) -> bool:
    """Make the changes if the instruction is legal with them."""
    before = vars(inst).copy()
    vars(inst).update(changes)
    if illegal := violation(inst, subtarget):
        vars(inst).update(before)
    return not illegal


def operand_size(type_: Type, subtarget: Subtarget) -> int:
    """The registers that an operand of the type takes."""
    return subtarget.mask_size if type_ is MASK else word_count(type_)


def has_short_encoding(inst: MInst, subtarget: Subtarget) -> bool:
    return inst.family is Family.VOP12 and inst.opcode.name not in subtarget.long_only


def _encoding(inst: MInst, subtarget: Subtarget) -> Violation | None:
    opcode = inst.opcode
    for index, (type_, source) in enumerate(zip(opcode.sources, inst.sources)):
        if type_ is MASK and not in_bank(source.value, "s"):
            return Violation("a lane mask must be in sgprs", index, "s")
        if (source.neg or source.abs) and isinstance(type_, IntType):
            return Violation("an integer takes no source modifier", index)
        if source.abs and inst.family is Family.PACKED:
            return Violation("a packed operand takes no absolute value", index)
        if source.select and inst.encoding != "sdwa" and inst.family is not Family.MIX:
            return Violation("only SDWA and mix instructions select part of a register", index)
        if index == opcode.tied and not source.is_plain:
            return Violation("a tied operand takes no modifier", index)
    if inst.clamp and not isinstance(opcode.results[0].scalar, FloatType):
        return Violation("only a floating-point result is clamped")
    if inst.encoding != "e64" and not has_short_encoding(inst, subtarget):
        return Violation(f"there is no {inst.encoding} encoding")
    if inst.encoding == "sdwa":
        return _sdwa(inst, subtarget)
    if inst.encoding == "e32" or inst.family is Family.WITH_CONSTANT:
        return _short(inst, subtarget)
    return None


def _short(inst: MInst, subtarget: Subtarget) -> Violation | None:
    if inst.clamp or not all(source.is_plain for source in inst.sources):
        return Violation("the short encoding has no modifiers")
    if inst.family is Family.VOP12 and inst.sources[1:] and not in_bank(inst.sources[1].value, "v"):
        return Violation("the short encoding needs a VGPR here", 1, "v")
    operands = [*inst.results, *(source.value for source in inst.sources)]
    for type_, operand in zip(inst.opcode.results + inst.opcode.sources, operands):
        if type_ is MASK and not is_vcc(operand):
            return Violation("the short encoding keeps its lane mask in vcc")
        is_high = isinstance(operand, Ref) and operand.register is VGPRS and operand.offset > 127
        if is_high and subtarget.half_registers and type_.bits == 16:
            return Violation("the short encoding has no room for a half above v127")
    return None


def _sdwa(inst: MInst, subtarget: Subtarget) -> Violation | None:
    types = inst.opcode.results + inst.opcode.sources
    if not subtarget.sdwa or inst.opcode.tied or any(t is MASK or t.bits > 32 for t in types):
        return Violation("there is no sdwa encoding")
    for index, source in enumerate(inst.sources):
        if not subtarget.sdwa_scalar_operands and not in_bank(source.value, "v"):
            return Violation("SDWA needs a VGPR here", index, "v")
    return None


def _literal_sources(inst: MInst, subtarget: Subtarget) -> list[int]:
    banks = inst.opcode.banks.ljust(len(inst.sources))
    return [
        index
        for index, (type_, source) in enumerate(zip(inst.opcode.sources, inst.sources))
        if isinstance(source.value, Imm)
        and index != inst.opcode.tied
        and (
            banks[index] == "k"
            or not is_inline(source.value.bits, type_, subtarget)
            or (type_ is F16 and not subtarget.half_insts)
        )
    ]


def _literals(inst: MInst, subtarget: Subtarget) -> Violation | None:
    has_room = (
        inst.family in (Family.SALU, Family.WITH_CONSTANT)
        or inst.encoding == "e32"
        or (inst.encoding == "e64" and subtarget.vop3_literal)
    )
    literals = _literal_sources(inst, subtarget)
    for index in literals:
        # How a literal would widen to 64 bits, or spread over two halves, depends on the opcode.
        type_ = inst.opcode.sources[index]
        is_another = inst.sources[index].value != inst.sources[literals[0]].value
        if not has_room or type_.bits > 32 or type_.lanes > 1 or is_another:
            return Violation("there is no room for this literal", index, "s")
    return None


def _constant_bus(inst: MInst, subtarget: Subtarget) -> Violation | None:
    """A vector instruction reads only so many different SGPRs and literals."""
    opcode, literals = inst.opcode, _literal_sources(inst, subtarget)
    limit = 1 if opcode.has_narrow_bus else subtarget.constant_bus_limit
    on_bus: set[Ref | Imm] = {VCC} if VCC in opcode.reads else set()
    # Lane masks cannot move to a VGPR, so they come first.
    for index in sorted(range(len(inst.sources)), key=lambda n: opcode.sources[n] is not MASK):
        value = inst.sources[index].value
        if index != opcode.tied and (in_bank(value, "s") or index in literals):
            on_bus.add(value)
            if len(on_bus) > limit:
                return Violation("the constant bus is full", index, "v")
    return None
