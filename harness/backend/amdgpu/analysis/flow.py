"""The shape of a function's control flow: dominators, loops, and an order for its blocks."""

from __future__ import annotations

from harness.backend.amdgpu.target.unit import Unsupported
from harness.ir import cfg
from harness.ir.values import Block, Function


class Flow:
    """Of the blocks that can be reached."""

    def __init__(self, function: Function) -> None:
        order = cfg.reverse_postorder(function)
        self.loops = cfg.loop_nests(order)  # the headers around each block, outermost first
        number = {block: n for n, block in enumerate(order)}

        def rank(block: Block) -> tuple[bool, list[int]]:
            return not cfg.successors(block), [number[b] for b in (*self.loops[block], block)]

        # Each block comes before its successors, but for back edges. A loop's blocks stand
        # together, and those that end the function come last.
        self.order = sorted(order, key=rank)
        self.dominator: dict[Block, Block] = {}  # the closest, other than the block itself
        self.depth = {order[0]: 0}  # in the tree of those
        for block in order:
            if block in self.dominator:
                self.depth[block] = self.depth[self.dominator[block]] + 1
            for successor in cfg.successors(block):
                if number[successor] > number[block]:
                    known = self.dominator.get(successor, block)
                    self.dominator[successor] = self.common_dominator(known, block)
                elif self.common_dominator(successor, block) is not successor:
                    raise Unsupported("a loop with more than one entry", block.end.previous)

    def common_dominator(self, first: Block, second: Block) -> Block:
        while first is not second:
            if self.depth[first] < self.depth[second]:
                first, second = second, first
            first = self.dominator[first]
        return first

    def dominators(self, block: Block) -> list[Block]:
        """From the block itself up to the entry."""
        found = [block]
        while found[-1] in self.dominator:
            found.append(self.dominator[found[-1]])
        return found
