"""Gives each node without effects its place, wherever rules have left it.

It goes to the last block that dominates its users, or from there out of the loops that its operands
allow. Within a block, it stands before its first user.
"""

from __future__ import annotations

from collections.abc import Iterator

from harness.backend.amdgpu.analysis.divergence import Divergence
from harness.backend.amdgpu.analysis.flow import Flow
from harness.backend.amdgpu.graph.nodes import Graph, is_pinned
from harness.ir.values import Block, Inst


def place(graph: Graph, hoists: bool) -> None:
    if len(graph.function.blocks) > 1:
        _choose_blocks(graph, hoists)
    for block in graph.function.blocks:
        _order_within(block)


def isolate_loop_results(graph: Graph, divergence: Divergence) -> None:
    """What is used after a divergent loop is kept for each lane as it was when that lane left."""
    if not any(graph.flow.loops.values()):
        return
    for node in list(graph.function):
        late = [
            user
            for user in node.users
            if user.block and divergence.leaves_divergent_loop(node, user.block)
        ]
        if late:
            kept = Inst("per_lane", node.type, [node])
            kept.insert_before(node.next)
            divergence.mark(kept)
            for user in late:
                user.set_operands([kept if x is node else x for x in user.operands])


def _choose_blocks(graph: Graph, hoists: bool) -> None:
    flow, floating = graph.flow, _operands_first(graph)
    earliest: dict[Inst, int] = {}  # as a depth in the tree of dominators
    for node in floating:
        operands = (x for x in node.operands if isinstance(x, Inst) and x.block)
        depths = (earliest[x] if x in earliest else flow.depth[_block(x)] for x in operands)
        earliest[node] = max(depths, default=0)
    for node in reversed(floating):
        best = block = _common_dominator(flow, _blocks_of_uses(node))
        while hoists and flow.loops[best] and flow.depth[block] > earliest[node]:
            block = flow.dominator[block]
            if len(flow.loops[block]) < len(flow.loops[best]):
                best = block
        if best is not node.block:
            node.unlink()
            node.insert_before(best.end.previous)


def _block(node: Inst) -> Block:
    assert node.block
    return node.block


def _blocks_of_uses(node: Inst) -> Iterator[Block]:
    for user in node.users:
        if user.op != "phi":
            yield _block(user)
            continue
        for value, predecessor in zip(user.operands[::2], user.operands[1::2]):
            if value is node and isinstance(predecessor, Block):
                yield predecessor


def _common_dominator(flow: Flow, blocks: Iterator[Block]) -> Block:
    found = next(blocks)
    for block in blocks:
        found = flow.common_dominator(found, block)
    return found


def _operands_first(graph: Graph) -> list[Inst]:
    done: dict[Inst, None] = {}
    pending = [node for node in graph.function if not is_pinned(node)]
    while pending:
        operands = (x for x in pending[-1].operands if isinstance(x, Inst))
        if missing := [x for x in operands if x not in done and not is_pinned(x)]:
            pending += missing
        else:
            done[pending.pop()] = None
    return list(done)


def _order_within(block: Block) -> None:
    """Move each node that stands after one of its users to just before the first of them."""
    placed: set[Inst] = set()
    for root in list(block):
        pending = [root]
        while pending:
            node = pending[-1]
            operands = () if node.op == "phi" else node.operands
            own = (x for x in operands if isinstance(x, Inst) and x.block is block)
            if missing := [x for x in own if x not in placed]:
                pending += reversed(missing)
            elif pending.pop() not in placed:
                placed.add(node)
                node.unlink()
                block.append(node)
