"""When each word of each register holds a value that will still be read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from harness.backend.amdgpu.machine.mir import MBlock, MFunction
from harness.backend.amdgpu.machine.registers import FILES, Modified, Ref, Word

# A set of program points as an integer: one before each instruction, and one at each block's end.
LiveRange = int
_Words = defaultdict[MBlock, set[Word]]


def live_ranges(function: MFunction) -> defaultdict[Word, LiveRange]:
    """A physical register does not carry a value from one block to another."""
    ranges: defaultdict[Word, LiveRange] = defaultdict(int)
    live_in, live_out = _across_blocks(function)
    first = 0
    for block in function.blocks:
        born = dict.fromkeys(live_in[block], first)
        for position, inst in enumerate(block.instructions, first):
            if inst.opcode.name == "return":
                # What it returns was copied just before; anything else in those registers is undef.
                reads = [word for word in inst.reads() if word in born]
            else:
                reads = inst.reads()
            for word in reads:
                start = born.get(word, first if word[0].is_physical else None)
                if start is not None:
                    ranges[word] |= (2 << position) - (1 << start)
            for word in inst.writes():
                born[word] = position + (not inst.early_clobber)
                ranges[word] |= (4 << position) - (1 << born[word])
        end = first + len(block.instructions)
        for word in live_out[block] & born.keys():
            ranges[word] |= (2 << end) - (1 << born[word])
        first = end + 1
    return ranges


def _across_blocks(function: MFunction) -> tuple[_Words, _Words]:
    """The words that are live into each block and out of it, on a way from a write to a read."""
    live_in: _Words = defaultdict(set)
    live_out: _Words = defaultdict(set)
    if len(function.blocks) == 1:
        return live_in, live_out
    readers: defaultdict[Word, list[MBlock]] = defaultdict(list)  # before any write of their own
    writers: defaultdict[Word, set[MBlock]] = defaultdict(set)
    for block in function.blocks:
        for inst in block.instructions:
            for word in inst.reads():
                if not word[0].is_physical and block not in writers[word]:
                    readers[word].append(block)
            for word in inst.writes():
                writers[word].add(block)
    predecessors = {bank: defaultdict[MBlock, list[MBlock]](list) for bank in FILES}
    for bank, found in predecessors.items():
        for block in function.blocks:
            for successor in block.edges(bank):
                found[successor].append(block)
    for word, work in readers.items():
        bank, wanted = word[0].bank, set()
        while work:
            if (block := work.pop()) not in wanted:
                wanted.add(block)
                work += (each for each in predecessors[bank][block] if each not in writers[word])
        work = list(writers[word])
        while work:
            block = work.pop()
            for successor in wanted.intersection(block.edges(bank)):
                live_out[block].add(word)
                if word not in live_in[successor]:
                    live_in[successor].add(word)
                    work.append(successor)
    return live_in, live_out


def rename(function: MFunction, renamed: Callable[[Ref], Ref]) -> None:
    """Rename every operand, and drop the copies that then do nothing."""
    for block in function.blocks:
        for inst in block.instructions:
            inst.results = list(map(renamed, inst.results))
            inst.sources = [
                Modified(renamed(value) if isinstance(value, Ref) else value, neg, absolute, select)
                for value, neg, absolute, select in inst.sources
            ]
        block.instructions = [
            inst
            for inst in block.instructions
            if not (inst.is_copy and inst.results[0] == inst.sources[0].value)
        ]
