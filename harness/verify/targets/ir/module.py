"""A module of IR beside what a compiler made of it: which functions are cells, and their verdicts.

A function is first run with any values in the variables that both sides have. If that shows a
mismatch and the compiler saw the whole module, only what a program can bring about counts.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set
from functools import cached_property

from harness.ir.symbols import Symbols
from harness.ir.tokens import unquote
from harness.runner.command import Command
from harness.verify.judge import Judge
from harness.verify.langref import libc, rights
from harness.verify.langref.environment import Environment
from harness.verify.langref.modules import DISCARDABLE, functions_among, missing, reachable
from harness.verify.langref.sites import Site
from harness.verify.langref.vocabulary import passing
from harness.verify.model.world import Globals
from harness.verify.targets.ir import histories, linkage
from harness.verify.targets.ir.case import IRCase, Platforms, judged
from harness.verify.targets.ir.data import ModuleData
from harness.verify.targets.ir.pairing import Pairing
from harness.verify.targets.ir.states import States
from harness.verify.verdicts import Judgement, Reason, Verdict, Why, not_checked, worst

# These passes know all the uses of what is internal to a module.
_WHOLE_MODULE = re.compile(
    r"ipsccp|globalopt|argpromotion|deadargelim|attributor|function-attrs|function-specialization"
    r"|constmerge|mergefunc|called-value|openmp-opt|default<O[^0]|lto|-O[123sz]\b"
)


class ModulePair:
    def __init__(
        self, source: Symbols, output: Symbols, command: Command, platform: Platforms
    ) -> None:
        self.source, self.output, self._command, self._platform = source, output, command, platform

    @cached_property
    def pairing(self) -> Pairing:
        return Pairing(self.source, self.output)

    @cached_property
    def data(self) -> ModuleData:
        return ModuleData(self.pairing, self._command, self._platform)

    @cached_property
    def _states(self) -> States:
        return States(self.pairing)

    def verdict(self, name: str, judge: Judge) -> Judgement | None:
        """None if the function is judged through its callers."""
        if name not in self.output.functions:
            return self._of_missing(name)
        own = self._of_function(name, judge)
        if own.verdict is not Verdict.AGREES and self._is_fitted(name):
            if name in self._called:
                return None
            if own.verdict is Verdict.DIFFERS:
                cause = "it has changed, but nothing calls it, which the compiler may know"
                own = not_checked(Reason.UNEXPLAINED, cause)
        return worst([own, *self.data.faults_for(name, judge)])

    def excerpts(self, name: str) -> list[str]:
        if name not in self.output.functions or not self.data.is_unchanged:
            return [""]
        sides, plain = (self.source, self.output), unquote(name)
        mentions = self.source.mentions(plain) | self.output.mentions(plain)
        if any(side.is_local(each) for side in sides for each in mentions):
            return [""]  # then it matters what all other functions do with it
        return [side.excerpt(plain, mentions) for side in sides]

    @cached_property
    def _sees_whole_module(self) -> bool:
        """True of a module pass, of an unnamed one, and of one that has changed the symbols."""
        options = " ".join(self._command.words[1:])
        if not options or _WHOLE_MODULE.search(options) or self.pairing.unpaired:
            return True
        local = filter(self.source.is_local, self.source.functions)
        return any(_interface(self.source, n) != _interface(self.output, n) for n in local)

    def _is_fitted(self, name: str) -> bool:
        return name in self.pairing.hidden and self._sees_whole_module

    @cached_property
    def _entries(self) -> list[str]:
        """The functions that other modules can call."""
        both = (name for name in self.source.functions if name in self.output.functions)
        return [name for name in both if name not in self.pairing.hidden]

    @cached_property
    def _called(self) -> set[str]:
        starts = [*self._entries, *self.pairing.constructors[0]]
        return set(reachable(self.source, starts))

    def _of_missing(self, name: str) -> Judgement | None:
        source = Environment(self.source.functions[name], self._command, self.source)
        if self.output.variable(name):
            return not_checked(Reason.UNSEEN, "cannot find its code in the output")
        if self.source.is_local(name) and self.output.heading(name):
            return linkage.of_symbol(self.pairing, name, self._command)
        is_discarded = source.function.keywords & DISCARDABLE and self._entries
        return None if is_discarded else missing(source)

    def _of_function(self, name: str, judge: Judge) -> Judgement:
        pairing, states = self.pairing, self._states
        reached = pairing.keys_from([name])
        own = pairing.own & reached
        if fault := linkage.of_new_variables(pairing, own & pairing.unpaired & pairing.changing):
            return fault
        if own & pairing.unpaired & self.data.constructed - states.enumerated:
            return self._from_the_start(name, judge)
        found = self._in_any_state(name, judge, states.plan(reached, is_narrowed=False))
        if own & states.rearranged and found.reason is Reason.NO_EVIDENCE:
            return self._from_the_start(name, judge)  # another function may have to come first
        if own & states.rearranged and found.verdict is Verdict.AGREES:
            return worst([found, self._from_the_start(name, judge)])
        if not (found.is_mismatch and self._sees_whole_module) or name in pairing.hidden:
            return found
        if cause := self._renaming(reached):
            return not_checked(Reason.UNEXPLAINED, cause)
        if own - pairing.unpaired:
            found = self._in_any_state(name, judge, states.plan(reached, is_narrowed=True))
        if not (own & states.rearranged or (found.is_mismatch and own & pairing.changing)):
            return found
        started = self._from_the_start(name, judge)
        if started.verdict is Verdict.DIFFERS or not found.is_mismatch:
            return worst([started, found])
        if found.verdict is Verdict.DIFFERS and own & pairing.changing - states.enumerated:
            cause = "it differs only for values of an internal variable that we cannot bring about"
            return not_checked(Reason.UNEXPLAINED, cause)
        return found

    def _in_any_state(self, name: str, judge: Judge, plan: Globals) -> Judgement:
        source, output = (
            Environment(side.functions[name], self._command, side) for side in self.pairing.sides
        )
        return judged(IRCase(source, output, self._platform, plan), judge)

    def _from_the_start(self, name: str, judge: Judge) -> Judgement:
        pairing = self.pairing
        state = pairing.own & pairing.changing & pairing.keys_from([name])
        others = [n for n in self._entries if n != name and state & pairing.keys_from([n])]
        found = []
        for judgement in self._histories([[name], *histories.sequences(name, others)], judge):
            if judgement.verdict is Verdict.DIFFERS:
                return judgement
            found.append(judgement)
        # Not every order of calls need be a lawful one.
        found = [each for each in found if each.reason is not Reason.NO_EVIDENCE] or found
        if state & pairing.unpaired and (call := self._call_back(name)):
            cause = "cannot tell what '{}' may do to the internal variables, which are rearranged"
            found.append(Judgement(Why(Reason.NO_EVIDENCE, cause, call)))
        for each in self.source.variables.keys() & self.output.variables.keys():
            if pairing.key(0, each) in state & self._states.rearranged:
                cause = f"cannot tell whether @{each} keeps all its values in its new type"
                found.append(not_checked(Reason.UNEXPLAINED, cause))
        return worst(found)

    def _histories(self, orders: Sequence[Sequence[str]], judge: Judge) -> Iterator[Judgement]:
        pairing = self.pairing
        for calls in orders:
            reached = pairing.keys_from(
                [*calls, *pairing.constructors[0], *pairing.constructors[1]]
            )
            plan = pairing.plan(reached, pairing.own, self.data.constructed_at_start)
            sides = histories.drivers(pairing, self._command, calls)
            history = histories.History(sides, self._platform, plan)
            yield histories.in_context(judged(history, judge), calls)

    def _call_back(self, name: str) -> str:
        """A call from which the module may be entered again."""
        functions = functions_among(self.output, reachable(self.output, [name]))
        for inst in (inst for function in functions for inst in function if inst.call):
            general = Site(inst, inst.callee, self.output).rights.general
            is_elsewhere = inst.callee not in self.output.functions
            is_library = libc.guarantees(inst.callee) and inst.callee != "qsort"
            may_enter = general & rights.CALL_BACK and general & rights.ACCESS
            if may_enter and is_elsewhere and not is_library:
                return inst.text
        return ""

    def _renaming(self, reached: Set[str]) -> str:
        """Why we cannot match the two sides up."""
        for name in self.source.functions.keys() & reached - self.output.functions.keys():
            if self.output.heading(name):
                return f"the output calls @{name}, whose body it no longer has"
        for name in sorted(self.pairing.unpaired & reached - self.pairing.hidden):
            variable = self.output.variable(name)
            if name in self.output.functions or (variable and variable.kind != "constant"):
                return f"cannot tell which of the source's globals the new @{name} stands for"
        return ""


def _interface(module: Symbols, name: str) -> object:
    signature = module.signature(name)
    if not signature:
        return None
    return passing(signature.keywords), signature.result.text, len(signature.parameters)
