"""Holds a function's assembly to its IR: sets the world up for both, and compares their ends."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice, permutations

import numpy as np

from harness.ir.layout import AMDGPU, align_up
from harness.ir.reader import NAME
from harness.ir.symbols import Variable
from harness.ir.tokens import unquote
from harness.ir.values import Function
from harness.verify.amdgpu import descriptor, launch
from harness.verify.amdgpu.alignment import align_events
from harness.verify.amdgpu.crossing import NEEDS_WHOLE_WAVES
from harness.verify.amdgpu.listing import Listing
from harness.verify.amdgpu.processors import Processor
from harness.verify.amdgpu.promoted_halves import as_returned
from harness.verify.amdgpu.run import Run
from harness.verify.amdgpu.spaces import Spaces
from harness.verify.amdgpu.syntax import register_name
from harness.verify.amdgpu.wave import Wave
from harness.verify.environment import Environment
from harness.verify.interpreter.lanes import CROSSING
from harness.verify.model import gcn
from harness.verify.model.behaviour import Behaviour, Differs, Event, NotChecked
from harness.verify.model.waves import Shape
from harness.verify.model.world import World
from harness.verify.refinement import Comparison

_MAX_LAYOUTS = 6
_SEES_OTHER_LANES = re.compile(r"@llvm\.amdgcn\.(readfirstlane|ballot|[if]cmp)\b")


class Assembly:
    def __init__(self, listing: Listing, environment: Environment, is_traced: bool = False) -> None:
        self.listing, self.environment, self._is_traced = listing, environment, is_traced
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

    def prepare(self, world: World) -> None:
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

    def comparison(self, source: Behaviour, inputs: np.ndarray) -> Comparison:
        return Comparison(source, inputs, left_out=set(_in_listing_order(source)))

    def compare(self, world: World, comparison: Comparison) -> None:
        source, environment = comparison.source, self.environment
        if source.abstract:
            raise NotChecked(f"cannot model '{source.abstract}' in assembly")
        if self.processor.halves_are_floats:
            source.results = [as_returned(environment, seen) for seen in source.results]
        for event in source.trace:
            if (
                event.size
                and event.address is None
                and re.search(r"addrspace\([3-6]\)", event.text)
            ):
                comparison.doubts[f"cannot find '{event.text}', which has no address"] = (
                    event.active
                )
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

    def explain(self, fault: Differs) -> None:
        """Adds the lane, the instruction that made a wrong result, and the trace if asked for."""
        if fault.input is None or not self._run:
            return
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
        fault.cause = "\n  ".join(lines)


def _in_listing_order(source: Behaviour) -> list[Event]:
    """The events that we can only tell from other instructions once the run is over."""
    return [event for event in source.trace if not (event.callee or event.request)]


def _lds_alignment(variable: Variable) -> int:
    """A compiler raises it, to use wider accesses."""
    size = AMDGPU.allocation_size(variable.type)
    raised = min(1 << max(size - 1, 0).bit_length(), 16)
    return max(variable.align or AMDGPU.alignment(variable.type), raised)


def _reachable(environment: Environment) -> list[Function]:
    found, functions = [environment.function], environment.module.functions
    for function in found:
        names = re.findall(rf"@({NAME})", " ".join(inst.text for inst in function))
        found += [
            functions[n]
            for n in dict.fromkeys(names)
            if n in functions and functions[n] not in found
        ]
    return found
