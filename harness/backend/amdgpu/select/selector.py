"""The state of selection, and the ways to emit an instruction.

A selected value is a tuple of words, each a register or a constant. They are gathered into
consecutive registers only when an instruction needs that. A value whose words are all in scalar
registers stays on the scalar unit as long as that has an instruction for it.

Operands go in as they are; a later pass moves those that an instruction cannot take.
"""

from __future__ import annotations

from typing import NamedTuple

from harness.backend.amdgpu.analysis.divergence import Divergence
from harness.backend.amdgpu.graph.nodes import Graph, LiveIn
from harness.backend.amdgpu.llvm_order import in_order
from harness.backend.amdgpu.machine.legality import operand_size
from harness.backend.amdgpu.machine.mir import MBlock, MInst, copies, copy
from harness.backend.amdgpu.machine.opcodes import MASK, OPCODES, Opcode
from harness.backend.amdgpu.machine.registers import (
    EXEC,
    FILES,
    M0,
    Imm,
    Modified,
    Ref,
    Register,
    in_bank,
)
from harness.backend.amdgpu.target.unit import Unit
from harness.backend.rules import RuleSet, Switchboard
from harness.ir.types import F16, I1, Type
from harness.ir.values import Const, Inst, Undef, Value

Words = tuple[Ref | Imm, ...]
Operand = Value | Words | Modified | int


class Signed(NamedTuple):
    """A floating-point value, with the modifiers that are to be applied to it."""

    value: Value
    neg: bool = False
    abs: bool = False


class Selector:
    def __init__(
        self, graph: Graph, divergence: Divergence, unit: Unit, board: Switchboard
    ) -> None:
        self.graph = graph
        self.unit = unit
        self.subtarget = unit.subtarget
        self.board = board
        self.divergence = divergence
        self.mask_size = unit.subtarget.mask_size
        self.exec = EXEC._replace(size=self.mask_size)
        self.code: list[MInst] = []
        self.selected: dict[Value, Words] = {}
        self.in_m0: Value | None = None
        self._gathered: dict[tuple[Words, str], tuple[Ref, int]] = {}

    def begin(self, block: MBlock) -> None:
        """What an earlier block has gathered may not have been computed on the way to this one."""
        self.code, self.in_m0, self._gathered = block.instructions, None, {}

    def set_m0(self, value: Value) -> None:
        if self.in_m0 != value:
            self.code.append(copy(M0, self.words(value)[0]))
            self.in_m0 = value

    def receive_arguments(self) -> None:
        for live_in in self.graph.function.arguments:
            assert isinstance(live_in, LiveIn)
            register = Register(live_in.bank, 1).whole
            self.code.append(copy(register, Ref(FILES[live_in.bank], live_in.index)))
            self.selected[live_in] = (register,)

    def words(self, value: Value) -> Words:
        size = self.size_of(value.type)
        if isinstance(value, Const):
            bits = -value.bits if value.type is I1 else value.bits
            return tuple(Imm(bits >> 32 * index & 0xFFFFFFFF) for index in range(size))
        if isinstance(value, Undef):
            if value.type is I1:
                return (Imm(0),) * size
            return split(Register("s", size, is_undefined=True).whole)
        return self.selected[value]

    def size_of(self, type_: Type) -> int:
        return operand_size(type_, self.subtarget)

    def is_scalar(self, *operands: Operand) -> bool:
        return not any(in_bank(word, "v") for operand in operands for word in self._spread(operand))

    def gather(self, words: Words, bank: str = "") -> Ref | Imm:
        """The words as one operand: in `bank`, or if that is left open, wherever is cheapest."""
        first, size = words[0], len(words)
        if not bank and size <= 2 and all(isinstance(word, Imm) for word in words):
            return Imm(
                sum(word.bits << 32 * n for n, word in enumerate(words) if isinstance(word, Imm))
            )
        bank = bank or ("s" if self.is_scalar(words) else "v")
        if all(map(is_undefined, words)):
            return Register(bank, size, is_undefined=True).whole
        if isinstance(first, Ref) and first.register.bank == bank:
            run = first._replace(size=size)
            if words == split(run) and first.offset % self.subtarget.alignment(bank, size) == 0:
                return run
        earlier, when = self._gathered.get((words, bank), (None, 0))
        if earlier and len(self.code) - when < self.unit.reuse_distance:
            run = earlier
        else:
            run = Register(bank, size).whole
            for index, word in in_order("words", words, self.board):
                self.code += copies(run.word(index), word)
        self._gathered[words, bank] = run, len(self.code)
        return run

    def emit(self, name: str | Opcode, *operands: Operand) -> MInst:
        """Append an instruction with fresh registers for its results."""
        opcode = OPCODES[name] if isinstance(name, str) else name
        results = [
            Register(opcode.result_bank(n), self.size_of(type_), is_mask=type_ is MASK).whole
            for n, type_ in enumerate(opcode.results)
        ]
        banks = opcode.banks.ljust(len(operands))
        sources = [
            self._source(operand, type_, bank.strip(" ."))
            for operand, type_, bank in zip(operands, opcode.sources, banks)
        ]
        self.code.append(MInst(opcode, results, sources))
        return self.code[-1]

    def result(self, name: str, *operands: Operand) -> Words:
        return split(self.emit(name, *operands).results[0])

    def signed(self, value: Value, neg: bool = False, abs: bool = False) -> Signed:
        """The value, less whatever the modifier rules can take off it."""
        signed = Signed(value, neg, abs)
        while isinstance(signed.value, Inst):
            if not (simpler := modifier.apply(signed.value.op, signed, self, self.board)):
                break
            signed = simpler
        return signed

    def modified(self, value: Value, neg: bool = False) -> Modified:
        """A source for an instruction that takes modifiers."""
        signed = self.signed(value, neg)
        return Modified(self.gather(self.words(signed.value)), signed.neg, signed.abs)

    def _spread(self, operand: Operand) -> Words:
        if isinstance(operand, Modified):
            return (operand.value,)
        if isinstance(operand, int):
            return (Imm(operand & 0xFFFFFFFF),)
        return self.words(operand) if isinstance(operand, Value) else operand

    def _source(self, operand: Operand, type_: Type, bank: str) -> Modified:
        if not isinstance(operand, Modified):
            operand = Modified(self.gather(self._spread(operand), bank))
        if type_ is F16 and isinstance(operand.value, Imm):
            return operand._replace(value=Imm(operand.value.bits & 0xFFFF))
        return operand


def split(run: Ref) -> Words:
    return tuple(map(run.word, range(run.size)))


def is_undefined(word: Ref | Imm) -> bool:
    return isinstance(word, Ref) and word.register.is_undefined


fusion = RuleSet[Inst, Selector, Words]("select")
modifier = RuleSet[Signed, Selector, Signed]("select")
