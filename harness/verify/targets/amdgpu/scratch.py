"""Where a wave's stack lies, and the registers through which instructions must find it."""

from __future__ import annotations

from harness.verify.model.arrays import Bits, Mask, ones
from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.targets.amdgpu.syntax import FLAT_SCRATCH
from harness.verify.targets.amdgpu.wave import Wave

# What the stack's descriptor starts with. A wave adds its own offset, with a carry.
SCRATCH_BASE, SCRATCH_WAVE_OFFSET = 0x7A5C_FFF0_0000, 0x30_0000
_LANE_SIZE = 0x4_0000  # in bytes, which gfx7 and gfx8 are told
_INTERLEAVING = 21  # the first of the descriptor's bits that say how the lanes' stacks lie


def descriptor(processor: Processor, is_own: bool) -> int:
    """Its 128 bits, for all waves or with this wave's offset."""
    interleaving = 0b111 if processor.lanes == 64 else 0b110
    base = SCRATCH_BASE + SCRATCH_WAVE_OFFSET * is_own
    return base | ones(32) << 64 | interleaving << 96 + _INTERLEAVING


def is_own_descriptor(processor: Processor, words: list[Bits]) -> Mask:
    low, high, records, flags = words
    wanted = descriptor(processor, is_own=True)
    is_laid_out = flags >> _INTERLEAVING & 7 == wanted >> 96 + _INTERLEAVING
    return (
        ((low | high << 32) & ones(48) == wanted & ones(48)) & (records == ones(32)) & is_laid_out
    )


def flat_scratch_init(processor: Processor) -> int:
    """What an entry is given."""
    return SCRATCH_BASE if processor.generation >= 9 else SCRATCH_BASE & ones(32) | _LANE_SIZE << 32


def flat_scratch(processor: Processor) -> int:
    """What an entry must make of `flat_scratch_init` before it reaches its stack."""
    own = SCRATCH_BASE + SCRATCH_WAVE_OFFSET
    return own if processor.generation >= 9 else _LANE_SIZE | (own & ones(32)) >> 8 << 32


def must_be_set_up(wave: Wave, lanes: Mask) -> None:
    """For a flat or a scratch instruction that reaches the stack."""
    if not wave.processor.sets_up_scratch and lanes.any():
        found = wave.peek(("s", FLAT_SCRATCH)) | wave.peek(("s", FLAT_SCRATCH + 1)) << 32
        is_wrong = lanes & (found != flat_scratch(wave.processor))
        wave.complain(is_wrong, f"{wave.doing} needs flat_scratch to hold the wave's own stack")
