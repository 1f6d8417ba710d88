"""The bytes at each address, for all inputs at once.

A memory is a stack of layers that never change, so a copy of it costs nothing. Below them lies
what was there on entry: a new input wherever it is first read.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from harness.verify.model import arrays, scalars
from harness.verify.model.arrays import WORD, Bits, Mask, Numbers, ones
from harness.verify.model.choices import Choices, Seen
from harness.verify.model.contents import NOTHING, UNDEF_BYTE, Contents
from harness.verify.model.inputs import Inputs
from harness.verify.model.objects import Reach
from harness.verify.model.places import Places
from harness.verify.verdicts import NotChecked, Reason

MAX_LOOKUPS = 400_000  # in one layer, over all the runs on the same inputs
_SHORT = 64  # bytes; a longer copy or fill is kept as a rule, not byte by byte
_MOST_SHARED = 1 << 24  # bytes, over all inputs


class Probe(NamedTuple):
    """Some bytes that are looked for."""

    input: Numbers
    address: Bits
    byte: Numbers  # of the value that is being read
    fresh: Callable[[], Numbers] | None  # the references to a new value, if one is needed

    def at(self, which: Mask | Numbers) -> Probe:
        return Probe(self.input[which], self.address[which], self.byte[which], self.fresh)


Finder = Callable[[Probe], Numbers]


class _Bytes(NamedTuple):
    keys: Bits  # sorted; each is an address, offset by its input's base
    references: Numbers

    @staticmethod
    def of(keys: Bits, references: Numbers) -> _Bytes:
        """Of two with the same key, the later wins."""
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        is_last = np.append(keys[1:] != keys[:-1], True)
        return _Bytes(keys[is_last], references[order[is_last]])

    def find(self, keys: Bits) -> Numbers:
        places = np.searchsorted(self.keys[:-1], keys)
        return np.where(self.keys[places] == keys, self.references[places], NOTHING)


class _Rule(NamedTuple):
    covers: Callable[[Numbers, Bits], Mask]  # given inputs and addresses
    find: Finder


_Layers = tuple[_Bytes | _Rule, ...]


def _topped(layers: _Layers, new: _Bytes) -> _Layers:
    """Layers of a like size are merged, so there are few."""
    while layers and isinstance(top := layers[-1], _Bytes) and len(top.keys) <= 2 * len(new.keys):
        layers, new = layers[:-1], _Bytes.of(*map(np.concatenate, zip(top, new)))
    return (*layers, new)


class Unknown:
    """What all runs find on entry, and what they find after a call of an unknown function."""

    def __init__(self, inputs: Inputs, places: Places) -> None:
        self.inputs = inputs
        self.places = places
        self.contents = Contents()
        step = ones(64) // inputs.count - 0x9E3779B1
        self.own_bases = np.arange(inputs.count, dtype=WORD) * step
        self.bases = inputs.uniform(self.own_bases)
        self._layers: _Layers = ()
        self._given: list[tuple[int, int, Choices]] = []  # and not yet in a layer
        self._lookups = 0

    def search(
        self, layers: _Layers, keys: Callable[[Numbers, Bits], Bits], probe: Probe, rest: Finder
    ) -> Numbers:
        found, wanted = np.full(len(probe.input), NOTHING), np.arange(len(probe.input))
        for layer in reversed(layers):
            if not len(wanted):
                break
            self._lookups += 1
            if isinstance(layer, _Bytes):
                own = layer.find(keys(probe.input, probe.address))
            else:
                own = np.full(len(wanted), NOTHING)
                inside = layer.covers(probe.input, probe.address)
                if inside.any():
                    own[inside] = layer.find(probe.at(inside))
            found[wanted] = own
            wanted, probe = wanted[own == NOTHING], probe.at(own == NOTHING)
        if self._lookups > (most := MAX_LOOKUPS * self.inputs.patience):
            cause = f"it takes more than our budget of {most:,} lookups in memory"
            raise NotChecked(cause, reason=Reason.TOO_LARGE)
        if len(wanted):
            found[wanted] = rest(probe)
        return found

    def on_entry(self, probe: Probe) -> Numbers:
        found = np.full(len(probe.input), UNDEF_BYTE)
        is_outside = ~self.places.is_local(probe.address)
        found[is_outside] = self.find(probe.at(is_outside))
        return found

    def find(self, probe: Probe) -> Numbers:
        if self._given:
            self._lay_down(probe.address)
        return self.search(self._layers, lambda n, at: self.bases[n] + at, probe, self._plant)

    def put(self, address: int, size: int, value: Choices) -> None:
        """Before anybody has looked. Most of it nobody ever does, so the work waits until then."""
        self._given.append((address, size, value))

    def _lay_down(self, wanted: Bits) -> None:
        """All that is given, if some of it may be among the wanted bytes."""
        low = min(address for address, _, _ in self._given)
        high = max(address + size for address, size, _ in self._given)
        if not (wanted - low < high - low).any():
            return
        leads = self.bases == self.own_bases
        inputs, row_of = np.flatnonzero(leads), self.inputs.uniform(np.cumsum(leads) - 1)
        references = np.hstack([self.contents.add(v, size, inputs) for _, size, v in self._given])
        addresses = (at + n for at, size, _ in self._given for n in range(size))
        column_of = {address: column for column, address in enumerate(addresses)}
        known, columns = np.array(sorted(column_of.items()), WORD).T

        def place(addresses: Bits) -> Numbers:
            return np.searchsorted(known[:-1], addresses)

        def find(probe: Probe) -> Numbers:
            return references[row_of[probe.input], columns[place(probe.address)]]

        self._layers += (_Rule(lambda _, at: known[place(at)] == at, find),)
        self._given.clear()

    def _plant(self, probe: Probe) -> Numbers:
        keys = self.bases[probe.input] + probe.address
        if probe.fresh:
            references = probe.fresh()[probe.input, probe.byte]
        else:  # with zeros, so that strings end and comparisons go on
            noise = self.inputs.random.integers(-128, 256, len(keys))
            references = 8 * np.where(noise < 0, noise & 1, noise)
        new = _Bytes.of(keys, references)
        self._layers = _topped(self._layers, new)
        return new.find(keys)


@dataclass(frozen=True, eq=False)
class Write:
    """Where two memories may have come to differ."""

    text: str  # the instruction
    address: Bits
    length: Bits | int
    active: Mask
    seen: Seen | None = None  # if it is one scalar
    is_certain: bool = True  # rather than a place that a call may have written
    is_matched: bool = False  # by a call that the other side must make in its turn


class Memory:
    def __init__(self, unknown: Unknown, is_big_endian: bool = False) -> None:
        self.unknown = unknown
        self.is_big_endian = is_big_endian
        self.count = unknown.inputs.count
        self.is_shared = unknown.inputs.shares_memory
        self._layers: _Layers = ()
        self._constants: list[_Rule] = []  # copies share these
        self._initial: list[_Rule] = []  # and these
        self._log: list[Write] = []  # and this, up to their own time
        self.time = 0  # in writes

    @property
    def writes(self) -> Sequence[Write]:
        return self._log[: self.time]

    @property
    def has_writes(self) -> bool:
        return self.time > 0

    def snapshot(self) -> Memory:
        """A copy, which may only be read."""
        return copy(self)

    def blank(self) -> Memory:
        """As this one was on entry."""
        memory = Memory(self.unknown, self.is_big_endian)
        memory._constants = self._constants
        return memory

    def with_bytes(self, inputs: Numbers, addresses: Bits, values: Bits) -> Memory:
        """A copy in which some are as a machine has them."""
        memory = self.snapshot()
        memory._put(inputs, addresses, 8 * values.astype(int))
        return memory

    def note(self, write: Write) -> None:
        self._log.append(write)
        self.time += 1

    def read(
        self, address: Bits, size: int, active: Mask, fresh: Callable[[], Choices] | None = None
    ) -> Choices:
        """`fresh` makes a new input, for where nobody has looked yet."""
        made: list[Numbers] = []

        def references() -> Numbers:
            if fresh and not made:
                made.append(self.references_to(fresh(), size, np.arange(self.count)))
            return made[0]

        addresses = address[:, None] + np.arange(size, dtype=WORD)
        found = self.references(addresses, active[:, None], references if fresh else None)
        words = [self.unknown.contents.read(found[:, at : at + 8]) for at in range(0, size, 8)]
        return self._ordered(
            scalars.bit_field(words, 64, 0, 8 * size) if size > 8 else words[0], size
        )

    def references(
        self, addresses: Bits, wanted: Mask, fresh: Callable[[], Numbers] | None = None
    ) -> Numbers:
        """For a row of addresses for each input. Those that are not wanted read as zero."""
        found = np.tile(np.arange(addresses.shape[1]) % 8, (self.count, 1))
        inputs, columns = np.nonzero(np.broadcast_to(wanted, addresses.shape))
        found[inputs, columns] = self.find(
            Probe(inputs, addresses[inputs, columns], columns, fresh)
        )
        return found

    def find(self, probe: Probe) -> Numbers:
        layers = (*self._initial, *self._layers, *self._constants)
        return self.unknown.search(layers, self._keys, probe, self.unknown.on_entry)

    def is_written(self, addresses: Bits, wanted: Mask) -> Mask:
        found = np.zeros(addresses.shape, bool)
        inputs, columns = np.nonzero(np.broadcast_to(wanted, addresses.shape))
        probe = Probe(inputs, addresses[inputs, columns], columns, None)
        own = self.unknown.search(
            self._layers, self._keys, probe, lambda rest: NOTHING + 0 * rest.byte
        )
        found[inputs, columns] = own != NOTHING
        return found

    def references_to(self, value: Choices, size: int, inputs: Numbers) -> Numbers:
        value, contents = self._ordered(value, size), self.unknown.contents
        if size <= 8:
            return contents.add(value, size, inputs)
        lengths = {at: min(size - at, 8) for at in range(0, size, 8)}
        words = {
            at: scalars.bit_field([value], 8 * size, 8 * at, 8 * n) for at, n in lengths.items()
        }
        return np.hstack([contents.add(words[at], n, inputs) for at, n in lengths.items()])

    def write(self, text: str, address: Bits, seen: Seen, active: Mask) -> None:
        size, inputs = scalars.size(seen.type), np.flatnonzero(active)
        addresses = address[inputs, None] + np.arange(size, dtype=WORD)
        self._put(inputs[:, None], addresses, self.references_to(seen.value, size, inputs))
        self.note(Write(text, address, size, active, seen))

    def fill(
        self, text: str, address: Bits, length: Bits, references: Numbers | int, active: Mask
    ) -> None:
        """With one byte for each input."""
        column = np.broadcast_to(references, self.count)
        self._span(Write(text, address, length, active), lambda probe: column[probe.input])

    def copy(self, text: str, address: Bits, source: Bits, length: Bits, active: Mask) -> None:
        before, distance = self.snapshot(), source - address

        def find(probe: Probe) -> Numbers:
            return before.find(probe._replace(address=probe.address + distance[probe.input]))

        self._span(Write(text, address, length, active), find, is_lazy=True)

    def forget(self, reach: Reach, inputs: Mask, key: int) -> None:
        """Some bytes become unknown. Memories that do so with the same key get the same ones."""

        def find(probe: Probe) -> Numbers:
            return self.unknown.find(probe._replace(address=probe.address + key))

        self._layers += (_Rule(lambda own, at: inputs[own] & reach.covers(own, at), find),)

    def define(self, address: int, references: Numbers, is_constant: bool) -> None:
        """What a global holds on entry, or for good."""
        rule = _Rule(
            lambda _, addresses: addresses - address < len(references),
            lambda probe: references[probe.address - address],
        )
        (self._constants if is_constant else self._initial).append(rule)

    def hold(self, address: int, size: int) -> None:
        """Some bytes stay what they were on entry, whatever that is."""
        rule = _Rule(
            lambda _, addresses: addresses - address < size,
            lambda probe: self.unknown.search((), self._keys, probe, self.unknown.on_entry),
        )
        self._constants.append(rule)

    def _keys(self, inputs: Numbers, addresses: Bits) -> Bits:
        unknown = self.unknown
        if not self.is_shared:
            return unknown.own_bases[inputs] + addresses
        is_own = unknown.places.is_local(addresses)
        return np.where(is_own, unknown.own_bases[inputs], unknown.bases[inputs]) + addresses

    def _span(self, write: Write, find: Finder, is_lazy: bool = False) -> None:
        """A lazy one is not read until its type is known, so that it can be a telling input."""
        address, length = write.address, write.length * write.active
        # A rule shows only to the input that wrote.
        is_for_others = self.is_shared and length[~self.unknown.places.is_local(address)].any()
        if is_for_others and int(length.max()) * self.count > _MOST_SHARED:
            cause = f"it copies more than our budget of {_MOST_SHARED:,} bytes between work-items"
            raise NotChecked(cause, reason=Reason.TOO_LARGE)
        if is_for_others or (length.max() <= _SHORT and not is_lazy):
            inputs, offsets = np.nonzero(np.arange(length.max()) < length[:, None])
            addresses = address[inputs] + offsets.astype(WORD)
            self._put(inputs, addresses, find(Probe(inputs, addresses, offsets, None)))
        else:
            self._layers += (_Rule(lambda n, at: at - address[n] < length[n], find),)
        self.note(write)

    def _put(self, inputs: Numbers, addresses: Bits, references: Numbers) -> None:
        if references.size:
            keys = self._keys(inputs, addresses)
            self._layers = _topped(self._layers, _Bytes.of(keys.ravel(), references.ravel()))

    def _ordered(self, value: Choices, size: int) -> Choices:
        """From a number to its bytes, or back. Two swaps must leave an approximation whole."""
        if not self.is_big_endian:
            return value
        bits, loose = (arrays.reversed_bytes(each, 8 * size) for each in (value.bits, value.loose))
        return replace(value, bits=bits, loose=loose)


def bytes_from(word_at: Callable[[Bits], Bits], address: Bits, size: int) -> Bits:
    """The bytes at any address of a memory that is given as a function of its aligned words."""
    index, shift = address >> 3, (address & 7) * 8
    return (word_at(index) >> shift | word_at(index + 1) << 64 - shift) & ones(8 * size)
