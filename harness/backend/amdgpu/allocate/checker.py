"""Follows values through a pass that renames registers: each read must find what it used to.

It shares nothing with the liveness that those passes go by.
"""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from typing import NamedTuple

from harness.backend.amdgpu.machine.dataflow import settle
from harness.backend.amdgpu.machine.mir import MBlock, MFunction, MInst
from harness.backend.amdgpu.machine.registers import FILES, Word

# The new words that hold the value of each old one. One that was never written may be anywhere.
_Homes = dict[Word, frozenset[Word]]


class _Before(NamedTuple):
    inst: MInst
    reads: list[Word]
    writes: list[Word]
    is_copy: bool


class RenamingChecker:
    """Made before the pass, which may also drop copies."""

    def __init__(self, function: MFunction) -> None:
        self._function = function
        self._before = {
            block: [_Before(i, i.reads(), i.writes(), i.is_copy) for i in block.instructions]
            for block in function.blocks
        }
        self._lost: list[MInst] = []

    def problems(self) -> list[tuple[MInst, str]]:
        entry = self._before[self._function.blocks[0]]
        arguments = [word for each in entry if each.is_copy for word in each.reads]
        for bank, file in FILES.items():
            start = {word: frozenset({word}) for word in arguments if word[0] is file}
            settle(self._function, start, partial(self._step, bank), _in_both, bank)
        return [(inst, "a source has lost its value") for inst in dict.fromkeys(self._lost)]

    def _step(self, bank: str, block: MBlock, on_entry: _Homes) -> _Homes:
        homes, tenants = dict(on_entry), defaultdict[Word, set[Word]](set)
        for old, places in homes.items():
            for place in places:
                tenants[place].add(old)
        for inst, reads, writes, is_copy in self._before[block]:
            sources = inst.reads()
            if any(old in homes and new not in homes[old] for old, new in zip(reads, sources)):
                self._lost.append(inst)
            for old, new in zip(writes, inst.writes()):
                if new[0].bank != bank:
                    continue
                is_move = is_copy and bool(reads) and reads[0][0].bank == bank
                also_in = homes.get(reads[0], frozenset()) if is_move else frozenset[Word]()
                alike = set(tenants[sources[0]]) if is_move else set()
                for name in tenants[new] - alike:
                    homes[name] -= {new}
                for place in homes.pop(old, ()):
                    tenants[place].discard(old)
                tenants[new] = alike - {old}
                for name in tenants[new]:
                    homes[name] |= {new}
                if also_in or not is_move:  # a copy of undef is undef
                    homes[old] = also_in | {new}
                    for place in homes[old]:
                        tenants[place].add(old)
            if is_copy and reads and reads[0][0].is_physical:
                for place in homes.pop(reads[0], ()):  # an argument is read only once
                    tenants[place].discard(reads[0])
        return homes


def _in_both(first: _Homes, second: _Homes) -> _Homes:
    return first | {old: places & first.get(old, places) for old, places in second.items()}
