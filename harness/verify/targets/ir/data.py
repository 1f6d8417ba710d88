"""All that a module has beside the bodies of its functions, and how its variables start."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from harness.ir.symbols import mentioned
from harness.runner.command import Command
from harness.verify.judge import Judge
from harness.verify.langref.modules import reachable
from harness.verify.targets.ir import linkage
from harness.verify.targets.ir.case import Platforms, judged
from harness.verify.targets.ir.histories import History, drivers
from harness.verify.targets.ir.pairing import Pairing
from harness.verify.verdicts import Judgement, Reason, Verdict, not_checked

_MANIFOLD = {"thread_local", "weak", "linkonce", "common"}
_INPUTS = 16  # for constructors, which have no arguments


class ModuleData:
    def __init__(self, pairing: Pairing, command: Command, platform: Platforms) -> None:
        self._pairing, self._command, self._platform = pairing, command, platform
        self._at_start: dict[str, Judgement] | None = None

    @cached_property
    def is_unchanged(self) -> bool:
        has_constructors = any(self._pairing.constructors)
        return not (has_constructors or self._faults or self._changed or self._general_faults)

    @cached_property
    def constructed(self) -> set[str]:
        """The keys of what constructors lead to."""
        return self._pairing.keys_from([n for own in self._pairing.constructors for n in own])

    @cached_property
    def constructed_at_start(self) -> set[str]:
        """The variables among those, if the compiler may have run a constructor itself."""
        before, after = self._pairing.constructors
        return set(self._defined) & self.constructed if before != after else set()

    def faults_for(self, function: str, judge: Judge) -> Iterator[Judgement]:
        """Those of all that it refers to. What no function refers to counts against each."""
        source, pairing = self._pairing.sides[0], self._pairing
        reached = reachable(source, [function])
        for name in reached:
            # Every other definition has its own cell, or is among the variables.
            is_defined = all(name in side.functions for side in pairing.sides)
            is_named = all(side.signature(name) for side in pairing.sides)
            if name == function or (is_named and not is_defined):
                yield from filter(None, [linkage.of_symbol(pairing, name, self._command)])
        yield from self._general_faults
        if self._at_start is None:
            self._at_start = dict(self._start(judge))
        for name, fault in (*self._faults.items(), *self._at_start.items()):
            if name in reached or name not in self._referred_to:
                yield fault

    @cached_property
    def _referred_to(self) -> set[str]:
        source, output = self._pairing.sides
        kept = (n for n in source.functions if n in output.functions and not source.is_local(n))
        return set(reachable(source, kept))

    @cached_property
    def _general_faults(self) -> list[Judgement]:
        return list(linkage.of_module(self._pairing, self._command))

    @cached_property
    def _faults(self) -> dict[str, Judgement]:
        names = self._pairing.sides[0].variables
        found = {name: linkage.of_symbol(self._pairing, name, self._command) for name in names}
        return {name: fault for name, fault in found.items() if fault}

    @cached_property
    def _defined(self) -> list[str]:
        """The variables that both sides define under one key."""
        pairing, (source, output) = self._pairing, self._pairing.sides
        return [
            name
            for name, variable in source.variables.items()
            if variable.kind in ("global", "constant") and not name.startswith("llvm.")
            if pairing.key(0, name) == name == pairing.key(1, name)
            if source.defines(name) and output.variable(name) and output.defines(name)
        ]

    @cached_property
    def _changed(self) -> list[str]:
        """Those whose initializers are not plainly the same."""

        def is_same(name: str) -> bool:
            before, after = (side.variables[name] for side in self._pairing.sides)
            named = mentioned(self._pairing.sides[0].heading(name))
            are_paired = all(self._pairing.key(0, n) == self._pairing.key(1, n) for n in named)
            return are_paired and repr(before.initializer) == repr(after.initializer)

        return [name for name in self._defined if not is_same(name)]

    def _start(self, judge: Judge) -> Iterator[tuple[str, Judgement]]:
        """By the variable that is at fault, or under "" if that is a constructor."""
        pairing, (before, after) = self._pairing, self._pairing.constructors
        judge = judge._replace(
            trials=replace(judge.trials, count=_INPUTS, is_capped=True, proof_budget=0)
        )
        constructed = [name for name in self._defined if name in self.constructed_at_start]
        # A constructor sets up only one thread's, and only the definition that the linker keeps.
        settable = [n for n in constructed if not pairing.sides[0].keywords(n).keys() & _MANIFOLD]
        runs = {name: [name] for name in self._changed if name not in settable}
        if before != after:
            runs[""] = [name for name in constructed if name not in pairing.own - pairing.changing]
        for name, compared in runs.items():
            reached = pairing.keys_from(compared) | self.constructed
            plan = pairing.plan(reached, pairing.own, {*compared, *constructed})
            sides = drivers(pairing, self._command, (), is_constructed=not name)
            history = History(sides, self._platform, plan, compared)
            judgement = judged(history, judge)
            if judgement.verdict is Verdict.DIFFERS and name in pairing.hidden:
                cause = f"cannot tell whether @{name} may start with another value"
                yield name, not_checked(Reason.UNEXPLAINED, cause)
            elif judgement.verdict is not Verdict.AGREES:
                yield name, judgement
