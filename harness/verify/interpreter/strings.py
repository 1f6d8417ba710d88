"""The functions of C that search, compare and copy strings."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from harness.ir.values import Inst, Value
from harness.verify.interpreter.addresses import accessed
from harness.verify.interpreter.state import Scalars, State, Table
from harness.verify.langref.rights import READ, WRITE
from harness.verify.model.arrays import WORD, Bits, Mask, Numbers, any_in_row, filled, ones
from harness.verify.model.choices import PARTIAL, POISON, RISKY, Choices, union
from harness.verify.model.places import NULL

TABLE = Table()
MAX_SCANNED = 256  # bytes
_UNLIMITED = ones(63)


class _Bytes(NamedTuple):
    """A row for each input."""

    values: Numbers
    is_poison: Mask
    is_vague: Mask  # it has no one value


def _read(state: State, pointer: Value, length: Bits) -> _Bytes:
    offsets = np.arange(int(length.max(where=state.active, initial=1)), dtype=WORD)
    is_wanted = (offsets < length[:, None]) & state.active[:, None]
    references = state.heap.memory.references(state[pointer][0].first[:, None] + offsets, is_wanted)
    distinct, places = np.unique(references, return_inverse=True)
    found = state.world.unknown.contents.read(distinct[:, None])
    is_vague = ~found.is_settled | found.has(PARTIAL)
    return _Bytes(found.first.astype(int)[places], found.has(POISON)[places], is_vague[places])


def _search(
    state: State, pointers: Sequence[Value], most: Bits, stops: Callable[..., Mask], unit: int = 1
) -> tuple[Bits, list[Numbers]]:
    """Reads until `stops` says so of the bytes, or `most` are read. Gives how many it passed."""
    for window in (32, MAX_SCANNED):
        length = np.minimum(most, window)
        rows = [_read(state, pointer, length) for pointer in pointers]
        is_vague = np.logical_or.reduce([each.is_vague for each in rows])
        is_past = np.arange(is_vague.shape[1]) >= length[:, None]
        is_end = (stops(*(each.values for each in rows)) | is_vague) & ~is_past
        is_open = ~any_in_row(is_end) & (most > window)
        if not (is_open & state.active).any():
            break
    is_found, at = any_in_row(is_end), (np.arange(state.count), is_end.argmax(1))
    passed = np.where(is_found, at[1].astype(WORD), length)
    with state.only(most != 0):
        for pointer in pointers:
            accessed(state, pointer, passed + is_found * WORD(unit), READ, unit)
    state.abandon(is_open, f"it searches more than {MAX_SCANNED} bytes")
    state.abandon(is_found & is_vague[at], "a string has poison or undef in it")
    return passed, [each.values[at] * is_found for each in rows]


def _limit(state: State, inst: Inst, position: int) -> Bits:
    if position < len(inst.operands):
        return state.settle(inst.operands[position]).bits
    return filled(state.count, _UNLIMITED)


def _length(state: State, pointer: Value, most: Bits) -> Bits:
    return _search(state, [pointer], most, lambda values: values == 0)[0]


def characters(state: State, pointer: Value) -> Iterator[tuple[Bits, Mask]]:
    """Each one of a string, with the inputs whose string is that long."""
    length = _length(state, pointer, filled(state.count, _UNLIMITED))
    for number, column in enumerate(_read(state, pointer, length).values.T):
        yield column.astype(WORD), number < length


def _wanted(state: State, operand: Value) -> Numbers:
    return (state.settle(operand).bits & 0xFF).astype(int)[:, None]


def _offset(state: State, pointer: Value, distance: Bits, is_found: Mask | bool = True) -> Choices:
    """The pointer plus the distance, or null where nothing is found."""
    (base,) = state[pointer]
    origin = None if base.origin is None else np.where(is_found, base.origin, NULL)
    return Choices.exactly((base.first + distance) * is_found).based_on(origin)


def _with_sign(state: State, inst: Inst, sign: Numbers) -> Choices:
    """Any number of that sign: for each highest bit, all that have it."""
    zero, width = state.constant(0), inst.type.bits
    is_either = (sign != 0) & (inst.callee == "bcmp")
    ways = [
        zero.with_bits(zero.bits + (1 << n), zero.bits + ones(n)).rows(
            is_either | (sign < 0 if n == width - 1 else sign > 0)
        )
        for n in range(width)
    ]
    return union(zero.rows(sign == 0), *ways)


@TABLE.means("strlen", "strnlen")
def _measure(state: State, inst: Inst) -> Scalars:
    return [Choices.exactly(_length(state, inst.operands[0], _limit(state, inst, 1)))]


@TABLE.means("wcslen")
def _measure_wide(state: State, inst: Inst) -> Scalars:
    unit = state.module.flag("wchar_size")

    def stops(values: Numbers) -> Mask:
        found = np.zeros(values.shape, bool)
        found[:, ::unit] = ~values.reshape(len(values), -1, unit).any(2)
        return found

    passed, _ = _search(state, inst.operands, _limit(state, inst, 1), stops, unit)
    return [Choices.exactly(passed // unit)]


@TABLE.means("strcmp", "strncmp")
def _compare_strings(state: State, inst: Inst) -> Scalars:
    most = _limit(state, inst, 2)
    _, (a, b) = _search(state, inst.operands[:2], most, lambda a, b: (a != b) | (a == 0))
    return [_with_sign(state, inst, np.sign(a - b))]


@TABLE.means("memcmp", "bcmp")
def _compare(state: State, inst: Inst) -> Scalars:
    length = _limit(state, inst, 2)
    with state.only(length != 0):
        for pointer in inst.operands[:2]:
            accessed(state, pointer, length, READ)
        state.abandon(length > MAX_SCANNED, f"it compares more than {MAX_SCANNED} bytes")
        a, b = (_read(state, pointer, length) for pointer in inst.operands[:2])
    is_vague, is_poison = a.is_vague | b.is_vague, a.is_poison | b.is_poison
    at = np.arange(state.count), ((a.values != b.values) | is_vague).argmax(1)
    result = _with_sign(state, inst, np.sign(a.values - b.values)[at]).marked(POISON, is_poison[at])
    # It may read on after the first difference.
    return [result.marked(PARTIAL, is_vague[at]).marked(PARTIAL | RISKY, any_in_row(is_poison))]


@TABLE.means("memchr", "strchr")
def _find(state: State, inst: Inst) -> Scalars:
    pointer, wanted = inst.operands[0], _wanted(state, inst.operands[1])
    most = _limit(state, inst, 2)
    end = 0 if inst.callee == "strchr" else -1
    passed, (last,) = _search(state, [pointer], most, lambda a: (a == wanted) | (a == end))
    return [_offset(state, pointer, passed, (passed < most) & (last == wanted[:, 0]))]


@TABLE.means("memrchr", "strrchr")
def _find_last(state: State, inst: Inst) -> Scalars:
    pointer, wanted = inst.operands[0], _wanted(state, inst.operands[1])
    length = _limit(state, inst, 2)
    if inst.callee == "strrchr":
        length = _length(state, pointer, length) + 1
    with state.only(length != 0):
        accessed(state, pointer, length, READ)
        _search(state, [pointer], length, lambda values: values < 0)
        values = _read(state, pointer, length).values
    places = np.arange(1, values.shape[1] + 1, dtype=WORD)
    after = (places * ((values == wanted) & (places <= length[:, None]))).max(1)
    return [_offset(state, pointer, after - 1, after != 0)]


def _copy(
    state: State, inst: Inst, skipped: Bits | int, copied: Bits, padding: Bits | int = 0
) -> None:
    """From the second operand to the first, with zeros after."""
    size, source = skipped + copied + padding, state[inst.operands[1]][0].first
    with state.only(size != 0):
        address = accessed(state, inst.operands[0], size, WRITE)[0] + skipped
        state.doubt("its strings overlap", np.minimum(address - source, source - address) < size)
        state.heap.memory.copy(inst.text, address, source, copied, state.active)
        state.heap.memory.fill(inst.text, address + copied, copied * 0 + padding, 0, state.active)


@TABLE.means("strcpy", "stpcpy", "strncpy", "stpncpy")
def _copy_string(state: State, inst: Inst) -> Scalars:
    most = _limit(state, inst, 2)
    length = _length(state, inst.operands[1], most)
    _copy(state, inst, 0, length, most - length if "n" in inst.callee else 1)
    distance, (start,) = length * inst.callee.startswith("stp"), state[inst.operands[0]]
    # If nothing is copied, the pointer may be poison or undef, and comes back as that.
    end = _offset(state, inst.operands[0], distance)
    return [union(start.rows(distance == 0), end.rows(distance != 0))]


@TABLE.means("strcat", "strncat")
def _append(state: State, inst: Inst) -> Scalars:
    start = _length(state, inst.operands[0], filled(state.count, _UNLIMITED))
    _copy(state, inst, start, _length(state, inst.operands[1], _limit(state, inst, 2)), 1)
    return state[inst.operands[0]]


@TABLE.means("memccpy")
def _copy_until(state: State, inst: Inst) -> Scalars:
    wanted, most = _wanted(state, inst.operands[2]), _limit(state, inst, 3)
    passed, _ = _search(state, inst.operands[1:2], most, lambda values: values == wanted)
    _copy(state, inst, 0, np.minimum(passed + 1, most))
    return [_offset(state, inst.operands[0], passed + 1, passed < most)]
