"""Runs of memory accesses, which the hardware issues as one."""

from __future__ import annotations

from harness.backend.amdgpu.late.hazards import nop, wait_states
from harness.backend.amdgpu.machine.mir import MFunction, MInst
from harness.backend.amdgpu.machine.opcodes import VECTOR_MEMORY, Family
from harness.backend.amdgpu.machine.registers import Word


def break_replayed_clauses(function: MFunction) -> None:
    """With xnack a page fault replays a whole run, so no access may overwrite another's operand."""
    if not function.unit.subtarget.xnack:
        return
    kind, read, written = "", set[Word](), set[Word]()
    for block in function.blocks:  # a run goes on into the next block
        code: list[MInst] = []
        for inst in block.instructions:
            if wait_states(inst):
                if _kind(inst) != kind:
                    kind, read, written = _kind(inst), set(), set()
                if kind and written and _clobbers(inst, read, written):
                    code.append(nop(1))
                    read, written = set(), set()
                if kind:
                    read.update(inst.reads())
                    written.update(inst.writes())
            code.append(inst)
        block.instructions = code


def _kind(inst: MInst) -> str:
    if inst.family in VECTOR_MEMORY:
        return "vector"
    return "scalar" if inst.family is Family.SMEM else ""


def _clobbers(inst: MInst, read: set[Word], written: set[Word]) -> bool:
    return inst.opcode.is_store or not {*read, *inst.reads()}.isdisjoint({*written, *inst.writes()})
