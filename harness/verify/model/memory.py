"""A separate memory for each input, held as the list of what was written to it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from harness.ir.types import Type
from harness.verify.model import scalars
from harness.verify.model.arrays import WORD, Bits, Mask, Numbers, filled, ones
from harness.verify.model.behaviour import Event
from harness.verify.model.choices import Choices, combinations, either
from harness.verify.model.inputs import Inputs


class Piece(NamedTuple):
    """Up to eight bytes."""

    address: Bits
    size: int
    value: Choices
    active: Mask


class Pieces:
    """Pieces in their order. Most lie at fixed distances from others, which makes them findable."""

    def __init__(self, pieces: Iterable[Piece] = ()) -> None:
        self._count = 0
        # For each family, its base address, and its members by their word's distance from that.
        self._families: dict[bytes, tuple[Bits, dict[int, list[tuple[int, Piece]]]]] = {}
        for piece in pieces:
            self.add(piece)

    def add(self, piece: Piece) -> None:
        key = (piece.address - piece.address[0]).tobytes()
        base, members = self._families.setdefault(key, (piece.address, defaultdict(list)))
        members[int((piece.address - base).view(np.int64)[0]) >> 3].append((self._count, piece))
        self._count += 1

    def near(self, address: Bits) -> list[Piece]:
        """All that may overlap the eight bytes at the address."""
        found = []
        for base, members in self._families.values():
            words = set(members) if len(members) < 4 else _words_around(address - base)
            found += [member for word in words for member in members.get(word, ())]
        return [piece for _, piece in sorted(found, key=lambda member: member[0])]


def _words_around(distances: Bits) -> set[int]:
    words = np.unique(distances.view(np.int64) >> 3)
    return {*(words - 1).tolist(), *words.tolist(), *(words + 1).tolist()}


class InitialMemory:
    """What memory holds on entry: a new input wherever the IR first loads one, and else noise."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs
        self._planted = Pieces()

    def plant(self, name: str, address: Bits, scalar: Type, active: Mask) -> None:
        size = scalars.size(scalar)
        if (active & (covered(self._planted.near(address), address, size) != ones(8 * size))).any():
            value = Choices.exactly(self._inputs.draw(name, scalar))
            self._planted.add(Piece(address, size, value, active))

    def read(self, address: Bits, size: int) -> Choices:
        bits = bytes_from(lambda word: self._inputs.noise("memory", word), address, size)
        first_on_top = reversed(self._planted.near(address))
        return overlaid(Choices.exactly(bits), address, size, first_on_top)


class Memory:
    def __init__(self, initial: InitialMemory, stores: Iterable[Event] = ()) -> None:
        self.initial = initial
        self.written = Pieces(piece for store in stores for piece in pieces(store))

    def write(self, store: Event) -> None:
        for piece in pieces(store):
            self.written.add(piece)

    def read(self, address: Bits, size: int) -> Choices:
        return overlaid(self.initial.read(address, size), address, size, self.written.near(address))


def pieces(store: Event) -> Iterator[Piece]:
    if store.address is not None:
        for seen, offset in zip(store.values, store.offsets):
            yield Piece(store.address + offset, scalars.size(seen.type), seen.value, store.active)


def bytes_of(access: Event, offset: int, size: int) -> Choices:
    """Some of the bytes that a load or store moves, wherever it has them from or puts them."""
    start = filled(len(access.active), 0)
    zeros = Choices.exactly(start)
    return overlaid(zeros, start + offset, size, pieces(replace(access, address=start)))


def bytes_from(word_at: Callable[[Bits], Bits], address: Bits, size: int) -> Bits:
    """The bytes at any address of a memory that is given as a function of its aligned words."""
    index, shift = address >> 3, (address & 7) * 8
    return (word_at(index) >> shift | word_at(index + 1) << 64 - shift) & ones(8 * size)


def covered(written: Iterable[Piece], address: Bits, size: int) -> Bits:
    """All the bits of those bytes that a piece lies on."""
    found = filled(len(address), 0)
    for piece, distance, overlaps in _overlapping(written, address, size):
        found |= np.where(overlaps, _placed(WORD(ones(8 * piece.size)), distance, size), 0)
    return found


def overlaid(value: Choices, address: Bits, size: int, written: Iterable[Piece]) -> Choices:
    for piece, distance, overlaps in _overlapping(written, address, size):
        is_same = overlaps & (distance == 0) & (piece.size == size)
        value = either(is_same, piece.value, value)
        if (is_part := overlaps & ~is_same).any():
            value = either(is_part, _merged(value, piece, distance, size), value)
    return value


def _merged(value: Choices, piece: Piece, distance: Numbers, size: int) -> Choices:
    is_hidden = (distance <= 0) & (distance + piece.size >= size)
    value = either(is_hidden, Choices.exactly(filled(value.count, 0)), value)
    old, new = combinations(value, piece.value)
    distance = distance[old.owner]
    kept = ~_placed(WORD(ones(8 * piece.size)), distance, size)
    bits = old.bits & kept | _placed(new.bits, distance, size)
    loose = old.loose & kept | _placed(new.loose, distance, size)
    return old.with_bits(bits, loose).pinned().distinct()


def _overlapping(
    written: Iterable[Piece], address: Bits, size: int
) -> Iterator[tuple[Piece, Numbers, Mask]]:
    for piece in written:
        distance = (piece.address - address).view(np.int64)
        overlaps = piece.active & (distance > -piece.size) & (distance < size)
        if overlaps.any():
            yield piece, distance, overlaps


def _placed(bits: Bits | np.uint64, distance: Numbers, size: int) -> Bits:
    """The bits of a piece as they lie in a word that starts `distance` bytes before it."""
    shift = (8 * np.abs(distance)).astype(WORD)
    return np.where(distance < 0, bits >> shift, bits << shift) & ones(8 * size)
