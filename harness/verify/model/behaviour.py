"""What can be seen of one run of a function, and the two ways in which a run is cut short."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field

from harness.ir.types import Type
from harness.verify.model.arrays import Bits, Mask
from harness.verify.model.choices import Choices

NEVER = sys.maxsize


class NotChecked(Exception):
    """We cannot tell; the message is the reason."""


@dataclass(frozen=True)
class Seen:
    """One observable scalar."""

    name: str
    type: Type
    value: Choices


@dataclass
class Differs(Exception):
    """The output is wrong. Without `input`, it is wrong whatever the input."""

    what: str
    input: int | None = None
    expected: Seen | None = None
    actual: Seen | None = None


@dataclass(eq=False)
class Event:
    """A store, or something that must keep its order: a volatile access, a call, inline asm."""

    kind: str  # two events can only match if this is the same
    text: str  # the instruction
    active: Mask  # the inputs for which it happens
    values: list[Seen] = field(default_factory=list)

    # Of loads and stores:
    address: Bits | None = None  # None for an undef or poison pointer
    offsets: list[int] = field(default_factory=list)  # of each value
    size: int = 0

    # Of machine instructions, as positions in the listing:
    issued: int = 0
    awaited: int = NEVER


@dataclass
class Behaviour:
    undefined: Mask  # the inputs that have undefined behaviour
    abandoned: Mask  # and those that we could not follow to the end
    results: list[Seen] = field(default_factory=list)
    trace: list[Event] = field(default_factory=list)  # in an order that must be kept
    stores: list[Event] = field(default_factory=list)  # only their last effect counts
    abstract: str = ""  # a call whose result we make up, so that only IR can match it
    doubt: str = ""  # why a difference might not be the compiler's fault

    @property
    def judged(self) -> Mask:
        return ~(self.undefined | self.abandoned)
