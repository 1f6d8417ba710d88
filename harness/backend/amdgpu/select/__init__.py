"""Instruction selection: a one-to-one table, and fusions on top of it that are rules."""

from harness.backend.amdgpu.graph.nodes import Graph
from harness.backend.amdgpu.machine.mir import MBlock, MFunction, remove_dead_code
from harness.backend.amdgpu.select.selector import Selector, fusion
from harness.backend.amdgpu.select.table import select_node
from harness.backend.amdgpu.target.unit import Unit
from harness.backend.rules import Switchboard


def select(graph: Graph, unit: Unit, board: Switchboard) -> MFunction:
    """Every node is selected; those that a fusion looked through then go as dead code."""
    s = Selector(graph, unit, board)
    for node in graph.block:
        s.selected[node] = fusion.apply(node.op, node, s, board) or select_node(node, s)
    block = MBlock(unit.function.blocks[0].name, s.code)
    remove_dead_code(block)
    return MFunction(unit, [block])
