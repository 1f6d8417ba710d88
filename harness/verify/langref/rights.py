"""What attributes allow a function to do, as sets of bits."""

from __future__ import annotations

from typing import NamedTuple

from harness.ir.tokens import Attributes

# With a pointer or, for a function, with the memory that its caller can name:
READ, WRITE, FREE = 1, 2, 4
# With a pointer:
KEEP, HAND_BACK, INSPECT = 8, 16, 32
# For a function:
READ_HIDDEN, WRITE_HIDDEN, READ_LOCALS, WRITE_LOCALS = 64, 128, 256, 512
HALT, UNWIND, RETURN, SYNCHRONIZE, RECURSE, CALL_BACK = (1024 << n for n in range(6))

ACCESS = READ | WRITE
ANY_USE = ACCESS | FREE | KEEP | HAND_BACK | INSPECT
HIDDEN, LOCALS = 6, 8  # how far those two pairs of bits lie from READ and WRITE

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
    return Rights(general, arguments | general & FREE | KEEP | HAND_BACK | INSPECT)


def of_pointer(attributes: Attributes) -> int:
    rights = ANY_USE
    for name in _NOT_THROUGH.keys() & attributes.keys():
        rights &= ~_NOT_THROUGH[name]
    if "captures" in attributes:
        elsewhere, has_own, returned = attributes["captures"].partition("ret:")
        rights &= ~KEEP if "provenance" not in elsewhere else rights
        rights &= ~INSPECT if "address" not in elsewhere else rights
        if "provenance" not in (returned if has_own else elsewhere):
            rights &= ~HAND_BACK
    return rights


def verb(rights: int) -> str:
    return VERBS[rights & -rights]
