"""Holds a function's assembly to its IR: sets the world up for both, and compares their ends."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from harness.ir.tokens import unquote
from harness.ir.values import Function
from harness.verify.compare.refinement import Comparison, Rehearsal
from harness.verify.interpreter.state import State
from harness.verify.langref.environment import Environment
from harness.verify.langref.modules import functions_among, reachable
from harness.verify.model.arrays import Mask
from harness.verify.model.behaviour import Behaviour, Differs
from harness.verify.model.chooser import Chooser
from harness.verify.model.inputs import Draw, Sample
from harness.verify.model.world import World
from harness.verify.runs import Pair
from harness.verify.targets.amdgpu import arguments, descriptor, gcn
from harness.verify.targets.amdgpu.alignment import align_events, expected_events
from harness.verify.targets.amdgpu.dispatch import KERNARG, RUNTIME_SPAN
from harness.verify.targets.amdgpu.environment import GpuEnvironment
from harness.verify.targets.amdgpu.lds import DYNAMIC_SIZE, Layout, Lds, Rehearsed
from harness.verify.targets.amdgpu.listing import Listing
from harness.verify.targets.amdgpu.memory_model import ordering
from harness.verify.targets.amdgpu.memory_model.contention import Contention
from harness.verify.targets.amdgpu.memory_model.threads import Fault, Thread, representatives
from harness.verify.targets.amdgpu.metadata import Metadata
from harness.verify.targets.amdgpu.processors import Processor
from harness.verify.targets.amdgpu.promoted_halves import as_passed, as_returned
from harness.verify.targets.amdgpu.reference import SEES_OTHER_LANES, Reference, shape_of
from harness.verify.targets.amdgpu.run import Run
from harness.verify.targets.amdgpu.spaces import LdsBounds, Spaces
from harness.verify.targets.amdgpu.syntax import register_name
from harness.verify.targets.amdgpu.transfers import Transfers
from harness.verify.targets.amdgpu.vetting import Vetting
from harness.verify.targets.amdgpu.wave import Wave
from harness.verify.targets.amdgpu.world import GpuWorld, Lanes
from harness.verify.verdicts import NotChecked, unexplained

_REHEARSED_INPUTS, _REHEARSED_STEPS = 100, 4000


class Assembly:
    pair: Pair | None = None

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
        self.shape = shape_of(environment, self.processor.lanes, ir, self.code)
        # Whole groups are few, and so are the values that all their lanes share.
        self.draws: Sequence[Draw] = [
            Draw.CONCRETE,
            *[Draw.TAME] * (2 + 2 * self.shape.has_barriers),
        ]
        self._reference = Reference(self.shape, ir, environment.is_callable)
        self.has_helpers = bool("s_wqm" in self.code and SEES_OTHER_LANES.search(ir))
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
        self._run: Run | None = None
        self._vetting = Vetting(listing, environment, self.processor, self.fields)
        self.use(self.lds.likely)

    def use(self, layout: Layout) -> None:
        """Starts anew, with the LDS variables there."""
        self._layout = layout
        self._followed: set[tuple[str, int]] = set()  # instructions, by function and number
        self._entered: set[tuple[str, int]] = set()  # on inputs that the source has abandoned
        # Those inputs, until the output has run on them.
        self._abandoned: list[tuple[GpuWorld, Behaviour, Mask]] = []

    def rehearsed(self, seed: int) -> Iterator[Rehearsed]:
        for draw in (Draw.CONCRETE, Draw.TAME):
            world = self.world(Sample(_REHEARSED_INPUTS, [seed], draw, most=0))
            source = self.run_source(
                world, Chooser(world.inputs), self.live(world)
            ).observer.behaviour
            run = self._start(world, Rehearsal(source, source.judged), is_logged=True)
            run.finish()
            yield Rehearsed(self._reference.actions, run.wave.issues or [], source.judged)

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
        assert isinstance(world, GpuWorld)
        return self._reference.run(self.source, world, chooser, inputs)

    def run_output(self, world: World, source: Behaviour, inputs: Mask) -> Comparison:
        assert isinstance(world, GpuWorld)
        left_out = {event for event in source.trace if not (event.callee or event.request)}
        comparison = Comparison(source, inputs, left_out)
        if comparison.judged.any():
            self._compare(world, comparison)
        if (left := inputs & source.abandoned & ~self._reference.racers).any():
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
        if unknown := self._vetting.unknown_form:
            raise NotChecked("cannot tell whether '{}' assembles", unknown.text)
        if self._reference.has_left_out_a_sum:
            raise NotChecked(
                "it may add up the floats of several lanes before an atomic add, in its own order"
            )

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
        contention = Contention(self._reference.actions, world)
        transfers = Transfers(wave, Spaces(wave, self._lds_bounds), contention)
        vet = (lambda name: None) if isinstance(comparison, Rehearsal) else self._vetting.vet
        return Run(transfers, self.listing, self.environment, self.fields, vet)

    def _check_implicit_arguments(self, comparison: Comparison) -> None:
        for action in self._reference.actions if self._metadata else ():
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
        actions = self._reference.actions
        for lane, peers in representatives(actions, issues, wave.path, comparison.judged):
            try:
                ordering.check(Thread(actions, issues, wave.waves, lane, peers), wave.coherence)
            except Fault as fault:
                culprit = lane if fault.lane is None else fault.lane
                comparison.complain(np.arange(wave.count) == culprit, str(fault))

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
