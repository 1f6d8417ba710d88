"""What AMDGPU's intrinsics know and remember during one run."""

from __future__ import annotations

from functools import cached_property

from harness.verify.interpreter.state import Platform, State
from harness.verify.langref.environment import Environment
from harness.verify.langref.orderings import Ordering
from harness.verify.model.arrays import Bits, filled
from harness.verify.model.world import World
from harness.verify.targets.amdgpu.dispatch import Dispatch
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.memory_model.actions import Action, Kind
from harness.verify.targets.amdgpu.waves import Waves

_ALSO_ACQUIRING = {"monotonic": "acquire", "release": "acq_rel"}
# Without a fence, a barrier only keeps the compiler from moving accesses across it.
_IN_TURN = {Kind.BARRIER: "acq_rel", Kind.UPDATE: "monotonic"}


class Context(Platform):
    waves: Waves | None = None

    def __init__(self, source: Environment, world: World) -> None:
        self._source, self._world = source, world
        self.epoch = filled(world.count, 0)  # how often buffers and images may have changed
        self.stores = self.epoch  # of texels
        self.log: list[Action] = []  # only beside assembly

    @cached_property
    def environment(self) -> GpuEnvironment:
        return GpuEnvironment.of(self._source)

    @cached_property
    def dispatch(self) -> Dispatch:
        return Dispatch(self._world.inputs, self.environment.grid)

    def note(
        self, state: State, kind: Kind, address: Bits | None = None, size: Bits | int = 0
    ) -> Action:
        """What the running instruction does to memory that other lanes may see."""
        inst = state.frame.inst
        ordering = Ordering.of(inst.ordering)
        if inst.op == "cmpxchg" and Ordering.of(inst.ordering, has_failed=True).acquires:
            ordering = ordering._replace(name=_ALSO_ACQUIRING.get(ordering.name, ordering.name))
        elif not inst.ordering and kind in _IN_TURN:
            ordering = Ordering(_IN_TURN[kind], "wavefront")
        action = Action(kind, inst, state.active, ordering, address, size)
        if state.active.any():
            self.log.append(action)
        return action

    def after_unknown_write(self, state: State) -> None:
        self.epoch = self.epoch + state.active

    def must_be_uniform(self, state: State, bits: Bits, what: str) -> None:
        if waves := self.waves:
            is_other = state.active & (bits != bits[waves.first_of(state.active)])
            state.abandon(waves.any(is_other), f"{what} differs between lanes")


def gpu(state: State) -> Context:
    assert isinstance(state.platform, Context)
    return state.platform
