"""The floating-point formats that the solver has, and their bit patterns."""

from __future__ import annotations

from harness.ir.types import F16, F32, F64, FloatType, Type
from harness.verify.encoding.values import NAN_BITS
from harness.verify.langref.floats import FloatLayout
from harness.verify.smt.floats import as_float, is_nan
from harness.verify.smt.rules import as_nan
from harness.verify.smt.terms import (
    Sort,
    Term,
    Unsupported,
    any_of,
    holds,
    joined,
    number,
)


class SolverFormat(FloatLayout):
    @staticmethod
    def of(type_: Type) -> SolverFormat:
        if not isinstance(type_.scalar, FloatType):
            raise Unsupported(f"the type {type_}")
        return SolverFormat(type_.scalar.bits, type_.scalar.fraction_bits)

    @property
    def sort(self) -> Sort:
        return self.width - self.fraction_bits - 1, self.fraction_bits + 1

    def number(self, bits: Term | int) -> Term:
        return as_float(number(bits, self.width) if isinstance(bits, int) else bits, self.sort)

    def power(self, exponent: int) -> Term:
        """Of two, or infinity if that is too large."""
        return self.number(min(exponent + self.bias << self.fraction_bits, self.infinity))

    def is_signalling(self, bits: Term) -> Term:
        return is_nan(self.number(bits)) & ~as_nan(bits).bits(self.fraction_bits - 1, 1)

    def is_in_class(self, bits: Term, classes: int) -> Term:
        """Bits 0 and 1 are the NaNs; 2 to 9 run from -infinity to +infinity."""
        own, is_signalling = self.number(bits), self.is_signalling(bits)
        sizes = [holds(f"fp_is_{size}", own) for size in ("zero", "subnormal", "normal", "inf")]
        kinds = [is_signalling, is_nan(own) & ~is_signalling]
        kinds += [holds("fp_is_neg", own) & size for size in reversed(sizes)]
        kinds += [holds("fp_is_pos", own) & size for size in sizes]
        return any_of(kind for place, kind in enumerate(kinds) if classes >> place & 1)

    def nan_in_common_form(self, bits: Term) -> Term:
        """Its sign and its payload, where the widest format has them."""
        bits = as_nan(bits)
        padding = [number(0, NAN_BITS - 1 - self.fraction_bits)] * (
            self.fraction_bits < NAN_BITS - 1
        )
        return joined([*padding, bits.bits(0, self.fraction_bits), bits.sign])

    def payload_from(self, common: Term) -> Term:
        return common.bits(NAN_BITS - 1 - self.fraction_bits, self.fraction_bits)

    def nan(self, sign: Term, payload: Term) -> Term:
        return joined([payload, number(-1, self.sort[0]), sign])


FORMATS = {each.bits: SolverFormat.of(each) for each in (F16, F32, F64)}  # by width
