"""Instruction selection: a one-to-one table, and fusions on top of it that are rules."""

from harness.backend.amdgpu.analysis.divergence import Divergence
from harness.backend.amdgpu.graph.nodes import Graph
from harness.backend.amdgpu.machine.mir import MFunction, remove_dead_code
from harness.backend.amdgpu.select.control import Control
from harness.backend.amdgpu.select.selector import Selector, fusion
from harness.backend.amdgpu.select.table import select_node
from harness.backend.amdgpu.target.unit import Unit
from harness.backend.rules import Switchboard


def select(graph: Graph, divergence: Divergence, unit: Unit, board: Switchboard) -> MFunction:
    """Every node is selected; those that a fusion looked through then go as dead code."""
    s = Selector(graph, divergence, unit, board)
    control = Control(s)
    for stop in divergence.stops:
        control.enter(stop)
        if not stop.index:
            s.receive_arguments()
        for node in () if stop.ends_loop else stop.block:
            if node.op == "br":
                control.leave(stop, node)
            elif node.op == "phi":
                s.selected[node] = control.phi(node)
            else:
                s.selected[node] = fusion.apply(node.op, node, s, board) or select_node(node, s)
    function = MFunction(unit, control.blocks)
    remove_dead_code(function)
    return function
