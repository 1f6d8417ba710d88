"""The counters behind `s_waitcnt`: which registers an unfinished memory access still holds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np

from harness.verify.model.arrays import Mask, Numbers
from harness.verify.model.behaviour import NEVER, Event
from harness.verify.targets.amdgpu.syntax import Register

_MOST_EXPORTS = 7  # expcnt has three bits, and the wave stalls rather than overflow it
STORE_COUNTERS = ("vscnt", "storecnt")  # which alone need not be zero after a call


@dataclass(eq=False)
class Pending:
    text: str  # what it is, for reports
    writes: Collection[Register] = ()
    half: str = ""  # "l" or "h", if it writes only that
    reads: Collection[Register] = ()  # the data of an export or, on gfx6, of a store
    in_order: bool = True  # it finishes before later accesses of the same counter
    event: Event | None = None
    is_access: bool = True  # rather than an operation on a cache
    # For each counter, the waves to which it has yet to show the access finished, and its place.
    unfinished: dict[str, Mask] = field(default_factory=dict)
    tickets: dict[str, Numbers] = field(default_factory=dict)
    is_logged: bool = False  # then we keep the step at which each counter showed it finished
    finished: dict[str, Numbers] = field(default_factory=dict)

    def holds(self, *counters: str) -> Mask:
        found = (mask for name, mask in self.unfinished.items() if name in counters or not counters)
        return np.logical_or.reduce([*found, np.zeros_like(next(iter(self.unfinished.values())))])


class Counters:
    def __init__(self, count: int) -> None:
        self.pending: list[Pending] = []
        # Those of each counter, so that a wait for one is not slowed by a long queue of another.
        self._queues: dict[str, list[Pending]] = defaultdict(list)
        self._issued: dict[str, Numbers] = defaultdict(lambda: np.zeros(count, int))
        # For each counter, the waves that have not seen it at zero since an access, and the last.
        self.busy: dict[str, tuple[Mask, str]] = {}

    def issue(self, access: Pending, counters: Iterable[str], waves: Mask) -> None:
        for counter in counters:
            self._issued[counter] = self._issued[counter] + (waves & access.in_order)
            if access.is_access:
                self.busy[counter] = waves | self.busy.get(counter, (False,))[0], access.text
            access.unfinished[counter], access.tickets[counter] = waves, self._issued[counter]
        if access.writes or access.reads or access.event or access.is_logged:
            self.pending.append(access)
            for counter in access.unfinished:
                self._queues[counter].append(access)
        if "expcnt" in access.unfinished:
            self.wait("expcnt", _MOST_EXPORTS, waves, 0)

    def wait(self, counter: str, left: int, waves: Mask, step: int) -> None:
        """Go on when at most `left` of the counter's accesses are unfinished."""
        if not left and counter in self.busy:
            self.busy[counter] = self.busy[counter][0] & ~waves, self.busy[counter][1]
        queue = self._queues[counter]
        for access in queue:
            if left and not access.in_order:
                continue
            is_done = waves & (self._issued[counter] - access.tickets[counter] >= left)
            if access.is_logged:
                is_new = is_done & access.unfinished[counter]
                earlier = access.finished.get(counter, NEVER)
                access.finished[counter] = np.where(is_new, step, earlier)
            # A store that has finished has also read its data.
            for name in {counter, "expcnt"} & access.unfinished.keys():
                access.unfinished[name] = access.unfinished[name] & ~is_done
            if access.event and counter not in ("expcnt", "lgkmcnt", "dscnt"):
                awaited = access.event.awaited
                access.event.awaited = np.where(is_done & (awaited == NEVER), step, awaited)
        self._queues[counter] = [access for access in queue if access.unfinished[counter].any()]
        if ended := {access for access in queue if not access.holds().any()}:
            self.pending = [access for access in self.pending if access not in ended]

    def writers_of(self, register: Register, half: str = "") -> list[Pending]:
        writers = (access for access in self.pending if register in access.writes)
        return [access for access in writers if access.half + half not in ("lh", "hl")]

    def readers_of(self, register: Register) -> list[Pending]:
        return [access for access in self._queues["expcnt"] if register in access.reads]
