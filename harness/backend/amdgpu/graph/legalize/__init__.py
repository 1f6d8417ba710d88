"""Expands each node that the subtarget has no instruction for into nodes that it has."""

from harness.backend.amdgpu.graph.legalize import (
    conversions,
    division,
    elementary,
    floats,
    integers,
)
from harness.backend.amdgpu.graph.nodes import Graph, GraphBuilder
from harness.ir.values import Inst, Value


def legalize(graph: Graph, b: GraphBuilder) -> None:
    b.worklist = dict.fromkeys(reversed(list(graph.function)))
    while b.worklist:
        node, _ = b.worklist.popitem()
        b.position = node
        if node.block and (expansion := _expand(node, b)):
            b.replace(node, expansion)
    b.legalized = True


def _expand(node: Inst, b: GraphBuilder) -> Value | None:
    return (
        conversions.expand(node, b)
        or division.expand(node, b)
        or integers.expand(node, b)
        or floats.expand(node, b)
        or elementary.expand(node, b)
    )
