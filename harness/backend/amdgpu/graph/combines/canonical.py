"""Common subexpressions, operand order, and taking apart what was just put together."""

from __future__ import annotations

from harness.backend.amdgpu.analysis.known_bits import all_ones
from harness.backend.amdgpu.graph.nodes import (
    COMMUTATIVE,
    Detailed,
    GraphBuilder,
    combine,
    is_pinned,
)
from harness.backend.amdgpu.graph.predicates import INVERSE
from harness.backend.rules import ANY_OP
from harness.ir.values import Const, Inst, Undef, Value


def _expression(node: Inst) -> object:
    detail = node.detail if isinstance(node, Detailed) else None
    return node.op, node.type, node.predicate, node.flags, detail, *node.operands


@combine.on(ANY_OP)
def common_subexpression(node: Inst, b: GraphBuilder) -> Value | None:
    """f(x) ... f(x) -> one f(x), unless it touches memory. Placement then makes it dominate."""
    if is_pinned(node):
        return None
    key = _expression(node)
    twin = b.expressions.setdefault(key, node)
    if twin is node:
        return None
    if twin.block and _expression(twin) == key:
        return twin
    b.expressions[key] = node  # the recorded node has since been changed or erased
    return None


@combine.on(*COMMUTATIVE, "fma", "fmad", "fmuladd")
def constant_to_right(node: Inst, b: GraphBuilder) -> Value | None:
    """K op x -> x op K, so that other rules need to look on one side only."""
    x, y, *rest = node.operands
    if isinstance(x, Const) and not isinstance(y, Const):
        return b.like(node, y, x, *rest)
    return None


@combine.on("bitcast")
def bitcast_chain(node: Inst, b: GraphBuilder) -> Value | None:
    """bitcast (bitcast x) -> bitcast x; a constant or undef just changes its type."""
    match node.operands[0]:
        case Inst("bitcast", [x]):
            return b.cast("bitcast", x, node.type)
        case Const(bits):
            return Const(node.type, bits & all_ones(node.type.bits))
        case Undef():
            return Undef(node.type)
    return None


@combine.on("part")
def part_of_build(node: Inst, b: GraphBuilder) -> Value | None:
    """part (build words), n -> words[n], also for a constant and through a bitcast."""
    whole, index = node.operands
    assert isinstance(index, Const)
    match whole:
        case Inst("build", words):
            return words[index.bits]
        case Inst("bitcast", [x]):
            return b.part(x, index.bits)
        case Const(bits):
            return Const.of_int(node.type, bits >> 32 * index.bits)
        case Undef():
            return Undef(node.type)
    return None


@combine.on("build")
def build_of_parts(node: Inst, b: GraphBuilder) -> Value | None:
    """build (part x, 0), (part x, 1)... -> x."""
    match node.operands:
        case [Const(low), Const(high)]:
            return Const(node.type, low | high << 32)
        case [Inst("part", [whole, _]), *_] if whole.type.bits == node.type.bits:
            for position, word in enumerate(node.operands):
                match word:
                    case Inst("part", [x, Const(index)]) if x is whole and index == position:
                        continue
                return None
            return b.cast("bitcast", whole, node.type)
    return None


@combine.on("select")
def select_decided(node: Inst, b: GraphBuilder) -> Value | None:
    """select true, x, y -> x; select c, x, x -> x."""
    condition, x, y = node.operands
    if isinstance(condition, Const):
        return x if condition.bits else y
    return x if x == y else None


@combine.on("select")
def select_constant_last(node: Inst, b: GraphBuilder) -> Value | None:
    """select (a < b), K, x -> select !(a < b), x, K.

    The short v_cndmask takes a constant only as its false operand.
    """
    match node.operands:
        case [Inst("icmp" | "fcmp", compared) as comparison, Const() as constant, x] if (
            comparison.has_one_use and not isinstance(x, Const)
        ):
            predicate = INVERSE[comparison.op][comparison.predicate]
            return b.select(b.compare(predicate, *compared), x, constant)
    return None
