"""Values that an engine wants some inputs to have. All others are drawn as usual."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import NamedTuple


class Given(NamedTuple):
    """One scalar."""

    values: tuple[int, ...]  # several if it comes from undef, and none if it is poison
    bounds: tuple[int, int] | None = None  # of a pointer's object


# An argument's number or an instruction, how often that has run before, and the scalar's number.
WitnessKey = tuple[Hashable, int, int]
Witness = Mapping[WitnessKey, Given]
