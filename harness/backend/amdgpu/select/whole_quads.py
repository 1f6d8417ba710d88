"""Whole-quad mode: a sample takes derivatives from its neighbours, so they must compute too.

A pixel shader with such a sample switches on the helper lanes at its start. It switches them off
for each store, and for good as soon as no such sample is to come.
"""

from __future__ import annotations

from harness.backend.amdgpu.machine.mir import MFunction, MInst, on_masks
from harness.backend.amdgpu.machine.opcodes import Family
from harness.backend.amdgpu.machine.registers import EXEC, Register


def run_whole_quads(function: MFunction) -> None:
    blocks = function.blocks
    samples = [
        (number, position)
        for number, block in enumerate(blocks)
        for position, inst in enumerate(block.instructions)
        if inst.family is Family.IMAGE and inst.access.image and inst.access.image.takes_derivatives
    ]
    if not samples or function.unit.stage != "ps":
        return
    exec_ = EXEC._replace(size=function.unit.subtarget.mask_size)
    live = Register("s", exec_.size).whole
    # The last sample only needs its operands from the helpers.
    last, position = samples[-1]
    end = next((n for n in range(last, len(blocks)) if blocks[n].is_reached_once), len(blocks))
    for number, block in enumerate(blocks[: end + 1]):
        cut = len(block.instructions) if number < end else position if number == last else 0
        code: list[MInst] = []
        for inst in block.instructions[:cut]:
            if inst.opcode.is_store or inst.family is Family.EXPORT:
                saved = Register("s", exec_.size).whole
                code += [on_masks("and_saveexec", saved, live), inst, on_masks("mov", exec_, saved)]
            else:
                code.append(inst)
        if number == end:
            code.append(on_masks("and", exec_, exec_, live))
        block.instructions[:cut] = code
    blocks[0].instructions[:0] = [on_masks("mov", live, exec_), on_masks("wqm", exec_, exec_)]
