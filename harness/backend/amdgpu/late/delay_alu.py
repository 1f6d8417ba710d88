"""Inserts s_delay_alu, which tells gfx11 to run another wave instead of stalling on a result.

It only affects speed. One instruction holds two dependences, the second for a later user.
"""

from __future__ import annotations

from typing import NamedTuple

from harness.backend.amdgpu.late.hazards import WAIT_FOR_VECTOR_ALU
from harness.backend.amdgpu.machine.latency import latency
from harness.backend.amdgpu.machine.mir import Delay, MFunction, MInst
from harness.backend.amdgpu.machine.opcodes import OPCODES, VECTOR_ALU, VECTOR_MEMORY, Family, Rate
from harness.backend.amdgpu.machine.registers import VCC, Word
from harness.backend.amdgpu.target.subtarget import Subtarget

# How many instructions of its kind a dependence can reach back.
_REACH = {"VALU": 4, "TRANS32": 3}
_LONGEST_SKIP = 5


class _Write(NamedTuple):
    kind: str
    done_at: int  # the cycle
    issued: dict[str, int]  # how many of each kind had been issued before it


def insert_delays(function: MFunction) -> None:
    if not function.unit.subtarget.delay_alu:
        return
    for block in function.blocks:
        block.instructions = _with_delays(block.instructions, function.unit.subtarget)


def _with_delays(instructions: list[MInst], subtarget: Subtarget) -> list[MInst]:
    code: list[MInst] = []
    writes: dict[Word, _Write] = {}
    issued = {"VALU": 0, "TRANS32": 0, "SALU": 0}
    half_empty = None  # the position of an s_delay_alu with room for a second dependence
    for cycle, inst in enumerate(instructions):
        kind = _kind(inst)
        if inst.family in VECTOR_MEMORY or inst.opcode.name == WAIT_FOR_VECTOR_ALU:
            writes.clear()  # these wait for the vector ALU anyway
        elif kind:
            # The hardware tracks by itself what an encoding does not name.
            implicit = (*inst.opcode.reads, *([VCC] if inst.encoding == "e32" else []))
            explicit = set(inst.reads()) - {word for ref in implicit for word in ref.words}
            awaited = [writes.pop(word) for word in explicit if word in writes]
            ids = _dependences([write for write in awaited if write.done_at > cycle], issued, cycle)
            skip = len(code) - half_empty - 1 if half_empty is not None else _LONGEST_SKIP + 1
            if len(ids) == 1 and half_empty is not None and skip <= _LONGEST_SKIP:
                earlier = code[half_empty].detail
                assert isinstance(earlier, Delay)
                code[half_empty].detail = Delay((*earlier.dependences, *ids), skip)
                half_empty = None
            elif ids:
                half_empty = len(code) if len(ids) == 1 else None
                code.append(MInst(OPCODES["s_delay_alu"], detail=Delay(tuple(ids[:2]))))
        if kind:
            write = _Write(kind, cycle + latency(inst, subtarget), dict(issued))
            writes.update(dict.fromkeys(inst.writes(), write))
            issued[kind] += 1
        code.append(inst)
    return code


def _kind(inst: MInst) -> str:
    if inst.family in VECTOR_ALU:
        return "TRANS32" if inst.opcode.rate is Rate.TRANSCENDENTAL else "VALU"
    return "SALU" if inst.family is Family.SALU else ""


def _dependences(awaited: list[_Write], issued: dict[str, int], cycle: int) -> list[str]:
    """For each kind, the latest write that is awaited; waiting for it covers the earlier ones."""
    ids = []
    for kind in ("TRANS32", "VALU"):
        distances = [issued[kind] - write.issued[kind] for write in awaited if write.kind == kind]
        if distances and min(distances) <= _REACH[kind]:
            ids.append(f"{kind}_DEP_{min(distances)}")
    if cycles := [write.done_at - cycle for write in awaited if write.kind == "SALU"]:
        ids.append(f"SALU_CYCLE_{max(cycles)}")
    return ids
