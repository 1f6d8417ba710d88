"""Where a negation should go. As a source modifier it is free; by itself it costs a v_xor."""

from __future__ import annotations

from harness.backend.amdgpu.graph.nodes import Flag, GraphBuilder, combine
from harness.backend.amdgpu.machine.constants import is_inline
from harness.ir.types import F32, F64
from harness.ir.values import Const, Inst, Value

# f(-x) = -f(x)
_ODD = frozenset({"fptrunc", "rcp", "ftrunc", "rint", "sin", "sin_hw", "canonicalize"})
_MULTIPLY_ADD = frozenset({"fma", "fmad", "fmuladd"})
_OPPOSITE = {"minnum": "maxnum", "maxnum": "minnum", "fmin": "fmax", "fmax": "fmin"}
_TAKE_MODIFIERS = frozenset(
    {*_ODD, *_MULTIPLY_ADD, *_OPPOSITE, "fadd", "fsub", "fmul", "fmul_legacy", "fpext", "fcmp"}
    | {"fneg", "fabs", "clamp", "floor", "ceil", "round", "fract", "cos", "cos_hw", "ldexp"}
    | {"fptoui", "fptosi", "sqrt_hw", "rsq", "exp2_hw", "log2_hw", "fmed3", "class", "cvt_pkrtz"}
)
# A modifier needs the long encoding. More users than this outweigh the v_xor that they save.
_LONGER_USERS_LIMIT = 4


def users_absorb_sign(node: Inst, longer_limit: int = _LONGER_USERS_LIMIT) -> bool:
    """Whether all users take a source modifier, and at most so many grow longer for it."""
    longer = 0
    for user, uses in node.users.items():
        if user.op not in _TAKE_MODIFIERS and not (user.op == "select" and user.type is F32):
            return False
        longer += uses * (user.op not in _MULTIPLY_ADD and node.type is not F64)
    return longer <= longer_limit


def _worth_folding(negation: Inst, source: Inst) -> bool:
    """Whether the sign is cheaper inside `source` than where it is."""
    if source.has_one_use:
        return not users_absorb_sign(negation, longer_limit=0)
    # The other users will have to negate the result back.
    return not users_absorb_sign(negation) and users_absorb_sign(source)


def _flip(source: Inst, negated: Inst, b: GraphBuilder) -> Value:
    """Compute only `negated`, and give the other users of `source` its negation."""
    if not source.has_one_use:
        b.replace(source, b.op("fneg", negated))
    return negated


def _ignores_zero_sign(negation: Inst, source: Inst) -> bool:
    return "nsz" in source.flags or ("nsz" in negation.flags and source.has_one_use)


@combine.on("fneg", "fabs")
def fneg_cancels(node: Inst, b: GraphBuilder) -> Value | None:
    """-(-x) -> x; |-x| and ||x|| -> |x|; the sign of a constant is applied at once."""
    match node:
        case Inst("fneg", [Inst("fneg", [x])]):
            return x
        case Inst("fabs", [Inst("fneg" | "fabs", [x])]):
            return b.op("fabs", x)
        case Inst(op, [Const(bits) as constant]) if node.type.lanes == 1:
            is_negative = bits >> node.type.bits - 1
            return b.negate(constant) if op == "fneg" or is_negative else constant
    return None


@combine.on("fsub", "fmul")
def fneg_spelled_out(node: Inst, b: GraphBuilder) -> Value | None:
    """-0.0 - x -> -x; x * -1.0 -> -x. From +0.0 it needs nsz: 0.0 - 0.0 is +0.0."""
    if node.type.lanes > 1:
        return None
    match node:
        case Inst("fsub", [Const(bits) as zero, x]) if zero.number == 0:
            return b.negate(x) if bits or "nsz" in node.flags else None
        case Inst("fmul", [x, Const(number=-1.0)]):
            return b.negate(x)
    return None


@combine.on("fadd", "fsub")
def fneg_makes_subtraction(node: Inst, b: GraphBuilder) -> Value | None:
    """x + (-y) -> x - y; x - (-y) -> x + y."""
    match node:
        case Inst("fadd", [x, Inst("fneg", [y])]) | Inst("fadd", [Inst("fneg", [y]), x]):
            return b.like(node, x, y, op="fsub")
        case Inst("fsub", [x, Inst("fneg", [y])]):
            return b.like(node, x, y, op="fadd")
    return None


@combine.on("fmul", "fmul_legacy", *_MULTIPLY_ADD)
def fneg_of_both_factors(node: Inst, b: GraphBuilder) -> Value | None:
    """(-x) * (-y) -> x * y; (-x) * K -> x * -K, unless -K would need a register of its own.

    A lone multiply has room for a literal, which takes no more space than the modifier did.
    """
    match node.operands:
        case [Inst("fneg", [x]), Inst("fneg") | Const() as y, *rest] if node.type.lanes == 1 and (
            (not rest and node.type is not F64) or not _is_costlier_negated(y, b)
        ):
            return b.like(node, x, b.negate(y), *rest)
    return None


@combine.on("fneg")
def fneg_into_fpext(neg: Inst, b: GraphBuilder) -> Value | None:
    """-(fpext (-x)) -> fpext x; -(fpext x) -> fpext (-x), when the extension has no other use."""
    return _into_unary(neg, frozenset({"fpext"}), b)


@combine.on("fneg")
def fneg_into_odd_function(neg: Inst, b: GraphBuilder) -> Value | None:
    """-f(x) -> f(-x) for fptrunc, rcp, sin, trunc, rint and canonicalize."""
    return _into_unary(neg, _ODD, b)


def _into_unary(neg: Inst, functions: frozenset[str], b: GraphBuilder) -> Value | None:
    match neg.operands[0]:
        case Inst(op, [x]) as source if op in functions and Flag.PROMOTED not in source.flags:
            cancels = isinstance(x, Inst) and x.op == "fneg"
            if cancels or (source.has_one_use and _worth_folding(neg, source)):
                return b.like(source, b.negate(x))
    return None


@combine.on("fneg")
def fneg_into_fadd(neg: Inst, b: GraphBuilder) -> Value | None:
    """-(x + y) -> (-x) + (-y), and -(x - y) -> y - x, with nsz: x + -x is +0.0 either way."""
    match neg.operands[0]:
        case Inst("fadd" | "fsub", [x, y]) as source if _ignores_zero_sign(neg, source):
            if not _worth_folding(neg, source):
                return None
            operands = (y, x) if source.op == "fsub" else (b.negate(x), b.negate(y))
            return _flip(source, b.like(source, *operands), b)
    return None


@combine.on("fneg")
def fneg_into_fmul(neg: Inst, b: GraphBuilder) -> Value | None:
    """-(x * y) -> x * (-y). A legacy multiply needs nsz: its 0 * y is +0.0 whatever y's sign."""
    match neg.operands[0]:
        case Inst("fmul" | "fmul_legacy", [x, y]) as source if (
            source.op == "fmul" or _ignores_zero_sign(neg, source)
        ) and _worth_folding(neg, source):
            return _flip(source, b.like(source, *_negated_product(x, y, b)), b)
    return None


@combine.on("fneg")
def fneg_into_fma(neg: Inst, b: GraphBuilder) -> Value | None:
    """-(x * y + z) -> x * (-y) + (-z), with nsz."""
    match neg.operands[0]:
        case Inst(op, [x, y, z]) as source if (
            op in _MULTIPLY_ADD and _ignores_zero_sign(neg, source) and _worth_folding(neg, source)
        ):
            return _flip(source, b.like(source, *_negated_product(x, y, b), b.negate(z)), b)
    return None


def _negated_product(x: Value, y: Value, b: GraphBuilder) -> tuple[Value, Value]:
    return (b.negate(x), y) if isinstance(x, Inst) and x.op == "fneg" else (x, b.negate(y))


@combine.on("fneg")
def fneg_into_min_max(neg: Inst, b: GraphBuilder) -> Value | None:
    """-min(x, y) -> max(-x, -y), unless one is 0 or 1/2pi, whose negations are not inline."""
    match neg.operands[0]:
        case Inst(op, [x, y]) as source if (
            op in _OPPOSITE
            and not (_is_costlier_negated(x, b) or _is_costlier_negated(y, b))
            and _worth_folding(neg, source)
        ):
            return _flip(source, b.like(source, b.negate(x), b.negate(y), op=_OPPOSITE[op]), b)
    return None


def _is_costlier_negated(x: Value, b: GraphBuilder) -> bool:
    if not isinstance(x, Const):
        return False
    negated = x.bits ^ 1 << x.type.bits - 1
    return is_inline(x.bits, x.type, b.subtarget) and not is_inline(negated, x.type, b.subtarget)


@combine.on("select")
def fneg_out_of_select(node: Inst, b: GraphBuilder) -> Value | None:
    """select c, -x, -y -> -(select c, x, y), when the users take the sign as a modifier."""
    match node.operands:
        case [condition, Inst("fneg" | "fabs" as op, [x]), Inst(other, [y])] if (
            op == other and users_absorb_sign(node)
        ):
            return b.op(op, b.select(condition, x, y))
    return None
