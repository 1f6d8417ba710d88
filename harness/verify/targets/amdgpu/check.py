"""Holds a function's assembly to its IR: sets the world up for both, and compares their ends."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from copy import copy
from functools import partial
from itertools import islice, permutations

from harness.ir.layout import AMDGPU, align_up
from harness.ir.reader import NAME
from harness.ir.symbols import Variable
from harness.ir.tokens import unquote
from harness.ir.values import Function, Inst
from harness.verify.compare.refinement import Comparison
from harness.verify.interpreter.entry import interpret
from harness.verify.interpreter.state import State
from harness.verify.langref.environment import Environment
from harness.verify.model.arrays import Mask
from harness.verify.model.behaviour import Behaviour, Differs, Event
from harness.verify.model.chooser import Chooser
from harness.verify.model.inputs import Draw, Sample
from harness.verify.model.world import World
from harness.verify.targets.amdgpu import descriptor, gcn, launch
from harness.verify.targets.amdgpu.alignment import align_events
from harness.verify.targets.amdgpu.crossing import NEEDS_WHOLE_WAVES
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.intrinsics.lanes import CROSSING
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.targets.amdgpu.platform import WavePlatform
from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.targets.amdgpu.promoted_halves import as_passed, as_returned
from harness.verify.targets.amdgpu.run import Run
from harness.verify.targets.amdgpu.spaces import Spaces
from harness.verify.targets.amdgpu.syntax import register_name
from harness.verify.targets.amdgpu.wave import Wave
from harness.verify.targets.amdgpu.waves import Shape
from harness.verify.targets.amdgpu.world import GpuWorld, Lanes
from harness.verify.verdicts import NotChecked, unexplained

_MAX_LAYOUTS, _RERUNS = 6, 3
_SEES_OTHER_LANES = re.compile(r"@llvm\.amdgcn\.(readfirstlane|ballot|[if]cmp)\b")


class Assembly:
    draws: Sequence[Draw] = (Draw.CONCRETE,)

    def __init__(
        self, listing: Listing, environment: GpuEnvironment, is_traced: bool = False
    ) -> None:
        self.listing, self.environment, self._is_traced = listing, environment, is_traced
        self.source: Environment = environment
        self.functions: Sequence[Function] = [environment.function]
        self.processor = Processor(environment)
        self.fields = descriptor.describe(listing, environment, self.processor)
        functions = _reachable(environment)
        ir = "\n".join(inst.text for function in functions for inst in function)
        code = "".join(listing.bodies.get(unquote(function.name), "") for function in functions)
        crosses = NEEDS_WHOLE_WAVES.search(code) or any(
            f"@llvm.amdgcn.{name}" in ir for name in CROSSING
        )
        is_sized = "amdgpu-flat-work-group-size" in environment.function.attributes
        is_one_wave = environment.is_shader and not (
            is_sized or "amdgpu_cs" in environment.function.keywords
        )
        self.shape = Shape(
            self.processor.lanes,
            self.processor.lanes if is_one_wave else environment.workitem_limit,
            crosses_lanes=bool(crosses),
            has_atomics=bool(re.search(r"^(atomicrmw|cmpxchg)|buffer\.atomic", ir, re.MULTILINE)),
            has_barriers="@llvm.amdgcn.s.barrier(" in ir,
            uncalled=frozenset(re.findall(r"@(\w+)\(", ir)) - set(re.findall(r"\w+", code)),
        )
        # Then a lane that is undefined spoils the others of its wave.
        self.is_coupled = bool(crosses or _SEES_OTHER_LANES.search(ir) or self.shape.shares_memory)
        self._has_helpers = bool("s_wqm" in code and _SEES_OTHER_LANES.search(ir))
        variables = {
            name: environment.module.variable(name) for name in re.findall(rf"@({NAME})", ir)
        }
        self._lds = {
            name: variable
            for name, variable in variables.items()
            if variable and variable.keywords.get("addrspace") == str(gcn.LDS_SPACE)
        }
        self._has_lds_pointers = "addrspace(3)" in environment.function.header or bool(
            re.search(r"load (volatile )?ptr|inttoptr|addrspace\(3\) null", ir)
        )
        self.layout: Sequence[str] = ()
        self._run: Run | None = None

    def layouts(self) -> Iterator[Sequence[str]]:
        """The assembly does not say where it has the LDS variables, so we try the likely orders."""

        def rank(name: str) -> tuple[bool, int, int, str]:
            size = AMDGPU.allocation_size(self._lds[name].type)
            return not size, -_lds_alignment(self._lds[name]), -size, name

        return islice(permutations(sorted(self._lds, key=rank)), _MAX_LAYOUTS)

    @property
    def doubt(self) -> str:
        """Why a difference may be no fault."""
        if self._has_helpers:
            return (
                "its operations across lanes may see helper lanes, for which we do not run the IR"
            )
        is_known = len(self._lds) <= (1 if not self.environment.is_kernel else 3)
        is_shared = any(f is not self.environment.function for f in _reachable(self.environment))
        if self._lds and (is_shared or not is_known or self.environment.is_callable):
            return "cannot tell where the output has its LDS variables"
        return ""

    def check_interface(self) -> None:
        """The runs show whether it keeps to its convention."""

    def world(self, sample: Sample) -> GpuWorld:
        are_floats = self.processor.halves_are_floats
        passing_half = partial(as_passed, self.environment) if are_floats else None
        world = GpuWorld(Lanes(self.functions, sample, self.shape), self.environment, passing_half)
        world.place_globals(self.functions, elsewhere=self.layout)
        self._prepare(world)
        return world

    def live(self, world: World) -> Mask:
        assert isinstance(world, GpuWorld)
        return world.inputs.waves.is_live & world.dispatch.exists

    def run_source(self, world: World, chooser: Chooser, inputs: Mask) -> State:
        """Lanes on which it is undefined are switched off, which may change what the others do."""
        assert isinstance(world, GpuWorld)
        waves = world.inputs.waves
        for _ in range(_RERUNS):
            state = State(self.source, world, WavePlatform(self.source, world), copy(chooser))
            state.active = inputs
            source = interpret(state)
            is_spoilt = waves.any(inputs & ~source.judged) & waves.is_whole
            if not (self.is_coupled and (is_spoilt & source.judged).any()):
                return state
            inputs = inputs & source.judged
        source.abandon(is_spoilt)
        return state

    def run_output(self, world: World, source: Behaviour, inputs: Mask) -> Comparison:
        assert isinstance(world, GpuWorld)
        comparison = Comparison(source, inputs, left_out=set(_in_listing_order(source)))
        if comparison.judged.any():
            self._compare(world, comparison)
        return comparison

    def gaps(self) -> Sequence[Inst]:
        return ()

    def conclude(self, has_left_inputs: bool) -> None:
        """Assembly promises nothing."""

    def _prepare(self, world: GpuWorld) -> None:
        end = 0
        for name in self.layout:
            variable = self._lds[name]
            start = align_up(end, _lds_alignment(variable))
            size = AMDGPU.allocation_size(variable.type)
            world.globals[name] = world.places.fixed(
                f"@{name}", start, size or 1 << 15, gcn.LDS_SPACE
            )
            end = start + size
        asked = descriptor.lds_size(self.fields, self.processor)
        is_dynamic = any(not AMDGPU.allocation_size(each.type) for each in self._lds.values())
        self._own_lds = range(end, end if is_dynamic else asked or 0)
        self._lds_limit = None if is_dynamic or self._has_lds_pointers else asked
        world.places.lds_start = max(end + (is_dynamic << 15), asked or 0)
        launch.publish_arguments(world, self.environment, self.processor)

    def _compare(self, world: GpuWorld, comparison: Comparison) -> None:
        source, environment = comparison.source, self.environment
        if source.abstract:
            raise NotChecked("cannot model '{}' in assembly", source.abstract)
        if self.processor.halves_are_floats:
            source.results = [as_returned(environment, seen) for seen in source.results]
        for event in source.trace:
            if (
                event.size
                and event.address is None
                and re.search(r"addrspace\([3-6]\)", event.text)
            ):
                why = unexplained("cannot find '{}', which has no address", event.text)
                comparison.doubts[why] = event.active
        wave = Wave(self.processor, self.fields, world, comparison)
        wave.log = [] if self._is_traced else None
        spaces = Spaces(wave, self._own_lds)
        spaces.lds_limit = self._lds_limit
        self._run = run = Run(spaces, self.listing, environment, self.fields)
        run.finish()
        wave.doing = "the return"
        wave.run(run.returned)
        may_end = not environment.is_callable and not source.results
        comparison.complain(
            source.returned & ~run.returned & ~(run.ended & may_end), "it does not return"
        )
        comparison.complain(source.unwound & wave.active, "a lane that is killed stays active")
        comparison.complain(
            source.returned & run.returned & ~wave.active, "it returns with a lane off"
        )
        if run.returned.any():
            results = run.launch.results()
            if environment.is_callable:
                run.launch.check_return()
            comparison.results(results, source.returned)
        comparison.all_happened()
        align_events(comparison, _in_listing_order(source), spaces, environment.is_callable)

    def explain(self, fault: Differs) -> Sequence[str]:
        """The lane, the instruction that made a wrong result, and the trace if asked for."""
        if fault.input is None or not self._run:
            return ()
        wave, row, lines = self._run.wave, fault.input, list[str]()
        mask = (
            wave.waves.ballot(wave.live)[row]
            if wave.waves.is_whole[row]
            else 1 << int(wave.waves.lane[row])
        )
        lines.append(f"in lane {wave.waves.lane[row]}, with EXEC {int(mask):#x} on entry")
        place = self._run.launch.result_registers.get(fault.actual.name) if fault.actual else None
        if isinstance(place, tuple):
            writers = [text for text, lanes in wave.writers.get(place, ()) if lanes[row]]
            lines += [f"{register_name(place)} comes from {text}" for text in writers[-1:]]
        for step in wave.log or ():
            if step.running[row]:
                values = (
                    f"{register_name(r)} = {int(bits[row]):#010x}"
                    for r, bits, lanes in step.writes
                    if lanes[row]
                )
                lines.append(f"  {step.text:56} {', '.join(values)}".rstrip())
        return lines


def _in_listing_order(source: Behaviour) -> list[Event]:
    """The events that we can only tell from other instructions once the run is over."""
    return [event for event in source.trace if not (event.callee or event.request)]


def _lds_alignment(variable: Variable) -> int:
    """A compiler raises it, to use wider accesses."""
    size = AMDGPU.allocation_size(variable.type)
    raised = min(1 << max(size - 1, 0).bit_length(), 16)
    return max(variable.align or AMDGPU.alignment(variable.type), raised)


def _reachable(environment: GpuEnvironment) -> list[Function]:
    found, functions = [environment.function], environment.module.functions
    for function in found:
        names = re.findall(rf"@({NAME})", " ".join(inst.text for inst in function))
        found += [
            functions[n]
            for n in dict.fromkeys(names)
            if n in functions and functions[n] not in found
        ]
    return found
