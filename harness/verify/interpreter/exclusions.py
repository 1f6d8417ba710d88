"""Promises that two accesses do not overlap: `noalias` arguments, alias scopes and `!tbaa`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import Generic, TypeVar

from harness.verify.model.arrays import Bits, Mask
from harness.verify.model.footprints import Footprint

Group = TypeVar("Group", bound=Hashable)


class Exclusions(Generic[Group]):
    """The bytes that each group of accesses has read and written."""

    def __init__(self, bases: Bits, are_apart: Callable[[Group, Group], bool]) -> None:
        self._bases, self._are_apart = bases, are_apart
        self._touched: dict[tuple[Group, bool], tuple[Footprint, str]] = {}
        self._conflicts: dict[tuple[Group, Group], bool] = {}

    def note(
        self, group: Group, text: str, start: Bits, size: Bits | int, writes: bool, inputs: Mask
    ) -> Iterator[tuple[str, Mask]]:
        """Gives each earlier access that this one has promised to keep clear of."""
        for (other, wrote), (footprint, example) in self._touched.items():
            if (group, other) not in self._conflicts:
                self._conflicts[group, other] = self._are_apart(group, other)
            if (writes or wrote) and self._conflicts[group, other]:
                yield example, inputs & footprint.overlaps(start, size)
        if (group, writes) not in self._touched:
            self._touched[group, writes] = Footprint(self._bases), text
        self._touched[group, writes][0].add(start, size, inputs)

    def footprints(self) -> Iterator[tuple[Group, Footprint]]:
        return ((group, footprint) for (group, _), (footprint, _) in self._touched.items())
