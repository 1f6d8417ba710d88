"""What AMDGPU adds to the LangRef: intrinsics, address spaces and, beside assembly, waves."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np

from harness.ir.types import PointerType, Type, integer
from harness.ir.values import Inst
from harness.verify.interpreter import floats, library
from harness.verify.interpreter.meanings import LANGREF
from harness.verify.interpreter.state import Meaning, Scalars, State, Table
from harness.verify.langref import rights
from harness.verify.langref.environment import Environment
from harness.verify.langref.names import operation
from harness.verify.langref.sites import Site
from harness.verify.model.arrays import Bits, Mask, ones
from harness.verify.model.choices import Choices, either
from harness.verify.model.places import Kind as Storage
from harness.verify.model.scalars import recast
from harness.verify.model.world import World
from harness.verify.targets.amdgpu import gcn
from harness.verify.targets.amdgpu.intrinsics import amdgcn, lanes, requests, resources
from harness.verify.targets.amdgpu.intrinsics.context import Context, gpu
from harness.verify.targets.amdgpu.memory_model.actions import Exchange, Kind
from harness.verify.targets.amdgpu.world import GpuWorld
from harness.verify.verdicts import NotChecked

_OPENCL = re.compile(r"_Z\d+[a-z_]+.*|__(read|write)_pipe.*")
_CONSTANT_SPACES = (4, 6)
_KINDS = {rights.READ: Kind.LOAD, rights.WRITE: Kind.STORE, rights.ACCESS: Kind.UPDATE}
_NEVER_WRITTEN = {"invariant.load", "amdgpu.noclobber"}
_APERTURES = {gcn.LDS_SPACE: gcn.SHARED_APERTURE, gcn.PRIVATE_SPACE: gcn.PRIVATE_APERTURE}


class GpuPlatform(Context):
    """For IR that is held to IR. Each input is a work-item by itself."""

    meanings = Table.of(LANGREF, amdgcn.TABLE)

    def __init__(self, source: Environment, world: World) -> None:
        super().__init__(source, world)
        self._is_amdgcn = source.module.triple.startswith("amdgcn")

    def meaning_of(self, state: State, site: Site) -> Meaning | None:
        return super().meaning_of(state, site) or resources.meaning_of(site.inst)

    def is_library(self, name: str) -> bool:
        return self._is_amdgcn and bool(_OPENCL.fullmatch(name))

    def in_memory(self, address: Bits, space: int) -> Bits:
        return gcn.without_aperture(address) if self._is_amdgcn and not space else address

    def is_constant(self, space: int) -> bool:
        return self._is_amdgcn and space in _CONSTANT_SPACES

    def cast(self, inst: Inst, address: Bits, old: PointerType, new: PointerType) -> Bits:
        spaces = {old.address_space, new.address_space}
        if not self._is_amdgcn:
            return super().cast(inst, address, old, new)
        if spaces & _APERTURES.keys() and 0 in spaces:  # their null is -1
            if old.address_space:
                return np.where(address == ones(32), 0, address | _APERTURES[old.address_space])
            return np.where(address == 0, ones(32), address & ones(32))
        if not spaces <= set(gcn.GLOBAL_SPACES):
            raise NotChecked("cannot model '{}'", inst.text)
        return address

    def rough_inverse(self, state: State, inst: Inst, type_: Type, value: Choices) -> Choices:
        return state.compute("llvm.amdgcn.rcp", type_, (type_, value), flags=inst.flags)


def _fence(state: State, inst: Inst) -> Scalars:
    node = state.module.node(inst.attachments.get("mmra", ""))
    tags = [node, *map(state.module.node, node)]
    spaces = {tag[1][2:-1] for tag in tags if tag[:1] == ['!"amdgpu-synchronize-as"']}
    spaces &= {"local", "global"}
    gpu(state).note(state, Kind.FENCE).only_space = spaces.pop() if len(spaces) == 1 else ""
    return []


class WavePlatform(GpuPlatform):
    """For IR that assembly is held to. The inputs are the lanes of waves."""

    meanings = Table(GpuPlatform.meanings, fence=_fence)

    def __init__(self, source: Environment, world: GpuWorld) -> None:
        super().__init__(source, world)
        self.waves = self._waves = world.inputs.waves
        self.dispatch = world.dispatch

    def meaning_of(self, state: State, site: Site) -> Meaning | None:
        # A backend calls the library as it is told to, unless it has an instruction.
        if (name := operation(site.inst)) in self._waves.shape.uncalled:
            return library.as_intrinsic(state, site)
        own = floats.transcendental if name in floats.TRANSCENDENTAL else lanes.IN_WAVES.get(name)
        return own or requests.meaning_of(site.inst) or super().meaning_of(state, site)

    def before_access(self, state: State, space: int, inputs: Mask, start: Bits | None) -> None:
        if start is None and space == gcn.PRIVATE_SPACE:
            state.abandon(inputs, "it has the stack by its address")
        elif start is not None and space in (0, gcn.PRIVATE_SPACE):
            state.abandon(inputs & (start < gcn.STACK_LIMIT), "it has the stack by its address")

    def note_access(
        self, state: State, pointer: Choices, space: int, size: Bits | int, right: int
    ) -> None:
        inst, start, places = state.frame.inst, pointer.bits, state.world.places
        is_private = (space == gcn.PRIVATE_SPACE) | places.is_local(start)
        is_private |= (space == 0) & (start >= gcn.STACK_LIMIT) & (start <= ones(32))
        with state.only(~is_private & (size != 0)):
            action = self.note(state, _KINDS[right], start, size)
        if "volatile" in inst.flags:  # it need not lie in any object
            state.heap.objects.touched.append((start, start + size, state.active))
        if inst.op in ("store", "atomicstore"):
            action.stored = state[inst.operands[0]]
        if not inst.ordering:
            unshared = (each for each in state.heap.objects.private if not each.is_new)
            constants = (
                each for each in state.world.globals.values() if each.kind is Storage.CONSTANT
            )
            numbers = [each.number for each in (*unshared, *constants)]
            is_fixed = self.is_constant(space) or bool(inst.attachments.keys() & _NEVER_WRITTEN)
            action.is_movable = is_fixed or (
                bool(numbers) and np.isin(places.root(pointer), numbers)
            )

    def before_call(self, state: State) -> None:
        self.note(state, Kind.CALL)

    def after_read(self, state: State, address: Bits, value: Choices) -> None:
        """Lanes that read one address must find one value there, or they have raced to write it."""
        if state.heap.memory.has_writes and not self._waves.shape.shares_memory:
            first = self._waves.first_of(state.active)
            is_other = (address == address[first]) & (value.first != value.first[first])
            state.abandon(is_other, "lanes race")

    def after_update(self, state: State, type_: Type, old: Scalars, new: Scalars) -> None:
        if not self.log or self.log[-1].inst is not state.frame.inst or type_.bits > 64:
            return  # it is private
        action, whole = self.log[-1], integer(type_.bits)
        (found,), (left,) = (recast(each, type_, whole, state.layout) for each in (old, new))
        change = Exchange(found.first, left.first, found.is_settled & left.is_settled)
        earlier = action.change or change
        action.change = Exchange(*(np.where(state.active, *pair) for pair in zip(change, earlier)))

    def atomically(self, state: State, address: Bits, step: Callable[[], Scalars]) -> Scalars:
        results: Scalars = []
        for inputs in self._waves.turns(address, state.active) or [state.nobody]:
            with state.only(inputs):
                own = step()
            results = [either(inputs, *pair) for pair in zip(own, results or own)]
        return results
