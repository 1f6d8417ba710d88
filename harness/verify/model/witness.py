"""Values that an engine wants some inputs to have. All others are drawn as usual."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import NamedTuple


class Given(NamedTuple):
    """One scalar."""

    bits: int
    undef: int = 0  # those of them that are
    is_poison: int = False
    low: int = 0  # the bounds of a pointer's object
    high: int = 0
    varies: int = False  # some inputs are to have another value


# An argument's number or an instruction, how often that has run before, and the scalar's number.
WitnessKey = tuple[Hashable, int, int]
Witness = Mapping[WitnessKey, Given]
