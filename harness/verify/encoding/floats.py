"""Floating-point instructions and intrinsics."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from harness.ir.values import Inst
from harness.verify.encoding.formats import SolverFormat
from harness.verify.encoding.loose import loosened
from harness.verify.encoding.rounding import Arithmetic
from harness.verify.encoding.run import Run, Table
from harness.verify.encoding.values import Scalar, pick
from harness.verify.langref.names import operation
from harness.verify.smt.floats import as_bits, converted, is_nan, magnitude, negated, rounded
from harness.verify.smt.rules import as_nan
from harness.verify.smt.terms import (
    FALSE,
    Term,
    either,
    holds,
    make,
    number,
    resized,
    truth,
    unknown,
)

TABLE = Table()


def minimum(a: Term, b: Term) -> Term:
    """A NaN loses to a number, and -0.0 is below +0.0."""
    is_lower = holds("fp_lt", a, b) | holds("fp_equal", a, b) & holds("fp_is_neg", a)
    return either(is_lower | is_nan(b), a, b)


def maximum(a: Term, b: Term) -> Term:
    is_higher = holds("fp_lt", b, a) | holds("fp_equal", a, b) & holds("fp_is_pos", a)
    return either(is_higher | is_nan(b), a, b)


def _unless_nan(choose: Callable[[Term, Term], Term], a: Term, b: Term) -> Term:
    return either(is_nan(a), a, either(is_nan(b), b, choose(a, b)))


_COMPUTE: dict[str, Callable[..., Term]] = {
    "fadd": partial(rounded, "fp_add"),
    "fsub": lambda a, b: rounded("fp_add", a, negated(b)),
    "fmul": partial(rounded, "fp_mul"),
    "fdiv": partial(rounded, "fp_div"),
    "llvm.fma": partial(rounded, "fp_fma"),
    "llvm.sqrt": partial(rounded, "fp_sqrt"),
    "llvm.trunc": partial(rounded, "fp_rti", mode="RTZ"),
    "llvm.floor": partial(rounded, "fp_rti", mode="RTN"),
    "llvm.ceil": partial(rounded, "fp_rti", mode="RTP"),
    "llvm.round": partial(rounded, "fp_rti", mode="RNA"),
    **{f"llvm.{name}": partial(rounded, "fp_rti") for name in ("rint", "nearbyint", "roundeven")},
    "llvm.minimum": partial(_unless_nan, minimum),
    "llvm.maximum": partial(_unless_nan, maximum),
    "llvm.minimumnum": minimum,
    "llvm.maximumnum": maximum,
}


@TABLE.elementwise(*_COMPUTE)
def _arithmetic(run: Run, inst: Inst, *operands: Scalar) -> Scalar:
    arithmetic = Arithmetic(run, inst)
    return arithmetic.apply(loosened(arithmetic, inst, _COMPUTE[operation(inst)]), *operands)


@TABLE.elementwise("llvm.fmuladd")
def _multiply_add(run: Run, inst: Inst, a: Scalar, b: Scalar, c: Scalar) -> Scalar:
    arithmetic = Arithmetic(run, inst)
    fused = arithmetic.apply(loosened(arithmetic, inst, _COMPUTE["llvm.fma"]), a, b, c)
    split = arithmetic.apply(_COMPUTE["fadd"], arithmetic.apply(_COMPUTE["fmul"], a, b), c)
    return pick(run.choose_once(), split, fused)


@TABLE.elementwise("frem")
def _remainder(run: Run, inst: Inst, *operands: Scalar) -> Scalar:
    """The solver's own rounds the quotient another way, so this stays an unknown function."""
    run.givens.leave_out("what frem does", is_likely=True)
    arithmetic = Arithmetic(run, inst)
    format_ = arithmetic.format
    return arithmetic.apply(
        lambda *x: format_.number(unknown("frem", format_.width, *x)), *operands
    )


@TABLE.elementwise("llvm.minnum", "llvm.maxnum")
def _extreme(run: Run, inst: Inst, a: Scalar, b: Scalar) -> Scalar:
    return extreme(Arithmetic(run, inst), minimum if "minnum" in operation(inst) else maximum, a, b)


def extreme(
    arithmetic: Arithmetic, choose: Callable[[Term, Term], Term], a: Scalar, b: Scalar
) -> Scalar:
    """A signalling NaN either acts as a quiet one, or makes the result a NaN."""
    format_, result = arithmetic.format, arithmetic.apply(choose, a, b)
    signals = format_.is_signalling(a.bits) | format_.is_signalling(b.bits)
    nan = as_bits(format_.number(-1), arithmetic.nan(format_))
    return result.with_bits(either(signals & arithmetic.run.choose_once(), nan, result.bits))


@TABLE.elementwise("llvm.canonicalize")
def _canonicalize(run: Run, inst: Inst, a: Scalar) -> Scalar:
    """The one operation that must flush, and must quiet."""
    arithmetic = Arithmetic(run, inst)
    a, format_ = arithmetic.flushed(arithmetic.read(a), arithmetic.result_mode), arithmetic.format
    return arithmetic.under_flags(
        a.with_bits(as_bits(format_.number(a.bits), arithmetic.nan(format_)))
    )


@TABLE.elementwise("fneg")
def _negate(run: Run, inst: Inst, a: Scalar) -> Scalar:
    arithmetic = Arithmetic(run, inst)
    return arithmetic.under_flags(a.with_bits(a.bits ^ arithmetic.format.sign))


@TABLE.elementwise("llvm.fabs", "llvm.copysign")
def _with_sign(run: Run, inst: Inst, a: Scalar, sign: Scalar | None = None) -> Scalar:
    arithmetic = Arithmetic(run, inst)
    format_, a = arithmetic.format, arithmetic.under_flags(a)
    bits = a.bits & format_.sign - 1
    if a.bits.choices:  # then it is likely to be a computed number, whose bits are costly
        bits = as_bits(magnitude(format_.number(a.bits)), as_nan(a.bits) & format_.sign - 1)
    if sign:
        sign = arithmetic.under_flags(sign)
        a, bits = a.poisoned(sign.poison), either(sign.bits.sign, bits ^ format_.sign, bits)
    return arithmetic.under_flags(a.with_bits(bits))


@TABLE.elementwise("fpext", "fptrunc")
def _convert(run: Run, inst: Inst, a: Scalar) -> Scalar:
    target, source = Arithmetic(run, inst), Arithmetic(run, inst, inst.operands[0].type)
    return target.convert(source, partial(converted, sort=target.format.sort), a)


@TABLE.elementwise("fcmp")
def _compare(run: Run, inst: Inst, *operands: Scalar) -> Scalar:
    arithmetic, predicate = Arithmetic(run, inst, inst.operands[0].type), inst.predicate
    a, b = map(arithmetic.read, operands)
    x, y = (arithmetic.format.number(each.bits) for each in (a, b))
    below, same, above = holds("fp_lt", x, y), holds("fp_equal", x, y), holds("fp_lt", y, x)
    relations = {"eq": same, "lt": below, "gt": above, "le": below | same, "ge": above | same}
    relations |= {"ne": below | above, "no": FALSE, "rd": ~(is_nan(x) | is_nan(y))}
    result = relations.get(predicate[1:], truth(predicate == "true"))
    return Scalar(result | ~relations["rd"] & truth(predicate[0] == "u"), a.poison | b.poison)


@TABLE.elementwise("llvm.is.fpclass")
def _classify(run: Run, inst: Inst, a: Scalar, classes: Scalar) -> Scalar:
    return Scalar(SolverFormat.of(inst.operands[0].type).is_in_class(a.bits, classes.bits.detail))


@TABLE.elementwise("fptoui", "fptosi", "llvm.fptoui.sat", "llvm.fptosi.sat")
def _to_integer(run: Run, inst: Inst, a: Scalar) -> Scalar:
    arithmetic, width = Arithmetic(run, inst, inst.operands[0].type), inst.type.scalar.bits
    format_, a, is_signed = arithmetic.format, arithmetic.read(a), "fptosi" in operation(inst)
    own = format_.number(a.bits)
    whole, limit = rounded("fp_rti", own, mode="RTZ"), format_.power(width - is_signed)
    is_low = holds("fp_lt", whole, negated(limit) if is_signed else format_.number(0))
    is_low |= holds("fp_is_inf", own) & holds("fp_is_neg", own)
    is_high = holds("fp_leq", limit, own)
    bits = make("fp_to_sbv" if is_signed else "fp_to_ubv", (0, width), (own,), ("RTZ", width))
    lowest = number(is_signed << width - 1, width)
    bits = either(is_low, lowest, either(is_high, ~lowest, either(is_nan(own), bits.like(0), bits)))
    return a.with_bits(bits).poisoned(FALSE if inst.call else is_low | is_high | is_nan(own))


@TABLE.elementwise("uitofp", "sitofp")
def _from_integer(run: Run, inst: Inst, a: Scalar) -> Scalar:
    format_, op = SolverFormat.of(inst.type), f"fp_to_fp_from_{inst.op[0]}bv"
    wide = resized(
        a.bits, a.bits.width + 1, inst.op == "sitofp"
    )  # a lone bit is no signed number to it
    result = make(
        op, format_.sort, (wide if a.bits.width == 1 else a.bits,), ("RNE", *format_.sort)
    )
    bits = as_bits(result, number(-1, format_.width))
    return Scalar(bits, a.bits.sign & truth("nneg" in inst.flags))
