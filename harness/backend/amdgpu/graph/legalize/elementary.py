"""Square roots, exp2 and log2. For floats the instructions flush denormals, whatever the mode."""

from __future__ import annotations

from harness.backend.amdgpu.graph.nodes import GraphBuilder
from harness.ir.types import F16, F32, F64, I1, I32
from harness.ir.values import Const, Inst, Value

_ZEROS_AND_INFINITY = 0b10_0110_0000  # as classes


def expand(node: Inst, b: GraphBuilder) -> Value | None:
    if node.op not in ("sqrt", "exp2", "log2"):
        return None
    (x,) = node.operands
    is_rough = "afn" in node.flags or node.op != "sqrt"
    if node.type is F16 or (node.type is F32 and is_rough and b.mode.flush_f32):
        return b.op(f"{node.op}_hw", x)
    if node.op == "sqrt":
        return _sqrt_f64(x, b) if node.type is F64 else _sqrt_f32(x, b)
    if node.op == "exp2":
        is_tiny = b.compare("olt", x, -126)
        raised = b.op("fadd", x, b.select(is_tiny, Const.of_float(F32, 64), 0))
        return _scaled(b.op("exp2_hw", raised), is_tiny, -64, b)
    is_tiny = b.compare("olt", x, 2.0**-126)
    logarithm = b.op("log2_hw", _scaled(x, is_tiny, 32, b))
    return b.op("fsub", logarithm, b.select(is_tiny, Const.of_float(F32, 32), 0))


def _scaled(x: Value, condition: Value, exponent: int, b: GraphBuilder) -> Value:
    return b.op("ldexp", x, b.select(condition, Const.of_int(I32, exponent), 0))


def _sqrt_f32(x: Value, b: GraphBuilder) -> Value:
    """The hardware's root or one of its neighbours: the sign of x - root * neighbour tells which.

    Small numbers are scaled until that difference cannot be denormal.
    """
    is_tiny = b.compare("olt", x, 2.0**-64)
    x = _scaled(x, is_tiny, 64, b)
    result = root = b.op("sqrt_hw", x)
    for step, predicate in ((-1, "ole"), (1, "ogt")):
        neighbour = b.cast("bitcast", b.op("add", b.part(root, 0), step), F32)
        excess = b.op("fma", b.negate(neighbour), root, x)
        result = b.select(b.compare(predicate, excess, 0), neighbour, result)
    return _scaled(result, is_tiny, -32, b)


def _sqrt_f64(x: Value, b: GraphBuilder) -> Value:
    """Goldschmidt's step on the root and half its reciprocal, then two of Newton's."""
    is_tiny = b.compare("olt", x, 2.0**-767)
    x = _scaled(x, is_tiny, 256, b)
    estimate = b.op("rsq", x)
    root, half_inverse = b.op("fmul", x, estimate), b.op("fmul", estimate, 0.5)
    error = b.op("fma", b.negate(half_inverse), root, 0.5)
    root, half_inverse = (b.op("fma", each, error, each) for each in (root, half_inverse))
    for _ in range(2):
        root = b.op("fma", b.op("fma", b.negate(root), root, x), half_inverse, root)
    is_own_root = b.make("class", I1, [x, Const(I32, _ZEROS_AND_INFINITY)])
    return b.select(is_own_root, x, _scaled(root, is_tiny, -128, b))
