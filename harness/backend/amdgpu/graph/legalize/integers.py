"""64-bit operations as pairs of words, and selects of what is not one register.

Addition, subtraction, comparison and most shifts stay whole: the hardware has those.
"""

from __future__ import annotations

from harness.backend.amdgpu.graph.nodes import GraphBuilder
from harness.backend.amdgpu.machine.words import word_count
from harness.ir.types import I1, I32, I64
from harness.ir.values import Const, Inst, Value

_PREFERS_FIRST = {"smin": "slt", "smax": "sgt", "umin": "ult", "umax": "ugt"}


def expand(node: Inst, b: GraphBuilder) -> Value | None:
    match node:
        case Inst("trunc", [x]):
            return b.part(x, 0)
        case Inst("select", [condition, x, y]) if node.type is I1:
            return b.op("or", b.op("and", condition, x), b.op("and", b.op("xor", condition, 1), y))
        case Inst("select", [condition, x, y]) if node.type.bits > 32:
            indices = reversed(range(word_count(node.type)))
            words = [b.select(condition, b.part(x, n), b.part(y, n)) for n in indices]
            return b.cast("bitcast", b.build(words[::-1]), node.type)
    return _split(node, b) if node.type is I64 else None


def _split(node: Inst, b: GraphBuilder) -> Value | None:
    zero = Const(I32, 0)
    match node:
        case Inst("zext", [x]):
            return b.build([x, zero])
        case Inst("sext", [x]):
            return b.build([x, b.op("ashr", x, 31)])
        case Inst("and" | "or" | "xor", [x, y]):
            return b.build([b.op(node.op, *pair) for pair in zip(b.parts(x), b.parts(y))])
        case Inst("shl", [x, Const(amount)]) if amount >= 32:
            return b.build([zero, b.op("shl", b.part(x, 0), amount % 32)])
        case Inst("lshr" | "ashr", [x, Const(amount)]) if amount >= 32:
            high = b.part(x, 1)
            fill = zero if node.op == "lshr" else b.op("ashr", high, 31)
            return b.build([b.op(node.op, high, amount % 32), fill])
        case Inst("mul", [x, y]):
            (x_low, x_high), (y_low, y_high) = b.parts(x), b.parts(y)
            cross = b.op("add", b.op("mul", x_low, y_high), b.op("mul", x_high, y_low))
            high = b.op("add", b.op("mul_high", x_low, y_low), cross)
            return b.build([b.op("mul", x_low, y_low), high])
        case Inst("mul_high", [x, y]):
            (x_low, x_high), (y_low, y_high) = b.parts(x), b.parts(y)

            def wide(word: Value) -> Value:
                return b.build([word, zero])

            def product(p: Value, q: Value) -> Value:
                return b.build([b.op("mul", p, q), b.op("mul_high", p, q)])

            # No sum of a product and two words overflows.
            first = b.op("add", product(x_low, y_high), wide(b.op("mul_high", x_low, y_low)))
            second = b.op("add", product(x_high, y_low), wide(b.part(first, 0)))
            carries = b.op("add", wide(b.part(first, 1)), wide(b.part(second, 1)))
            return b.op("add", product(x_high, y_high), carries)
        case Inst("smin" | "smax" | "umin" | "umax", [x, y]):
            return b.select(b.compare(_PREFERS_FIRST[node.op], x, y), x, y)
    return None
