"""Has a compiler compile many functions in one module, and gives the fate of each."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from enum import Enum
from itertools import compress
from typing import NamedTuple

from harness.cache import Cache
from harness.errors import Error
from harness.files import decode, encode
from harness.fuzz.module import Parts, parts_of, renamed
from harness.fuzz.spelling import Spelling
from harness.ir import llvm
from harness.ir.source import Source
from harness.runner.calls import CompilerCall
from harness.runner.launcher import TIMED_OUT, is_crash
from harness.runner.streams import TOO_MUCH
from harness.verify.langref.modules import read
from harness.verify.reports import described
from harness.verify.suite import modules
from harness.verify.toolchain import Toolchain
from harness.verify.verdicts import (
    DEFAULT_COUNT,
    InvalidOutput,
    Judgement,
    Reason,
    Trials,
    Verdict,
    not_checked,
)

STEM = "neighbour"
PATIENCE = 20  # seconds, after which a compiler hangs on a module of neighbours
_BROKEN_CODE = re.compile(r"[Bb]ad machine code")


class Fate(Enum):
    INVALID = "invalid"
    REFUSED = "refused by the compiler"
    UNFIRED = "without the rule"
    NOT_CHECKED = "not checked"
    AGREES = "agrees"
    DIFFERS = "miscompile"
    CRASHES = "crash"
    HANGS = "hang"

    @property
    def is_fault(self) -> bool:
        return self in (Fate.DIFFERS, Fate.CRASHES, Fate.HANGS)


_FATES = {
    Verdict.AGREES: Fate.AGREES,
    Verdict.DIFFERS: Fate.DIFFERS,
    Verdict.NOT_CHECKED: Fate.NOT_CHECKED,
}


class Result(NamedTuple):
    function: str
    fate: Fate
    detail: str = ""  # the judgement, or what the compiler printed
    call: CompilerCall | None = None  # that compiled it, with others
    name: str = ""  # in that call
    judgement: Judgement | None = None

    @property
    def fired(self) -> Sequence[str]:
        return self.call.fired.get(self.name, ()) if self.call else ()


@dataclass(frozen=True)
class Bench:
    """A compiler with its options. The functions are to stand in the module that is its input."""

    call: CompilerCall
    timeout: float
    inputs: int = DEFAULT_COUNT
    cache: Cache = field(default_factory=Cache)  # for the verdicts
    spellings: Sequence[Spelling] = ()  # of its RUN line
    on_call: Callable[[CompilerCall], None] | None = None  # hears of each compilation

    @property
    def parts(self) -> Parts:
        triple, layout = (self.call.options.option(n) or "" for n in ("mtriple", "data-layout"))
        module = Source("<stdin>", self.call.input or b"", self.call.has_valid_input)
        return parts_of(module, triple, layout)

    def results(self, functions: Sequence[str], rules: Sequence[Set[str]] = ()) -> Iterator[Result]:
        """In their order, each judged when it is asked for.

        If there are `rules` for each function, it is judged only if one of them fires in it.
        """
        names = [f"{STEM}{number}" for number in range(len(functions))]
        return self._results(dict(zip(names, functions)), dict(zip(names, rules)))

    def alone(self, function: str, name: str) -> Result:
        """The name matters: it decides which inputs are drawn."""
        return next(self._results({name: function}, {}))

    def _results(
        self, functions: Mapping[str, str], rules: Mapping[str, Set[str]]
    ) -> Iterator[Result]:
        named = {name: renamed(text, name) for name, text in functions.items()}
        # Nearly all are valid, and ours is sure to say if one is not, so it may try them first.
        first = self._call(named) if named and self.call.is_ours else None
        valid = named
        if not first or first.status:
            verdicts = llvm.are_valid([self.parts.around([text]) for text in named.values()])
            valid = dict(compress(named.items(), verdicts))
        compiled = self._compiled(valid, first if valid == named else None)
        calls = dict[str, CompilerCall]()
        for name, text in named.items():
            while name in valid and name not in calls:  # no sooner, as each hang takes long
                calls.update([next(compiled)])
            if not (call := calls.get(name)):
                yield Result(text, Fate.INVALID)
            elif call.status:
                yield Result(text, _failure(call), decode(call.complaint).strip(), call, name)
            elif rules.get(name) and rules[name].isdisjoint(call.fired.get(name, ())):
                yield Result(text, Fate.UNFIRED, "", call, name)
            else:
                judgement = _judged(call, name, self)
                fate = Fate.CRASHES if _is_no_code(call, judgement) else _FATES[judgement.verdict]
                yield Result(text, fate, described(judgement), call, name, judgement)

    def _call(self, named: Mapping[str, str]) -> CompilerCall:
        call = self.call.again((), encode(self.parts.around(named.values())), self.timeout)
        if self.on_call:
            self.on_call(call)
        return call

    def _compiled(
        self, named: Mapping[str, str], call: CompilerCall | None = None
    ) -> Iterator[tuple[str, CompilerCall]]:
        """A module that fails is split: at the function that the compiler names, or in halves."""
        if not named:
            return
        call = call or self._call(named)
        if len(named) == 1 or not (call.status or _is_unreadable(call)):
            yield from ((name, call) for name in named)
            return
        names = list(named)
        culprits = [n for n in re.findall(rf"{STEM}\d+", decode(call.complaint)) if n in named]
        first = culprits[-1:] or names[: len(names) // 2]
        yield from self._compiled({name: named[name] for name in first})
        yield from self._compiled({name: named[name] for name in names if name not in first})


def with_code_alone(call: CompilerCall) -> CompilerCall:
    """So that what a pass prints beside the code is not taken for a part of it."""
    is_doubtful = call.output is not None and not call.is_ours and _is_unreadable(call)
    return (is_doubtful and call.without_remarks()) or call


def _is_unreadable(call: CompilerCall) -> bool:
    """Whether `opt` has printed something that is not valid IR."""
    try:
        return call.command.program == "opt" and not read(_sources(call)[1])
    except Error:
        return True


def _is_no_code(call: CompilerCall, judgement: Judgement) -> bool:
    return judgement.verdict is Verdict.DIFFERS and _is_unreadable(call)


def _sources(call: CompilerCall) -> tuple[Source, Source]:
    before = Source("<stdin>", call.input or b"", is_valid=True)
    return before, Source("the output", call.output or b"", is_valid=call.is_ours)


def _failure(call: CompilerCall) -> Fate:
    complaint = decode(call.complaint)
    if call.complaint in (TIMED_OUT, TOO_MUCH):
        return Fate.HANGS
    is_broken = is_crash(call.status, complaint) or _BROKEN_CODE.search(complaint)
    return Fate.CRASHES if is_broken else Fate.REFUSED


def _judged(call: CompilerCall, name: str, bench: Bench) -> Judgement:
    is_brief = bench.inputs < DEFAULT_COUNT
    trials = Trials(
        bench.inputs, is_capped=is_brief, is_patient=not is_brief, proof_budget=int(not is_brief)
    )
    request = modules.Request(trials, name, bench.cache, toolchain=Toolchain.of(call))
    try:
        judged = modules.judgements(*_sources(call), call.options, request)
        return judged.get(name) or not_checked(Reason.UNSEEN, "only its callers can be judged")
    except InvalidOutput as fault:
        return fault.judgement
    except Error as error:
        return not_checked(Reason.UNREADABLE, error.message)
