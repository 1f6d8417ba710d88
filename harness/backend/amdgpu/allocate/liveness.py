"""When each word of each register holds a value that will still be read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

from harness.backend.amdgpu.machine.mir import MInst
from harness.backend.amdgpu.machine.registers import Ref, Source, Word

# A set of program points as an integer. Bit n is the point just before instruction n.
LiveRange = int


def live_ranges(code: Sequence[MInst]) -> defaultdict[Word, LiveRange]:
    ranges: defaultdict[Word, LiveRange] = defaultdict(int)
    born: dict[Word, int] = {}
    for position, inst in enumerate(code):
        if inst.opcode.name == "return":
            # What it returns was copied just before; anything else in those registers is undef.
            reads = [word for word in inst.reads() if word in born]
        else:
            reads = inst.reads()
        for word in reads:
            start = born.get(word, 0 if word[0].is_physical else None)
            if start is not None:
                ranges[word] |= (2 << position) - (1 << start)
        for word in inst.writes():
            born[word] = position + (not inst.early_clobber)
            ranges[word] |= (4 << position) - (1 << born[word])
    return ranges


def rename(code: Sequence[MInst], renamed: Callable[[Ref], Ref]) -> list[MInst]:
    """Rename every operand, and drop the copies that then do nothing."""
    for inst in code:
        inst.results = list(map(renamed, inst.results))
        inst.sources = [
            Source(renamed(value) if isinstance(value, Ref) else value, neg, absolute, select)
            for value, neg, absolute, select in inst.sources
        ]
    return [
        inst for inst in code if not (inst.is_copy and inst.results[0] == inst.sources[0].value)
    ]
