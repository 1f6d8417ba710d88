"""How many cycles pass before an instruction's result can be used."""

from harness.backend.amdgpu.machine.mir import MInst
from harness.backend.amdgpu.machine.opcodes import VECTOR_MEMORY, Family, Rate
from harness.backend.amdgpu.target.subtarget import Subtarget


def latency(inst: MInst, subtarget: Subtarget) -> int:
    cycles, family = subtarget.latencies, inst.family
    if family in VECTOR_MEMORY:
        return cycles.vector_memory
    if family in (Family.SMEM, Family.LDS):
        return cycles.scalar_memory
    if family in (Family.SALU, Family.PSEUDO, Family.CONTROL):
        return cycles.scalar_alu
    match inst.opcode.rate:
        case Rate.FMA if not subtarget.fast_fma_f32:
            return cycles.slow_fma
        case Rate.CONVERSION:
            return cycles.conversion
        case Rate.TRANSCENDENTAL:
            return cycles.transcendental
        case Rate.QUARTER:
            return cycles.quarter
        case Rate.DOUBLE:
            return cycles.double
    return cycles.full
