"""The freedom that every floating-point operation has: in denormals, zeros, NaNs and its flags."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations

from harness.ir.types import RARE_FLOATS, FloatType, Type
from harness.ir.values import Inst
from harness.verify.encoding.formats import SolverFormat
from harness.verify.encoding.run import Run
from harness.verify.encoding.values import NAN_BITS, Freedom, Scalar
from harness.verify.smt.floats import as_bits, is_nan, magnitude
from harness.verify.smt.terms import Term, Unsupported, all_of, any_of, either, equal, holds


class Arithmetic:
    """How one instruction computes in one format."""

    def __init__(self, run: Run, inst: Inst, type_: Type | None = None) -> None:
        self.run, self.format = run, SolverFormat.of(type_ or inst.type)
        self.flags = inst.flags | run.environment.fast_math
        self.result_mode, self.operand_mode = run.environment.denormals(self.format.width)

    def apply(self, compute: Callable[..., Term], *operands: Scalar) -> Scalar:
        return self.convert(self, compute, *operands)

    def convert(
        self, source: Arithmetic, compute: Callable[..., Term], *operands: Scalar
    ) -> Scalar:
        """`compute` works on numbers. The operands may be of another format."""
        read = list(map(source.read, operands))
        result = compute(*(source.format.number(each.bits) for each in read))
        if source.operand_mode != "ieee":
            result = self._if_dropped(source, compute, operands, result)
        bits = as_bits(result, self.nan(source.format, read))
        return self.finish(Scalar(bits, any_of(each.poison for each in read)))

    def _if_dropped(
        self,
        source: Arithmetic,
        compute: Callable[..., Term],
        operands: Sequence[Scalar],
        flushed: Term,
    ) -> Term:
        """An operation such as x * 1.0 may be folded away, and then flushes nothing."""
        numbers = [source.format.number(each.bits) for each in operands]
        exact, may_drop = compute(*numbers), self.run.choose_once()
        if source.format == self.format:
            may_drop &= any_of(equal(magnitude(exact), magnitude(each)) for each in numbers)
        if not self.run.is_output and len(numbers) > 1:  # or it may only have rounded to an operand
            self.run.givens.leave_out("which operations may be dropped, and so flush nothing")
            one = source.format.power(0)
            is_trivial = [
                holds("fp_is_zero", each) | equal(magnitude(each), one) for each in numbers
            ]
            may_drop &= any_of(
                all_of(others) for others in combinations(is_trivial, len(numbers) - 1)
            )
        return either(may_drop & ~holds("fp_is_zero", exact) & ~is_nan(exact), exact, flushed)

    def read(self, operand: Scalar) -> Scalar:
        return self.under_flags(self.flushed(operand, self.operand_mode))

    def finish(self, result: Scalar) -> Scalar:
        if self.result_mode != "ieee":
            flushed = self.flushed(result, self.result_mode).bits
            result = result.with_bits(either(self.run.choose_once(), flushed, result.bits))
        return self.under_flags(result)

    def nan(self, source: SolverFormat, operands: Sequence[Scalar] = ()) -> Term:
        """Any quiet one, or a signalling operand with either sign."""
        format_, chosen = self.format, self.run.choose_once(NAN_BITS, Freedom.NAN)
        payload = format_.payload_from(chosen)
        is_passed_on = ~equal(payload, 0) & any_of(
            source.is_signalling(each.bits)
            & equal(payload, format_.payload_from(source.nan_in_common_form(each.bits)))
            for each in operands
        )
        quiet = payload | format_.quiet
        return format_.nan(chosen.sign, either(is_passed_on, payload, quiet))

    def under_flags(self, value: Scalar) -> Scalar:
        own = self.format.number(value.bits)
        if "nnan" in self.flags:
            value = value.poisoned(is_nan(own))
        if "ninf" in self.flags:
            value = value.poisoned(holds("fp_is_inf", own))
        if "nsz" in self.flags:
            flips = self.run.choose_once() & holds("fp_is_zero", own)
            value = value.with_bits(either(flips, value.bits ^ self.format.sign, value.bits))
        return value

    def flushed(self, value: Scalar, mode: str) -> Scalar:
        if mode == "ieee":
            return value
        if mode == "dynamic":
            raise Unsupported("a dynamic mode for denormals")
        own, zero = self.format.number(value.bits), value.bits.like(0)
        if mode != "positive-zero":
            zero = either(holds("fp_is_neg", own), zero.like(self.format.sign), zero)
        return value.with_bits(either(holds("fp_is_subnormal", own), zero, value.bits))


def under_flags(run: Run, inst: Inst, scalar: Type, value: Scalar) -> Scalar:
    """The result of a select, phi or call, which may have fast-math flags if it is a float."""
    is_float = isinstance(scalar, FloatType) or scalar in RARE_FLOATS.values()
    if not (is_float and (inst.flags or run.environment.fast_math)):
        return value
    arithmetic = Arithmetic(run, inst, scalar)
    # A function's attributes let a compiler fold a select; they do not make a new one inexact.
    if run.is_output and inst.op != "call":
        arithmetic.flags = inst.flags
    return arithmetic.under_flags(value)
