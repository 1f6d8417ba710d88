"""Takes out the jumps that the order of the blocks makes needless.

Until now each block has ended in a branch to each of its successors.
"""

from __future__ import annotations

from collections import Counter
from itertools import accumulate, pairwise

from harness.backend.amdgpu.machine.mir import MBlock, MFunction
from harness.backend.amdgpu.machine.opcodes import OPCODES
from harness.backend.amdgpu.target.unit import Unsupported

# A branch reaches 2^15 words, and waits and padding have yet to come between the instructions.
_REACH = 2**15 // 4


def simplify_branches(function: MFunction) -> None:
    for block in function.blocks:
        for inst in block.instructions[-2:]:
            if inst.target:
                inst.detail = _past_jumps(inst.target)
        block.successors = [inst.target for inst in block.instructions[-2:] if inst.target]
    entries = Counter(function.blocks[:1])
    for block in function.blocks:
        entries.update(block.successors if block in entries else ())
    kept: list[MBlock] = []
    for block in filter(entries.__contains__, function.blocks):
        if kept and kept[-1].successors == [block] and entries[block] == 1:
            last = kept[-1]
            last.instructions[-1:] = block.instructions
            last.name, last.successors = last.name or block.name, block.successors
        else:
            kept.append(block)
    function.blocks = kept
    for block, following in pairwise(kept):
        _fall_through(block, following)
    _check_reach(kept)


def _past_jumps(block: MBlock) -> MBlock:
    seen = set()
    while block not in seen and block.instructions[0].opcode.name == "s_branch":
        seen.add(block)
        block = block.instructions[0].target or block
    for each in seen:  # so that no chain is followed twice
        each.instructions[0].detail = block
    return block


def _fall_through(block: MBlock, following: MBlock) -> None:
    if len(block.successors) == 2 and block.successors[0] is following:
        branch, jump = block.instructions[-2:]
        branch.opcode = OPCODES[branch.opcode.opposite]
        branch.detail, jump.detail = jump.detail, branch.detail
    while block.instructions and block.instructions[-1].target is following:
        block.instructions.pop()


def _check_reach(blocks: list[MBlock]) -> None:
    starts = dict(zip(blocks, accumulate((len(b.instructions) for b in blocks), initial=0)))
    for block in blocks:
        end = starts[block] + len(block.instructions)
        if any(abs(starts[successor] - end) > _REACH for successor in block.successors):
            raise Unsupported(f"a branch over more than {_REACH:,} instructions")
