"""Runs one function from its entry to its end."""

from __future__ import annotations

import numpy as np

from harness.verify.amdgpu import scalar, vector
from harness.verify.amdgpu.conventions import Convention, pack, unpack
from harness.verify.amdgpu.processors import Processor
from harness.verify.amdgpu.syntax import Instruction, Operand, instructions, operand
from harness.verify.amdgpu.transfers import ACCESS, Transfers
from harness.verify.amdgpu.wave import Wave
from harness.verify.environment import Environment
from harness.verify.inline_asm import InlineAsm
from harness.verify.model import scalars
from harness.verify.model.behaviour import Differs, Event, NotChecked, Seen
from harness.verify.model.world import World
from harness.verify.refinement import Comparison


def emulate(
    body: str, environment: Environment, world: World, comparison: Comparison
) -> tuple[list[Seen], list[Event]]:
    """The results, and every access, since the text does not say which ones are volatile."""
    wave, source = Wave(Processor(environment), environment, world), comparison.source
    wave.judged = comparison.judged
    convention = Convention(wave, environment)
    convention.enter()
    transfers = Transfers(wave, [event for event in source.trace if event.kind == "load"])
    calls = (inst for inst in environment.function if inst.callee.startswith("asm "))
    statements = list(map(InlineAsm.of, calls))

    target: Operand | None = None
    for wave.position, inst in enumerate(instructions(body)):
        wave.doing = f"'{inst.text}'"
        if inst.name in ("s_endpgm", "s_setpc_b64"):
            target = inst.operands[0] if inst.name == "s_setpc_b64" else None
            break
        try:
            _execute(wave, inst, transfers, statements)
        except (ValueError, TypeError, IndexError, KeyError):  # the wrong operands for its name
            raise inst.unsupported() from None
    else:
        if environment.is_kernel:
            raise Differs("it runs past its end")
    wave.doing = "the return"
    return convention.leave(target), wave.events


def _execute(
    wave: Wave, inst: Instruction, transfers: Transfers, statements: list[InlineAsm]
) -> None:
    if ACCESS.fullmatch(inst.name):
        transfers.execute(inst)
    elif inst.name.startswith("v_"):
        vector.execute(wave, inst)
    elif inst.name.startswith("s_"):
        scalar.execute(wave, inst)
    elif inst.name == "asm":
        _inline_asm(wave, inst, statements)
    else:
        raise inst.unsupported()


def _inline_asm(wave: Wave, inst: Instruction, statements: list[InlineAsm]) -> None:
    """The first of the IR's remaining statements that has this text gives the operands' types."""
    for asm in statements:
        if (printed := asm.operands_in(inst.text)) is not None:
            break
    else:
        raise NotChecked(f"cannot find the asm statement '{inst.text}' in the IR")
    statements.remove(asm)
    observed: list[Seen] = []
    for number, value in asm.observed.items():
        place, types = operand(printed[number]), scalars.scalar_types(value.type)
        if place.bank:
            words = [
                wave.word(register) >> 16 * (place.half == "h") for register in place.registers
            ]
        else:
            words = [wave.read(place, 64) >> shift & 0xFFFF_FFFF for shift in (0, 32)]
        names = scalars.names(f"${number}", value.type)
        observed += map(Seen, names, types, unpack(value.type, words))
    if asm.has_side_effects:
        wave.events.append(Event(asm.kind, inst.text, np.ones(wave.count, bool), observed))
    if results := [result.bits for result in asm.results(wave.inputs, observed)]:
        place = operand(printed[0])
        if place.half:
            raise inst.unsupported()
        for register, word in zip(place.registers, pack(wave, asm.type, results, inst.text)):
            wave.set_word(register, word)
