"""Merges the two sides of a copy into one virtual register wherever they never clash."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from harness.backend.amdgpu.allocate.liveness import live_ranges, rename
from harness.backend.amdgpu.machine.mir import MFunction
from harness.backend.amdgpu.machine.registers import Ref, Register, Word


def coalesce(function: MFunction) -> None:
    if not (copies := list(_virtual_copies(function))):
        return
    ranges, alignment = live_ranges(function), function.unit.subtarget.alignment
    homes: dict[Register, Ref] = {}  # the slice of another register that one was merged into
    contents = _contents(function)

    def clash(first: Word, second: Word) -> bool:
        """Two words that only ever hold one and the same value can be live together."""
        return bool(ranges[first] & ranges[second]) and len(contents[first] | contents[second]) > 1

    def resolved(ref: Ref) -> Ref:
        while home := homes.get(ref.register):
            ref = Ref(home.register, home.offset + ref.offset, ref.size)
        return ref

    for sides in copies:
        inner, outer = sorted(map(resolved, sides), key=lambda ref: ref.register.size)
        small, large = inner.register, outer.register
        if small is large or small.bank != large.bank:
            continue
        home = Ref(large, outer.offset - inner.offset, small.size)
        fits = 0 <= home.offset <= large.size - small.size
        if not fits or home.offset % alignment(small.bank, small.size):
            continue
        pairs = list(zip(small.whole.words, home.words))
        if not any(clash(own, shared) for own, shared in pairs):
            homes[small] = home
            large.is_undefined |= small.is_undefined
            large.is_variable |= small.is_variable
            for own, shared in pairs:
                ranges[shared] |= ranges.pop(own, 0)
                contents[shared] |= contents.pop(own, set())
    rename(function, resolved)


def _virtual_copies(function: MFunction) -> Iterator[tuple[Ref, Ref]]:
    """The result and the source of each copy between virtual registers."""
    for inst in function:
        if not inst.is_copy or not isinstance(source := inst.sources[0].value, Ref):
            continue
        if not (source.register.is_physical or inst.results[0].register.is_physical):
            yield inst.results[0], source


def _contents(function: MFunction) -> defaultdict[Word, set[object]]:
    """Every value that each word holds at some time. A copy within a block makes no new value."""
    contents: defaultdict[Word, set[object]] = defaultdict(set)
    for block in function.blocks:
        latest: dict[Word, object] = {}
        for inst in block.instructions:
            copied = [latest[word] for word in inst.reads() if inst.is_copy and word in latest]
            for word in inst.writes():
                latest[word] = copied[0] if copied else (inst, word)
                contents[word].add(latest[word])
    return contents
