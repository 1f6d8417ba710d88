"""Two required passes that move operands to where their instructions need them."""

from __future__ import annotations

from harness.backend.amdgpu.machine.legality import operand_size, violation
from harness.backend.amdgpu.machine.mir import MBlock, MFunction, MInst, copies
from harness.backend.amdgpu.machine.registers import Imm, Ref, Register, in_bank
from harness.backend.amdgpu.target.unit import Unit

_Move = tuple[Ref | Imm, str, int]  # an operand, and the bank and size that it moves to


def legalize_operands(function: MFunction) -> None:
    """Move each literal or SGPR that its instruction cannot take: to an SGPR if that will do."""
    for block in function.blocks:
        _legalize(block, function.unit)


def _legalize(block: MBlock, unit: Unit) -> None:
    subtarget = unit.subtarget
    code: list[MInst] = []
    moved: dict[_Move, tuple[Ref, int]] = {}
    for inst in block.instructions:
        original = [source.value for source in inst.sources]
        pending: dict[_Move, Ref] = {}
        while illegal := violation(inst, subtarget):
            assert illegal.bank, f"selected an illegal {inst.opcode.name}: {illegal.message}"
            size = operand_size(inst.opcode.sources[illegal.source], subtarget)
            key = original[illegal.source], illegal.bank, size
            register, when = moved.get(key, (None, 0))
            if register is None or len(code) - when > unit.reuse_distance:
                register = Register(illegal.bank, size).whole
                register = pending.setdefault(key, register)
            inst.sources[illegal.source] = inst.sources[illegal.source]._replace(value=register)
        # A literal may have passed through an SGPR on its way to a VGPR; only the last counts.
        for key, register in pending.items():
            if any(source.value == register for source in inst.sources):
                register.register.is_undefined = (
                    isinstance(key[0], Ref) and key[0].register.is_undefined
                )
                code += copies(register, key[0])
                moved[key] = register, len(code)
        code.append(inst)
    block.instructions = code


def tie_operands(function: MFunction) -> None:
    """Copy each tied source into the result's register. From here on the code is not SSA."""
    for block in function.blocks:
        _tie(block)


def _tie(block: MBlock) -> None:
    code: list[MInst] = []
    for inst in block.instructions:
        if (tied := inst.opcode.tied) is not None:
            (result,) = inst.results
            value = inst.sources[tied].value
            moves = copies(result, value)
            result.register.is_undefined = not moves
            code += moves
            # Other readers of the value use the copy too, so that the original can die here.
            inst.sources = [
                source._replace(value=result)
                if index == tied or (source.value == value and in_bank(value, "v"))
                else source
                for index, source in enumerate(inst.sources)
            ]
        code.append(inst)
    block.instructions = code
