"""A worker's share of a search: some functions to vary under one call of a compiler."""

from __future__ import annotations

import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from harness.files import encode
from harness.fuzz import findings
from harness.fuzz.cpu_programs import CpuProgram
from harness.fuzz.findings import Finding
from harness.fuzz.neighbours import neighbour
from harness.fuzz.programs import Program
from harness.fuzz.reduce import gist
from harness.fuzz.shaders import LDS, Shader
from harness.fuzz.trial import Bench, Fate, Result
from harness.verify.reports import kind_of
from harness.verify.verdicts import Why

# Our compilers start in a moment, and a function that they refuse costs the module a second try.
_BATCH, _OUR_BATCH = 64, 24
_INPUTS = 256  # more neighbours find more than more inputs do
_MOST_DRAWS = 4  # for each neighbour, before we take it that the function has no more


@dataclass(frozen=True)
class Round:
    bench: Bench
    place: str  # of the RUN line; without one, the functions are random
    functions: Sequence[str]
    count: int
    seed: str
    rule: str = ""  # only the neighbours in which it fires are judged
    digests: Sequence[str] = ()  # of the functions
    known: Sequence[Finding] = ()
    deadline: float | None = None


@dataclass
class Tally:
    fates: Counter[Fate] = field(default_factory=Counter)
    reasons: Counter[str] = field(default_factory=Counter)  # why some were not judged
    findings: list[Finding] = field(default_factory=list)
    reached: set[tuple[str, str]] = field(default_factory=set)  # the cells that were varied

    @property
    def compiled(self) -> int:
        return self.judged + self.fates[Fate.NOT_CHECKED] + self.fates[Fate.UNFIRED]

    @property
    def judged(self) -> int:
        return self.fates[Fate.AGREES] + self.fates[Fate.DIFFERS]

    def add(self, other: Tally) -> list[Finding]:
        """Gives the findings that are new."""
        self.fates += other.fates
        self.reasons += other.reasons
        self.reached |= other.reached
        known = {each.signature for each in self.findings}
        new = list({f.signature: f for f in other.findings if f.signature not in known}.values())
        self.findings += new
        return new


def play(round_: Round) -> Tally:
    return _tally(round_, attempts(round_))


def attempts(round_: Round) -> Iterator[tuple[Bench, Result, str]]:
    """Each result, with the function that it was made from."""
    return (_neighbours if round_.place else _programs)(round_, Random(round_.seed))


def as_they_are(round_: Round) -> Tally:
    """The functions themselves, and no neighbours."""
    bench = round_.bench
    results = ((bench, bench.alone(bench.parts.function(n), n), n) for n in round_.functions)
    return _tally(round_, results)


def _tally(round_: Round, tried: Iterator[tuple[Bench, Result, str]]) -> Tally:
    tally = Tally()
    for bench, result, origin in () if _is_over(round_) else tried:
        tally.fates[result.fate] += 1
        if round_.place:
            tally.reached.add((round_.place, origin))
        if result.fate in (Fate.NOT_CHECKED, Fate.REFUSED):
            tally.reasons[_reason(result)] += 1
        if result.fate.is_fault and not _is_known(bench, result, [*round_.known, *tally.findings]):
            where = f"@{origin} under {round_.place}" if round_.place else "a random program"
            tally.findings.append(findings.finding(bench, result, where))
        if _is_over(round_):
            break
    return tally


def _is_over(round_: Round) -> bool:
    return round_.deadline is not None and time.monotonic() > round_.deadline


def _reason(result: Result) -> str:
    if result.judgement and isinstance(result.judgement.evidence, Why):
        return kind_of(result.judgement.evidence)
    line = result.detail.partition("\n")[0].rpartition(f"{result.name}: ")[2]
    return "refused: " + re.sub(r"'(?:%\S+ = )?(\S+)[^']*'", r"'\1'", line.partition(": ")[0])


def _is_known(bench: Bench, fault: Result, known: Iterable[Finding]) -> bool:
    """To reduce takes seconds, so one that has all that a finding needed passes for its twin."""
    own, alike = (
        findings.operations(bench, fault.function),
        [f for f in known if f.fate is fault.fate],
    )
    if alike and fault.fate is Fate.DIFFERS and (rule := findings.blame_for(bench, fault).rule):
        return any(each.blame.rule == rule for each in alike)
    if gist(fault):
        return any(each.summary == gist(fault) for each in alike)
    return any(each.operations <= own for each in alike)


def _neighbours(round_: Round, chance: Random) -> Iterator[tuple[Bench, Result, str]]:
    """Those in which the rule still fires are varied further."""
    bench, parts = replace(round_.bench, inputs=_INPUTS), round_.bench.parts
    seeds = [(parts.function(n), n) for n in round_.functions]
    offspring, seen, left = list[tuple[str, str]](), {text for text, _ in seeds}, round_.count
    while left > 0:
        size, batch = min(left, _OUR_BATCH if bench.call.is_ours else _BATCH), dict[str, str]()
        for draw in range(left, left + size * _MOST_DRAWS):
            is_further = offspring and chance.random() < 0.25
            text, origin = chance.choice(offspring) if is_further else seeds[draw % len(seeds)]
            if (new := neighbour(text, parts, bench.call, chance)) not in seen:
                seen.add(new)
                batch[new] = origin
            if len(batch) == size:
                break
        left -= size
        for (text, origin), result in zip(batch.items(), bench.results(list(batch), round_.rule)):
            wanted = {round_.rule} if round_.rule else set(bench.call.fired.get(origin, ()))
            if result.fate is Fate.AGREES and wanted <= set(result.fired):
                offspring.append((text, origin))
            yield bench, result, origin


def _programs(round_: Round, chance: Random) -> Iterator[tuple[Bench, Result, str]]:
    call = round_.bench.call
    cpu, kind = call.command.option("mcpu") or "", chance.choice([Program, Shader])
    data = LDS
    if call.command.option("mtriple") != "amdgcn":
        kind, data = CpuProgram, ""
    names = [f"program{n}" for n in range(round_.count)]
    module = "\n".join([data, *(kind(chance.getrandbits(64), name, cpu).text() for name in names)])
    bench = Bench(replace(call, input=encode(module)), round_.bench.timeout)
    for start in range(0, len(names), size := _OUR_BATCH if call.is_ours else _BATCH):
        functions = list(map(bench.parts.function, names[start : start + size]))
        yield from ((bench, result, "") for result in bench.results(functions))
