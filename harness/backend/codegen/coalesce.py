"""Merges the two sides of a copy into one virtual register wherever they never clash."""

from __future__ import annotations

from harness.backend.codegen.liveness import live_ranges, rename
from harness.backend.codegen.machine.mir import MFunction
from harness.backend.codegen.machine.registers import Ref, Register, alignment


def coalesce(function: MFunction) -> None:
    block = function.entry
    ranges = live_ranges(block.instructions)
    homes: dict[Register, Ref] = {}  # the slice of another register that one was merged into

    def resolved(ref: Ref) -> Ref:
        while home := homes.get(ref.register):
            ref = Ref(home.register, home.offset + ref.offset, ref.size)
        return ref

    for inst in block.instructions:
        if not inst.is_copy or not isinstance(source := inst.sources[0].value, Ref):
            continue
        inner, outer = sorted(
            map(resolved, (inst.results[0], source)), key=lambda r: r.register.size
        )
        small, large = inner.register, outer.register
        if small is large or small.bank != large.bank or small.is_physical or large.is_physical:
            continue
        home = Ref(large, outer.offset - inner.offset, small.size)
        fits = 0 <= home.offset <= large.size - small.size
        if not fits or home.offset % alignment(small.bank, small.size):
            continue
        pairs = list(zip(small.whole.words, home.words))
        if not any(ranges[own] & ranges[shared] for own, shared in pairs):
            homes[small] = home
            large.is_undefined |= small.is_undefined
            for own, shared in pairs:
                ranges[shared] |= ranges.pop(own)
    block.instructions = rename(block.instructions, resolved)
