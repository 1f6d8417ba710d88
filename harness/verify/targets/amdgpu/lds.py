"""Where the output has the LDS variables. It does not say, but its accesses show."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, permutations
from typing import NamedTuple

import numpy as np

from harness.ir.layout import AMDGPU, align_up
from harness.ir.symbols import Variable
from harness.verify.model.arrays import WORD, Bits, Mask, ones
from harness.verify.targets.amdgpu import gcn
from harness.verify.targets.amdgpu.memory_model.actions import Action, Issue, Kind

Layout = dict[str, int]  # the address of each variable that has a size

MOST_LAYOUTS = 24  # that we try, of those that fit the accesses equally well
DYNAMIC_SIZE = 1 << 15  # that we give a variable whose size the launch decides
_ADDRESS_BITS = 20


class Rehearsed(NamedTuple):
    """What both sides did on the same inputs, while the IR had the likely layout."""

    actions: Sequence[Action]
    issues: Sequence[Issue]
    inputs: Mask


class Lds:
    def __init__(self, variables: Mapping[str, Variable]) -> None:
        self.sizes = {name: AMDGPU.allocation_size(each.type) for name, each in variables.items()}
        self._aligns = {n: v.align or AMDGPU.alignment(v.type) for n, v in variables.items()}
        fixed = (name for name in variables if self.sizes[name])
        self._order = sorted(fixed, key=lambda n: (-self._raised(n), -self.sizes[n], n))
        self.dynamic = [name for name in variables if not self.sizes[name]]
        self.likely = self._filled({}, self._order)
        self.is_certain = True  # that `worked_out` has given all that the output may mean

    def end(self, layout: Layout) -> int:
        return max((start + self.sizes[name] for name, start in layout.items()), default=0)

    def dynamic_start(self, fixed_size: int) -> int:
        return align_up(fixed_size, max([1, *(self._aligns[name] for name in self.dynamic)]))

    def worked_out(self, runs: Sequence[Rehearsed]) -> list[Layout]:
        """The layouts under which the IR's accesses fall best on the output's."""
        output = _bytes_of_output(runs)
        bases = {name: self._best_bases(name, runs, output) for name in self._order}
        unseen = [name for name in self._order if not bases[name]]
        layouts = (
            self._filled(seen, order)
            for seen in self._apart({}, [(n, own) for n, own in bases.items() if own])
            for order in permutations(unseen)
        )
        found = list(islice(layouts, MOST_LAYOUTS + 1))
        is_alone = len(self._order) == 1
        self.is_certain = len(found) <= MOST_LAYOUTS and (not unseen or is_alone)
        return found[:MOST_LAYOUTS]

    def _raised(self, name: str) -> int:
        """A compiler raises the alignment, to use wider accesses."""
        return max(self._aligns[name], min(1 << (self.sizes[name] - 1).bit_length(), 16))

    def _is_free(self, layout: Layout, name: str, start: int) -> bool:
        end = start + self.sizes[name]
        return all(end <= at or at + self.sizes[other] <= start for other, at in layout.items())

    def _filled(self, layout: Layout, names: Sequence[str]) -> Layout:
        """With each of those in the first gap that holds it."""
        layout = dict(layout)
        for name in names:
            ends = [0, *(at + self.sizes[other] for other, at in layout.items())]
            starts = (align_up(end, self._raised(name)) for end in ends)
            layout[name] = min(at for at in starts if self._is_free(layout, name, at))
        return layout

    def _apart(self, layout: Layout, choices: list[tuple[str, list[int]]]) -> Iterator[Layout]:
        if not choices:
            yield layout
            return
        (name, bases), *rest = choices
        for base in bases:
            if self._is_free(layout, name, base):
                yield from self._apart(layout | {name: base}, rest)

    def _best_bases(self, name: str, runs: Sequence[Rehearsed], output: Bits) -> list[int]:
        """Those that explain the most accesses; first those that also explain the stored values."""
        keys, values = _bytes_of_ir(runs, self.likely[name], self.sizes[name])
        if not len(keys) or not len(output):
            return []
        places, bases = np.unique(output >> 8), set[int]()
        for key in keys[:: max(len(keys) // 8, 1)].tolist():
            alike = places[places >> _ADDRESS_BITS == key >> _ADDRESS_BITS]
            bases.update((alike.astype(int) - key).tolist())

        def share(known: Bits, wanted: Bits) -> int:
            return int((known[np.searchsorted(known[:-1], wanted)] == wanted).sum())

        scores = {
            base: (share(places, keys + base), share(output, keys + base << 8 | values))
            for base in sorted(bases)
            if base >= 0 and base % self._aligns[name] == 0
        }
        most = max((score[0] for score in scores.values()), default=0)
        best = [base for base, score in scores.items() if score[0] == most]
        return sorted(best, key=lambda base: -scores[base][1])


def _keys(run: int, kind: Kind, lanes: Mask, addresses: Bits) -> Bits:
    """One number for a lane of a run, whether it writes, and an address."""
    owners = (np.flatnonzero(lanes).astype(WORD) * 2 + run) * 2 + (kind is not Kind.LOAD)
    return owners << _ADDRESS_BITS | addresses[lanes]


def _bytes_of_ir(runs: Sequence[Rehearsed], start: int, size: int) -> tuple[Bits, Bits]:
    """The first and the last of each access to a variable, as offsets, and what the first gets."""
    keys, values = [np.zeros(0, WORD)], [np.zeros(0, WORD)]
    for number, (actions, _, inputs) in enumerate(runs):
        for action in actions:
            if action.address is None:
                continue
            offsets = action.address - start
            lanes = action.lanes & inputs & (offsets < size)
            keys += (_keys(number, action.kind, lanes, offsets + n) for n in (0, action.size - 1))
            stored = action.stored[0].first & 0xFF if action.stored else offsets * 0
            values += [stored[lanes].astype(WORD), offsets[lanes] * 0]
    return np.concatenate(keys), np.concatenate(values)


def _bytes_of_output(runs: Sequence[Rehearsed]) -> Bits:
    """Each with the value that it gets in its lowest bits, in order."""
    found: list[Bits] = [np.zeros(0, WORD)]
    for number, (_, issues, _) in enumerate(runs):
        for issue in issues:
            if issue.address is None:
                continue
            address = issue.address & ~WORD(gcn.SHARED_APERTURE)
            lanes = issue.lanes & (address < ones(_ADDRESS_BITS) - issue.size)
            for at in range(issue.size if lanes.any() else 0):
                value = issue.stored[at // 4][lanes] >> 8 * (at % 4) & 0xFF if issue.stored else 0
                found.append(_keys(number, issue.kind, lanes, address + at) << 8 | value)
    return np.unique(np.concatenate(found))
