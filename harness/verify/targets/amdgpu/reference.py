"""Runs the IR of a GPU function in waves, and leaves out the lanes that it gives no meaning."""

from __future__ import annotations

import re
from copy import copy

from harness.verify.interpreter.entry import interpret
from harness.verify.interpreter.state import State
from harness.verify.langref.environment import Environment
from harness.verify.model.arrays import Mask
from harness.verify.model.behaviour import Behaviour
from harness.verify.model.chooser import Chooser
from harness.verify.targets.amdgpu.crossing import NEEDS_WHOLE_WAVES
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.intrinsics.lanes import CROSSING
from harness.verify.targets.amdgpu.memory_model.actions import Action, Kind
from harness.verify.targets.amdgpu.memory_model.races import adding_to_one_float, racing
from harness.verify.targets.amdgpu.platform import WavePlatform
from harness.verify.targets.amdgpu.waves import Shape
from harness.verify.targets.amdgpu.world import GpuWorld

SEES_OTHER_LANES = re.compile(r"@llvm\.amdgcn\.(readfirstlane|ballot|[if]cmp)\b")
_KNOWS_ITS_LANE = re.compile(
    r"@llvm\.amdgcn\.(mbcnt|ps\.live|live\.mask|inverse)|atomic|volatile|asm "
)
_RERUNS = 4
_RACE = "its work-items race"


def shape_of(environment: GpuEnvironment, lanes: int, ir: str, code: str) -> Shape:
    """What kind of waves and groups it takes to run both the IR and the code."""
    crosses = bool(NEEDS_WHOLE_WAVES.search(code)) or any(
        f"@llvm.amdgcn.{name}" in ir for name in CROSSING
    )
    is_sized = "amdgpu-flat-work-group-size" in environment.function.attributes
    is_one_wave = environment.is_shader and not (
        is_sized or "amdgpu_cs" in environment.function.keywords
    )
    has_barriers = "@llvm.amdgcn.s.barrier(" in ir
    return Shape(
        lanes,
        ((lanes, 1, 1),) if is_one_wave else tuple(environment.group_sizes(are_whole=has_barriers)),
        crosses_lanes=crosses,
        has_atomics=bool(re.search(r"^(atomicrmw|cmpxchg)|buffer\.atomic", ir, re.MULTILINE)),
        has_barriers=has_barriers,
        tells_lanes_apart=crosses or bool(_KNOWS_ITS_LANE.search(ir)),
        may_sum_lanes=crosses or "v_mbcnt" in code,
        uncalled=frozenset(re.findall(r"@(\w+)\(", ir)) - set(re.findall(r"\w+", code)),
    )


class Reference:
    def __init__(self, shape: Shape, ir: str, is_callable: bool) -> None:
        self._shape, self._is_callable = shape, is_callable
        # Then a lane that is undefined spoils the others of its wave.
        self._is_coupled = bool(SEES_OTHER_LANES.search(ir)) or (
            shape.crosses_lanes or shape.shares_memory
        )
        self.actions: list[Action] = []  # of the last run
        self.racers: Mask  # and the lanes that it left out for their races
        self.has_left_out_a_sum = False  # in any run

    def run(
        self, environment: Environment, world: GpuWorld, chooser: Chooser, inputs: Mask
    ) -> State:
        """Lanes on which it is undefined are switched off, which may change what the others do."""
        waves, runs, self.racers = world.inputs.waves, list[Behaviour](), inputs & False
        for _ in range(_RERUNS):
            platform = WavePlatform(environment, world)
            state = State(environment, world, platform, copy(chooser))
            state.active, self.actions = inputs, platform.log
            if self._is_callable:
                platform.note(state, Kind.CALL)
            runs.append(source := interpret(state))
            if self._shape.shares_memory:
                losers = self._losers(world)
                source.obstacle = _RACE if (losers & source.judged).any() else source.obstacle
                source.abandon(losers)
                self.racers = self.racers | losers
            is_spoilt = waves.any_in_group(inputs & ~source.judged) & waves.is_whole
            if not (self._is_coupled and (is_spoilt & source.judged).any()):
                break
            inputs = inputs & source.judged
        else:
            source.obstacle = source.obstacle or "each lane that is undefined leaves another so"
            source.abandon(is_spoilt)
        for earlier in runs[:-1]:
            source.paths.add_abandoned(earlier.paths, earlier.abandoned)
            source.abandoned = source.abandoned | earlier.abandoned
            source.obstacle = source.obstacle or earlier.obstacle
        return state

    def _losers(self, world: GpuWorld) -> Mask:
        waves, noise = world.inputs.waves, world.inputs.noise("races")
        losers = racing(self.actions, waves, noise)
        if not self._shape.may_sum_lanes:
            return losers
        # Code that adds up its wave first rounds differently, which would be a false alarm.
        adders = adding_to_one_float(self.actions, waves, noise)
        self.has_left_out_a_sum |= bool(adders.any())
        return losers | adders
