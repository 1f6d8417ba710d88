"""The interpreter's world, with every object where the emulated process has it."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from harness.ir.types import PointerType
from harness.ir.values import Function
from harness.verify.langref.environment import Environment
from harness.verify.model.arrays import WORD, Bits, filled, signed
from harness.verify.model.inputs import Inputs
from harness.verify.model.places import Allocation, Kind, Places
from harness.verify.model.world import Globals, World
from harness.verify.targets.cpu.linking import UNKNOWN_SIZE
from harness.verify.targets.cpu.memory_map import PAGE
from harness.verify.targets.cpu.program import Program


class CpuInputs(Inputs):
    is_for_code, has_own_nans = True, False


class CpuPlaces(Places):
    def __init__(
        self, inputs: Inputs, program: Program, moved: Mapping[Hashable, int], ends: Sequence[int]
    ) -> None:
        """`moved` has the new slots of some allocas. `ends` says how far accesses may reach."""
        super().__init__(inputs)
        self._program, self._moved, self._ends = program, moved, np.array(ends, WORD)
        self.sites: dict[int, Hashable] = {}  # by the start of their slots, unless they have moved

    def variable(
        self, name: str, kind: Kind, type_: PointerType, size: int | None, align: int
    ) -> Allocation:
        low = filled(self.count, self._program.address_of(name[1:]))
        self._inputs.echo(low, type_.bits)
        high, is_elastic = low + (UNKNOWN_SIZE if size is None else size), size is None
        return self.add(Allocation(name, kind, low, low, high, np.full(self.count, is_elastic)))

    def local_slot(self, site: object, type_: PointerType) -> tuple[int, int]:
        start, size = super().local_slot(site, type_)
        if site not in self._moved:
            self.sites[start] = site
        return self._moved.get(site, start), size

    def _placed(
        self, address: Bits, slot: tuple[int, int], space: int, step: Bits, is_uniform: bool
    ) -> tuple[Bits, tuple[int, int]]:
        """Most share a few pages, to save time. Some end with theirs, so that reading on faults."""
        middle, manner = WORD(slot[0] + slot[1] // 2), step >> 20 & 7
        near = middle + signed(address % PAGE, 12).view(WORD)
        at_the_end = middle - self._ends[(step >> 8) % len(self._ends)]
        return np.where(manner == 0, address, np.where(manner < 3, at_the_end, near)), slot


def world_of(inputs: Inputs, places: CpuPlaces, source: Environment) -> World:
    # No other module can replace a constant here, so it has its own initializer.
    variables = source.module.variables.items()
    fixed = {n for n, each in variables if each.kind == "constant" and each.is_replaceable}
    return World(inputs, places, [source], Globals(initial=fixed))


def access_ends(function: Function, source: Environment, offsets: Bits) -> list[int]:
    """From a pointer to the end of the last access through it, as far as we can guess."""
    accesses = (inst for inst in function if inst.op in ("load", "store"))
    types = (inst.type if inst.op == "load" else inst.operands[0].type for inst in accesses)
    sizes = {source.module.layout.store_size(each) for each in types}
    lengths = [int(offset) for offset in offsets if offset < PAGE // 2]
    return sorted({size + length for size in sizes or {0} for length in (0, *lengths[-3:])})
