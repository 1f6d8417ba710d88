"""Which functions a search varies, in which order. It depends on the tests and the seed alone."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from random import Random
from typing import NamedTuple

from harness.errors import Error
from harness.fuzz.programs import PROCESSORS
from harness.fuzz.rounds import Round
from harness.fuzz.trial import Bench
from harness.runner.calls import CompilerCall
from harness.runner.command import Command
from harness.runner.launcher import Launcher
from harness.runner.lit_adapter import LitTest, read_script
from harness.runner.tools import Tools
from harness.runner.transcript import Plan, record
from harness.verify import cells

_FUNCTIONS_AT_ONCE, _NEIGHBOURS_OF_EACH, _PROGRAMS_AT_ONCE = 8, 8, 24
RULE_BUDGET = 96  # neighbours
_LARGEST = 400  # instructions in a function that is worth varying


class Source(NamedTuple):
    """A call of a compiler in a test."""

    bench: Bench
    path: str
    line: int
    sizes: dict[str, int]  # of the functions that may be varied

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def whole(self) -> Round:
        return Round(self.bench, self.place, list(self.sizes), len(self.sizes), "")


def sources_in(test: LitTest, timeout: float) -> tuple[list[Source], list[str]]:
    """The functions that are worth varying, and why the test or a RUN line of it has none."""
    try:
        transcript = record(test, script := read_script(test), Plan())
    except Error as error:
        return [], [error.render(str(test.path))]
    failures = filter(None, map(transcript.failure_at, script.compilers))
    found, problems = [], [failure.render(str(test.path)) for failure in failures]
    for subject in cells.subjects(transcript):
        try:
            if not subject.call:
                raise Error(subject.reason)
            source = _source(test, subject.run_line, subject.call, timeout)
        except Error as error:
            problems.append(f"{test.path}:{subject.run_line}: left out: {error.message}\n")
            continue
        # A neighbour of code whose lanes meet would have races, which the judge does not know.
        meets = source.bench.parts.has_lanes_that_meet
        names = (name for name in source.sizes if not (subject.waiver(name) or meets(name)))
        sizes = {name: size for name in names if 1 < (size := source.sizes[name]) <= _LARGEST}
        found.append(source._replace(sizes=sizes))
    return found, problems


def calls_in(test: LitTest, timeout: float) -> list[Source]:
    """With those in which the compiler fails, and with all their functions."""
    transcript = record(test, script := read_script(test), Plan(patience=timeout))
    calls = (call for call in transcript.compilers if call.input is not None)
    return [_source(test, script.sites[call.site].line, call, timeout) for call in calls]


def _source(test: LitTest, line: int, call: CompilerCall, timeout: float) -> Source:
    bench = Bench.of(call, timeout)
    return Source(bench, str(test.path), line, {n: bench.parts.size(n) for n in bench.parts.names})


def for_all(sources: Sequence[Source], seed: int, total: int | None) -> Iterator[Round]:
    """Every function under every RUN line, and then again."""
    shares = [
        (source, names[start : start + _FUNCTIONS_AT_ONCE])
        for source in sources
        for names in [list(source.sizes)]
        for start in range(0, len(names), _FUNCTIONS_AT_ONCE)
    ]
    functions = sum(len(names) for _, names in shares)
    for turn in count() if shares else ():
        # As many of each as there is room for, so that a few functions still fill a module.
        each = max(_NEIGHBOURS_OF_EACH, 64 // functions)
        each = min(each, -(-total // functions)) if total else each
        Random(f"{seed} {turn}").shuffle(shares)
        for number, (source, names) in enumerate(shares):
            yield Round(
                source.bench, source.place, names, each * len(names), f"{seed} {turn} {number}"
            )


def for_the_gate(sources: Sequence[Source], rule: str) -> Iterator[Round]:
    """What `harness fuzz --rule` starts with."""
    return limited(for_rule(sources, rule, 0), RULE_BUDGET)


def for_rule(sources: Sequence[Source], rule: str, seed: int) -> Iterator[Round]:
    """The functions in which it fires. Each budget of neighbours goes to the next dozen.

    The smallest come first, because there a change is likeliest to meet the rule, and each
    function under one RUN line before any under a second.
    """
    shuffled = Random(f"{rule} {seed}").sample(sources, len(sources))
    firing = [(s, n) for s in shuffled for n in s.sizes if rule in s.bench.call.fired.get(n, ())]
    met, ranked = Counter[tuple[str, str]](), []
    for source, name in firing:
        met[source.path, name] += 1
        ranked.append(((met[source.path, name], source.sizes[name]), source, name))
    ranked.sort(key=lambda each: each[0])
    for turn in count() if ranked else ():
        start = turn % -(-len(ranked) // 12) * 12
        groups, dozen = defaultdict[int, list[str]](list), ranked[start : start + 12]
        by_identity = {id(source): source for _, source, _ in dozen}
        for _, source, name in dozen:
            groups[id(source)].append(name)
        for number, (key, names) in enumerate(groups.items()):
            source, share = by_identity[key], -(-RULE_BUDGET * len(names) // len(dozen))
            yield Round(
                source.bench, source.place, names, share, f"{rule} {seed} {turn} {number}", rule
            )


def at_random(tools: Tools, rules: Sequence[str], seed: int, timeout: float) -> Iterator[Round]:
    """For the compilers that the command line names, or else ours, now and then with rules off."""
    names = list(tools.overrides) or ["llc", "llc", "llc", "opt"]
    for number in count():
        chance, cpu = Random(f"{seed} {number}"), PROCESSORS[number % len(PROCESSORS)]
        name, options = chance.choice(names), ["-mtriple=amdgcn", f"-mcpu={cpu}"]
        if name == "opt":
            options += ["-S", "-passes=instcombine"]
        else:
            options.append("-verify-machineinstrs")
            if cpu.startswith("gfx1") and chance.random() < 0.4:
                options.append("-mattr=+wavefrontsize64")
            elif cpu in ("tonga", "gfx700"):
                options.append("-mattr=-flat-for-global")
        off = [each for each in rules if chance.random() < 0.3]
        if off and tools.has_our_backend and chance.random() < 0.5:
            options.append(f"--disable-rule={','.join(off)}")
        call = CompilerCall(0, tuple(tools.command(name)), Command((name, *options)), Launcher())
        yield Round(Bench(call, timeout, ""), "", (), _PROGRAMS_AT_ONCE, f"{seed} {number}")


def limited(rounds: Iterator[Round], total: int) -> Iterator[Round]:
    for each in rounds:
        if total <= 0:
            return
        yield replace(each, count=min(each.count, total))
        total -= each.count
