"""Inserts s_waitcnt. Memory accesses finish when they like; only their counters say when.

vmcnt counts vector accesses, which finish in order. lgkmcnt counts scalar and flat ones, which
do not. On gfx6, expcnt counts the stores that have yet to read their data.
"""

from __future__ import annotations

from typing import NamedTuple

from harness.backend.amdgpu.machine.mir import MFunction, MInst, control
from harness.backend.amdgpu.machine.opcodes import VECTOR_MEMORY, Family
from harness.backend.amdgpu.machine.registers import Word
from harness.backend.amdgpu.target.subtarget import Subtarget
from harness.backend.amdgpu.target.unit import Convention

_COUNTERS = ("vmcnt", "expcnt", "lgkmcnt")


class _Access(NamedTuple):
    writes: frozenset[Word] = frozenset()
    locks: frozenset[Word] = frozenset()  # not to be overwritten yet
    in_order: bool = True


def insert_waits(function: MFunction) -> None:
    subtarget, convention = function.unit.subtarget, function.unit.convention
    limits = {"vmcnt": 62 if subtarget.generation >= 9 else 14, "expcnt": 6, "lgkmcnt": 0}
    pending: dict[str, list[_Access]] = {counter: [] for counter in _COUNTERS}
    # The caller's loads may still be on their way into our arguments.
    owed = dict.fromkeys(_COUNTERS, 0) if convention is Convention.CALLABLE else {}
    code: list[MInst] = []
    for inst in function.entry.instructions:
        if inst.opcode.name == "fence":  # only a comment, which reads nothing
            code.append(inst)
            continue
        hands_over = inst.opcode.name == "return" and (
            convention is Convention.CALLABLE or bool(inst.sources)
        )
        for counter, accesses in pending.items():
            if (count := 0 if hands_over and accesses else _needed(inst, accesses)) is not None:
                owed.setdefault(counter, min(count, limits[counter]))
        if owed:
            counts = (f"{counter}({owed[counter]})" for counter in _COUNTERS if counter in owed)
            code.append(control("s_waitcnt " + " ".join(counts)))
            for counter, count in owed.items():
                del pending[counter][: len(pending[counter]) - count]
        code.append(inst)

        started = _accesses(inst, subtarget)
        for counter, access in started.items():
            pending[counter].append(access)
        # A volatile access is complete before anything else happens.
        owed = dict.fromkeys(started.keys() - {"expcnt"}, 0) if inst.volatile else {}
        if inst.volatile and inst.opcode.is_store and subtarget.store_counter:
            code.append(control("s_waitcnt_vscnt null, 0x0"))
    function.entry.instructions = code


def _needed(inst: MInst, accesses: list[_Access]) -> int | None:
    """How many of the accesses may still be outstanding when the instruction starts."""
    if not accesses:
        return None
    reads, writes = inst.reads(), inst.writes()
    for age, access in enumerate(reversed(accesses)):
        if not (access.writes.isdisjoint(reads + writes) and access.locks.isdisjoint(writes)):
            return age if all(other.in_order for other in accesses) else 0
    return None


def _accesses(inst: MInst, subtarget: Subtarget) -> dict[str, _Access]:
    """What the instruction adds to each counter."""
    accesses = {}
    if inst.family is Family.SMEM or inst.may_access_lds:
        accesses["lgkmcnt"] = _Access(frozenset(inst.writes()), in_order=False)
    if inst.family in VECTOR_MEMORY:
        if not (inst.opcode.is_store and subtarget.store_counter):
            accesses["vmcnt"] = _Access(frozenset(inst.writes()), in_order=not inst.may_access_lds)
        if inst.opcode.is_store and subtarget.stores_lock_data:
            accesses["expcnt"] = _Access(locks=frozenset(inst.stored_data.words))
    return accesses
