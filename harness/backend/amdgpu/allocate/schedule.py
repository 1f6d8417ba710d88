"""List scheduling, before and after register allocation.

The next instruction is the one that stalls least, then the one with the longest path behind it,
then the earliest. Loads therefore rise, and their users sink.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby

from harness.backend.amdgpu.machine.latency import latency
from harness.backend.amdgpu.machine.mir import MFunction, MInst
from harness.backend.amdgpu.machine.opcodes import MEMORY, Family
from harness.backend.amdgpu.machine.registers import Ref, Word
from harness.backend.amdgpu.target.subtarget import Subtarget

# No instruction moves further than this, which bounds both the time and the register pressure.
_WINDOW = 48


@dataclass(eq=False)
class _Node:
    inst: MInst
    index: int
    latency: int
    successors: list[tuple[_Node, int]] = field(default_factory=list)  # each with its delay
    waiting_for: int = 0
    height: int = 0  # the longest path from here to the end
    ready_at: int = 0

    def precedes(self, other: _Node, delay: int = 0) -> None:
        if other is not self:
            self.successors.append((other, delay))
            other.waiting_for += 1


def schedule(function: MFunction) -> None:
    if function.unit.is_frugal:
        return
    for block in function.blocks:
        scheduled: list[MInst] = []
        for is_fixed, group in groupby(block.instructions, _is_fixed):
            region = list(group)
            for start in range(0, len(region), _WINDOW):
                window = region[start : start + _WINDOW]
                if not is_fixed and len(window) > 1:
                    window = _order(window, function.unit.subtarget)
                scheduled += window
        block.instructions = scheduled


def _is_fixed(inst: MInst) -> bool:
    """Changes of mode or EXEC, and asm, are barriers. Arguments and results stay at their ends."""
    if not inst.is_copy:
        return inst.family in (Family.CONTROL, Family.CACHE, Family.PSEUDO) or inst.sets_exec
    operands = inst.results[0], inst.sources[0].value
    return any(isinstance(operand, Ref) and operand.register.is_physical for operand in operands)


def _dependences(code: list[MInst], subtarget: Subtarget) -> list[_Node]:
    nodes = [_Node(inst, index, latency(inst, subtarget)) for index, inst in enumerate(code)]
    writer: dict[Word | str, _Node] = {}
    readers: defaultdict[Word | str, list[_Node]] = defaultdict(list)
    for node in nodes:
        inst = node.inst
        for word in (read := inst.reads()):
            if word in writer:
                writer[word].precedes(node, writer[word].latency)
            readers[word].append(node)
        written: list[Word | str] = [*inst.writes()]
        # Lane masks take turns, so that each can have vcc and with it a short encoding.
        if any(register.is_mask for register, _ in read):
            readers["mask"].append(node)
        if any(result.register.is_mask for result in inst.results):
            written.append("mask")
        if inst.opcode.is_store or inst.is_volatile or inst.family is Family.EXPORT:
            written.append("memory")
        elif inst.family in MEMORY:
            if "memory" in writer:
                writer["memory"].precedes(node)
            readers["memory"].append(node)
        for place in written:
            for earlier in readers.pop(place, []) + ([writer[place]] if place in writer else []):
                earlier.precedes(node)
            writer[place] = node
    for node in reversed(nodes):
        own = node.latency - 1 if node.inst.results else 0
        node.height = max([own, *(after.height + delay for after, delay in node.successors)])
    return nodes


def _order(code: list[MInst], subtarget: Subtarget) -> list[MInst]:
    ready = [node for node in _dependences(code, subtarget) if not node.waiting_for]
    ordered, cycle = [], 0
    while ready:
        node = min(ready, key=lambda n: (max(n.ready_at, cycle), -n.height, n.index))
        ready.remove(node)
        ordered.append(node.inst)
        cycle = max(cycle, node.ready_at)
        for after, delay in node.successors:
            after.ready_at = max(after.ready_at, cycle + delay)
            after.waiting_for -= 1
            if not after.waiting_for:
                ready.append(after)
        cycle += 1
    return ordered
