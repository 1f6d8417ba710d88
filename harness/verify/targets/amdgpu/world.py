"""The world of compiled GPU code, in which the inputs are the lanes of waves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from harness.ir.tokens import Attributes
from harness.ir.types import F16, Type
from harness.ir.values import Function, Inst
from harness.verify.model.arrays import WORD, Bits
from harness.verify.model.choices import Choices
from harness.verify.model.inputs import Draw, Inputs, Sample
from harness.verify.model.places import Places, Shape, Twist
from harness.verify.model.witness import WitnessKey
from harness.verify.model.world import World
from harness.verify.targets.amdgpu import gcn, waves
from harness.verify.targets.amdgpu.dispatch import Dispatch
from harness.verify.targets.amdgpu.environment import GpuEnvironment, Grid
from harness.verify.targets.amdgpu.waves import Waves

_UNIFORM_OPERANDS = {
    "readlane": [1],
    "writelane": [0, 1],
    "permlane16": [2, 3],
    "permlanex16": [2, 3],
}


_MOST_SHARED = 512  # inputs


class _Arrangement:
    """The waves and their launches. They depend so little on a function that many share them."""

    def __init__(self, shape: waves.Shape, count: int, seed: tuple[int, ...]) -> None:
        random = np.random.default_rng(seed)
        self.waves = Waves(shape, count, random)
        self.state = random.bit_generator.state  # from which the function's own inputs are drawn
        self.dispatches: dict[tuple[Grid, bool], Dispatch] = {}  # by whether the draw is tame


_shared_arrangement = lru_cache(maxsize=128)(_Arrangement)


class Lanes(Inputs):
    is_for_code = True

    def __init__(self, functions: Sequence[Function], sample: Sample, shape: waves.Shape) -> None:
        self._shape, self.shares_memory = shape, shape.shares_memory
        is_whole = shape.crosses_lanes or shape.has_barriers
        super().__init__(functions, sample._replace(most=0) if is_whole else sample)

    def uniform(self, values: Bits) -> Bits:
        return self.waves.uniform(values)

    def _arranged(self, count: int) -> int:
        arrange = _Arrangement if count > _MOST_SHARED else _shared_arrangement
        self.arrangement = arrange(self._shape, count, self.seed)
        self.waves, self.random.bit_generator.state = self.arrangement.waves, self.arrangement.state
        return self.waves.count


class GpuPlaces(Places):
    """Lanes mostly point into one object, each at an element of its own."""

    def __init__(self, inputs: Lanes) -> None:
        super().__init__(inputs)
        self._waves = inputs.waves
        self.lds_start = 0  # of what the variables and the compiler leave of the LDS

    def _shaped(self, shape: Shape, is_uniform: bool) -> Shape:
        twist, step, length = self._waves.uniform(np.array(shape))
        is_plain = self._waves.is_whole & (twist < Twist.INTO_ANOTHER if is_uniform else True)
        return Shape(np.where(is_plain, WORD(Twist.NONE), twist), step, length)

    def _placed(
        self, address: Bits, slot: tuple[int, int], space: int, step: Bits, is_uniform: bool
    ) -> tuple[Bits, tuple[int, int]]:
        if space == gcn.LDS_SPACE:
            slot = self.lds_start - 8, 1 << 18
            address = (self.lds_start + 0x1000 + (step % 0x2000) & ~WORD(0x7F)) + (address & 0x7F)
        return address + (0 if is_uniform else self._waves.lane * self._waves.is_whole << 8), slot


class GpuWorld(World):
    inputs: Lanes
    places: GpuPlaces

    def __init__(
        self, inputs: Lanes, source: GpuEnvironment, passing_half: Callable[[Bits], Bits] | None
    ) -> None:
        """`passing_half` is what the calling convention does to a half argument."""
        super().__init__(inputs, GpuPlaces(inputs), [source])
        self._source, self._passing_half = source, passing_half
        self.is_kernel = source.is_kernel
        self._lane_numbers = _lane_numbers(source.function)

    @cached_property
    def dispatch(self) -> Dispatch:
        inputs, known = self.inputs, self.inputs.arrangement.dispatches
        grid, _ = key = self._source.grid, inputs.kind is Draw.TAME
        if key not in known:
            known[key] = Dispatch(inputs, grid, inputs.waves)
        return known[key].for_another_function()

    def _new_argument(
        self, name: str, scalar: Type, allowed: Attributes, key: WitnessKey, is_used: bool
    ) -> Choices:
        is_uniform = self._source.is_kernel or name in self._lane_numbers
        uniform = {"inreg": ""} if is_uniform else {}
        value = super()._new_argument(name, scalar, {**allowed, **uniform}, key, is_used)
        if self._passing_half and scalar is F16:
            value.bits[:] = self._passing_half(value.bits)
        return value


def _lane_numbers(function: Function) -> set[str]:
    """The arguments that go into operands which mean nothing unless all lanes agree on them."""
    work = [
        inst.operands[position]
        for inst in function
        for name, positions in _UNIFORM_OPERANDS.items()
        if inst.callee.startswith(f"llvm.amdgcn.{name}")
        for position in positions
    ]
    for value in work:
        if isinstance(value, Inst) and not value.callee:
            work += (operand for operand in value.operands if operand not in work)
    return {
        f"%{argument.name or number}"
        for number, argument in enumerate(function.arguments)
        if argument in work
    }
