"""Where what the output has is not among the things that the source allows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from harness.ir.types import I64, PointerType, integer
from harness.verify.langref import rights
from harness.verify.model import scalars
from harness.verify.model.arrays import WORD, Bits, Mask, Numbers, any_in_row, ones
from harness.verify.model.behaviour import Event, View, bytes_of
from harness.verify.model.choices import (
    BETWEEN,
    ORDER_MATTERS,
    PADDED,
    PARTIAL,
    PAYLOAD,
    POISON,
    REASSOCIATED,
    RISKY,
    UNDEF,
    UNKNOWN,
    Choices,
    Seen,
    starts,
)
from harness.verify.model.ieee import format_of
from harness.verify.model.memory import Memory, Write
from harness.verify.model.objects import Reach
from harness.verify.model.places import NULL, Allocation, Places
from harness.verify.verdicts import Reason, Why, unexplained, unproven

CHOICE = unexplained("it may depend on a choice of the source's that we cannot find")
MOVED = unexplained("cannot tell which of its allocations the output has in place of the source's")
_WHOLE_SPAN, _SAMPLED_BYTES = 128, 16


class Difference(NamedTuple):
    inputs: Mask
    what: str
    expected: Seen | None = None
    actual: Seen | None = None
    excuse: Why | None = None  # why it may be no fault


Differences = Iterator[Difference]


def is_lost(expected: Seen) -> Mask:
    """The inputs for which we do not know what the source allows."""
    marks = UNKNOWN if format_of(expected.type) else UNKNOWN | BETWEEN
    value = expected.value
    is_sampled_nan = value.has(PAYLOAD) & value.has(PARTIAL) & ~value.has(UNDEF)
    return (value.has(marks) | is_sampled_nan) & ~value.has(POISON)


def of_values(what: str, expected: Seen, actual: Seen, inputs: Mask, places: Places) -> Differences:
    allowed, given = expected.value, actual.value
    inputs = inputs & ~allowed.has(POISON) & ~is_lost(expected)
    is_unfollowed = given.has(UNKNOWN) & ~given.has(POISON)
    is_retyped = allowed.has(PADDED) & ~given.has(PADDED | POISON) & places.are_typed
    is_wrong = is_unfollowed | is_retyped | ~_allows(expected, given)
    if not (is_wrong := inputs & (is_wrong | _changes_object(allowed, given, places))).any():
        return
    # Whatever the source chooses, it is one value, which poison and undef are not.
    is_worse = given.has(POISON) | given.is_undef & ~allowed.has(UNDEF)
    excuses = {
        Why(
            Reason.TOO_LARGE, f"the output allows {expected.name} too many values to list"
        ): is_unfollowed,
        unexplained("cannot tell how a type of no whole bytes lies in memory"): is_retyped,
        unexplained("cannot tell how rough an approximation the output may use"): allowed.has(
            BETWEEN
        )
        & given.has(BETWEEN)
        & _encloses(expected, given),
        CHOICE: allowed.has(PARTIAL) & (allowed.has(RISKY) | ~is_worse),
        unexplained("a `reassoc` result is none of those that we can list"): allowed.has(
            REASSOCIATED
        )
        & allowed.has(ORDER_MATTERS),
    }
    if isinstance(expected.type, PointerType) and expected.type.bits <= 64:
        is_moved = ~places.is_same_slot(allowed.first, given.first) & ~is_worse
        excuses[MOVED] = places.is_local(allowed.first) & is_moved
    for excuse, is_excused in (*excuses.items(), (None, is_wrong)):
        if (found := is_wrong & is_excused).any():
            yield Difference(found, what, expected, actual, excuse)
            is_wrong = is_wrong & ~found


def _encloses(expected: Seen, given: Choices) -> Mask | bool:
    if not (format_ := format_of(expected.type)):
        return False
    (low, high), (start, end) = expected.value.ends(format_), given.ends(format_)
    return (start <= low) & (high <= end)


def _changes_object(allowed: Choices, given: Choices, places: Places) -> Mask | bool:
    """A pointer that has the right address may still be based on another object."""
    if allowed.origin is None or given.origin is None:
        return False
    found = np.zeros(allowed.count, bool)
    ours, theirs = places.root(allowed), places.root(given)
    is_other = (ours != theirs) & (np.minimum(ours, theirs) > NULL)
    is_other &= (allowed.first != 0) & ~allowed.is_several
    for one, other in set(zip(ours[is_other].tolist(), theirs[is_other].tolist())):
        is_apart = places.allocations[one].low != places.allocations[other].low
        found |= is_other & (ours == one) & (theirs == other) & is_apart
    return found


def _allows(expected: Seen, actual: Choices) -> Mask:
    """The inputs for which each choice of `actual` is one of the expected ones."""
    return ~(actual.inputs_with(~allowed_rows(expected, actual)) | actual.has(POISON))


def allowed_rows(expected: Seen, actual: Choices) -> Mask:
    allowed, format_ = expected.value, format_of(expected.type)
    is_covered = _covered(allowed, actual)
    if format_ and allowed.has(BETWEEN).any():
        low, high = (end[actual.owner] for end in allowed.ends(format_))
        rank = format_.rank(actual.bits)
        is_covered |= allowed.has(BETWEEN)[actual.owner] & (low <= rank) & (rank <= high)
    if not is_covered.all() and (is_split := ~is_covered & (actual.loose != 0)).any():
        # Several rows may cover between them what one row with loose bits stands for.
        split = actual.rows(is_split)
        padding = ones(64) ^ ones(min(expected.type.bits or 64, 64))
        is_padded = (allowed.has(PADDED) & actual.has(PADDED))[split.owner]
        # A bit that is loose in all of them need not be tried both ways.
        free = np.bitwise_and.reduceat(allowed.loose, starts(allowed.sizes))[split.owner]
        free = free | WORD(padding) * is_padded
        samples = split.with_bits(split.bits, split.loose & ~free).sampled()
        is_missed = samples.inputs_among(~_covered(allowed, samples))
        is_covered |= is_split & ~is_missed[actual.owner] & ~samples.has(PARTIAL)[actual.owner]
    return is_covered


def _covered(allowed: Choices, actual: Choices) -> Mask:
    """Each row starts its search at its own place, since the two sides are mostly alike."""
    is_covered, left = np.zeros(len(actual.owner), bool), np.arange(len(actual.owner))
    first, sizes = starts(allowed.sizes)[actual.owner], allowed.sizes[actual.owner]
    place, step = left - starts(actual.sizes)[actual.owner], 0
    while len(left):
        rows = first[left] + (place[left] + step) % sizes[left]
        unlike = (allowed.bits[rows] ^ actual.bits[left]) | actual.loose[left]
        is_covered[left] = is_found = unlike & ~allowed.loose[rows] == 0
        step += 1
        left = left[~is_found & (step < sizes[left])]
    return is_covered


def of_events(expected: Event, actual: Event, inputs: Mask, places: Places) -> Differences:
    """All but the memory that a callee finds."""
    if (expected.kind, expected.size) != (actual.kind, actual.size):
        yield Difference(inputs, f"'{actual.text}' happens in place of '{expected.text}'")
        return
    pairs = [] if expected.kind == "load" else list(zip(expected.values, actual.values))
    if (expected.kind == "store" or expected.sync) and not _is_laid_out_alike(expected, actual):
        pairs = [
            (seen, replace(seen, value=bytes_of(actual, at, scalars.size(seen.type))))
            for seen, at in zip(expected.values, expected.offsets)
        ]
    if expected.address is not None and actual.address is not None:
        is_own = places.is_local(expected.address) & places.is_local(actual.address)
        wanted, given = (
            Seen("address", I64, Choices.exactly(each.address * ~is_own))  # type: ignore[operator]
            for each in (expected, actual)
        )
        pairs.insert(0, (wanted, given))
    for seen, other in pairs:
        what = f"'{actual.text}' has the wrong {seen.name}"
        yield from of_values(what, seen, other, inputs, places)
    if expected.callee and actual.callee:
        for wanted_rights, own in zip(expected.callee.rights, actual.callee.rights):
            denied = (wanted_rights & ~own) * inputs
            if denied.any():
                verb = rights.verb(int(denied[denied != 0][0]))
                what = f"'{actual.text}' must not {verb}, but in the source it may"
                yield Difference(denied != 0, what)
        if (is_late := inputs & (actual.callee.releases > expected.callee.releases)).any():
            yield Difference(is_late, f"'{actual.text}' has crossed a release")
        if new := actual.callee.site.unprovable - expected.callee.site.unprovable:
            yield Difference(inputs, "it promises more", excuse=unproven(min(new)[1]))


def _is_laid_out_alike(one: Event, other: Event) -> bool:
    sizes = [[scalars.size(seen.type) for seen in each.values] for each in (one, other)]
    return sizes[0] == sizes[1] and one.offsets == other.offsets


def of_views(
    expected: View, actual: View, inputs: Mask, when: str, settled: dict[Write, Mask] | None = None
) -> Differences:
    """A write that has been `settled` for an input need not be looked at again."""
    if expected.reach.is_empty:
        return
    yield from _of_objects(expected, actual, inputs, when)
    is_in_turn, everyone = settled is not None, np.arange(len(inputs))
    settled = {} if settled is None else settled
    compared: dict[tuple[bytes, int], Mask] = {}
    last_stored = {id(write.address): write.seen for write in actual.memory.writes}
    for write in (*reversed(expected.memory.writes), *actual.memory.writes):
        if is_in_turn and write.is_matched:
            continue
        if not (active := inputs & write.active & ~settled.get(write, np.False_)).any():
            continue
        is_visible = active & expected.reach.covers(everyone, write.address)
        settled[write] = settled.get(write, np.False_) | is_visible
        what = f"memory is wrong {when}where '{write.text}' wrote"
        if not write.seen:
            yield from _of_bytes(what, expected, actual.memory, write, active)
            continue
        active = is_visible
        key = write.address.tobytes(), scalars.size(write.seen.type)
        active, compared[key] = (
            active & ~compared.get(key, np.False_),
            active | compared.get(key, False),
        )
        if active.any():
            stored = replace(write.seen, of=None)
            wanted, given = (
                replace(stored, value=view.memory.read(write.address, key[1], active))
                for view in (expected, actual)
            )
            what = f"memory has the wrong {stored.name} {when}after '{write.text}'"
            given = replace(given, of=(last_stored.get(id(write.address)) or given).of)
            yield from of_values(what, wanted, given, active, expected.reach.places)


def _of_objects(expected: View, actual: View, inputs: Mask, when: str) -> Differences:
    for allocation, is_live in expected.objects:
        is_missing, is_found = inputs & is_live, np.zeros_like(inputs)
        for other, is_there in actual.objects:
            is_same = other.low == allocation.low
            is_found |= is_same & (other.high > other.low)
            is_missing = is_missing & ~(is_same & is_there & (other.high >= allocation.high))
        what = f"the object {allocation.name} is dead or smaller {when}".rstrip()
        for found, reason in ((is_missing & is_found, None), (is_missing & ~is_found, MOVED)):
            if found.any():
                yield Difference(found, what, excuse=reason)


def _visible_bytes(view: View, write: Write, inputs: Mask) -> tuple[Bits, Mask]:
    """A row of addresses for each input: all of a short write, and samples of a long one."""
    length = (write.length * inputs).astype(WORD)[:, None]
    offsets = np.arange(min(int(length.max()), _WHOLE_SPAN), dtype=WORD)[None, :]
    if length.max() > _WHOLE_SPAN:
        steps = np.arange(_SAMPLED_BYTES, dtype=WORD)
        spread = view.memory.unknown.inputs.noise("sample")[:, None] * (2 * steps + 1) >> 8
        head = np.broadcast_to(offsets, (len(length), _WHOLE_SPAN))
        offsets = np.hstack([head, length - 1 - steps, spread % np.maximum(length, 1)])
    addresses = write.address[:, None] + offsets
    return addresses, (offsets < length) & view.reach.covers(
        np.arange(len(inputs))[:, None], addresses
    )


def _of_bytes(what: str, expected: View, actual: Memory, write: Write, inputs: Mask) -> Differences:
    addresses, is_wanted = _visible_bytes(expected, write, inputs)
    wanted, given = (m.references(addresses, is_wanted) for m in (expected.memory, actual))
    owner, column = np.nonzero(wanted != given)
    if not len(owner):
        return

    def seen(references: Numbers) -> Seen:
        return Seen("byte", integer(8), actual.unknown.contents.read(references[:, None]))

    pair = seen(wanted[owner, column]), seen(given[owner, column])
    places, everyone = expected.reach.places, np.arange(len(inputs))
    for found in of_values(what, *pair, np.ones(len(owner), bool), places):
        first, is_wrong = np.zeros(len(inputs), int), np.zeros_like(inputs)
        first[owner[found.inputs][::-1]] = column[found.inputs][::-1]
        is_wrong[owner[found.inputs]] = True
        shown = (seen(references[everyone, first]) for references in (wanted, given))
        yield Difference(is_wrong, what, next(shown), next(shown), found.excuse)


def of_variable(
    variable: Allocation, expected: Memory, actual: Memory, inputs: Mask
) -> Differences:
    """All of its bytes, whoever can reach them."""
    whole = Reach(expected.unknown.places, inputs & False, [(variable.low, variable.high, inputs)])
    size = int(variable.high[0] - variable.low[0])
    what = f"{variable.name} starts with the wrong value"
    for at in range(0, size if inputs.any() else 0, _WHOLE_SPAN):
        part = Write("", variable.low + at, min(size - at, _WHOLE_SPAN), inputs)
        yield from _of_bytes(what, View(expected, whole, []), actual, part, inputs)


def stray_writes(expected: View, actual: Memory, inputs: Mask) -> Differences:
    """Memory that the source leaves alone may be read-only, or another thread's."""
    own = {(w.address.tobytes(), w.length): w.active for w in expected.memory.writes if w.seen}
    for write in actual.writes:
        active = inputs & write.active & write.is_certain
        if write.seen:
            active &= ~own.get((write.address.tobytes(), write.length), np.False_)
        if active.any():
            addresses, is_wanted = _visible_bytes(expected, write, active)
            is_stray = any_in_row(is_wanted & ~expected.memory.is_written(addresses, is_wanted))
            if is_stray.any():
                yield Difference(is_stray, f"'{write.text}' writes where the IR does not")
