"""The counters behind `s_waitcnt`: which registers an unfinished memory access still holds."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field

from harness.verify.model.behaviour import Event

Register = tuple[str, int]


@dataclass(eq=False)
class Pending:
    text: str  # what it is, for reports
    counters: set[str]  # that have yet to show it finished
    writes: Collection[Register] = ()
    half: str = ""  # "l" or "h", if it writes only that
    reads: Collection[Register] = ()  # on gfx6, the data of a store, until expcnt allows
    in_order: bool = True  # it finishes before later accesses of the same counter
    event: Event | None = None


@dataclass
class Counters:
    pending: list[Pending] = field(default_factory=list)

    def wait(self, counter: str, left: int, position: int) -> None:
        """Go on when at most `left` of the counter's accesses are unfinished."""
        queue = [access for access in self.pending if counter in access.counters]
        for number, access in enumerate(queue):
            if left == 0 or (access.in_order and _overtaken(queue[number + 1 :]) >= left):
                access.counters.remove(counter)
                if counter in ("expcnt", "vmcnt"):
                    access.reads = ()
                    access.counters.discard("expcnt")
                if access.event and access.counters <= {"lgkmcnt"} and counter != "expcnt":
                    access.event.awaited = min(access.event.awaited, position)
        self.pending = [access for access in self.pending if access.counters]

    def writer_of(self, register: Register, half: str = "") -> Pending | None:
        writers = (access for access in self.pending if register in access.writes)
        return next((access for access in writers if access.half + half not in ("lh", "hl")), None)

    def reader_of(self, register: Register) -> Pending | None:
        return next((access for access in self.pending if register in access.reads), None)


def _overtaken(later: list[Pending]) -> int:
    """How many of the later accesses cannot finish first."""
    return sum(access.in_order for access in later)
