"""Output that is IR again, which the interpreter runs as it does the source."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from harness.ir.source import Source
from harness.ir.symbols import LOCAL_LINKAGE, Symbols
from harness.ir.tokens import unquote
from harness.ir.values import Function, Inst
from harness.runner.command import Command
from harness.verify.compare.explain import first_poison
from harness.verify.compare.refinement import Comparison
from harness.verify.interpreter.allocation import paired_sites
from harness.verify.interpreter.entry import interpret
from harness.verify.interpreter.state import Platform, State
from harness.verify.langref import vocabulary
from harness.verify.langref.environment import Environment
from harness.verify.langref.modules import missing, read_output
from harness.verify.langref.vocabulary import passing
from harness.verify.model import scalars
from harness.verify.model.arrays import Bits, Mask
from harness.verify.model.behaviour import Behaviour, Differs
from harness.verify.model.chooser import Chooser
from harness.verify.model.inputs import Draw, Inputs, Sample
from harness.verify.model.places import Places
from harness.verify.model.world import World
from harness.verify.verdicts import Judgement, NotChecked, Reason, Trials

# These passes know all the uses of what is internal to a module.
_WHOLE_MODULE = re.compile(
    r"ipsccp|globalopt|argpromotion|deadargelim|attributor|rpo-function-attrs|function-specialization"
    r"|constmerge|mergefunc|default<O[^0]|lto|-O[123sz]\b"
)
Platforms = Callable[[Environment, World], Platform]


class IRTarget:
    def __init__(self, platform: Platforms) -> None:
        self._platform = platform

    def takes(self, command: Command, module: Symbols) -> bool:
        return command.program != "llc"

    def read(self, output: Source, module: Symbols) -> OutputModule:
        return OutputModule(read_output(output, module.layout.text), self._platform)

    def pair(self, module: Symbols, name: str) -> OutputModule:
        """For a function whose output stands in its own module, under that name."""
        return OutputModule(module, self._platform, name)


class OutputModule:
    def __init__(self, module: Symbols, platform: Platforms, name: str = "") -> None:
        self._module, self._platform, self._name = module, platform, name

    def cases(self, source: Environment, trials: Trials) -> Iterator[IRCase]:
        own = self._module.functions[self._spelling(source)]
        yield IRCase(source, Environment(own, source.command, self._module), self._platform)

    def without(self, source: Environment) -> Judgement | None:
        if self._spelling(source) in self._module.functions:
            return None
        return missing(source, is_renamed=bool(self._module.variable(source.function.name)))

    def excerpts(self, name: str, module: Symbols) -> list[str]:
        mentions = module.mentions(name) | self._module.mentions(name)
        return [side.excerpt(name, mentions) for side in (module, self._module)]

    def _spelling(self, source: Environment) -> str:
        return self._module.spelling(self._name or unquote(source.function.name))


class IRCase:
    draws: Sequence[Draw] = (Draw.POISON, Draw.UNDEF)

    def __init__(self, source: Environment, output: Environment, platform: Platforms) -> None:
        self.source, self._output, self._platform = source, output, platform
        self.functions: Sequence[Function] = [source.function, output.function]
        self._last_run: State | None = None  # of the output

    def check_interface(self) -> None:
        source, target = self.source, self._output
        before, after = source.signature, target.signature
        shapes = [
            [scalars.scalar_types(t) for t in (each.result, *(t for t, _ in each.parameters))]
            for each in (before, after)
        ]
        if shapes[0] != shapes[1] or before.is_variadic != after.is_variadic:
            raise NotChecked("its signature has changed")
        if source.module.layout.text != target.module.layout.text:
            raise NotChecked("its data layout has changed")
        places = [("it", before.keywords, after.keywords)]
        pairs = enumerate(zip(before.parameters, after.parameters), 1)
        places += [(f"its argument {n}", old, new) for n, ((_, old), (_, new)) in pairs]
        for place, old, new in places:
            if passing(old) != passing(new):
                if before.keywords.keys() & LOCAL_LINKAGE:
                    raise NotChecked("the way in which it is called has changed")
                was, now = (" ".join(passing(each)) or "plain" for each in (old, new))
                raise Differs(f"{place} was {was} and is now {now}, which its callers do not know")

    def world(self, sample: Sample) -> World:
        inputs = Inputs(self.functions, sample)
        world = World(inputs, Places(inputs), [self.source, self._output])
        world.place_globals(self.functions)
        return world

    def live(self, world: World) -> Mask:
        return np.ones(world.count, bool)

    def run_source(self, world: World, chooser: Chooser, inputs: Mask) -> State:
        chooser.hints = partial(_hints, self._last_run)
        state = self._state(self.source, world, chooser)
        state.active = inputs
        interpret(state)
        return state

    def run_output(self, world: World, source: Behaviour, inputs: Mask) -> Comparison:
        if (comparison := Comparison(source, inputs)).judged.any():
            self._last_run = self._state(self._output, world, Chooser(world.inputs), comparison)
            interpret(self._last_run)
        return comparison

    def explain(self, fault: Differs) -> Sequence[str]:
        if excuse := _internal(self.source):
            raise NotChecked(excuse, reason=Reason.UNEXPLAINED)
        return first_poison(self._last_run.frame.values, fault) if self._last_run else ()

    def conclude(self, has_left_inputs: bool) -> None:
        vocabulary.check_new_promises(self.source, self._output, has_left_inputs)

    def _state(
        self, side: Environment, world: World, chooser: Chooser, against: Comparison | None = None
    ) -> State:
        state = State(side, world, self._platform(self.source, world), chooser, against)
        state.heap.sites = paired_sites(*self.functions)
        return state


def _hints(output: State | None, freeze: Inst, element: int) -> list[Bits]:
    """What the source should choose is likely to be among the output's values."""
    names = freeze.name, getattr(freeze.operands[0], "name", "")
    found = [
        (getattr(value, "name", None) not in names, -number, elements[element].first)
        for number, (value, elements) in enumerate(output.frame.values.items() if output else ())
        if value.type is freeze.type and len(elements[element].marks) == output.count  # type: ignore[union-attr]
    ]
    return [bits for *_, bits in sorted(found, key=lambda each: each[:2])]


def _internal(source: Environment) -> str:
    if not _WHOLE_MODULE.search(" ".join(source.command.words[1:])):
        return ""
    if source.signature.keywords.keys() & LOCAL_LINKAGE:
        return "it is internal, so the compiler may have fitted it to its callers"
    if source.module.has_internal_variables:
        return "the compiler may know all the uses of an internal variable"
    return ""
