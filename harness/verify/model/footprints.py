"""Sets of bytes, one for each input, that stay quick to ask however many accesses they hold."""

from __future__ import annotations

import numpy as np

from harness.verify.model.arrays import WORD, Bits, Mask

_SHORT = 64  # bytes; a longer run is kept by its ends


class Footprint:
    def __init__(self, bases: Bits) -> None:
        """Each input's base keeps its addresses apart from those of the others."""
        self._bases = bases
        self._layers: list[Bits] = []  # each is sorted, and much smaller than the one before
        self._runs: list[tuple[Bits, Bits, Mask]] = []

    def add(self, start: Bits, size: Bits | int, inputs: Mask) -> None:
        if not inputs.any():
            return
        if not isinstance(size, int) or size > _SHORT:
            self._runs.append((start, start + size, inputs))
            return
        keys = ((self._bases + start)[inputs, None] + np.arange(size, dtype=WORD)).ravel()
        while self._layers and len(self._layers[-1]) <= 2 * len(keys):
            keys = np.concatenate([self._layers.pop(), keys])
        keys = np.sort(keys, kind="stable")
        self._layers.append(keys[np.append(True, keys[1:] != keys[:-1])])

    def overlaps(self, start: Bits, size: Bits | int) -> Mask:
        found, first = np.zeros(len(start), bool), self._bases + start
        for keys in self._layers:
            found |= np.searchsorted(keys, first) < np.searchsorted(keys, first + size)
        for low, high, inputs in self._runs:
            found |= inputs & (low < start + size) & (start < high)
        return found

    def clear(self, inputs: Mask) -> None:
        """They move to new bases, where they find nothing."""
        self._bases = self._bases + inputs * WORD(0x9E3779B97F4A7C15)
        self._runs = [(low, high, own & ~inputs) for low, high, own in self._runs]
