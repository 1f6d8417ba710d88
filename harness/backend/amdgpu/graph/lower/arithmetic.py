"""Floating-point operations, comparisons and casts, lowered for one element."""

from __future__ import annotations

import math

from harness.backend.amdgpu.graph.lower.scalars import Scalars, extend, held_as, resize
from harness.backend.amdgpu.graph.nodes import GraphBuilder
from harness.backend.amdgpu.target.unit import Unsupported
from harness.ir import ops
from harness.ir.types import F16, F32, F64, I1, I32, FloatType, PointerType, Type
from harness.ir.values import Const, Inst, Undef, Value

_ALL, _NARROW = (F16, F32, F64), (F16, F32)
# The node for each floating-point instruction or intrinsic, and the types that it exists for.
_FLOAT_OPS: dict[str, tuple[str, tuple[Type, ...]]] = {
    **{op: (op, _ALL) for op in ("fneg", "fadd", "fsub", "fmul", "fdiv")},
    **{
        f"llvm.{name}": (name, _ALL)
        for name in "fabs copysign fma fmuladd minnum maxnum canonicalize floor ceil round".split()
    },
    **{f"llvm.{name}": ("rint", _ALL) for name in ("rint", "nearbyint", "roundeven")},
    "llvm.trunc": ("ftrunc", _ALL),
    **{f"llvm.{name}": (name, _ALL) for name in ("sqrt", "minimum", "maximum")},
    **{f"llvm.{name}": (name, _NARROW) for name in ("sin", "cos", "exp2", "log2")},
    "llvm.amdgcn.sqrt": ("sqrt_hw", _ALL),
    "llvm.amdgcn.rsq": ("rsq", _ALL),
    "llvm.amdgcn.exp2": ("exp2_hw", _NARROW),
    "llvm.amdgcn.log": ("log2_hw", _NARROW),
    "llvm.amdgcn.fmed3": ("fmed3", _NARROW),
    "llvm.arithmetic.fence": ("fence", _ALL),
    "llvm.amdgcn.rcp": ("rcp", _ALL),
    "llvm.amdgcn.fract": ("fract", _NARROW),
    "llvm.amdgcn.sin": ("sin_hw", _NARROW),
    "llvm.amdgcn.cos": ("cos_hw", _NARROW),
    "llvm.amdgcn.frexp.mant": ("frexp_mant", (F32, F64)),
    "llvm.amdgcn.fmul.legacy": ("fmul_legacy", (F32,)),
}
_CLASS_TESTS = ("llvm.is.fpclass", "llvm.amdgcn.class")  # they have the same bits
_FLAT_COMPATIBLE_SPACES = {0, 1, 4}

LANEWISE = {*_FLOAT_OPS, *_CLASS_TESTS, *ops.CASTS, *ops.COMPARISONS, "freeze", "llvm.ldexp"}


def lower_lane(b: GraphBuilder, op: str, inst: Inst, operands: Scalars) -> Value:
    """`op` is the instruction's own, or the intrinsic that it calls."""
    source, result = inst.operands[0].type.scalar, inst.type.scalar
    flags = inst.flags & ops.FAST_MATH
    if op in _FLOAT_OPS:
        node, supported = _FLOAT_OPS[op]
        if result not in supported:
            raise Unsupported(f"'{op}' of {result}")
        return b.op(node, *operands, flags=flags | b.unit.implied_flags)
    if op == "llvm.ldexp":
        width = inst.operands[1].type.scalar.bits
        if width > 32:
            raise Unsupported(f"an exponent of {width} bits")
        return b.op("ldexp", operands[0], extend(b, operands[1], width, signed=True))
    if op in _CLASS_TESTS:
        if source is F16 and not b.subtarget.half_insts:
            raise Unsupported(f"'{op}' of half")
        return b.make("class", I1, operands)
    if max(source.bits, result.bits) > 64 and op != "freeze":
        raise Unsupported(f"'{op}' of a descriptor")
    if op == "icmp":
        signed = inst.predicate.startswith("s")
        return b.compare(inst.predicate, *(extend(b, x, source.bits, signed) for x in operands))
    if op == "fcmp":
        if inst.predicate in ("true", "false"):
            return Const(I1, int(inst.predicate == "true"))
        return b.compare(inst.predicate, *operands)
    if op == "freeze":
        return Const(operands[0].type, 0) if isinstance(operands[0], Undef) else b.op(op, *operands)
    return _cast(b, op, operands[0], source, result, flags)


def frexp(b: GraphBuilder, x: Value, exponent_type: Type) -> tuple[Value, Value]:
    """The mantissa and the exponent. gfx6 gets the mantissa of an infinity or a NaN wrong."""
    wide = b.cast("fpext", x, F32) if x.type is F16 else x
    mantissa, exponent = b.op("frexp_mant", wide), b.make("frexp_exp_i32", I32, [wide])
    if not b.subtarget.f64_rounding:
        mantissa = b.select(b.compare("olt", b.op("fabs", wide), math.inf), mantissa, wide)
    return b.cast("fptrunc", mantissa, x.type), resize(b, exponent, 32, exponent_type, signed=True)


def _cast(
    b: GraphBuilder, op: str, x: Value, source: Type, result: Type, flags: frozenset[str]
) -> Value:
    if op in ("fpext", "fptrunc"):
        return b.cast(op, x, held_as(result), flags)
    if op in ("uitofp", "sitofp"):
        if result is F16 and 1 < source.bits <= 16 and b.subtarget.half_insts:
            short = x if source.bits == 16 else extend(b, x, source.bits, op == "sitofp")
            return b.make("cvt_i16" if op == "sitofp" else "cvt_u16", F16, [short])
        return b.cast(op, extend(b, x, source.bits, op == "sitofp"), held_as(result))
    if op in ("fptoui", "fptosi"):
        assert isinstance(source, FloatType)
        whole = b.cast(op, x, I32 if result is I1 else held_as(result))
        return resize(b, whole, whole.type.bits, result)
    if isinstance(source, PointerType) and isinstance(result, PointerType):
        if not {source.address_space, result.address_space} <= _FLAT_COMPATIBLE_SPACES:
            raise Unsupported(f"a cast from '{source}' to '{result}'")
        return x
    return resize(b, x, source.bits, result, signed=op == "sext")
