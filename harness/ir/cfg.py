"""The control-flow graph of a function."""

from __future__ import annotations

from collections import defaultdict

from harness.ir.values import Block, Function


def successors(block: Block) -> list[Block]:
    return [operand for operand in block.end.previous.operands if isinstance(operand, Block)]


def reverse_postorder(function: Function) -> list[Block]:
    """The blocks that can be reached, each before its successors but for the edges of cycles."""
    entry, finished = function.blocks[0], []
    seen, stack = {entry}, [(entry, reversed(successors(entry)))]
    while stack:
        rest = stack[-1][1]
        if following := next((each for each in rest if each not in seen), None):
            seen.add(following)
            stack.append((following, reversed(successors(following))))
        else:
            finished.append(stack.pop()[0])
    return finished[::-1]


def loop_nests(order: list[Block]) -> dict[Block, dict[Block, None]]:
    """The headers of the loops that each block lies in, outermost first, as an ordered set."""
    number = {block: n for n, block in enumerate(order)}
    predecessors = defaultdict(list)
    for block in order:
        for following in successors(block):
            predecessors[following].append(block)
    nests: dict[Block, dict[Block, None]] = {block: {} for block in order}
    for header in order:
        work = [each for each in predecessors[header] if number[each] >= number[header]]
        while work:
            if header not in nests[block := work.pop()] and number[block] >= number[header]:
                nests[block][header] = None
                work += predecessors[block] if block is not header else []
    return nests


def is_irreducible(nests: dict[Block, dict[Block, None]]) -> bool:
    """Whether a loop can be entered elsewhere than at its header."""
    edges = ((block, target) for block in nests for target in successors(block))
    return any(nests[target].keys() - nests[block].keys() - {target} for block, target in edges)


def has_loops(function: Function) -> bool:
    return any(loop_nests(reverse_postorder(function)).values())
