"""What both sides are given: arguments, memory, the places of objects, and callees' answers."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

from harness.ir.values import Value
from harness.verify.encoding.values import PADDED, SMALL, Freedom, Scalar, Uses
from harness.verify.langref import rights
from harness.verify.langref.environment import Environment
from harness.verify.smt.terms import (
    FALSE,
    TRUE,
    Term,
    at_most,
    equal,
    holds,
    less,
    number,
    unknown,
)

SHARED = number(0, SMALL)  # the region of all that the function has not allocated
NEVER = (1 << SMALL) - 1


class Taint(IntEnum):
    """What an input may be, besides any bits."""

    NONE = 0
    POISON = 1
    UNDEF = 2  # in any of its bits, or poison


@dataclass(eq=False)
class Object:
    """As one pointer sees it. Two of the caller's may be the same."""

    low: Term
    extent: Term
    exists: Term = TRUE
    region: Term = SHARED  # addresses only meet within one
    freed_at: Term | None = None  # the number of events after which it is gone
    is_alive: Term = TRUE  # for an alloca, between its lifetime markers
    is_popped: Term = FALSE  # with the frame of a callee
    is_local: bool = False
    is_private: bool = False  # nobody else can reach it
    is_named: bool = True  # we know which argument, global or alloca it is
    is_noalias: bool = False
    is_own_address: bool = False  # of a global: no other has it
    may_escape: bool = True
    rights: int = rights.ANY_USE
    is_constant: bool = False
    initializer: Value | None = None  # of a constant, if we know it
    tag: str = ""  # the `!tbaa` of the accesses to a private one

    def holds(self, address: Term, size: Term | int) -> Term:
        offset = address - self.low
        fits = at_most(offset, self.extent) & at_most(offset.like(size), self.extent - offset)
        return self.exists & fits

    def is_apart_from(self, other: Object) -> Term:
        return are_apart(self.low, self.extent, other.low, other.extent)


def are_apart(start: Term, size: Term, other: Term, other_size: Term) -> Term:
    return at_most(size, other - start) & at_most(other_size, start - other)


def can_exist(low: Term, extent: Term, has_valid_null: bool) -> Term:
    """No object has half of the address space, wraps round its end or, as a rule, holds null."""
    fits = ~extent.sign & ~holds("bv_uadd_overflow", low, extent)
    return fits if has_valid_null else fits & ~equal(low, 0)


class Givens:
    def __init__(
        self, sides: Sequence[Environment], keys: Mapping[tuple[int, str], str], taint: Taint
    ) -> None:
        """Globals are one object if they have the same key, or else the same name."""
        self.sides, self.keys, self.taint = sides, keys, taint
        self.assumptions: list[Term] = []
        self.distinct: list[Term] = []  # more of them, which matter only if addresses are seen
        self.last_event = unknown("last event", SMALL)  # the one that does not return, if any
        self.unwinds = unknown("unwinds", 1)  # or else it stays within that call
        self.globals: dict[str, Object] = {}
        self.outside: dict[Term, Object] = {}  # the caller's and the callees' objects, by origin
        self.escaping: list[tuple[Term, int]] = []  # the size and alignment of such an alloca
        self.shapes: dict[Hashable, int] = {}  # of expressions, numbered
        self.spaces: set[int] = set()  # through which shared memory is accessed
        self.has_escaping_allocas = False
        self.poison_in_memory: list[Term] = []
        self.has_choices = False
        self.left_out: list[str] = []
        self._origins: dict[Hashable, Term] = {}

    def origin(self, key: Hashable) -> Term:
        return self._origins.setdefault(key, PADDED + (1 + len(self._origins)))

    def input(self, name: str, width: int, place: Sequence[Term], uses: Uses) -> Scalar:
        bits = unknown(name, width, *place)
        if self.taint is Taint.UNDEF:
            chosen = uses.choose(width, Freedom.INPUT, bits.serial)
            bits ^= chosen & unknown(f"undef bits of {name}", width, *place)
        poison = unknown(f"{name} is poison", 1, *place) if self.taint else FALSE
        return Scalar(bits, poison, unknown(f"origin of {name}", SMALL, *place))

    def leave_out(self, what: str, is_likely: bool = False) -> None:
        """The interpreter knows more about that, and so may not confirm a counterexample."""
        self.left_out.insert(0 if is_likely else len(self.left_out), what)

    def is_running(self, events: Term) -> Term:
        """Whether so many have all returned."""
        return ~less(self.last_event, events)

    def foreign(self, origin: Term, width: int, has_valid_null: bool) -> Object:
        low, extent = (unknown(part, width, origin) for part in ("low", "extent"))
        found = Object(low, extent, can_exist(low, extent, has_valid_null))
        found.freed_at = unknown("freed at", SMALL, origin)
        if origin.value is None:
            found.is_named = False
            found.region = unknown("region", SMALL, origin) if self.has_escaping_allocas else SHARED
        self.outside.setdefault(origin, found)
        return found
