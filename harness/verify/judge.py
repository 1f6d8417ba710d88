"""The verdict on one function, and the three seams at which the judge can be extended.

A *language* turns a call of a compiler into functions of IR, each with what became of it.
A *target* runs one kind of output. An *engine* looks for an input on which that is wrong.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.ir.values import Function
from harness.runner.command import Command
from harness.verify.compare.refinement import Comparison
from harness.verify.interpreter.state import State
from harness.verify.langref.environment import Environment
from harness.verify.model.arrays import Mask
from harness.verify.model.behaviour import Behaviour, Differs
from harness.verify.model.chooser import Chooser
from harness.verify.model.inputs import Draw, Sample
from harness.verify.model.world import World
from harness.verify.verdicts import (
    Judgement,
    NotChecked,
    Reason,
    Trials,
    Verdict,
    differs,
    not_checked,
)


class Case(Protocol):
    """A function and its compiled code, on that code's machine."""

    source: Environment
    functions: Sequence[Function]  # the source, and any other IR that lends its constants
    draws: Sequence[Draw]  # the first for all inputs, and the others for a few more

    def check_interface(self) -> None:
        """Raises `Differs` or `NotChecked` for what needs no run to be seen."""

    def world(self, sample: Sample) -> World:
        """With the inputs, and all else that both sides start from."""

    def live(self, world: World) -> Mask:
        """The inputs that run at all."""

    def run_source(self, world: World, chooser: Chooser, inputs: Mask) -> State: ...

    def run_output(self, world: World, source: Behaviour, inputs: Mask) -> Comparison:
        """Raises `Differs` at the first certain fault."""

    def explain(self, fault: Differs) -> Sequence[str]:
        """Where the last run went wrong."""

    def conclude(self, has_left_inputs: bool) -> None:
        """After runs without a fault. Raises `NotChecked` for what they cannot have shown."""


class Output(Protocol):
    """What a compiler made of a module."""

    def cases(self, source: Environment, trials: Trials) -> Iterator[Case]:
        """One for each reading of what the output leaves open. It is right if any agrees."""

    def without(self, source: Environment) -> Judgement | None:
        """The verdict on a function that is not in it; None if it is."""

    def excerpts(self, name: str, module: Symbols) -> list[str]:
        """All that decides a verdict on the function, for the cache; an empty one if in doubt."""


class Target(Protocol):
    def takes(self, command: Command, module: Symbols) -> bool:
        """Whether the output of this compiler is for it."""

    def read(self, output: Source, module: Symbols) -> Output: ...


class Unit(NamedTuple):
    """A function of a compiler's input."""

    name: str  # as the test has it
    source: Environment
    output: Output


class Language(Protocol):
    def takes(self, command: Command) -> bool: ...

    def units(self, before: Source, after: Source, command: Command) -> Sequence[Unit]: ...


class Engine(Protocol):
    def search(self, case: Case, trials: Trials) -> Judgement: ...


def judge(unit: Unit, engines: Sequence[Engine], trials: Trials) -> Judgement:
    """Any exception but `NotChecked` is a fault of ours, and is left to end the command."""
    try:
        with np.errstate(all="ignore"):
            return _best(unit.output.cases(unit.source, trials), engines, trials)
    except NotChecked as obstacle:
        return Judgement(obstacle.why)
    except RecursionError:
        return not_checked(Reason.TOO_LARGE, "its copies or its constants are nested too deep")


def _best(cases: Iterable[Case], engines: Sequence[Engine], trials: Trials) -> Judgement:
    found = []
    for case in cases:
        found.append(_of_case(case, engines, trials))
        if found[-1].verdict is Verdict.AGREES:
            return found[-1]
    return found[0]


def _of_case(case: Case, engines: Sequence[Engine], trials: Trials) -> Judgement:
    """Each engine may find what those before it have not, or give an agreement a firmer basis."""
    try:
        case.check_interface()
    except Differs as fault:
        return differs(fault.what)
    for engine in engines:
        if (judgement := engine.search(case, trials)).verdict is not Verdict.AGREES:
            break
    return judgement
