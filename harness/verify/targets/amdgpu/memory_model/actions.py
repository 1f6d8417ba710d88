"""The logs of what the IR and the output did to shared memory, in the order in which they ran."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from harness.ir.values import Const, Inst
from harness.verify.langref.orderings import Ordering
from harness.verify.model.arrays import Bits, Mask, Numbers, ones
from harness.verify.model.choices import Choices
from harness.verify.targets.amdgpu.counters import Pending
from harness.verify.targets.amdgpu.syntax import Instruction


class Kind(Enum):
    LOAD = auto()
    STORE = auto()
    UPDATE = auto()  # reads and writes in one step
    FENCE = auto()
    BARRIER = auto()
    CALL = auto()  # of code that we do not run; the caller counts as one before the entry
    CACHE = auto()  # an invalidation or a write-back


class Exchange(NamedTuple):
    """What an update found in memory, and what it left there."""

    found: Bits
    left: Bits
    is_known: Mask


@dataclass(eq=False)
class Action:
    """Of the IR."""

    kind: Kind
    inst: Inst
    lanes: Mask
    ordering: Ordering
    address: Bits | None = None  # a texel has none
    size: Bits | int = 0
    stored: list[Choices] = field(default_factory=list)
    change: Exchange | None = None
    is_movable: Mask | bool = False  # the IR promises that nobody else writes there
    only_space: str = ""  # "local" or "global", if a fence's `!mmra` names just one

    @property
    def adds_floats(self) -> bool:
        return self.inst.predicate in ("fadd", "fsub") or ".fadd" in self.inst.callee

    @property
    def only_reads(self) -> bool:
        """Whether it is an update that changes nothing, for which an atomic load will do."""
        inst = self.inst
        if inst.op != "atomicrmw" or self.ordering.releases:
            return False
        neutral = dict.fromkeys(("add", "sub", "or", "xor", "umax"), 0)
        neutral |= dict.fromkeys(("and", "umin"), ones(inst.type.bits))
        operand = inst.operands[1]
        return isinstance(operand, Const) and neutral.get(inst.predicate) == operand.bits


@dataclass(eq=False)
class Issue:
    """Of the output."""

    kind: Kind
    inst: Instruction
    waves: Mask
    lanes: Mask
    step: int
    address: Bits | None = None
    size: int = 0
    stored: list[Bits] = field(default_factory=list)  # words
    change: Exchange | None = None
    pending: Pending | None = None  # knows when it finished
    succeeds: Mask | bool = True  # a cmpswap may not
    passed: Numbers | int = 0  # the step at which the waves left a barrier
