"""Forming multiply-adds."""

from __future__ import annotations

from collections.abc import Iterator

from harness.backend.amdgpu.graph.legalize.floats import has_fast_fma, has_mad
from harness.backend.amdgpu.graph.nodes import GraphBuilder, combine
from harness.ir.types import F16, F32
from harness.ir.values import Inst, Value


def _terms(node: Inst) -> Iterator[tuple[Inst, bool, Value, bool]]:
    """Each way to read a sum as (term, is it negated, other term, is that negated)."""
    x, y = node.operands
    subtracts = node.op == "fsub"
    for term, negated, other, other_negated in ((x, False, y, subtracts), (y, subtracts, x, False)):
        while isinstance(term, Inst) and term.op == "fneg":
            term, negated = term.operands[0], not negated
        if isinstance(term, Inst):
            yield term, negated, other, other_negated


def _signed(x: Value, negated: bool, b: GraphBuilder) -> Value:
    return b.negate(x) if negated else x


@combine.on("fadd", "fsub")
def multiply_add(node: Inst, b: GraphBuilder) -> Value | None:
    """x * y + z -> fma x, y, z, with contract on both; or fmad, which rounds alike."""
    if not b.legalized or node.type.lanes > 1:
        return None
    for product, negated, z, z_negated in _terms(node):
        if product.op != "fmul":
            continue
        flags = node.flags & product.flags
        if has_mad(b, node.type) and not ("contract" in flags and has_fast_fma(b, node.type)):
            op = "fmad"
        elif "contract" in flags and has_fast_fma(b, node.type) and product.has_one_use:
            op = "fma"
        else:
            continue
        x, y = product.operands
        return b.op(op, _signed(x, negated, b), y, _signed(z, z_negated, b), flags=flags)
    return None


@combine.on("fadd", "fsub")
def mix_through_fpext(node: Inst, b: GraphBuilder) -> Value | None:
    """fpext (x * y) + z -> fma (fpext x), (fpext y), z, where a mix instruction extends for free.

    That skips rounding the product to half, which only contract on both operations allows.
    """
    has_mix = b.subtarget.fma_mix or (b.subtarget.mad_mix and has_mad(b, F32))
    if not has_mix or node.type is not F32 or "contract" not in node.flags:
        return None
    for extension, negated, z, z_negated in _terms(node):
        product = extension.operands[0] if extension.op == "fpext" else None
        if isinstance(product, Inst) and product.op == "fneg":
            product, negated = product.operands[0], not negated
        match product:
            case Inst("fmul", factors) if product.type is F16 and "contract" in product.flags:
                x, y = (b.cast("fpext", factor, F32) for factor in factors)
                op, flags = "fma" if b.subtarget.fma_mix else "fmad", node.flags & product.flags
                return b.op(op, _signed(x, negated, b), y, _signed(z, z_negated, b), flags=flags)
    return None
