"""What attributes allow a function to do, as sets of bits."""

from __future__ import annotations

import re
from typing import NamedTuple

from harness.ir.tokens import Attributes

# With a pointer or, for a function, with the memory that its caller can name:
READ, WRITE, FREE = 1, 2, 4
# With a pointer:
KEEP, HAND_BACK, INSPECT = 8, 16, 32
# For a function:
READ_HIDDEN, WRITE_HIDDEN, READ_LOCALS, WRITE_LOCALS = 64, 128, 256, 512
HALT, UNWIND, RETURN, SYNCHRONIZE, RECURSE, CALL_BACK = (1024 << n for n in range(6))
# The finer parts of capturing a pointer:
KEEP_TO_WRITE, HAND_BACK_TO_WRITE, HAND_BACK_ADDRESS, TEST_FOR_NULL = (
    1 << n for n in range(16, 20)
)
# What `initializes` and a `noalias` result rule out:
LEAVE_UNWRITTEN, RETURN_KNOWN = 1 << 20, 1 << 21

ACCESS = READ | WRITE
STORING = KEEP | KEEP_TO_WRITE | INSPECT | TEST_FOR_NULL
RETURNING = HAND_BACK | HAND_BACK_TO_WRITE | HAND_BACK_ADDRESS
ANY_USE = ACCESS | FREE | STORING | RETURNING
HIDDEN, LOCALS = 6, 8  # how far those two pairs of bits lie from READ and WRITE
ANY_WRITE = WRITE | WRITE_HIDDEN | WRITE_LOCALS

VERBS = {
    READ: "read memory",
    WRITE: "write memory",
    FREE: "free memory",
    KEEP: "capture a pointer",
    HAND_BACK: "return a pointer that it was given",
    INSPECT: "look at an address",
    READ_HIDDEN: "read inaccessible memory",
    WRITE_HIDDEN: "write inaccessible memory",
    READ_LOCALS: "read its caller's allocations",
    WRITE_LOCALS: "write its caller's allocations",
    HALT: "run for ever or exit",
    UNWIND: "unwind",
    RETURN: "return",
    SYNCHRONIZE: "synchronize",
    RECURSE: "recurse",
    CALL_BACK: "call back",
    KEEP_TO_WRITE: "capture a pointer for writing",
    HAND_BACK_TO_WRITE: "return for writing a pointer that it was given",
    HAND_BACK_ADDRESS: "return an address that it was given",
    TEST_FOR_NULL: "compare a pointer with null",
}
_ACCESSES = {"none": 0, "read": READ, "write": WRITE, "readwrite": ACCESS}
_RULED_OUT = {"nofree": FREE, "willreturn": HALT, "nounwind": UNWIND, "noreturn": RETURN}
_RULED_OUT |= {"nosync": SYNCHRONIZE, "norecurse": RECURSE, "nocallback": CALL_BACK}
_NOT_THROUGH = {"readnone": ACCESS | FREE, "readonly": WRITE | FREE, "writeonly": READ}
_NOT_THROUGH |= {"nofree": FREE}


class Rights(NamedTuple):
    general: int
    arguments: int  # the most that it may do with a pointer that it is given

    def __and__(self, other: Rights) -> Rights:
        return Rights(self.general & other.general, self.arguments & other.arguments)

    @property
    def may_read_what_it_writes(self) -> bool:
        visible, hidden = self.general | self.arguments, self.general >> HIDDEN
        return ACCESS in (visible & ACCESS, hidden & ACCESS)


def of_function(attributes: Attributes) -> Rights:
    parts = (part.rpartition(": ") for part in attributes.get("memory", "readwrite").split(", "))
    stated = {where: _ACCESSES[access] for where, _, access in parts}
    if "speculatable" in attributes:  # it has no effect but its result
        stated = {where: access & READ for where, access in stated.items()}
        attributes = {**attributes, "willreturn": "", "nounwind": ""}
    other = stated.get("", 0)
    arguments, hidden = (stated.get(where, other) for where in ("argmem", "inaccessiblemem"))
    hidden |= stated.get("errnomem", 0)
    general = other | other << LOCALS | hidden << HIDDEN
    general |= sum(right for name, right in _RULED_OUT.items() if name not in attributes)
    if not (other | arguments | hidden) & WRITE:
        general &= ~(FREE | HALT) if "mustprogress" in attributes else ~FREE
    if not (other | arguments | hidden) and "convergent" not in attributes:
        general &= ~SYNCHRONIZE
    return Rights(general, arguments | general & FREE | STORING | RETURNING)


def outside(general: int) -> int:
    """What a function may do with an object that it neither made nor was given."""
    return ANY_USE & (general | ~(ACCESS | FREE))


def of_pointer(attributes: Attributes) -> int:
    rights = ANY_USE
    for name in _NOT_THROUGH.keys() & attributes.keys():
        rights &= ~_NOT_THROUGH[name]
    if "captures" in attributes:
        elsewhere, has_own, by_return = attributes["captures"].partition("ret:")
        kept, returned = (set(re.findall(r"\w+", each)) for each in (elsewhere, by_return))
        rights &= ~(STORING | RETURNING) | _captured(kept, returned if has_own else kept)
    return rights


def _captured(kept: set[str], returned: set[str]) -> int:
    provenance = {"provenance", "read_provenance"}
    conditions = {
        KEEP: kept & provenance,
        KEEP_TO_WRITE: "provenance" in kept,
        INSPECT: "address" in kept,
        TEST_FOR_NULL: kept & {"address", "address_is_null"},
        HAND_BACK: returned & provenance,
        HAND_BACK_TO_WRITE: "provenance" in returned,
        HAND_BACK_ADDRESS: "address" in kept | returned,
    }
    return sum(right for right, holds in conditions.items() if holds)


def verb(rights: int) -> str:
    return VERBS[rights & -rights]
