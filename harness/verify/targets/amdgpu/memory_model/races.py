"""The lanes on which the IR has no one result, since that depends on which lane comes first.

Between two barriers, lanes may share bytes only if they all read them, or take turns whose order
is the same in any schedule of a wave. Of those that do otherwise we keep one, and leave the rest.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from harness.verify.model.arrays import WORD, Bits, Mask, Numbers, scramble, token
from harness.verify.targets.amdgpu.memory_model.actions import Action, Kind
from harness.verify.targets.amdgpu.waves import Waves

_COMMUTATIVE = {"add", "sub", "and", "or", "xor", "min", "max", "umin", "umax"}
_LONGEST = 256  # bytes of one copy that we look at


class _Touches(NamedTuple):
    """A row for each lane of each access, and each piece of memory that it covers."""

    place: Bits  # the group and the address
    epoch: Numbers  # the barriers that the lane has passed
    lane: Numbers
    action: Numbers
    effect: Bits  # if two have the same and it is not 0, their order does not matter

    def at(self, rows: Mask | Numbers) -> _Touches:
        return _Touches(*(column[rows] for column in self))


def racing(log: Sequence[Action], waves: Waves, noise: Bits) -> Mask:
    """`noise` decides which lanes are kept."""
    found, passed = _at_odd_barriers(log, waves)
    if not any(each.kind in (Kind.STORE, Kind.UPDATE) for each in log):
        return found
    if not (touches := _touches(log, waves)):
        return found
    rank = noise[waves.first] >> 32 << 32 | noise >> 32
    places = scramble(touches.place, touches.epoch.astype(WORD))
    found[touches.lane[_losers(touches._replace(place=places), log, waves, rank)]] = True
    # What a lane does once it has stopped coming to barriers may happen at any later time.
    most = np.zeros(waves.count, int)
    np.maximum.at(most, waves.group, passed)
    if (has_left := passed < most[waves.group]).any():
        rows = _losers(touches, log, waves, np.where(has_left, WORD(0), rank))
        late = touches.at(rows)
        found[late.lane[has_left[late.lane] & (late.epoch == passed[late.lane])]] = True
    return found


def adding_to_one_float(log: Sequence[Action], waves: Waves, noise: Bits) -> Mask:
    """All but one of the lanes of a wave that add to the same float in the same instruction."""
    found = np.zeros(waves.count, bool)
    shuffled = np.argsort(noise, kind="stable")
    for action in log:
        if action.adds_floats and action.address is not None:
            lanes = shuffled[(action.lanes & waves.is_whole)[shuffled]]
            places = scramble(action.address, waves.number.astype(WORD))[lanes]
            found[np.delete(lanes, np.unique(places, return_index=True)[1])] = True
    return found


def _at_odd_barriers(log: Sequence[Action], waves: Waves) -> tuple[Mask, Numbers]:
    """The groups whose lanes wait at different barriers, and how many each lane has passed."""
    found, has_missed = np.zeros((2, waves.count), bool)
    passed = np.zeros(waves.count, int)
    for action in log:
        if action.kind is Kind.BARRIER:
            found |= has_missed & action.lanes
            has_missed |= waves.any_in_group(action.lanes) & ~action.lanes
            passed += action.lanes
    return waves.any_in_group(found), passed


def _touches(log: Sequence[Action], waves: Waves) -> _Touches | None:
    alignment = 16
    for each in log:
        if each.address is not None:
            alignment |= int(np.bitwise_or.reduce((each.address | each.size) * each.lanes))
    piece, groups = alignment & -alignment, scramble(waves.group.astype(WORD) + 1, "group")
    parts, epoch = [], np.zeros(waves.count, int)
    for number, action in enumerate(log):
        if action.kind is Kind.BARRIER:
            epoch = epoch + action.lanes
        if action.address is None or not (shared := action.lanes & waves.is_whole).any():
            continue
        sizes = np.minimum(action.size * shared, _LONGEST).astype(int)
        lanes, steps = np.nonzero(np.arange(0, sizes.max(), piece) < sizes[:, None])
        place = (groups + action.address)[lanes] + steps.astype(WORD) * piece
        effect = np.broadcast_to(_effect(action), waves.count)[lanes]
        parts.append((place, epoch[lanes], lanes, np.full(len(lanes), number), effect))
    if not parts:
        return None
    touches = _Touches(*map(np.concatenate, zip(*parts)))
    writes = np.array([each.kind is not Kind.LOAD for each in log])[touches.action]
    return touches.at(np.isin(touches.place, touches.place[writes]))


def _effect(action: Action) -> Bits | np.uint64:
    assert action.address is not None
    inst = action.inst
    if action.kind is Kind.LOAD:
        return WORD(1)
    if inst.op == "atomicrmw" and inst.predicate in _COMMUTATIVE and not inst.users:
        return WORD(token(f"{inst.predicate.replace('sub', 'add')} {inst.type}"))
    if action.kind is Kind.STORE and action.stored:
        is_settled = np.logical_and.reduce([each.is_settled for each in action.stored])
        return scramble(action.address, *(each.first for each in action.stored)) * is_settled
    return WORD(0)


def _losers(touches: _Touches, log: Sequence[Action], waves: Waves, rank: Bits) -> Numbers:
    """The rows that must go, so that the lane of the highest rank has each place in peace."""
    order = np.argsort(touches.place, kind="stable")
    if not len(order):
        return order
    place, _, lane, action, effect = touches.at(order)
    is_first = np.append(True, place[1:] != place[:-1])
    starts, run = np.flatnonzero(is_first), np.cumsum(is_first) - 1

    def anywhere(rows: Mask) -> Mask:
        return np.logical_or.reduceat(rows, starts)[run]

    winner = lane[np.lexsort((~rank[lane], run))[starts]][run]
    is_contested = anywhere((effect != effect[starts][run]) | (effect == 0))
    is_foreign = waves.number[lane] != waves.number[winner]
    is_unordered = np.append(False, ~_follow_in_turn(lane, action, log))
    is_unordered &= ~is_first & ~is_foreign & ~np.roll(is_foreign, 1)
    return order[is_contested & (is_foreign | anywhere(is_unordered) & (lane != winner))]


def _follow_in_turn(lane: Numbers, action: Numbers, log: Sequence[Action]) -> Mask:
    """Whether each row comes after the one before it, however the wave's paths are laid out."""
    active = np.array([each.lanes for each in log])
    is_store = np.array([each.kind is Kind.STORE for each in log])[action]
    takes_turns = np.array([each.ordering.is_ordered for each in log])[action]
    is_same = action[1:] == action[:-1]
    have_met = active[action[1:], lane[:-1]] | active[action[:-1], lane[1:]]
    are_atomic = takes_turns[1:] & takes_turns[:-1]
    return (lane[1:] == lane[:-1]) | is_same & is_store[1:] | are_atomic & have_met
