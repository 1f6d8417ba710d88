"""Where a floating-point format has its sign, its exponent and its fraction."""

from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class FloatLayout:
    width: int
    fraction_bits: int

    @cached_property
    def sign(self) -> int:
        return 1 << self.width - 1

    @cached_property
    def infinity(self) -> int:
        return self.sign - (1 << self.fraction_bits)

    @cached_property
    def quiet(self) -> int:
        return 1 << self.fraction_bits - 1

    @cached_property
    def bias(self) -> int:
        return self.infinity >> self.fraction_bits + 1
