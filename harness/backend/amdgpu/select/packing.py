"""Putting two halves into one register, where no mix instruction has done it already."""

from __future__ import annotations

from harness.backend.amdgpu.graph.combines.floats import is_canonical
from harness.backend.amdgpu.select.selector import Selector, Words, fusion
from harness.ir.values import Inst


@fusion.on("pack")
def pack_canonical_halves(node: Inst, s: Selector) -> Words | None:
    """pack x, y -> v_pack_b32_f16, when both are canonical: it would flush or quieten others."""
    are_canonical = all(isinstance(x, Inst) and is_canonical(x) for x in node.operands)
    if are_canonical and s.subtarget.packed_math:
        return s.result("v_pack_b32_f16", *map(s.modified, node.operands))
    return None
