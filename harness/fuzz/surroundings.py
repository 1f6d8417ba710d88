"""The processor and the floating-point modes of a neighbour.

Most folds outlast a change of these, so they come on top of the other changes and cost no draw.
"""

from __future__ import annotations

from random import Random

from harness.fuzz.draft import Draft
from harness.fuzz.programs import PROCESSORS
from harness.ir.types import FloatType
from harness.runner.calls import CompilerCall

_FLUSHES = ("preserve-sign,preserve-sign", "preserve-sign,preserve-sign", "ieee,ieee")
# With how often each is set.
_MODES = {
    "denormal-fp-math": (0.2, _FLUSHES),
    "denormal-fp-math-f32": (0.2, _FLUSHES),
    "no-signed-zeros-fp-math": (0.05, ("true", "false")),
    "amdgpu-ieee": (0.08, ("false",)),
    "amdgpu-dx10-clamp": (0.08, ("false",)),
}


def vary(draft: Draft, call: CompilerCall, chance: Random) -> bool:
    """Says whether it did."""
    before = set(draft.attributes)
    # Ours refuses what a processor lacks, where LLVM's crashes.
    if draft.is_for_gpu and call.is_ours and chance.random() < 0.35:
        _set(draft, "target-cpu", chance.choice(PROCESSORS))
    if any(isinstance(inst.type.scalar, FloatType) for inst in draft.function):
        for name, (share, values) in _MODES.items():
            if chance.random() < share:
                _set(draft, name, chance.choice(values))
    return set(draft.attributes) != before


def _set(draft: Draft, name: str, value: str) -> None:
    draft.attributes = [each for each in draft.attributes if not each.startswith(f'"{name}"')]
    # After the words that must come first, and before a section or a personality.
    place = sum("unnamed_addr" in each for each in draft.attributes)
    draft.attributes.insert(place, f'"{name}"="{value}"')
