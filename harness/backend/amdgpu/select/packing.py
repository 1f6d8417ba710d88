"""Putting two halves into one register, where no mix instruction has done it already."""

from __future__ import annotations

from harness.backend.amdgpu.graph.combines.floats import is_canonical
from harness.backend.amdgpu.select.selector import Selector, Words, fusion
from harness.ir.values import Const, Inst


@fusion.on("pack")
def pack_canonical_halves(node: Inst, s: Selector) -> Words | None:
    """pack x, y -> v_pack_b32_f16, when both are canonical: it would flush or quieten others."""
    are_canonical = all(isinstance(x, Inst) and is_canonical(x) for x in node.operands)
    if are_canonical and s.subtarget.packed_math:
        return s.result("v_pack_b32_f16", *map(s.modified, node.operands))
    return None


@fusion.on("pack")
def pack_by_permuting(node: Inst, s: Selector) -> Words | None:
    """pack x, y -> v_perm_b32, which picks either half of two registers."""
    if not s.subtarget.packed_math:
        return None
    sources, selector = [], 0
    for position, half in enumerate(node.operands):
        index = 0
        match half:
            case Inst("lane", [pair, Const(index)]):
                half = pair
        sources.append(s.words(half))
        first_byte = 4 * position + 2 * index
        selector |= (first_byte | first_byte + 1 << 8) << 16 * position
    if any(s.is_scalar(source) for source in sources):
        return None
    return s.result("v_perm_b32", *reversed(sources), selector)
