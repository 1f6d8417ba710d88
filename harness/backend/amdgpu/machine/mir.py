"""Machine instructions and functions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from harness.backend.amdgpu.machine.opcodes import OPCODES, Family, Opcode
from harness.backend.amdgpu.machine.registers import Imm, Ref, Source, Word
from harness.backend.amdgpu.target.unit import Unit


@dataclass(eq=False)
class MInst:
    opcode: Opcode
    results: list[Ref] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    encoding: str = "e64"  # of Family.VOP12: e32, e64 or sdwa
    clamp: bool = False
    result_select: str = ""  # sdwa: the part of the register that is written; the rest is zeroed
    offset: int = 0  # of a memory access
    volatile: bool = False
    may_access_lds: bool = False  # a flat access through a generic pointer
    early_clobber: bool = False  # the result may not share a register with a source
    text: str = ""  # a control instruction, an asm template or an interpolation attribute

    @property
    def family(self) -> Family:
        return self.opcode.family

    @property
    def is_copy(self) -> bool:
        return self.opcode is _COPY

    @property
    def stored_data(self) -> Ref:
        data = self.sources[-1].value
        assert self.opcode.is_store and isinstance(data, Ref)
        return data

    def reads(self) -> list[Word]:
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
    return MInst(_COPY, [target], [Source(value)])


def copies(target: Ref, value: Ref | Imm) -> list[MInst]:
    """Moves a whole operand, word by word. Undefined words need no moving."""
    if isinstance(value, Imm):
        return [
            copy(target.word(n), Imm(value.bits >> 32 * n & 0xFFFFFFFF)) for n in range(target.size)
        ]
    count = 0 if value.register.is_undefined else target.size
    return [copy(target.word(n), value.word(n)) for n in range(count)]


def control(text: str) -> MInst:
    return MInst(OPCODES["control"], text=text)


@dataclass
class MBlock:
    name: str  # of the IR block that it came from
    instructions: list[MInst] = field(default_factory=list)


@dataclass
class MFunction:
    unit: Unit
    blocks: list[MBlock]

    def __iter__(self) -> Iterator[MInst]:
        for block in self.blocks:
            yield from block.instructions

    @property
    def entry(self) -> MBlock:
        """The only block, for the passes that would need liveness to go beyond it."""
        (block,) = self.blocks
        return block


def remove_dead_code(block: MBlock) -> None:
    """Drop what has no effect but to write registers that nothing reads."""
    needed: set[Word] = set()
    kept = []
    for inst in reversed(block.instructions):
        writes = inst.writes()
        has_effect = inst.volatile or not writes or inst.opcode.name == "asm"
        if has_effect or not needed.isdisjoint(writes):
            needed.difference_update(writes)
            needed.update(inst.reads())
            kept.append(inst)
    block.instructions = kept[::-1]
