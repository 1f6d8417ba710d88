"""What can be seen of one run of a function, and the fault that cuts a run of the output short."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from typing import NamedTuple

from harness.ir.types import integer
from harness.ir.values import Inst
from harness.verify.langref.aliasing import Tag
from harness.verify.langref.orderings import Ordering
from harness.verify.langref.sites import Site
from harness.verify.model import arrays, scalars
from harness.verify.model.arrays import Bits, Mask, Numbers
from harness.verify.model.choices import Choices, Seen
from harness.verify.model.footprints import Footprint
from harness.verify.model.memory import Memory
from harness.verify.model.objects import Objects, Reach
from harness.verify.model.paths import Paths
from harness.verify.model.places import Allocation
from harness.verify.model.timeline import ForeignWrite, Timeline
from harness.verify.verdicts import Why

NEVER = sys.maxsize
FENCE = "fence"  # the kind of its event


@dataclass
class Differs(Exception):
    """The output is wrong. Without `input`, it is wrong whatever the input."""

    what: str
    input: int | None = None
    expected: Seen | None = None
    actual: Seen | None = None


@dataclass(frozen=True)
class View:
    """Memory at one moment, as code elsewhere finds it."""

    memory: Memory
    reach: Reach
    objects: list[tuple[Allocation, Mask]]  # the function's own live ones


@dataclass(eq=False)
class Callee:
    """What one call of an unknown function may do, and what the source found it to do."""

    rights: list[Numbers]  # its general ones, then those for each pointer that it is given
    before: View
    is_ordered: bool  # if not, it is a function of its arguments and of what it reads
    is_needed: Mask  # the inputs for which the output may not leave it out
    halts: Mask
    unwinds: Mask
    site: Site
    results: list[Choices] = field(default_factory=list)
    writes: list[tuple[Reach, Mask, int]] = field(default_factory=list)  # with a key for each
    releases: Numbers | int = 0  # that came before it, if it reads what other threads may write
    ended: int = -1  # in the time of the memory
    frees: list[tuple[Allocation, Mask]] = field(default_factory=list)


@dataclass(eq=False)
class Sync:
    """Of an atomic access or a fence."""

    ordering: Ordering
    view: View  # what other threads could read
    acquired: Numbers  # how often, before it
    released: Numbers
    adjoins: Mask  # there was no plain access since the last one
    before: list[ForeignWrite] = field(default_factory=list)  # by others, to its own bytes
    after: list[ForeignWrite] = field(default_factory=list)  # and to all that it acquires


class ResourceRequest(NamedTuple):
    """Of an image, a formatted buffer or an export."""

    key: Bits  # to what it reads
    is_ordered: bool
    is_needed: bool
    policy: int = 0  # for the caches


class BufferAccess(NamedTuple):
    """Of a plain buffer."""

    descriptor: Bits  # its key
    address: Bits
    size: int
    policy: int
    active: Mask


@dataclass(eq=False)
class Event:
    """A volatile or atomic access, a fence, a call, inline asm; or in assembly, any access."""

    kind: str  # two events can only match if this is the same
    text: str  # the instruction
    active: Mask  # the inputs for which it happens
    values: list[Seen] = field(default_factory=list)
    callee: Callee | None = None

    # Of loads and stores:
    address: Bits | None = None  # None for an undef or poison pointer
    offsets: list[int] = field(default_factory=list)  # of each value
    size: int = 0

    request: ResourceRequest | None = None
    sync: Sync | None = None

    # Of machine instructions, as numbers of steps:
    issued: int = 0
    awaited: Numbers | int = NEVER
    lacks: str = ""  # the cache bits without which it cannot be a volatile access

    @property
    def is_ordered(self) -> bool:
        detail = self.callee or self.request
        return not detail or detail.is_ordered

    @property
    def is_needed(self) -> Mask | bool:
        detail = self.callee or self.request
        return detail.is_needed if detail else True


@dataclass
class Behaviour:
    """Each input ends in one of five ways."""

    returned: Mask
    unwound: Mask
    halted: Mask  # within a call
    undefined: Mask
    abandoned: Mask  # we could not follow it
    objects: Objects
    end: View
    is_open: Mask  # its course depends on choices that the function could have made otherwise
    timeline: Timeline
    paths: Paths = field(default_factory=Paths)
    results: list[Seen] = field(default_factory=list)
    trace: list[Event] = field(default_factory=list)
    doubts: dict[Why, Mask] = field(default_factory=dict)  # why a difference may be no fault
    buffer_accesses: list[BufferAccess] = field(default_factory=list)
    broken: dict[int, Mask] = field(default_factory=dict)  # the rights that it took, but lacks
    # The addresses that it has looked at, and whether it had promised not to.
    inspected: dict[tuple[str, int], bool] = field(default_factory=dict)
    tagged: list[tuple[Tag | None, Footprint]] = field(default_factory=list)  # by its `!tbaa`
    # What each call of a function that we model has promised, by the function's name.
    library: dict[str, dict[Inst, set[tuple[int, str, str]]]] = field(default_factory=dict)
    invariants: list[tuple[str, Bits, int, Mask]] = field(default_factory=list)  # such loads
    caught: dict[str, Mask] = field(default_factory=dict)  # the clauses of the landing pads it met
    steps: int = 0
    obstacle: str = ""  # why we abandoned some
    abstract: str = ""  # a call whose result we make up, so that only IR can match it

    def abandon(self, inputs: Mask) -> None:
        self.abandoned = self.abandoned | inputs & self.judged
        self.returned, self.unwound, self.halted = (
            each & ~inputs for each in (self.returned, self.unwound, self.halted)
        )

    @property
    def judged(self) -> Mask:
        return self.returned | self.unwound | self.halted


def bytes_of(access: Event, start: int, size: int) -> Choices:
    """Some of the bytes that an access of a little-endian machine moves."""
    values, offsets = access.values, access.offsets
    places = {
        at + n: (seen, n)
        for seen, at in zip(values, offsets)
        for n in range(scalars.size(seen.type))
    }
    whole = places.get(start)
    if whole and not whole[1] and scalars.size(whole[0].type) == size:
        return whole[0].value
    zero = Seen("", integer(8), Choices.exactly(arrays.filled(values[0].value.count, 0))), 0
    found = (places.get(start + n, zero) for n in range(size))
    pieces = [
        scalars.bit_field([seen.value], 8 * scalars.size(seen.type), 8 * n, 8) for seen, n in found
    ]
    return scalars.bit_field(pieces, 8, 0, 8 * size)
