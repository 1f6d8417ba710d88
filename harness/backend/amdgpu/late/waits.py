"""Inserts waits. Memory accesses finish when they like; only their counters say when.

Accesses of one counter finish in order, but for scalar and flat ones. So for each register that one
still holds, it is enough to know how many have started since.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import partial

from harness.backend.amdgpu.machine.dataflow import Ages, insert_by_age
from harness.backend.amdgpu.machine.details import Space
from harness.backend.amdgpu.machine.mir import MFunction, MInst, Wait, wait_for
from harness.backend.amdgpu.machine.opcodes import MEMORY, OPCODES, Family
from harness.backend.amdgpu.target.subtarget import Counter, Subtarget
from harness.backend.amdgpu.target.unit import Convention, Unit

# Besides these, a counter tracks the words that its accesses will write, and (_LOCKED, word) for
# those that they have yet to read.
_ANY, _UNORDERED, _LOCKED = "any", "unordered", "locked"


def insert_waits(function: MFunction) -> None:
    unit, counters = function.unit, function.unit.subtarget.counters
    pending: Ages[Counter] = {counter: {} for counter in (*counters.own, *counters.others)}
    if unit.convention is Convention.CALLABLE:
        # The caller's loads may still be on their way into our arguments.
        pending = {counter: {_ANY: 0} for counter in pending}
        function.blocks[0].instructions.insert(0, wait_for(counters.at_calls))
    insert_by_age(function, pending, partial(_with_waits, unit))


def _with_waits(unit: Unit, instructions: list[MInst], pending: Ages[Counter]) -> list[MInst]:
    counters = unit.subtarget.counters
    code: list[MInst] = []
    owed: dict[Counter, int] = {}
    for inst in instructions:
        if isinstance(inst.detail, Wait):  # a request, which only what is pending has to meet
            owed |= {counter: 0 for counter in inst.detail.counts if pending[counter]}
            continue
        if inst.opcode.name == "fence":  # only a comment, which reads nothing
            code.append(inst)
            continue
        hands_over = inst.opcode.name == "return" and (
            unit.convention is Convention.CALLABLE or bool(inst.sources)
        )
        for counter, ages in pending.items():
            if ages and hands_over and counter in counters.at_calls:
                owed[counter] = 0
            elif ages and (count := _needed(inst, ages)) is not None:
                owed.setdefault(counter, count)
        code += [*_wait(owed, pending, unit), inst]
        owed = {}
        for counter, keys in _started(inst, unit.subtarget):
            older = {key: min(age + 1, counter.limit) for key, age in pending[counter].items()}
            pending[counter] = older | dict.fromkeys((_ANY, *keys), 0)
            # A volatile access is complete before anything else happens. The LDS sees to that.
            if (
                inst.is_volatile
                and counter is not counters.export
                and inst.family is not Family.LDS
            ):
                owed[counter] = 0
    return code + _wait(owed, pending, unit)


def _wait(owed: dict[Counter, int], pending: Ages[Counter], unit: Unit) -> list[MInst]:
    if not owed:
        return []
    for counter, count in owed.items():
        pending[counter] = {key: age for key, age in pending[counter].items() if age < count}
    counters = unit.subtarget.counters
    order = (*counters.at_calls, counters.store)
    counts = {counter: owed[counter] for counter in order if counter in owed}
    groups = [{counter: count} for counter, count in counts.items() if counter.instruction]
    groups.append({counter: count for counter, count in counts.items() if not counter.instruction})
    return [MInst(OPCODES["wait"], detail=Wait(group)) for group in groups if group]


def _needed(inst: MInst, ages: dict[Hashable, int]) -> int | None:
    """How many accesses may still be unfinished when the instruction starts."""
    writes = inst.writes()
    keys = (*inst.reads(), *writes, *((_LOCKED, word) for word in writes))
    count = min((ages[key] for key in keys if key in ages), default=None)
    return 0 if count and _UNORDERED in ages else count


def _started(inst: MInst, subtarget: Subtarget) -> Iterator[tuple[Counter, Sequence[Hashable]]]:
    """What the instruction adds to each counter."""
    counters, family = subtarget.counters, inst.family
    if family is Family.EXPORT:
        yield counters.export, [_UNORDERED, *((_LOCKED, word) for word in inst.reads())]
    if family is Family.CACHE:
        yield from ((counter, [_UNORDERED]) for counter in (counters.load, counters.store))
    if family not in MEMORY:
        return
    held: list[Hashable] = [*inst.writes()]
    if family is Family.SMEM:
        yield counters.scalar, [_UNORDERED, *held]
    elif family is Family.LDS:
        yield counters.lds, held
    else:
        if inst.access.space is Space.FLAT:  # it may go to the LDS instead
            held.append(_UNORDERED)
            yield counters.lds, held
        image = inst.access.image
        loads = counters.sample if image and image.has_sampler else counters.load
        yield counters.store if inst.opcode.is_store else loads, held
        if inst.opcode.is_store and subtarget.stores_lock_data:
            yield counters.export, [(_LOCKED, word) for word in inst.stored_data.words]
