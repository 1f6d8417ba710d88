"""-verify-machineinstrs: checks that a pass left the function well-formed."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum

from harness.backend.amdgpu.machine.legality import operand_size, violation
from harness.backend.amdgpu.machine.mir import MFunction, MInst
from harness.backend.amdgpu.machine.opcodes import Family
from harness.backend.amdgpu.machine.registers import SGPRS, VCC, VGPRS, Ref
from harness.backend.amdgpu.target import abi
from harness.backend.amdgpu.target.subtarget import Subtarget


class Form(IntEnum):
    """What holds of a function from some pass on."""

    SELECTED = 1  # operands have the right sizes, and are written before they are read
    LEGAL = 2  # every operand is one that its instruction can encode
    TIED = 3  # a tied source is the result's own register
    ALLOCATED = 4  # registers are physical, and the function's to overwrite


class Verifier:
    """Checks one function again and again. Most passes leave most instructions as they were."""

    def __init__(self, function: MFunction) -> None:
        self.function = function
        self.subtarget = function.unit.subtarget
        self.owned = {bank: abi.allocatable(function.unit, bank) for bank in "vs"}
        self.sound: dict[object, Form] = {}  # the form up to which each has been checked

    def problems(self, form: Form) -> Iterator[tuple[MInst, str]]:
        written = {VGPRS, SGPRS}
        for inst in self.function:
            key = inst.opcode, inst.encoding, inst.clamp, *inst.results, None, *inst.sources
            if (checked := self.sound.get(key, 0)) < form:
                for message in self._faults(inst, checked, form):
                    yield inst, message
                self.sound[key] = form
            for value, _, _, _ in inst.sources:
                if isinstance(value, Ref) and not (
                    value.register in written
                    or value.register.is_undefined
                    or value.register.is_variable
                ):
                    yield inst, "a register is read before it is written"
            for result in inst.results:
                written.add(result.register)

    def _faults(self, inst: MInst, checked: int, form: Form) -> Iterator[str]:
        if checked < Form.SELECTED:
            yield from _shape(inst, self.subtarget)
        if checked < Form.LEGAL <= form and (illegal := violation(inst, self.subtarget)):
            yield illegal.message
        tied = inst.opcode.tied
        if form >= Form.TIED and tied is not None and inst.sources[tied].value != inst.results[0]:
            yield "a tied source differs from the result"
        if form >= Form.ALLOCATED:
            if not all(register.is_physical for register, _ in inst.reads() + inst.writes()):
                yield "a virtual register is left"
            for register, offset in inst.writes():
                is_special = register.bank == "s" and offset >= VCC.offset
                if register.is_physical and not (is_special or offset in self.owned[register.bank]):
                    yield f"{register.bank}{offset} is not the function's to overwrite"


def _shape(inst: MInst, subtarget: Subtarget) -> Iterator[str]:
    opcode, operands = inst.opcode, [*inst.results, *(source.value for source in inst.sources)]
    for operand in operands:
        if isinstance(operand, Ref):
            if operand.offset % subtarget.alignment(operand.register.bank, operand.size):
                yield "a run of registers is misaligned"
            if operand.offset + operand.size > operand.register.size:
                yield "an operand overruns its register"
    if inst.family in (Family.PSEUDO, Family.CONTROL):
        return
    if (len(inst.results), len(inst.sources)) != (len(opcode.results), len(opcode.sources)):
        yield "the number of operands is wrong"
    for type_, operand in zip(opcode.results + opcode.sources, operands):
        if isinstance(operand, Ref) and operand.size != operand_size(type_, subtarget):
            yield f"an operand of {operand.size} words stands for {type_}"
    for index, result in enumerate(inst.results[: len(opcode.results)]):
        if result.register.bank != opcode.result_bank(index):
            yield "a result is in the wrong bank"
