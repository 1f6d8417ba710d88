"""The verdict on one function."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial

import numpy as np

from harness.ir.values import Function
from harness.verify.alignment import compare_with_assembly
from harness.verify.emulator import emulate
from harness.verify.emulator.processors import Processor
from harness.verify.environment import Environment
from harness.verify.explain import explain
from harness.verify.interpreter import interpret
from harness.verify.model.behaviour import Behaviour, Differs, NotChecked
from harness.verify.model.inputs import DEFAULT_COUNT, Inputs
from harness.verify.model.memory import InitialMemory
from harness.verify.promoted_halves import as_passed, as_returned
from harness.verify.refinement import Comparison

# These rule some values out, and we try them all the same.
_PROMISES = re.compile(r"\brange\(|!range\b|nofpclass|!reqd_work_group_size|!invariant\.load")


class Verdict(Enum):
    AGREES = "agrees"
    DIFFERS = "differs"
    NOT_CHECKED = "not checked"


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    detail: str = ""  # the reason, or the counterexample


@dataclass(frozen=True)
class Trials:
    count: int = DEFAULT_COUNT
    seed: int = 0


def judge(environment: Environment, output: Function | str, trials: Trials) -> Judgement:
    """`output` is what became of the environment's function: IR, or the text of its assembly."""
    try:
        with np.errstate(all="ignore"):
            judgement = _judge(environment, output, trials)
            if judgement.verdict is Verdict.DIFFERS and environment.command.switch("global-isel"):
                other = _judge(replace(environment, passes_half_bits=True), output, trials)
                return other if other.verdict is Verdict.AGREES else judgement
            return judgement
    except NotChecked as reason:
        return Judgement(Verdict.NOT_CHECKED, str(reason))


def _judge(environment: Environment, output: Function | str, trials: Trials) -> Judgement:
    function = environment.function
    halves_are_floats = isinstance(output, str) and Processor(environment).halves_are_floats
    passing = partial(as_passed, environment) if halves_are_floats else None
    inputs = Inputs(function, trials.count, trials.seed, passing)
    initial = InitialMemory(inputs)
    source = interpret(environment, inputs, initial)
    if not source.judged.any():
        if source.undefined.all():
            raise NotChecked("there is no input on which the IR is defined")
        raise NotChecked("cannot follow the IR to its end on any input")
    drawn, comparison = list(inputs.drawn), Comparison(source.judged, initial)
    doubt = source.doubt or _promise(function)
    if isinstance(output, Function):
        doubt = doubt or _foreign_layout(environment)
    try:
        if isinstance(output, str):
            if source.abstract:
                raise NotChecked(f"cannot model '{source.abstract}' in assembly")
            target = emulate(output, environment, inputs, initial, source)
            if halves_are_floats:
                source.results = [as_returned(environment, seen) for seen in source.results]
            compare_with_assembly(comparison, source, target, environment.is_callable)
        else:
            if _signature(function) != _signature(output):
                raise NotChecked("its signature has changed")
            target = interpret(replace(environment, function=output), inputs, initial)
            doubt = doubt or target.doubt or _changed_calls(source, target)
            comparison.behaviours(source, target)
    except Differs as fault:
        if doubt:
            raise NotChecked(doubt) from None
        return Judgement(Verdict.DIFFERS, explain(fault, drawn))
    comparison.conclude()
    return Judgement(Verdict.AGREES)


def _signature(function: Function) -> list[str]:
    return [function.result_type.text, *(argument.type.text for argument in function.arguments)]


def _promise(function: Function) -> str:
    texts = (function.header, *(inst.text + inst.metadata for inst in function))
    found = _PROMISES.search(" ".join(texts))
    return f"cannot model {found[0].rstrip('(')}" if found else ""


def _foreign_layout(environment: Environment) -> str:
    """We lay memory out as AMDGPU does."""
    facts = environment.module
    depending = {"getelementptr", "ptrtoint", "inttoptr", *["load", "store"] * facts.is_big_endian}
    if facts.triple.startswith("amdgcn") or not any(
        i.op in depending for i in environment.function
    ):
        return ""
    return "cannot model the data layout of a target other than amdgcn"


def _changed_calls(source: Behaviour, target: Behaviour) -> str:
    """The compiler may know what a callee does, and so inline, fold or delete the call."""
    before, after = (
        [e.kind for e in b.trace if e.kind.startswith("call ")] for b in (source, target)
    )
    return "" if before == after else "cannot judge a change to the calls of other functions"
