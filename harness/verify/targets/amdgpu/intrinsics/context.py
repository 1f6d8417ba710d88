"""What AMDGPU's intrinsics know and remember during one run."""

from __future__ import annotations

from functools import cached_property

from harness.verify.interpreter.state import Platform, State
from harness.verify.langref.environment import Environment
from harness.verify.model.arrays import Bits, filled
from harness.verify.model.world import World
from harness.verify.targets.amdgpu.dispatch import Dispatch
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.waves import Waves


class Context(Platform):
    waves: Waves | None = None

    def __init__(self, source: Environment, world: World) -> None:
        self._source, self._world = source, world
        self.epoch = filled(world.count, 0)  # how often buffers and images may have changed
        self.stores = self.epoch  # of texels

    @cached_property
    def dispatch(self) -> Dispatch:
        return Dispatch(self._world.inputs, GpuEnvironment.of(self._source))

    def after_unknown_write(self, state: State) -> None:
        self.epoch = self.epoch + state.active

    def must_be_uniform(self, state: State, bits: Bits, what: str) -> None:
        if waves := self.waves:
            is_other = state.active & (bits != bits[waves.first_of(state.active)])
            state.abandon(waves.any(is_other), f"{what} differs between lanes")


def gpu(state: State) -> Context:
    assert isinstance(state.platform, Context)
    return state.platform
