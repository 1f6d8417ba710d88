"""Settles which products may be fused into sums, before any rule has changed the graph.

In `(x * y) * -1.0 + z`, the product is rounded. Once a rule has dropped the operation in between,
nothing else would tell the sum so.
"""

from __future__ import annotations

from harness.backend.amdgpu.graph.nodes import Graph
from harness.ir.types import VOID
from harness.ir.values import Const, Inst


def limit_contraction(graph: Graph) -> None:
    for node in graph.function:
        if node.op == "fmul" and "contract" in node.flags and not _feeds_only_sums(node):
            node.flags -= {"contract"}


def _feeds_only_sums(product: Inst) -> bool:
    values, seen = [product], {product}
    for value in values:
        for user in set(value.users) - seen:
            seen.add(user)
            if _passes_products_on(user):
                values.append(user)
            elif not (_is_only_handed_over(user) or _is_fusing_sum(user)):
                return False
    return True


def _passes_products_on(node: Inst) -> bool:
    match node:
        case Inst("fsub", [Const(bits, number=0), _]):
            return bits != 0  # from -0.0, it is an fneg of old
    return node.op in ("fneg", "fpext", "fptrunc", "pack", "lane")


def _is_only_handed_over(node: Inst) -> bool:
    """To memory or the caller."""
    users = node.users if node.op == "bitcast" else [node]
    return all(user.type is VOID for user in users)


def _is_fusing_sum(node: Inst) -> bool:
    """One with a zero may be dropped itself."""
    if node.op not in ("fadd", "fsub") or "contract" not in node.flags:
        return False
    return not any(isinstance(x, Const) and x.number == 0 for x in node.operands)
