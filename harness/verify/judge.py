"""The verdict on one function, and the three seams at which the judge can be extended.

A *language* turns a call of a compiler into functions of IR, each with what became of it.
A *target* runs one kind of output. An *engine* looks for an input on which that is wrong.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from harness.ir.source import Source
from harness.ir.symbols import Symbols
from harness.runner.command import Command
from harness.verify.model.behaviour import Differs
from harness.verify.runs import Case, Refuted, Runs
from harness.verify.toolchain import Toolchain
from harness.verify.verdicts import (
    Judgement,
    NotChecked,
    Reason,
    Trials,
    differs,
    not_checked,
)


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

    def units(
        self, before: Source, after: Source, command: Command, tools: Toolchain
    ) -> Sequence[Unit]: ...


class Engine(Protocol):
    def search(self, runs: Runs) -> None:
        """Proposes inputs to run, or shows that the output is right on those that were not."""


class Judge(NamedTuple):
    engines: Sequence[Engine]
    trials: Trials
    toolchain: Toolchain = Toolchain()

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
            runs = Runs(case, self.trials)
            for engine in self.engines:
                engine.search(runs)
            return Judgement(runs.conclusion())
        except Refuted as refuted:
            return Judgement(refuted.counterexample)
        except Differs as fault:
            return differs(fault.what)
        except NotChecked as obstacle:
            return Judgement(obstacle.why)
