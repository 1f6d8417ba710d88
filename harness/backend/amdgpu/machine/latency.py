"""How many cycles pass before an instruction's result can be used."""

from harness.backend.amdgpu.machine.mir import MInst
from harness.backend.amdgpu.machine.opcodes import VECTOR_MEMORY, Family, Rate
from harness.backend.amdgpu.target.subtarget import Subtarget

# For waves of 64 lanes, in issue slots of four cycles; for waves of 32, in cycles.
_VECTOR_ALU = {
    Rate.FULL: (1, 5),
    Rate.CONVERSION: (4, 5),
    Rate.TRANSCENDENTAL: (4, 10),
    Rate.QUARTER: (4, 8),
    Rate.FMA: (1, 5),
    Rate.DOUBLE: (8, 22),
}
_SCALAR_ALU = (1, 2)
_SCALAR_MEMORY = (5, 20)
_VECTOR_MEMORY = (80, 320)
_SLOW_FMA = 16


def latency(inst: MInst, subtarget: Subtarget) -> int:
    if inst.family in VECTOR_MEMORY:
        return _VECTOR_MEMORY[subtarget.wave32]
    if inst.family is Family.SMEM:
        return _SCALAR_MEMORY[subtarget.wave32]
    if inst.family in (Family.SALU, Family.PSEUDO, Family.CONTROL):
        return _SCALAR_ALU[subtarget.wave32]
    if inst.opcode.rate is Rate.FMA and not subtarget.fast_fma_f32:
        return _SLOW_FMA
    return _VECTOR_ALU[inst.opcode.rate][subtarget.wave32]
