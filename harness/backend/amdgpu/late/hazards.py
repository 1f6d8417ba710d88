"""Pads the pairs of instructions that the hardware does not keep apart by itself."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from harness.backend.amdgpu.machine.mir import MFunction, MInst, control
from harness.backend.amdgpu.machine.opcodes import MEMORY, VECTOR_ALU, VECTOR_MEMORY, Family, Rate
from harness.backend.amdgpu.machine.registers import M0, SCC, SGPRS, VCC, Word
from harness.backend.amdgpu.target.subtarget import Subtarget

_LONGEST_WAIT = 5
_TRANS_USE_REACH = 5  # vector instructions


def pad_hazards(function: MFunction) -> None:
    subtarget = function.unit.subtarget
    code: list[MInst] = []
    scalar_reads = _ScalarReads()
    recent_vector: list[MInst] = []
    for inst in function.entry.instructions:
        earlier = [] if subtarget.interlocks else code[-4 * _LONGEST_WAIT :]
        recent = [other for other in earlier if other.opcode.name != "fence"]
        states = max(
            (
                _wait_states(other, inst, subtarget) - distance
                for distance, other in enumerate(reversed(recent[-_LONGEST_WAIT:]))
            ),
            default=0,
        )
        if subtarget.xnack and _clause_clobbers_operand(code, inst):
            states = max(states, 1)
        if states > 0:
            code.append(control(f"s_nop {states - 1}"))
        if subtarget.scalar_write_hazards:
            code += scalar_reads.guard(inst)
        if subtarget.trans_use_hazard and inst.family in VECTOR_ALU:
            if any(_is_trans_use(other, inst) for other in recent_vector):
                code.append(control("s_waitcnt_depctr 0xfff"))
                recent_vector = []
            recent_vector = [*recent_vector[-_TRANS_USE_REACH:], inst]
        code.append(inst)
    function.entry.instructions = code


def _wait_states(first: MInst, second: MInst, subtarget: Subtarget) -> int:
    """How many instructions must stand between the two."""
    if first.text.startswith("s_setreg") and second.text.startswith("s_setreg"):
        return 2
    if first.opcode.is_store and first.stored_data.size > 2:
        # A wide store reads its data a cycle late.
        overwrites = not set(first.stored_data.words).isdisjoint(second.writes())
        return int(overwrites and second.family not in MEMORY and not subtarget.stores_lock_data)
    if second.family is Family.INTERP and M0 in first.results:
        return int(subtarget.generation == 9)
    if first.family not in VECTOR_ALU and first.opcode.name != "asm":
        return 0
    if _sgprs(first.writes()).isdisjoint(second.reads()):
        return 0
    if second.family in VECTOR_MEMORY:
        return 5
    return 4 if VCC in second.opcode.reads or second.family is Family.SMEM else 0


def _clause_clobbers_operand(code: list[MInst], inst: MInst) -> bool:
    """A page fault replays a whole run of accesses, so none may overwrite another's operand."""
    if inst.family not in MEMORY:
        return False
    alike = VECTOR_MEMORY if inst.family in VECTOR_MEMORY else {Family.SMEM}
    clause = list(takewhile(lambda other: other.family in alike, reversed(code)))
    written = {word for other in clause for word in other.writes()}
    if not written:
        return False
    read = {word for other in (*clause, inst) for word in other.reads()}
    return inst.opcode.is_store or not read.isdisjoint(written | set(inst.writes()))


def _is_trans_use(first: MInst, second: MInst) -> bool:
    is_slow = first.opcode.rate is Rate.TRANSCENDENTAL
    return is_slow and not set(first.writes()).isdisjoint(second.reads())


def _sgprs(words: list[Word]) -> set[Word]:
    return {word for word in words if word[0] is SGPRS and word[1] != SCC.offset}


class _ScalarReads:
    """On gfx1010, an access may read its SGPRs after another unit has overwritten them."""

    def __init__(self) -> None:
        self.by_vector_access: set[Word] = set()
        self.by_scalar_access: set[Word] = set()

    def guard(self, inst: MInst) -> Iterator[MInst]:
        written = _sgprs(inst.writes())
        if inst.family in (Family.SALU, Family.SMEM) and written & self.by_vector_access:
            yield control("s_waitcnt_depctr 0xffe3")
            self.by_vector_access.clear()
        if inst.family in VECTOR_ALU:
            if written & self.by_scalar_access:
                yield control("s_mov_b32 null, 0")
                self.by_scalar_access.clear()
            self.by_vector_access.clear()
        elif inst.family is Family.SALU or "lgkmcnt(0)" in inst.text:
            self.by_scalar_access.clear()
        elif inst.family in MEMORY:
            is_scalar = inst.family is Family.SMEM
            (self.by_scalar_access if is_scalar else self.by_vector_access).update(
                _sgprs(inst.reads())
            )
