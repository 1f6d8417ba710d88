"""Floating-point instructions other than sums and products."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from harness.ir.types import F16, I16, Type, member
from harness.ir.values import Const, Inst
from harness.verify.interpreter.rounding import Arithmetic
from harness.verify.interpreter.state import Scalars, State, Table
from harness.verify.langref.names import operation
from harness.verify.model import ieee
from harness.verify.model.arrays import RELATIONS, Numbers, by_integer, ones, signed, unsigned
from harness.verify.model.choices import (
    BETWEEN,
    PARTIAL,
    UNDEF,
    UNKNOWN,
    Choices,
    combinations,
    exact_combinations,
    union,
)
from harness.verify.model.ieee import format_of
from harness.verify.model.scalars import width

TABLE = Table()
# The tolerances. docs/verify.md states them.
TRANSCENDENTAL_ULPS = 3
FAST_DIVISION_ULPS = 3
SINE_ERROR = 4  # times the format's epsilon, times 1 + |x| if x must first be scaled to turns

TRANSCENDENTAL: dict[str, Callable[..., Numbers]] = {
    **{f"llvm.{name}": getattr(np, name) for name in ("exp", "exp2", "log", "log2", "log10")},
    "llvm.exp10": lambda x: 10.0**x,
}
_EXACT: dict[str, Callable[..., Numbers]] = {
    "llvm.trunc": np.trunc,
    "llvm.floor": np.floor,
    "llvm.ceil": np.ceil,
    "llvm.rint": np.rint,
    "llvm.nearbyint": np.rint,
    "llvm.roundeven": np.rint,
    "llvm.round": lambda x: np.trunc(x) + np.copysign(np.abs(x - np.trunc(x)) >= 0.5, x),
    "llvm.minimum": lambda a, b: np.where(np.isnan(a) | np.isnan(b), np.nan, ieee.minimum(a, b)),
    "llvm.maximum": lambda a, b: np.where(np.isnan(a) | np.isnan(b), np.nan, ieee.maximum(a, b)),
    "llvm.minimumnum": ieee.minimum,
    "llvm.maximumnum": ieee.maximum,
}


def under_flags(state: State, inst: Inst, scalar: Type, value: Choices) -> Choices:
    """The result of a select, phi or call, which may have fast-math flags if it is a float."""
    if format_of(scalar) and (inst.flags or state.frame.fast_math):
        arithmetic = Arithmetic.of(state, inst, scalar)
        # A function's attributes let a compiler fold a select; they do not make a new one inexact.
        if state.observer.comparison and inst.op != "call":
            arithmetic = replace(arithmetic, flags=inst.flags)
        return arithmetic.under_flags(value)
    return value


@TABLE.elementwise(*_EXACT)
def _exact(state: State, inst: Inst, *operands: Choices) -> Choices:
    return Arithmetic.of(state, inst).apply(_EXACT[operation(inst)], *operands)


@TABLE.elementwise("llvm.arithmetic.fence")
def _fence(state: State, inst: Inst, a: Choices) -> Choices:
    return replace(a)  # a new value, which nobody can take apart


@TABLE.elementwise("llvm.fabs", "llvm.copysign")
def _with_sign(state: State, inst: Inst, a: Choices, sign: Choices | None = None) -> Choices:
    arithmetic = Arithmetic.of(state, inst)
    sign = arithmetic.under_flags(sign) if sign else state.constant(0)
    a, sign = combinations(arithmetic.under_flags(a), sign)
    top, magnitude = arithmetic.format.sign, arithmetic.format.magnitude
    result = a.with_bits(magnitude(a.bits) | sign.bits & top, magnitude(a.loose) | sign.loose & top)
    return arithmetic.under_flags(result).distinct()


@TABLE.elementwise("llvm.minnum", "llvm.maxnum")
def _extreme(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    """A signalling NaN either acts as a quiet one, or makes the result a NaN."""
    arithmetic, is_min = Arithmetic.of(state, inst), operation(inst) == "llvm.minnum"
    result = arithmetic.apply(ieee.minimum if is_min else ieee.maximum, a, b)
    nan = arithmetic.with_any_nan(
        state.constant(0), arithmetic.format.encode(np.full(a.count, np.nan))
    )
    signals = [each.inputs_with(arithmetic.format.is_signalling(each.bits)) for each in (a, b)]
    return union(result, nan.rows(signals[0] | signals[1])).distinct()


@TABLE.elementwise("llvm.canonicalize")
def _canonicalize(state: State, inst: Inst, a: Choices) -> Choices:
    """The one operation that must flush, and must quiet."""
    arithmetic = Arithmetic.of(state, inst)
    format_, (a,) = arithmetic.format, arithmetic.read(a)
    for mode in state.frame.environment.denormals(format_.width):
        if mode != "dynamic" or not state.world.inputs.is_for_code:
            a = arithmetic.flushed(a, mode)
    return arithmetic.finish(arithmetic.with_any_nan(a, format_.encode(format_.decode(a.bits))))


@TABLE.elementwise("frem")
def _remainder(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    return Arithmetic.of(state, inst).apply(np.fmod, a.pinned(), b.pinned())


@TABLE.elementwise("llvm.ldexp")
def _ldexp(state: State, inst: Inst, a: Choices, exponent: Choices) -> Choices:
    arithmetic = Arithmetic.of(state, inst)
    (read,), is_dropped = arithmetic.read(a), exponent.is_settled & (exponent.first == 0)
    if arithmetic.must_flush:
        read = union(read, a.rows(is_dropped[a.owner] & (a.loose == 0)))
    a, exponent = combinations(read, *exact_combinations(exponent))
    power = np.clip(signed(exponent.bits, width(inst.operands[1].type.scalar)), -9999, 9999)
    bits = arithmetic.format.encode(np.ldexp(arithmetic.format.decode(a.bits), power))
    return arithmetic.finish(arithmetic.with_nans(arithmetic, [a], bits))


def transcendental(state: State, inst: Inst) -> Scalars:
    """Only a backend is held to a tolerance. To an optimiser these are unknown functions."""
    arithmetic, compute = Arithmetic.of(state, inst), TRANSCENDENTAL[operation(inst)]
    if "afn" in arithmetic.flags:
        state.doubt("cannot tell how rough an approximation the output may use")
    results = (arithmetic.apply(compute, each) for each in state[inst.operands[0]])
    return [arithmetic.within(TRANSCENDENTAL_ULPS, each) for each in results]


@TABLE.elementwise("fdiv")
def _divide(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    arithmetic, result = Arithmetic.of(state, inst), _quotient(state, inst, a, b)
    if "arcp" not in arithmetic.flags:
        return result
    if b in state.frame.quotients:  # a / (x / y) may be a * (y / x)
        inverse = _quotient(state, inst, *reversed(state.frame.quotients[b]))
        result = arithmetic.finish(union(result, arithmetic.apply(operator.mul, a, inverse)))
    state.frame.quotients[result] = a, b
    return result


def as_quotient(state: State, inst: Inst, a: Choices, b: Choices) -> Iterator[Choices]:
    """With `arcp`, a * (x / y) may be a / (y / x)."""
    for factor, other in ((a, b), (b, a)):
        if other in state.frame.quotients:
            inverse = _quotient(state, inst, *reversed(state.frame.quotients[other]))
            yield _quotient(state, inst, factor, inverse)


def _quotient(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    arithmetic, ulps = Arithmetic.of(state, inst), _ulps(state, inst)
    nearest = arithmetic.apply(operator.truediv, a, b)
    ways = [arithmetic.within(ulps, nearest)]
    if "!fpmath" in inst.metadata:
        ways += _beside_zero(arithmetic, ulps, nearest, a, b)
    if "afn" in arithmetic.flags:
        inverse = state.platform.rough_inverse(state, inst, inst.type.scalar, b)
        ways += [arithmetic.apply(operator.mul, a, inverse)] if inverse else []
    if "arcp" in arithmetic.flags:
        inverse = arithmetic.within(ulps, arithmetic.apply(np.reciprocal, b))
        ways.append(arithmetic.apply(operator.mul, a, inverse))
    return arithmetic.finish(union(*ways))


def _beside_zero(
    arithmetic: Arithmetic, ulps: int, quotient: Choices, a: Choices, b: Choices
) -> Iterator[Choices]:
    """A quotient that only rounds to zero is as near to the least denormals."""
    magnitude, infinity = arithmetic.format.magnitude, arithmetic.format.infinity
    underflows = a.inputs_with(magnitude(a.bits) != 0) & b.inputs_with(magnitude(b.bits) < infinity)
    zeros = quotient.rows((magnitude(quotient.bits) == 0) & underflows[quotient.owner])
    return (zeros.with_bits(zeros.bits + step) for step in range(1, ulps + 1))


@TABLE.elementwise("llvm.sqrt")
def _square_root(state: State, inst: Inst, a: Choices) -> Choices:
    arithmetic = Arithmetic.of(state, inst)
    a = arithmetic.may_flush(a) if "afn" in arithmetic.flags else a
    return arithmetic.within(_ulps(state, inst), arithmetic.apply(np.sqrt, a))


def _ulps(state: State, inst: Inst) -> int:
    """How far a quotient or root may be from the nearest value."""
    module, stated = state.module, 0
    if node := inst.attachments.get("fpmath"):
        accuracy = module.constant(module.node(node)[0])
        stated = math.ceil(accuracy.number) if isinstance(accuracy, Const) else 0
    return max(stated, FAST_DIVISION_ULPS if "afn" in inst.flags | state.frame.fast_math else 0)


@TABLE.elementwise("llvm.sin", "llvm.cos")
def sine(state: State, inst: Inst, a: Choices, in_turns: bool = False) -> Choices:
    arithmetic, name = Arithmetic.of(state, inst), operation(inst)
    curve = np.sin if name.endswith("sin") else np.cos
    epsilon = 2.0**-arithmetic.format.fraction_bits

    def end(direction: int, x: Numbers) -> Numbers:
        error = SINE_ERROR * epsilon * (1 if in_turns else 1 + np.abs(x))
        return np.clip(
            curve(2 * np.pi * (x - np.rint(x)) if in_turns else x) + direction * error, -1, 1
        )

    ends = union(*(arithmetic.apply(partial(end, way), a.pinned()) for way in (-1, 1)))
    if in_turns:  # some processors take no more than this many turns
        is_too_far = np.abs(arithmetic.format.decode(a.bits)) > 256
        ends = ends.marked(UNKNOWN, a.inputs_with(is_too_far))
    return arithmetic.finish(ends.marked(BETWEEN))


@TABLE.elementwise("fcmp")
def _compare(state: State, inst: Inst, a: Choices, b: Choices) -> Choices:
    arithmetic, predicate = Arithmetic.of(state, inst, inst.operands[0].type), inst.predicate
    a, b = arithmetic.read(a, b)
    x, y = arithmetic.format.decode(a.bits), arithmetic.format.decode(b.bits)
    is_unordered = np.isnan(x) | np.isnan(y)
    if predicate[1:] in RELATIONS:
        if_ordered = RELATIONS[predicate[1:]](x, y)
    else:
        if_ordered = predicate in ("ord", "true")
    holds = np.where(is_unordered, predicate[0] == "u" or predicate == "true", if_ordered)
    return a.with_bits(unsigned(holds, 1)).pinned().as_truth()


@TABLE.elementwise("llvm.is.fpclass")
def classify(state: State, inst: Inst, a: Choices, classes: Choices) -> Choices:
    format_ = Arithmetic.of(state, inst, inst.operands[0].type).format
    # Samples of a NaN suffice.
    is_exact = ~(a.inputs_with(~format_.is_nan(a.bits)) | a.has(PARTIAL))
    a, classes = exact_combinations(a, classes)
    result = a.with_bits(unsigned(format_.is_in_class(a.bits, classes.bits), 1))
    return result.unmarked(PARTIAL, is_exact & ~classes.has(UNDEF)).as_truth()


@TABLE.means("llvm.frexp")
def _split(state: State, inst: Inst) -> Scalars:
    """The exponent of an infinity or a NaN is unspecified."""
    (operand,), n = inst.operands, width(member(inst.type, 1).scalar)
    arithmetic, exponents = Arithmetic.of(state, inst, operand.type), []
    for element in state[operand]:
        (a,) = arithmetic.read(element.pinned())
        numbers = arithmetic.format.decode(a.bits)
        loose = unsigned(~np.isfinite(numbers), n) * ones(n)
        exponents.append(a.with_bits(unsigned(ieee.exponent(numbers), n), loose).distinct())
    return [arithmetic.apply(ieee.mantissa, each.pinned()) for each in state[operand]] + exponents


@TABLE.elementwise("fptoui", "fptosi", "llvm.fptoui.sat", "llvm.fptosi.sat")
def _to_integer(state: State, inst: Inst, a: Choices) -> Choices:
    arithmetic, n = Arithmetic.of(state, inst, inst.operands[0].type), width(inst.type.scalar)
    (a,), low = arithmetic.read(a), -(1 << n - 1) if "fptosi" in operation(inst) else 0
    whole = np.trunc(arithmetic.format.decode(a.bits))
    is_low, is_high = whole < float(low), whole >= np.ldexp(1.0, n - bool(low))
    fits = ~(is_low | is_high | np.isnan(whole))
    whole = np.where(fits, whole, 0)
    bits = unsigned(
        by_integer(int, whole) if n > 64 else whole.astype(int if low else np.uint64), n
    )
    if not inst.call:
        return a.with_bits(bits).pinned().poisoned(~fits).distinct()
    bits[is_low], bits[is_high] = low & ones(n), low - 1 & ones(n)
    return a.with_bits(bits).pinned().distinct()


@TABLE.elementwise("llvm.convert.to.fp16", "llvm.convert.from.fp16")
def _through_half(state: State, inst: Inst, a: Choices) -> Choices:
    """The integer has the bits of a half."""
    if inst.type is I16:
        return state.compute("fptrunc", F16, (inst.operands[0].type, a))
    return state.compute("fpext", inst.type, (F16, a))


@TABLE.elementwise("uitofp", "sitofp")
def _from_integer(state: State, inst: Inst, a: Choices) -> Choices:
    format_, (a,) = Arithmetic.of(state, inst).format, exact_combinations(a)
    as_signed = signed(a.bits, width(inst.operands[0].type.scalar))
    numbers = ieee.from_integers(as_signed if inst.op == "sitofp" else a.bits, format_)
    result = a.with_bits(format_.encode(numbers))
    return (result.poisoned(as_signed < 0) if "nneg" in inst.flags else result).distinct()
