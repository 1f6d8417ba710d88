"""One lane's part of the two logs, and which instruction stands for which action of the IR."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from harness.verify.model.arrays import Bits, Mask, Numbers, scramble
from harness.verify.model.behaviour import NEVER
from harness.verify.targets.amdgpu.memory_model.actions import Action, Issue, Kind
from harness.verify.targets.amdgpu.syntax import Instruction
from harness.verify.targets.amdgpu.waves import Waves

_MOST_THREADS, _MOST_ACTIONS = 64, 40_000  # beyond those that it takes to meet each instruction
_WRITES = (Kind.STORE, Kind.UPDATE)
_LDS_COUNTERS = ("lgkmcnt", "dscnt")


class Fault(Exception):
    def __init__(self, what: str, lane: int | None = None) -> None:
        super().__init__(what)
        self.lane = lane  # if it is not the thread's own


@dataclass(eq=False)
class Done:
    """An instruction of the output, as one lane's wave ran it."""

    kind: Kind
    inst: Instruction
    step: int
    address: int | None = None
    size: int = 0
    issue: Issue | None = None
    succeeds: bool = True
    is_own: bool = True  # rather than an atomic that another lane does for the whole wave
    passed: int = 0
    # The steps at which a wait showed it finished, if it may be in that memory at all.
    in_global: int | None = None
    in_lds: int | None = None

    @property
    def is_scalar(self) -> bool:
        return self.kind is Kind.LOAD and self.inst.name.startswith("s_")

    @property
    def is_lds(self) -> bool:
        return self.inst.name.startswith("ds_")

    def covers(self, start: int | None, size: int) -> bool:
        if start is None or self.address is None:
            return start is self.address
        return self.address <= start and start + size <= self.address + self.size


@dataclass(eq=False)
class Wanted:
    """An action of the IR, for one lane."""

    action: Action
    address: int | None
    size: int
    is_movable: bool
    anchor: Done | None = None  # of all but a plain access and a fence
    # For a plain access, the instructions for its first and its last byte, or all that may be.
    candidates: list[list[Done]] = field(default_factory=list)

    @property
    def kind(self) -> Kind:
        return self.action.kind

    @property
    def is_plain(self) -> bool:
        return self.kind in (Kind.LOAD, Kind.STORE) and not self.action.ordering.name

    def __str__(self) -> str:
        return f"'{self.action.inst.text.partition(', !')[0]}'"


def representatives(
    actions: Sequence[Action], issues: Sequence[Issue], paths: Bits, judged: Mask
) -> Iterator[tuple[int, Numbers]]:
    """Waits depend on the path alone, so one lane stands for its peers, which took the same."""
    lengths = np.zeros(len(judged), int)
    met: dict[object, Mask] = {}
    for each in (*actions, *issues):
        paths, lengths = scramble(paths, each.lanes), lengths + each.lanes  # type: ignore[attr-defined]
        met[each.inst] = each.lanes | met.get(each.inst, False)  # type: ignore[attr-defined]
    inputs = np.flatnonzero(judged)
    inputs = inputs[np.unique(paths[inputs], return_index=True)[1]]
    inputs = inputs[np.argsort(lengths[inputs], kind="stable")]
    needed = [int(inputs[lanes[inputs].argmax()]) for lanes in met.values() if lanes[inputs].any()]
    others = inputs[np.cumsum(lengths[inputs]) < _MOST_ACTIONS]
    spread = others[:: max(len(others) // _MOST_THREADS, 1)].tolist()
    for lane in dict.fromkeys([*needed, *spread]):
        yield lane, np.flatnonzero(judged & (paths == paths[lane]))


class Thread:
    """Raises `Fault` if an atomic access has no one instruction."""

    def __init__(
        self,
        actions: Sequence[Action],
        issues: Sequence[Issue],
        waves: Waves,
        lane: int,
        peers: Numbers,
    ) -> None:
        self.waves, self.peers = waves, peers
        self.wanted = [_wanted(each, lane) for each in actions if each.lanes[lane]]
        self.done = list(_done(issues, waves, lane))
        self._anchor()
        for kind in (Kind.LOAD, Kind.STORE):
            self._assign(kind)
        self._refuse_extra_writes()

    def _refuse_extra_writes(self) -> None:
        """Others may look at an atomic variable at any time, so they see each value that it has."""
        writes = [w for w in self.wanted if w.kind in _WRITES and w.address is not None]
        plain = [each for each in writes if each.is_plain]
        atomics = {each.address: each for each in writes if each.anchor}
        anchors = {each.anchor for each in self.wanted}
        for done in self.done:
            if done.kind in _WRITES and done.succeeds and done.is_own and done not in anchors:
                atomic = atomics.get(done.address)
                if atomic and not any(_overlap(each, atomic) for each in plain):
                    raise Fault(f"'{done.inst.text}' writes once more than {atomic}")

    def _anchor(self) -> None:
        free, start = list(self.done), 0  # where to look first
        plain: list[Wanted] = []  # since the last anchor
        for wanted in self.wanted:
            if wanted.is_plain or wanted.kind is Kind.FENCE:
                plain.append(wanted)
                continue
            order = (*range(start, len(free)), *range(start))
            fitting = (n for n in order if _stands_for(free[n], wanted))
            if (place := next(fitting, None)) is None:
                if wanted.address is None:  # its absence is somebody else's to notice
                    continue
                raise Fault(f"{wanted} is not done by one atomic instruction")
            if alike := [each for each in plain if each.kind is wanted.kind]:
                place = self._past(alike, wanted, [place, *fitting])
            wanted.anchor, start, plain = free.pop(place), place, []

    def _past(self, plain: list[Wanted], atomic: Wanted, places: list[int]) -> int:
        """Its instruction may look just like that of a plain access to the same bytes before it."""
        later = self.wanted[self.wanted.index(atomic) :]
        places = [n for n in places if n >= places[0]]
        needed = sum(each.kind is atomic.kind and each.address == atomic.address for each in later)
        earlier = sum(_overlap(each, atomic) for each in plain)
        return places[max(min(earlier, len(places) - needed), 0)]

    def _assign(self, kind: Kind) -> None:
        """If both sides touch a byte equally often, the n-th instruction is the n-th access."""
        plain = [each for each in self.wanted if each.is_plain and each.kind is kind]
        anchors = {each.anchor for each in self.wanted}
        done = [d for d in self.done if d.kind is kind and d.is_own and d not in anchors]
        ends = sorted({end for each in plain for end in _ends(each)})
        by_ir, by_output = _covering(plain, ends), _covering(done, ends)
        for end in ends:
            are_paired = len(by_ir[end]) == len(by_output[end])
            for rank, number in enumerate(by_ir[end]):
                found = by_output[end][rank : rank + 1] if are_paired else by_output[end]
                if end in _ends(plain[number]):
                    plain[number].candidates.append([done[n] for n in found])


def _ends(access: Wanted) -> tuple[int, int]:
    """All texels count as one byte."""
    return (
        (-1, -1) if access.address is None else (access.address, access.address + access.size - 1)
    )


def _overlap(one: Wanted, other: Wanted) -> bool:
    (start, end), (other_start, other_end) = _ends(one), _ends(other)
    return start <= other_end and other_start <= end


def _covering(accesses: Sequence[Wanted | Done], ends: list[int]) -> dict[int, list[int]]:
    found = defaultdict(list)
    for number, each in enumerate(accesses):
        start, size = (-1, 1) if each.address is None else (each.address, each.size)
        for end in ends[bisect_left(ends, start) : bisect_left(ends, start + size)]:
            found[end].append(number)
    return found


def _stands_for(done: Done, wanted: Wanted) -> bool:
    if wanted.kind in (Kind.BARRIER, Kind.CALL):
        return done.kind is wanted.kind
    if not done.covers(wanted.address, wanted.size) or done.is_scalar:
        return False
    inst = wanted.action.inst
    if done.kind is Kind.UPDATE:  # a loop of cmpswaps does it when one succeeds
        is_exchange = inst.op == "cmpxchg" or "cmpswap" in inst.callee
        return (done.succeeds or is_exchange) and (done.is_own or wanted.kind is Kind.UPDATE)
    is_alike = done.kind is wanted.kind and done.is_own
    return is_alike or (done.kind is Kind.LOAD and wanted.action.only_reads)


def _at(values: Bits | int | bool, lane: int) -> int:
    return int(values[lane] if isinstance(values, np.ndarray) else values)


def _wanted(action: Action, lane: int) -> Wanted:
    address = None if action.address is None else int(action.address[lane])
    return Wanted(action, address, _at(action.size, lane), bool(_at(action.is_movable, lane)))


def _done(issues: Sequence[Issue], waves: Waves, lane: int) -> Iterator[Done]:
    first = int(waves.first[lane])
    mates = slice(first, first + (waves.shape.lanes if waves.is_whole[lane] else 1))
    for issue in issues:
        if not issue.waves[lane]:
            continue
        actor = lane
        if issue.kind in (Kind.LOAD, Kind.STORE, Kind.UPDATE) and not issue.lanes[lane]:
            if issue.kind is Kind.STORE or issue.lanes[mates].sum() != 1:
                continue
            actor = first + int(issue.lanes[mates].argmax())
        done = Done(
            issue.kind, issue.inst, issue.step, size=issue.size, issue=issue, is_own=actor == lane
        )
        done.address = None if issue.address is None else int(issue.address[actor])
        done.succeeds, done.passed = bool(_at(issue.succeeds, actor)), _at(issue.passed, lane)
        for counter in issue.pending.unfinished if issue.pending else ():
            step = _at(issue.pending.finished.get(counter, NEVER), lane)  # type: ignore[union-attr]
            if counter in _LDS_COUNTERS:
                done.in_lds = step
            elif counter != "expcnt":
                done.in_global = max(step, done.in_global or 0)
        yield done
