"""The verdict on one function, and the three seams at which the judge can be extended.

A *language* turns a call of a compiler into functions of IR, each with what became of it.
A *target* runs one kind of output. An *engine* looks for an input on which that is wrong.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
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
    draws: Sequence[Draw]  # the first for all inputs, the others for a few more or a branch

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

    def gaps(self) -> Iterable[str]:
        """The instructions of the output that only abandoned inputs would have come to."""

    def conclude(self, has_left_inputs: bool) -> None:
        """After runs without a fault. Raises `NotChecked` for what they cannot have shown."""


class Unit(Protocol):
    """A function of a compiler's input, and what became of it."""

    @property
    def name(self) -> str:
        """As the test has it."""

    def verdict(self, judge: Judge) -> Judgement | None:
        """None if it is judged through its callers, and is no cell."""

    def excerpts(self) -> list[str]:
        """All that decides the verdict, for the cache; an empty one if in doubt."""


class Target(Protocol):
    def takes(self, command: Command, module: Symbols) -> bool:
        """Whether the output of this compiler is for it."""

    def units(self, module: Symbols, output: Source, command: Command) -> Sequence[Unit]: ...


class Language(Protocol):
    def takes(self, command: Command) -> bool: ...

    def units(self, before: Source, after: Source, command: Command) -> Sequence[Unit]: ...


class Engine(Protocol):
    def search(self, case: Case, trials: Trials) -> Judgement: ...


class Judge(NamedTuple):
    engines: Sequence[Engine]
    trials: Trials

    def unit(self, unit: Unit) -> Judgement | None:
        """Any exception but `NotChecked` is a fault of ours, and is left to end the command."""
        try:
            with np.errstate(all="ignore"):
                return unit.verdict(self)
        except NotChecked as obstacle:
            return Judgement(obstacle.why)
        except RecursionError:
            cause = "its copies or its constants are nested too deep"
            return not_checked(Reason.TOO_LARGE, cause)

    def case(self, case: Case) -> Judgement:
        """Each engine may find what those before it have not, or make an agreement firmer."""
        try:
            case.check_interface()
            for engine in self.engines:
                if (judgement := engine.search(case, self.trials)).verdict is not Verdict.AGREES:
                    break
        except Differs as fault:
            return differs(fault.what)
        except NotChecked as obstacle:
            return Judgement(obstacle.why)
        return judgement
