"""What can be seen of one run of a function, and the two ways in which a run is cut short."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from harness.ir.types import Type
from harness.ir.values import Value
from harness.verify.model.arrays import Bits, Mask, Numbers
from harness.verify.model.choices import Choices

if TYPE_CHECKING:
    from harness.verify.interpreter.sites import Site
    from harness.verify.model.memory import Memory
    from harness.verify.model.objects import Objects, Reach
    from harness.verify.model.places import Allocation

NEVER = sys.maxsize


class NotChecked(Exception):
    """We cannot tell; the message is the reason."""


@dataclass(frozen=True)
class Seen:
    """One observable scalar."""

    name: str
    type: Type
    value: Choices
    of: Value | None = None  # in the IR, for tracing poison back


@dataclass
class Differs(Exception):
    """The output is wrong. Without `input`, it is wrong whatever the input."""

    what: str
    input: int | None = None
    expected: Seen | None = None
    actual: Seen | None = None
    cause: str = ""  # the first instruction that went wrong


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


class Request(NamedTuple):
    """Of an image, a formatted buffer or an export."""

    key: Bits  # to what it reads
    is_ordered: bool
    is_needed: bool


class BufferAccess(NamedTuple):
    """Of a plain buffer."""

    descriptor: Bits  # its key
    address: Bits
    size: int
    policy: int
    active: Mask


@dataclass(eq=False)
class Event:
    """A volatile access, a call, inline asm; or in assembly, any access."""

    kind: str  # two events can only match if this is the same
    text: str  # the instruction
    active: Mask  # the inputs for which it happens
    values: list[Seen] = field(default_factory=list)
    callee: Callee | None = None

    # Of loads and stores:
    address: Bits | None = None  # None for an undef or poison pointer
    offsets: list[int] = field(default_factory=list)  # of each value
    size: int = 0

    request: Request | None = None

    # Of machine instructions, as numbers of steps:
    issued: int = 0
    awaited: Numbers | int = NEVER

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
    results: list[Seen] = field(default_factory=list)
    trace: list[Event] = field(default_factory=list)
    doubts: dict[str, Mask] = field(default_factory=dict)  # why a difference may be no fault
    buffer_accesses: list[BufferAccess] = field(default_factory=list)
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
