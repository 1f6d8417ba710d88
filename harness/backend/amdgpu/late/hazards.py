"""Pads the pairs of instructions that the hardware does not keep apart by itself."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass

from harness.backend.amdgpu.machine.dataflow import Ages, insert_by_age
from harness.backend.amdgpu.machine.mir import MFunction, MInst, Wait, control
from harness.backend.amdgpu.machine.opcodes import (
    MASK,
    MEMORY,
    OPCODES,
    VECTOR_ALU,
    VECTOR_MEMORY,
    Family,
    Rate,
)
from harness.backend.amdgpu.machine.registers import EXEC, M0, SGPRS, VCC, VGPRS, Ref, Word
from harness.backend.amdgpu.target.subtarget import Erratum
from harness.backend.amdgpu.target.unit import Convention

Involved = Callable[[MInst], Collection[Hashable]]  # the registers, or just a token
WAIT_FOR_VECTOR_ALU = "s_waitcnt_depctr 0xfff"
_SCALAR_ALU, _PER_LANE_MEMORY = {Family.SALU}, VECTOR_MEMORY | {Family.LDS}
_NAMED_SGPRS = [(SGPRS, index) for index in range(VCC.offset + VCC.size)]


def wait_states(inst: MInst) -> int:
    """A comment takes no time, and that is all that an asm statement may be."""
    if inst.opcode.name == "s_nop" and isinstance(inst.detail, int):
        return inst.detail + 1
    return int(inst.opcode.name not in ("fence", "asm"))


def nop(states: int) -> MInst:
    return MInst(OPCODES["s_nop"], detail=states - 1)


@dataclass(frozen=True, eq=False)
class Hazard:
    """It lasts from an instruction that `starts` it until others have `aged` it by `reach`."""

    starts: Involved
    suffers: Involved
    reach: int = 1
    aged: Callable[[MInst], int] = wait_states
    remedy: tuple[str, ...] = ()  # by default, an s_nop
    is_remedy_after: bool = False  # and then it does not end the hazard
    is_immediate: bool = False  # the instruction that starts it can suffer it too


def _by(families: Collection[Family], involved: Involved) -> Involved:
    return lambda inst: involved(inst) if inst.family in families else ()


def _if(applies: Callable[[MInst], object], involved: Involved = lambda inst: "!") -> Involved:
    return lambda inst: involved(inst) if applies(inst) else ()


def _is_vector_alu(inst: MInst) -> bool:
    return inst.family in VECTOR_ALU


def _sgpr_results(inst: MInst) -> list[Word]:
    return [word for ref in inst.results if ref.register is SGPRS for word in ref.words]


def _sgpr_sources(inst: MInst) -> list[Word]:
    return [word for word in inst.reads() if word[0] is SGPRS and word[1] < M0.offset]


def _sgpr_pairs(inst: MInst) -> list[Word]:
    return [(SGPRS, index ^ other) for _, index in _sgpr_sources(inst) for other in (0, 1)]


def _mask_sources(inst: MInst) -> list[Word]:
    masks = [s.value for s, t in zip(inst.sources, inst.opcode.sources) if t is MASK]
    return [w for ref in (*masks, *inst.opcode.reads) if isinstance(ref, Ref) for w in ref.words]


def _wide_store_data(inst: MInst) -> list[Word]:
    is_wide = inst.opcode.is_store and inst.stored_data.size > 2
    return inst.stored_data.words if is_wide and inst.family is not Family.IMAGE else []


def _reads_scalars_early(inst: MInst) -> bool:
    return inst.family is Family.SMEM or VCC in inst.opcode.reads


def _ends_scalar_loads(inst: MInst) -> bool:
    counts = inst.detail.counts.items() if isinstance(inst.detail, Wait) else ()
    return inst.family is Family.SALU or ("lgkmcnt", 0) in ((c.name, n) for c, n in counts)


_reads, _writes = MInst.reads, MInst.writes
_vector_to_sgpr = _if(lambda inst: _is_vector_alu(inst) or inst.opcode.name == "asm", _sgpr_results)
_sets_mode = _if(lambda inst: inst.opcode.name == "set_f32_denormals")
_wide_store = _by(VECTOR_MEMORY, _wide_store_data)
_overwrites = _if(lambda inst: inst.family not in MEMORY, _writes)
_transcendental = _if(lambda inst: inst.opcode.rate is Rate.TRANSCENDENTAL, _writes)
_vector_reads = _by(VECTOR_ALU, _reads)

_HAZARDS = {
    Erratum.WAIT_STATES: [
        Hazard(_vector_to_sgpr, _by(VECTOR_MEMORY, _reads), 5),
        Hazard(_vector_to_sgpr, _if(_reads_scalars_early, _reads), 4),
        Hazard(_sets_mode, _sets_mode, 2),
    ],
    Erratum.SCALAR_DESCRIPTOR: [
        Hazard(
            _by(_SCALAR_ALU, _sgpr_results),
            _if(lambda inst: inst.family is Family.SMEM and inst.access.is_invariant, _reads),
            4,
        )
    ],
    # A wide store reads its data a cycle late.
    Erratum.WIDE_STORE: [Hazard(_wide_store, _overwrites)],
    Erratum.M0_BEFORE_INTERP: [
        Hazard(_if(lambda inst: M0 in inst.results), _if(lambda inst: inst.family is Family.INTERP))
    ],
    # Some results cannot be forwarded to the next instruction.
    Erratum.FORWARDING: [
        Hazard(_wide_store, _overwrites, 2),
        Hazard(_transcendental, _vector_reads),
        Hazard(_vector_to_sgpr, _vector_reads, 2),
        Hazard(
            _if(lambda inst: inst.result_select or inst.family is Family.MIX, _writes),
            _by(VECTOR_ALU, lambda inst: inst.reads() + inst.writes()),
        ),
        Hazard(
            _by(VECTOR_ALU, _writes), _if(lambda i: i.opcode.name == "v_readfirstlane_b32", _reads)
        ),
    ],
    # An access may read its SGPRs, and EXEC, after another unit has overwritten them.
    Erratum.LATE_SCALAR_READS: [
        Hazard(
            _by(_PER_LANE_MEMORY, lambda inst: _sgpr_sources(inst) + EXEC.words),
            _by({Family.SALU, Family.SMEM}, _writes),
            aged=_is_vector_alu,
            remedy=("s_waitcnt_depctr 0xffe3",),
        ),
        Hazard(
            _by({Family.SMEM}, _reads),
            _by(VECTOR_ALU, _writes),
            aged=_ends_scalar_loads,
            remedy=("s_mov_b32 null, 0",),
        ),
        Hazard(
            _if(lambda inst: inst.family is Family.IMAGE and len(inst.sources) > 3),
            _if(lambda inst: inst.family is Family.BUFFER and inst.access.offset & 6),
        ),
    ],
    Erratum.TRANS_USE: [
        Hazard(_transcendental, _vector_reads, 6, _is_vector_alu, (WAIT_FOR_VECTOR_ALU,))
    ],
    # A wave of 64 lanes runs as two halves, which can see different masks.
    Erratum.DOUBLE_PASS: [
        Hazard(
            _if(lambda inst: inst.sets_exec),
            _if(lambda i: _is_vector_alu(i) and sum(r is VGPRS for r, _ in set(i.reads())) > 1),
            8,
            _is_vector_alu,
            (WAIT_FOR_VECTOR_ALU,),
        ),
        Hazard(
            _by(VECTOR_ALU, _mask_sources),
            _by(VECTOR_ALU | _SCALAR_ALU, _sgpr_results),
            aged=lambda inst: 0,
            remedy=("s_waitcnt_depctr 0xf1fc",),
            is_remedy_after=True,
        ),
    ],
    Erratum.EXPORT_PRIORITY: [
        Hazard(
            _if(lambda inst: inst.family is Family.EXPORT),
            _if(lambda inst: inst.family is not Family.EXPORT),
            remedy=("s_setprio 0", "s_waitcnt_expcnt null, 0x0", "s_nop 1", "s_setprio 2"),
        )
    ],
    # Once the vector unit has read an SGPR, it may keep a stale copy of its whole pair.
    Erratum.SGPR_CACHE: [
        Hazard(
            _by(VECTOR_ALU, _sgpr_pairs),
            _by(writers, _sgpr_results),
            aged=lambda inst: 0,
            remedy=(f"s_wait_alu {counters:#x}",),
            is_remedy_after=True,
            is_immediate=True,
        )
        for writers, counters in ((_SCALAR_ALU, 0xFFFE), (VECTOR_ALU, 0xF1FD))
    ],
}
# Across a branch, an access to the LDS and one to memory may overtake each other.
_ACROSS_BRANCH = Hazard(
    _if(lambda inst: inst.target),
    _if(lambda inst: inst.family in _PER_LANE_MEMORY),
    aged=lambda inst: 0,
    remedy=("s_waitcnt_vscnt null, 0x0",),
)


def pad_hazards(function: MFunction) -> None:
    subtarget, families = function.unit.subtarget, {inst.family for inst in function}
    errata = subtarget.errata - ({Erratum.DOUBLE_PASS} if subtarget.wave_size == 32 else set())
    hazards = [hazard for erratum, rows in _HAZARDS.items() if erratum in errata for hazard in rows]
    if Erratum.LATE_SCALAR_READS in errata and Family.LDS in families and families & VECTOR_MEMORY:
        hazards.append(_ACROSS_BRANCH)
    if Erratum.EXPORT_PRIORITY in errata and Family.EXPORT in families:
        function.blocks[0].instructions.insert(0, control("s_setprio 2"))
    # Those that never end may have been started by the caller.
    by_caller = _NAMED_SGPRS if function.unit.convention is Convention.CALLABLE else []
    start: Ages[Hazard] = {
        hazard: dict.fromkeys(by_caller if hazard.is_remedy_after else (), 0) for hazard in hazards
    }
    insert_by_age(function, start, _padded)


def _padded(instructions: list[MInst], under_way: Ages[Hazard]) -> list[MInst]:
    code: list[MInst] = []
    for inst in instructions:
        states, after = 0, list[MInst]()
        for hazard, ages in under_way.items():
            if hazard.is_immediate:
                ages.update(dict.fromkeys(hazard.starts(inst), 0))
            if not ages or not (met := [ages[key] for key in hazard.suffers(inst) if key in ages]):
                continue
            if hazard.is_remedy_after:
                after += map(control, hazard.remedy)
            elif hazard.remedy:
                code += map(control, hazard.remedy)
                ages.clear()
            else:
                states = max(states, hazard.reach - min(met))
        for issued in [nop(states), inst] if states else [inst]:
            code.append(issued)
            for hazard, ages in under_way.items():
                if ages and (step := hazard.aged(issued)):
                    ages = {
                        key: age + step for key, age in ages.items() if age + step < hazard.reach
                    }
                    under_way[hazard] = ages
                for key in hazard.starts(issued):
                    ages[key] = 0
        code += after
    return code
