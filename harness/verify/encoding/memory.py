"""Memory, as the list of all that has been written. A byte is a scalar of eight bits."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from harness.verify.encoding.givens import Givens, Object
from harness.verify.encoding.values import SMALL, Scalar, Scalars, Uses, pick
from harness.verify.smt.terms import (
    FALSE,
    TRUE,
    Term,
    either,
    equal,
    joined,
    less,
    number,
    parts,
    resized,
    truth,
    unknown,
)

MOST_BYTES = 128  # that are compared at once


class Span(NamedTuple):
    """Some bytes that are looked for."""

    owner: Object
    address: Term
    size: int
    align: int
    reach: Term


# Gives the bytes of a span, as far as a write covers them. It is told the span's offset in that.
Content = Callable[[Span, Term, Uses], Scalars]


class Write(NamedTuple):
    reach: Term
    owner: Object
    address: Term
    length: Term
    align: int
    content: Content


class Clobber(NamedTuple):
    """Somebody else may have written anything that they can reach."""

    reach: Term
    epoch: Term


class Memory:
    def __init__(self, givens: Givens, is_output: bool, is_big_endian: bool) -> None:
        self._givens, self._is_output, self._is_big_endian = givens, is_output, is_big_endian
        self.log: list[Write | Clobber] = []

    def in_order(self, pieces: Sequence[Term]) -> Sequence[Term]:
        """From the lowest bits to the lowest address, or back."""
        return pieces[::-1] if self._is_big_endian else pieces

    def stored(self, values: Scalars) -> list[Content]:
        """For each scalar of one value."""
        whole = [each.with_bits(joined(self.in_order(split(each.bits)))) for each in values]

        def content(place: int, span: Span, offset: Term, uses: Uses) -> Scalars:
            own = uses.part_of(whole, place)
            starts = (
                resized(offset + n, own.bits.width.bit_length() - 3) for n in range(span.size)
            )
            return [own.with_bits(_byte_at(own.bits, start)) for start in starts]

        return [partial(content, place) for place in range(len(whole))]

    def read(self, span: Span, uses: Uses, time: int) -> Scalars:
        layers, is_covered = self._layers(span, time)
        found = self._on_entry(span, uses) if not is_covered else []
        for hits, entry, offset in reversed(layers):
            if isinstance(entry, Clobber):
                own = self._outside(span, entry.epoch, uses)
            else:
                own = entry.content(span, offset, uses)
            found = list(map(pick, hits, own, found or own))
        return found

    def is_written(self, span: Span, time: int) -> list[Term]:
        """For each byte, since others last had their turn."""
        found = [FALSE] * span.size
        for hits, entry, _ in reversed(self._layers(span, time)[0]):
            is_own = truth(isinstance(entry, Write))
            found = [either(hit, is_own, before) for hit, before in zip(hits, found)]
        return found

    def writes(self, time: int, reach: Term) -> list[Write]:
        """Those that may still show, on that path."""
        found, known = list[Write](), _implied_by(reach)
        for entry in reversed(self.log[:time]):
            if isinstance(entry, Clobber) and entry.reach in known:
                break
            if isinstance(entry, Write) and not entry.owner.is_private:
                found.append(entry)
        return found

    def digest(self, uses: Uses) -> Term:
        """A number that is the same if all that others can read is."""
        found = number(0, 64)
        for entry in self.log:
            if isinstance(entry, Clobber):
                found = either(entry.reach, unknown("changed", 64, entry.epoch), found)
            elif not entry.owner.is_private:
                found = either(entry.reach, self._digest(found, entry, uses), found)
        return found

    def _digest(self, before: Term, write: Write, uses: Uses) -> Term:
        if not (size := write.length.value) or size > MOST_BYTES:  # then it matches no other
            return uses.choose(64) if self._is_output else unknown("unmatched", 64, before)
        span = Span(write.owner, write.address, size, write.align, write.reach)
        contents = (
            term for each in write.content(span, write.length.like(0), uses) for term in each
        )
        return unknown("written", 64, before, write.owner.region, write.address, *contents)

    def _layers(
        self, span: Span, time: int
    ) -> tuple[list[tuple[list[Term], Write | Clobber, Term]], bool]:
        """What may have written each byte, the latest first; and whether surely something has."""
        layers, known = [], _implied_by(span.reach)
        is_covered = [False] * span.size
        for entry in reversed(self.log[:time]):
            if isinstance(entry, Write):
                hits, offset = _hits(entry, span)
            else:
                hits, offset = [truth(not span.owner.is_private)] * span.size, span.address
            happened = TRUE if entry.reach in known else entry.reach
            hits = [FALSE if done else happened & hit for hit, done in zip(hits, is_covered)]
            if any(hit is not FALSE for hit in hits):
                layers.append((hits, entry, offset))
                is_covered = [done or hit is TRUE for hit, done in zip(hits, is_covered)]
                if all(is_covered):
                    return layers, True
        return layers, False

    def _on_entry(self, span: Span, uses: Uses) -> Scalars:
        if span.owner.is_local:
            return undefined(span, span.address, uses)
        return self._outside(span, number(0, SMALL), uses)

    def _outside(self, span: Span, epoch: Term, uses: Uses) -> Scalars:
        givens, region = self._givens, span.owner.region
        places = ([region, epoch, span.address + n] for n in range(span.size))
        found = [givens.input("memory", 8, place, uses) for place in places]
        givens.poison_in_memory += (each.poison for each in found)
        return found


def undefined(span: Span, offset: Term, uses: Uses) -> Scalars:
    return list(map(Scalar, split(uses.choose(8 * span.size))))


def split(bits: Term) -> list[Term]:
    return [bits.bits(start, 8) for start in range(0, bits.width, 8)]


def _byte_at(bits: Term, place: Term) -> Term:
    """Any of them, if it has none there."""
    if place.value is not None:
        return bits.bits(8 * min(place.value, bits.width // 8 - 1), 8)
    return (bits >> (resized(place, bits.width) << 3)).bits(0, 8)


def _hits(write: Write, span: Span) -> tuple[list[Term], Term]:
    """Whether it covers each byte, and the span's offset in it."""
    owners, nowhere = (write.owner, span.owner), ([FALSE] * span.size, span.address)
    is_other = write.owner is not span.owner
    if is_other and any(each.is_private for each in owners):
        return nowhere
    if write.address.width != span.address.width:
        return nowhere
    is_near = equal(write.owner.region, span.owner.region)
    if all(each.freed_at is None for each in owners) and write.owner.low is not span.owner.low:
        return nowhere  # two globals or allocas
    if write.length.value == span.size <= min(write.align, span.align) and is_near is not FALSE:
        return [is_near & equal(span.address, write.address)] * span.size, span.address.like(0)
    offset = span.address - write.address
    return [is_near & less(offset + n, write.length) for n in range(span.size)], offset


def _implied_by(reach: Term) -> set[Term]:
    conjunctions = parts([reach], lambda term: term.op == "bv_and")
    return {TRUE, reach, *(each for term in conjunctions for each in term.args)}
