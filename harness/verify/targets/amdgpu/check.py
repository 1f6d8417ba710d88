"""Holds a function's assembly to its IR: sets the world up for both, and compares their ends."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from copy import copy
from functools import partial
from itertools import chain

import numpy as np

from harness.ir.tokens import unquote
from harness.ir.values import Function
from harness.verify.compare.refinement import Comparison, Rehearsal
from harness.verify.interpreter.entry import interpret
from harness.verify.interpreter.state import State
from harness.verify.langref.environment import Environment
from harness.verify.langref.modules import functions_among, reachable
from harness.verify.model.arrays import Mask
from harness.verify.model.behaviour import Behaviour, Differs
from harness.verify.model.chooser import Chooser
from harness.verify.model.inputs import Draw, Sample
from harness.verify.model.world import World
from harness.verify.targets.amdgpu import arguments, descriptor, encodings, gcn
from harness.verify.targets.amdgpu.alignment import align_events, expected_events
from harness.verify.targets.amdgpu.crossing import NEEDS_WHOLE_WAVES
from harness.verify.targets.amdgpu.dispatch import KERNARG, RUNTIME_SPAN
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.hazards import search as hazards
from harness.verify.targets.amdgpu.intrinsics.lanes import CROSSING
from harness.verify.targets.amdgpu.lds import DYNAMIC_SIZE, Layout, Lds, Rehearsed
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.targets.amdgpu.memory_model import ordering
from harness.verify.targets.amdgpu.memory_model.actions import Action, Kind
from harness.verify.targets.amdgpu.memory_model.contention import Contention
from harness.verify.targets.amdgpu.memory_model.races import racing
from harness.verify.targets.amdgpu.memory_model.threads import Fault, Thread, representatives
from harness.verify.targets.amdgpu.metadata import Metadata
from harness.verify.targets.amdgpu.platform import WavePlatform
from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.targets.amdgpu.promoted_halves import as_passed, as_returned
from harness.verify.targets.amdgpu.run import Run
from harness.verify.targets.amdgpu.spaces import LdsBounds, Spaces
from harness.verify.targets.amdgpu.syntax import Instruction, register_name
from harness.verify.targets.amdgpu.transfers import Transfers
from harness.verify.targets.amdgpu.wave import Wave
from harness.verify.targets.amdgpu.waves import Shape
from harness.verify.targets.amdgpu.world import GpuWorld, Lanes
from harness.verify.verdicts import NotChecked, unexplained

_RERUNS = 4
_REHEARSED_INPUTS, _REHEARSED_STEPS = 100, 4000
_SEES_OTHER_LANES = re.compile(r"@llvm\.amdgcn\.(readfirstlane|ballot|[if]cmp)\b")
_KNOWS_ITS_LANE = re.compile(
    r"@llvm\.amdgcn\.(mbcnt|ps\.live|live\.mask|inverse)|atomic|volatile|asm "
)
_RACE = "its work-items race"


class Assembly:
    def __init__(
        self, listing: Listing, environment: GpuEnvironment, is_traced: bool = False
    ) -> None:
        self.listing, self.environment, self._is_traced = listing, environment, is_traced
        self.source: Environment = environment
        self.functions: Sequence[Function] = [environment.function]
        self.processor = Processor(environment)
        self.fields = descriptor.describe(listing, environment, self.processor)
        module = environment.module
        reached = reachable(module, [environment.function.name])
        functions = functions_among(module, reached)
        ir = "\n".join(inst.text for function in functions for inst in function)
        self.code = "".join(listing.bodies.get(unquote(each.name), "") for each in functions)
        self.shape = self._shape(ir)
        # Whole groups are few, and so are the values that all their lanes share.
        self.draws: Sequence[Draw] = [
            Draw.CONCRETE,
            *[Draw.TAME] * (2 + 2 * self.shape.has_barriers),
        ]
        # Then a lane that is undefined spoils the others of its wave.
        self._is_coupled = bool(_SEES_OTHER_LANES.search(ir)) or (
            self.shape.crosses_lanes or self.shape.shares_memory
        )
        self.has_helpers = bool("s_wqm" in self.code and _SEES_OTHER_LANES.search(ir))
        self._synchronizes = self.shape.shares_memory or any(
            inst.ordering for function in functions for inst in function
        )
        variables = ((name, module.variable(name)) for name in reached)
        self.lds = Lds(
            {n: v for n, v in variables if v and v.keywords.get("addrspace") == str(gcn.LDS_SPACE)}
        )
        self._has_lds_pointers = "addrspace(3)" in environment.function.header or bool(
            re.search(r"load (volatile )?ptr|inttoptr|addrspace\(3\) null", ir)
        )
        self._metadata: Metadata | None = None
        self._actions: list[Action] = []  # of the last run of the source
        self._racers: Mask  # and the lanes that it left out for their races
        self._run: Run | None = None
        self._vetted: set[str] = set()
        self._unknown_form: Instruction | None = None
        self.use(self.lds.likely)

    def _shape(self, ir: str) -> Shape:
        environment, lanes = self.environment, self.processor.lanes
        crosses = bool(NEEDS_WHOLE_WAVES.search(self.code)) or any(
            f"@llvm.amdgcn.{name}" in ir for name in CROSSING
        )
        is_sized = "amdgpu-flat-work-group-size" in environment.function.attributes
        is_one_wave = environment.is_shader and not (
            is_sized or "amdgpu_cs" in environment.function.keywords
        )
        has_barriers = "@llvm.amdgcn.s.barrier(" in ir
        return Shape(
            lanes,
            [(lanes, 1, 1)] if is_one_wave else environment.group_sizes(are_whole=has_barriers),
            crosses_lanes=crosses,
            has_atomics=bool(re.search(r"^(atomicrmw|cmpxchg)|buffer\.atomic", ir, re.MULTILINE)),
            has_barriers=has_barriers,
            tells_lanes_apart=crosses or bool(_KNOWS_ITS_LANE.search(ir)),
            uncalled=frozenset(re.findall(r"@(\w+)\(", ir)) - set(re.findall(r"\w+", self.code)),
        )

    def use(self, layout: Layout) -> None:
        """Starts anew, with the LDS variables there."""
        self._layout = layout
        self._followed: set[tuple[str, int]] = set()  # instructions, by function and number
        self._entered: set[tuple[str, int]] = set()  # on inputs that the source has abandoned
        self._abandoned: list[
            tuple[GpuWorld, Behaviour, Mask]
        ] = []  # and the output not yet run on

    def rehearsed(self, seed: int) -> Iterator[Rehearsed]:
        for draw in (Draw.CONCRETE, Draw.TAME):
            world = self.world(Sample(_REHEARSED_INPUTS, [seed], draw, most=0))
            source = self.run_source(
                world, Chooser(world.inputs), self.live(world)
            ).observer.behaviour
            run = self._start(world, Rehearsal(source, source.judged), is_logged=True)
            run.finish()
            yield Rehearsed(self._actions, run.wave.issues or [], source.judged)

    def check_interface(self) -> None:
        """The runs show whether it keeps to its convention."""
        if self.environment.is_kernel and self.environment.is_hsa and self.listing.target:
            self._metadata = Metadata(self.listing, self.environment)
            self._metadata.check(self.fields, self.processor)

    def world(self, sample: Sample) -> GpuWorld:
        are_floats = self.processor.halves_are_floats
        passing_half = partial(as_passed, self.environment) if are_floats else None
        world = GpuWorld(Lanes(self.functions, sample, self.shape), self.environment, passing_half)
        world.place_globals(self.functions, elsewhere=self.lds.sizes)
        self._place_lds(world)
        arguments.publish(world, self.environment, self.processor, self.listing.version)
        return world

    def live(self, world: World) -> Mask:
        assert isinstance(world, GpuWorld)
        return world.inputs.waves.is_live & world.dispatch.exists

    def run_source(self, world: World, chooser: Chooser, inputs: Mask) -> State:
        """Lanes on which it is undefined are switched off, which may change what the others do."""
        assert isinstance(world, GpuWorld)
        waves, runs, self._racers = world.inputs.waves, list[Behaviour](), inputs & False
        for _ in range(_RERUNS):
            platform = WavePlatform(self.source, world)
            state = State(self.source, world, platform, copy(chooser))
            state.active, self._actions = inputs, platform.log
            if self.environment.is_callable:
                platform.note(state, Kind.CALL)
            runs.append(source := interpret(state))
            if self.shape.shares_memory:
                losers = racing(platform.log, waves, world.inputs.noise("races"))
                source.obstacle = _RACE if (losers & source.judged).any() else source.obstacle
                source.abandon(losers)
                self._racers = self._racers | losers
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

    def run_output(self, world: World, source: Behaviour, inputs: Mask) -> Comparison:
        assert isinstance(world, GpuWorld)
        left_out = {event for event in source.trace if not (event.callee or event.request)}
        comparison = Comparison(source, inputs, left_out)
        if comparison.judged.any():
            self._compare(world, comparison)
        if (left := inputs & source.abandoned & ~self._racers).any():
            self._abandoned.append((world, source, left))
        return comparison

    def gaps(self) -> Iterator[str]:
        """The output may have a path of its own for just those inputs, so it runs on them alone."""
        name = unquote(self.environment.function.name)
        code = self.listing.code(name).instructions
        unfollowed = [n for n in range(len(code) - 1) if (name, n) not in self._followed]
        while unfollowed and self._abandoned:
            world, source, inputs = self._abandoned.pop()
            run = self._start(world, Rehearsal(source, inputs), is_logged=False)
            run.most_steps = min(run.most_steps, 3 * len(code) + _REHEARSED_STEPS)
            run.finish()
            self._entered.update(map(run.program.place, run.followed))
        return (code[n].text for n in unfollowed if (name, n) in self._entered)

    def conclude(self, has_left_inputs: bool) -> None:
        if self._unknown_form:
            raise NotChecked("cannot tell whether '{}' assembles", self._unknown_form.text)

    def _place_lds(self, world: GpuWorld) -> None:
        lds, end = self.lds, self.lds.end(self._layout)
        asked = descriptor.lds_size(self.fields, self.processor)
        is_exact = "group_segment_fixed_size" in self.fields  # rather than in blocks
        dynamic_start = lds.dynamic_start(max(end, (asked or 0) * is_exact))
        for name, start in (self._layout | dict.fromkeys(lds.dynamic, dynamic_start)).items():
            size = lds.sizes[name] or DYNAMIC_SIZE
            world.globals[name] = world.places.fixed(f"@{name}", start, size, gcn.LDS_SPACE)
        has_more = bool(lds.dynamic) or self._has_lds_pointers
        own = range(end, min(asked or 0, dynamic_start) if lds.dynamic else asked or 0)
        missing = range(0) if asked is None else range(asked, end if has_more else 1 << 32)
        self._lds_bounds = LdsBounds(own, missing)
        world.places.lds_start = max(dynamic_start + DYNAMIC_SIZE * bool(lds.dynamic), asked or 0)

    def _start(self, world: GpuWorld, comparison: Comparison, is_logged: bool) -> Run:
        wave = Wave(self.processor, self.fields, world, comparison)
        wave.log = [] if self._is_traced else None
        wave.issues = [] if is_logged else None
        contention = Contention(self._actions, world)
        transfers = Transfers(wave, Spaces(wave, self._lds_bounds), contention)
        vet = (lambda name: None) if isinstance(comparison, Rehearsal) else self._vet
        return Run(transfers, self.listing, self.environment, self.fields, vet)

    def _vet(self, name: str) -> None:
        """Raises `Differs` for a fault that shows in the text of a function."""
        if name in self._vetted:
            return
        code, own = self.listing.code(name), self.environment
        is_callable = own.is_callable or name != unquote(own.function.name)
        budgets = descriptor.register_budgets(self.fields, self.processor)
        for fault in chain(
            encodings.faults(code, self.processor, budgets),
            hazards.faults(code, self.processor, is_callable, own.is_compute),
        ):
            raise Differs(fault)
        self._vetted.add(name)
        self._unknown_form = self._unknown_form or encodings.unknown_form(code, self.processor)

    def _check_implicit_arguments(self, comparison: Comparison) -> None:
        for action in self._actions if self._metadata else ():
            if action.address is None or not isinstance(action.size, int):
                continue
            offsets = action.address - KERNARG
            lanes = action.lanes & (offsets < RUNTIME_SPAN)
            for offset in np.unique(offsets[lanes]).tolist():
                if self._metadata and (name := self._metadata.lacks(offset, offset + action.size)):
                    what = f"it reads {name}, which the kernel's metadata does not ask for"
                    comparison.complain(lanes & (offsets == offset), what)

    def _check_memory_model(self, wave: Wave) -> None:
        issues, comparison = wave.issues or [], wave.comparison
        for lane in representatives(self._actions, issues, wave.path, comparison.judged):
            try:
                ordering.check(Thread(self._actions, issues, wave.waves, lane), wave.coherence)
            except Fault as fault:
                comparison.complain(np.arange(wave.count) == lane, str(fault))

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
        self._check_implicit_arguments(comparison)
        self._run = run = self._start(world, comparison, is_logged=self._synchronizes)
        wave = run.wave
        expected, wave.turns = expected_events(source)
        run.finish()
        self._followed.update(map(run.program.place, run.followed))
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
        align_events(comparison, expected, run.spaces, environment.is_callable)
        if self._synchronizes:
            self._check_memory_model(wave)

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
