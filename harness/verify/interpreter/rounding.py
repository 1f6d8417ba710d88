"""The freedom that every floating-point operation has: in denormals, zeros, NaNs and its flags."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from harness.ir.types import Type
from harness.ir.values import Inst
from harness.verify.interpreter.state import State
from harness.verify.langref.environment import Environment
from harness.verify.model.arrays import WORD, Bits, Mask, Numbers, ones
from harness.verify.model.choices import (
    BETWEEN,
    MOVABLE,
    ORDER_MATTERS,
    PAYLOAD,
    REASSOCIATED,
    Choices,
    combinations,
    either,
    union,
)
from harness.verify.model.ieee import Format, format_of
from harness.verify.model.inputs import Inputs
from harness.verify.verdicts import NotChecked


def format_for(type_: Type) -> Format:
    if not (format_ := format_of(type_.scalar)):
        raise NotChecked(f"cannot model the type {type_}")
    return format_


def _is_small(numbers: Numbers) -> Mask:
    """Multiples of a half, up to eight: their sums and products come out the same in any order."""
    return (np.abs(numbers) <= 8) & (numbers % 0.5 == 0)


@dataclass(frozen=True)
class Arithmetic:
    """How one instruction computes in one format."""

    environment: Environment
    flags: frozenset[str]
    format: Format
    inputs: Inputs

    @staticmethod
    def of(state: State, inst: Inst, type_: Type | None = None) -> Arithmetic:
        flags, format_ = inst.flags | state.frame.fast_math, format_for(type_ or inst.type)
        return Arithmetic(state.frame.environment, flags, format_, state.world.inputs)

    def apply(self, compute: Callable[..., Numbers], *operands: Choices) -> Choices:
        """An operation that is monotonic on each side of zero, so ends map to ends."""
        return self.convert(self, compute, *operands)

    def convert(
        self, source: Arithmetic, compute: Callable[..., Numbers], *operands: Choices
    ) -> Choices:
        """Like `apply`, for operands of another format."""
        rows = source.read(*operands)
        numbers = [source.format.decode(row.bits) for row in rows]
        bits = self.format.encode(exact := compute(*numbers))
        result = self.with_nans(source, rows, bits)
        if source.must_flush:
            result = union(result, self._if_dropped(source, compute, operands))
        if "reassoc" in self.flags:
            result = result.marked(REASSOCIATED, result.has(MOVABLE)).marked(MOVABLE)
            is_safe = reduce(np.logical_and, map(_is_small, [*numbers, exact]))
            is_safe &= (exact != 0) | ("nsz" in self.flags)
            result = result.marked(ORDER_MATTERS, rows[0].inputs_with(~is_safe))
        return self.finish(result)

    def _if_dropped(
        self, source: Arithmetic, compute: Callable[..., Numbers], operands: Sequence[Choices]
    ) -> Choices:
        """An operation such as x * 1.0 may be folded away, and then flushes nothing."""
        rows = combinations(*(source.under_flags(source._sampled(each)) for each in operands))
        numbers = [source.format.decode(row.bits) for row in rows]
        exact = compute(*numbers)
        is_operand = reduce(np.logical_or, (np.abs(exact) == np.abs(each) for each in numbers))
        return rows[0].with_bits(self.format.encode(exact)).rows(is_operand & (exact != 0))

    @property
    def must_flush(self) -> bool:
        """Its operands. Machine code runs under one mode, which we do not know if it is dynamic."""
        mode = self.environment.denormals(self.format.width)[1]
        return mode != "ieee" and not (self.inputs.is_for_code and mode != "preserve-sign")

    def read(self, *operands: Choices) -> list[Choices]:
        """Every combination of the ways in which the operands may be read."""
        mode = self.environment.denormals(self.format.width)[1]
        flush = self.flushed if self.must_flush else self.may_flush
        ways = (self.under_flags(flush(self._sampled(each), mode)) for each in operands)
        return list(combinations(*ways))

    def _sampled(self, value: Choices) -> Choices:
        """One NaN is as good as another."""
        return value.sampled(~self.format.is_nan(value.bits)) if value.loose.any() else value

    def with_any_nan(self, rows: Choices, bits: Bits) -> Choices:
        """A NaN that arithmetic makes is quiet, with any sign and payload."""
        format_ = self.format
        loose = np.uint64(format_.sign | format_.quiet - 1) * format_.is_nan(bits)
        return rows.with_bits(bits, loose).marked_for(PAYLOAD, loose != 0)

    def with_nans(self, source: Arithmetic, operands: Sequence[Choices], bits: Bits) -> Choices:
        """Where the result is a NaN: a quiet one, or a signalling operand unchanged."""
        if self.inputs.has_own_nans:
            result = self.with_any_nan(operands[0], bits)
        else:
            result = self._with_known_nans(source, operands, bits)
        for row in operands:
            if (is_signalling := source.format.is_signalling(row.bits)).any():
                passed = self._carried(source.format, row.bits)
                is_kept = is_signalling & self.format.is_nan(bits) & self.format.is_nan(passed)
                free = self._carried(source.format, row.loose) ^ self.format.infinity
                kept = operands[0].with_bits(passed, free | self.format.sign)
                result = union(result, kept.rows(is_kept))
        return result

    def _with_known_nans(
        self, source: Arithmetic, operands: Sequence[Choices], bits: Bits
    ) -> Choices:
        """The preferred one, or that of an operand; with either sign."""
        format_, is_nan = self.format, self.format.is_nan(bits)
        preferred = np.where(is_nan, WORD(format_.infinity | format_.quiet), bits)
        result = operands[0].with_bits(preferred, WORD(format_.sign) * is_nan)
        for row in operands if is_nan.any() else ():
            passed = self._carried(source.format, row.bits) | format_.quiet
            free = self._carried(source.format, row.loose) & format_.quiet - 1 | format_.sign
            is_kept = is_nan & source.format.is_nan(row.bits)
            result = union(result, operands[0].with_bits(passed, free).rows(is_kept))
        return result.marked_for(PAYLOAD, format_.is_nan(result.bits))

    def finish(self, result: Choices) -> Choices:
        result = self.may_flush(result, self.environment.denormals(self.format.width)[0])
        return self.narrowed(self.under_flags(result).distinct())

    def under_flags(self, value: Choices) -> Choices:
        format_ = self.format
        if self.flags & {"nnan", "ninf"}:
            value = self._sampled(value)
        if "nnan" in self.flags:
            value = value.poisoned(format_.is_nan(value.bits | value.loose))
        if "ninf" in self.flags:
            value = value.poisoned(format_.magnitude(value.bits) == format_.infinity)
        if "nsz" in self.flags:
            is_zero = format_.magnitude(value.bits | value.loose) == 0
            value = value.also(is_zero, value.bits ^ format_.sign)
        return value

    def flushed(self, value: Choices, mode: str) -> Choices:
        """A dynamic mode is one of the other three, and an input like any other."""
        if mode == "ieee":
            return value
        is_flushed = self.format.is_denormal(value.bits) & (value.loose == 0)
        kept: Bits | int = 0 if mode == "positive-zero" else self.format.sign
        if mode == "dynamic" and not self.inputs.is_for_code:
            drawn = self.inputs.noise("denormals")[value.owner] % 3
            is_flushed, kept = is_flushed & (drawn != 0), (drawn == 1) * WORD(self.format.sign)
        return value.with_bits(np.where(is_flushed, value.bits & kept, value.bits), value.loose)

    def may_flush(self, value: Choices, mode: str = "preserve-sign") -> Choices:
        if (flushed := self.flushed(value, mode)) is value:
            return value
        return value.also(flushed.bits != value.bits, flushed.bits)

    def within(self, ulps: int, value: Choices) -> Choices:
        """With the neighbours of each finite choice other than zero."""
        magnitude, infinity = self.format.magnitude(value.bits), self.format.infinity
        neighbours = []
        for step in range(1, ulps + 1):
            is_finite = (magnitude != 0) & (magnitude < infinity)
            below = value.with_bits(value.bits - step).rows(is_finite & (magnitude >= step))
            above = value.with_bits(value.bits + step).rows(
                is_finite & (magnitude + step <= infinity)
            )
            neighbours += [below, above]
        return self.finish(union(value, *neighbours))

    def narrowed(self, value: Choices) -> Choices:
        """An approximation keeps its ends and NaNs, and gains the zeros that lie between."""
        if not (is_between := value.has(BETWEEN)).any():
            return value
        low, high = value.ends(self.format)
        rank = self.format.rank(value.bits)
        is_end = (rank == low[value.owner]) | (rank == high[value.owner])
        parts = [value.rows(is_end | self.format.is_nan(value.bits))]
        for zero, zero_rank in ((0, 0), (self.format.sign, -1)):
            zeros = Choices.exactly(np.full(value.count, zero, np.uint64))
            parts.append(zeros.rows((low < zero_rank) & (zero_rank < high)))
        return either(is_between, union(*parts), value)

    def without(self, *flags: str) -> Arithmetic:
        return replace(self, flags=self.flags.difference(flags))

    def _carried(self, source: Format, nans: Bits) -> Bits:
        """The same NaNs in our format, as far as their payloads fit."""
        shift = self.format.fraction_bits - source.fraction_bits
        payload = nans & ones(source.fraction_bits)
        return (payload << shift if shift >= 0 else payload >> -shift) | self.format.infinity
