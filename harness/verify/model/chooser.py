"""Makes the choices that hold once they are made: `freeze`, and whether `malloc` fails.

The output must be right whatever it chooses, and the source may choose to suit it. So the output's
choices are arbitrary, and the source runs again with others until one explains the output.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from harness.ir.types import Type
from harness.ir.values import Inst
from harness.verify.model.arrays import WORD, Bits, Mask, filled, ones, unsigned
from harness.verify.model.choices import PARTIAL, POISON, RISKY, UNDEF, Choices, either, starts
from harness.verify.model.inputs import Inputs, look_up

ATTEMPTS = 32
# A choice of so few bits is enumerated: from the start, and once all else has failed.
NARROW, BYTE = 4, 8


class Chooser:
    def __init__(
        self, inputs: Inputs, attempt: int = 0, most_spent: Bits | None = None, narrow: int = NARROW
    ) -> None:
        """`most_spent` is what the source spent on any earlier attempt. The output has none."""
        self._inputs = inputs
        self.attempt, self._narrow = attempt, narrow
        self.spent = filled(inputs.count, 0)  # the bits that each input has chosen
        self._most_spent = most_spent
        self.hints: Callable[[Inst, int], list[Bits]] = lambda freeze, element: []

    @property
    def has_more(self) -> Mask:
        """The inputs for which later attempts would choose otherwise."""
        if self._most_spent is None:
            return np.zeros(len(self.spent), bool)
        return self.attempt < 2.0 ** np.maximum(self.spent, self._most_spent)

    def fails(self, key: Bits | int, active: Mask) -> tuple[Mask, Mask]:
        """Who fails, and who might have done otherwise.

        A compiler may take success for granted but not failure, so only some inputs may fail.
        """
        may_fail = active & (self._inputs.noise("fails") % 4 == 0)
        drawn = self._enumerated(1) if self.attempt else self._inputs.noise("fails", key) % 3
        self.spent = self.spent + may_fail
        return may_fail & (drawn != 0), may_fail & self.has_more

    def one_of(
        self, value: Choices, scalar: Type, active: Mask, hints: Callable[[], Sequence[Bits]] = list
    ) -> Choices:
        """Any value at all, if it is poison. `hints` are values that are likely to be wanted."""
        is_poison, width = value.has(POISON), scalar.bits
        is_open = active & (is_poison | value.is_several)
        if not is_open.any():
            return value
        sizes = value.sizes.astype(WORD)
        noise = self._inputs.noise("choice", self.attempt, self.spent)
        if not self.attempt:  # what the bits would have been suits most rewrites
            wish = np.where(
                (noise & 1 << 20 != 0) | self._inputs.is_for_code,
                value.first,
                look_up(scalar, noise),
            )
        elif width <= self._narrow:
            wish = self._enumerated(width)
        else:
            wish = self._hinted(scalar, noise, hints())
        # Take the row that can give the wish, or else any.
        is_fit = (value.bits ^ wish[value.owner]) & ~value.loose == 0
        row = starts(value.sizes) + ((noise >> 8) % sizes).astype(int)
        row[value.owner[is_fit]] = np.flatnonzero(is_fit)
        bits = np.where(is_poison, wish, value.bits[row] | wish & value.loose[row])
        self.spent = self.spent + is_open * WORD(width if width <= self._narrow else 64)
        chosen = Choices.exactly(bits).marked(PARTIAL, self.has_more).based_on(value.origin)
        chosen = either(is_poison, chosen, chosen.marked(value.marks & ~WORD(UNDEF)))
        return either(is_open, chosen, value).unmarked(RISKY | UNDEF)

    def _enumerated(self, width: int) -> Bits:
        return WORD(self.attempt - 1) >> self.spent & ones(width)

    def _hinted(self, scalar: Type, noise: Bits, hints: Sequence[Bits]) -> Bits:
        """Early attempts give all choices their n-th hint, later ones mix the hints."""
        top = 1 << scalar.bits - 1
        fixed = [0, 2 * top - 1, 1, top, top - 1, *self._inputs.constants(scalar)]
        columns = [filled(len(noise), bits, scalar.bits) for bits in fixed]
        table = np.array([columns[0], *hints[:12], *columns[1:], *hints[12:]])
        if self.attempt <= min(len(table), ATTEMPTS * 3 // 4):
            return unsigned(table[self.attempt - 1], scalar.bits)
        return table[noise % len(table), np.arange(len(noise))]
