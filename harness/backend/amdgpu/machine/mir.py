"""Machine instructions, blocks and functions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from harness.backend.amdgpu.machine.details import Access, Detail
from harness.backend.amdgpu.machine.opcodes import OPCODES, Family, Opcode, control_opcode
from harness.backend.amdgpu.machine.registers import Imm, Modified, Ref, Word
from harness.backend.amdgpu.target.subtarget import Counter
from harness.backend.amdgpu.target.unit import Unit


class Wait(NamedTuple):
    """How many accesses each counter may still have unfinished."""

    counts: Mapping[Counter, int]


class Delay(NamedTuple):
    """The dependences of the next instruction, and that of one `skip` instructions further on."""

    dependences: tuple[str, ...]
    skip: int = 0


@dataclass(eq=False)
class MInst:
    opcode: Opcode
    results: list[Ref] = field(default_factory=list)
    sources: list[Modified] = field(default_factory=list)
    encoding: str = "e64"  # of Family.VOP12: e32, e64 or sdwa
    clamp: bool = False
    result_select: str = ""  # sdwa: the part of the register that is written; the rest is zeroed
    early_clobber: bool = False  # the result may not share a register with a source
    # A block is a branch's target, and a number the field of a control instruction.
    detail: Detail | Wait | Delay | MBlock | int | None = None

    @property
    def family(self) -> Family:
        return self.opcode.family

    @property
    def is_copy(self) -> bool:
        return self.opcode is _COPY

    @property
    def access(self) -> Access:
        assert isinstance(self.detail, Access)
        return self.detail

    @property
    def is_volatile(self) -> bool:
        return isinstance(self.detail, Access) and self.detail.is_volatile

    @property
    def sets_exec(self) -> bool:
        return self.family is Family.SALU and any(
            ref.is_exec for ref in (*self.results, *self.opcode.writes)
        )

    @property
    def target(self) -> MBlock | None:
        return self.detail if isinstance(self.detail, MBlock) else None

    @property
    def stored_data(self) -> Ref:
        data = self.sources[-1].value
        assert self.opcode.is_store and isinstance(data, Ref)
        return data

    def reads(self) -> list[Word]:
        """Without the EXEC that every vector instruction reads: no pass moves a write to that."""
        words = []
        for value, _, _, _ in self.sources:
            if isinstance(value, Ref):
                words += [value[:2]] if value.size == 1 else value.words
        for ref in self.opcode.reads:
            words += ref.words
        return words

    def writes(self) -> list[Word]:
        words = []
        for ref in (*self.results, *self.opcode.writes):
            words += [ref[:2]] if ref.size == 1 else ref.words
        return words


_COPY = OPCODES["copy"]


def copy(target: Ref, value: Ref | Imm) -> MInst:
    """Moves one word, between any banks."""
    return MInst(_COPY, [target], [Modified(value)])


def copies(target: Ref, value: Ref | Imm) -> list[MInst]:
    """Moves a whole operand, word by word. Undefined words need no moving."""
    if isinstance(value, Imm):
        return [
            copy(target.word(n), Imm(value.bits >> 32 * n & 0xFFFFFFFF)) for n in range(target.size)
        ]
    count = 0 if value.register.is_undefined else target.size
    return [copy(target.word(n), value.word(n)) for n in range(count)]


def control(spelling: str) -> MInst:
    """An instruction that no pass needs to look into."""
    return MInst(control_opcode(spelling))


def wait_for(counters: Iterable[Counter]) -> MInst:
    """Until none of them has anything unfinished."""
    return MInst(OPCODES["wait"], detail=Wait(dict.fromkeys(counters, 0)))


def on_masks(op: str, result: Ref, *sources: Ref | Imm) -> MInst:
    """A scalar instruction on lane masks, for either size of wave."""
    return MInst(OPCODES[f"s_{op}_b{32 * result.size}"], [result], list(map(Modified, sources)))


@dataclass(eq=False)
class MBlock:
    """A wave also passes through blocks that some of its lanes sit out, so there are two graphs.

    Scalar registers live along the wave's edges, and vector registers along the lanes'.
    """

    name: str = ""  # of the IR block that it came from
    instructions: list[MInst] = field(default_factory=list)
    successors: list[MBlock] = field(default_factory=list)
    lane_successors: list[MBlock] = field(default_factory=list)
    is_reached_once: bool = False  # by the whole wave, whichever way it goes

    def edges(self, bank: str) -> list[MBlock]:
        return self.lane_successors if bank == "v" else self.successors


@dataclass(eq=False)
class MFunction:
    unit: Unit
    blocks: list[MBlock]  # each before its successors, but for the edges that close loops

    def __iter__(self) -> Iterator[MInst]:
        for block in self.blocks:
            yield from block.instructions


def remove_dead_code(function: MFunction) -> None:
    """Drop what has no effect but to write registers that nothing reads."""
    needed: set[Word] = set()
    for block in reversed(function.blocks):
        kept = []
        for inst in reversed(block.instructions):
            writes = inst.writes()
            has_effect = inst.is_volatile or not writes or inst.opcode.name == "asm"
            if has_effect or not needed.isdisjoint(writes) or _writes_variable(inst):
                needed.difference_update(writes)
                needed.update(inst.reads())
                kept.append(inst)
        block.instructions = kept[::-1]


def _writes_variable(inst: MInst) -> bool:
    return inst.sets_exec or any(result.register.is_variable for result in inst.results)
