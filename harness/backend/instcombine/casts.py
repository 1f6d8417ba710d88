"""Folds of casts, as far as they uncover or tidy up after the image and load rules."""

from __future__ import annotations

from harness.backend.instcombine.builder import IRBuilder, instcombine
from harness.backend.instcombine.lanes import is_poison, lane_index
from harness.ir import floats, ops
from harness.ir.types import FloatType, IntType, Type
from harness.ir.values import Const, Inst, Undef, Value


@instcombine.on(*sorted(ops.CASTS))
def cast_constant(cast: Inst, b: IRBuilder) -> Value | None:
    """A cast of poison is poison; a resize or bitcast of a scalar constant is a constant."""
    match cast.operands[0]:
        case Const() as constant if isinstance(cast.type, IntType | FloatType):
            return _converted(cast.op, constant, cast.type)
        case source if is_poison(source):
            return Undef(cast.type)
    return None


def _converted(op: str, constant: Const, type_: Type) -> Const | None:
    match op, constant.type, type_:
        case "trunc" | "zext" | "bitcast", _, _:
            return Const.of_int(type_, constant.bits)
        case "sext", _, _:
            return Const.of_int(type_, constant.signed)
        case "fpext" | "fptrunc", FloatType() as source, FloatType() as target:
            quiet = target.quiet_bit if floats.is_nan(constant.bits, source) else 0
            return Const(target, floats.convert(constant.bits, source, target) | quiet)
    return None


@instcombine.on("fptrunc", "trunc")
def cast_round_trip(truncation: Inst, b: IRBuilder) -> Value | None:
    """trunc (ext x) -> x, if that is the type of x"""
    match truncation.operands[0]:
        case Inst("fpext" | "zext" | "sext", [narrow]) if narrow.type is truncation.type:
            return narrow
    return None


@instcombine.on("bitcast")
def cast_bitcast_chain(cast: Inst, b: IRBuilder) -> Value | None:
    """bitcast (bitcast x) -> bitcast x, and a bitcast to the same type is no cast"""
    match cast.operands[0]:
        case source if source.type is cast.type:
            return source
        case Inst("bitcast", [source]):
            return b.bitcast(source, cast.type)
    return None


@instcombine.on("fptrunc", "trunc")
def cast_of_insert(truncation: Inst, b: IRBuilder) -> Value | None:
    """trunc (insert poison, x, i) -> insert poison, (trunc x), i, if the insert has one use"""
    match truncation.operands[0]:
        case Inst("insertelement", [Undef(poison=True), scalar, _]) as insert if insert.has_one_use:
            if (index := lane_index(insert)) is not None:
                narrow = b.remake(truncation, truncation.type.scalar, [scalar])
                return b.insert_into_poison(truncation.type, narrow, index)
    return None
