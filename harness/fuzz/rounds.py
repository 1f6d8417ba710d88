"""A worker's share of a search: some functions to vary under one call of a compiler."""

from __future__ import annotations

import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
_BATCH, _OUR_BATCH = 64, 12
_INPUTS = 256  # more neighbours find more than more inputs do
_MOST_DRAWS = 4  # for each neighbour, before we take it that the function has no more


@dataclass(frozen=True)
class Round:
    bench: Bench
    place: str  # of the RUN line; without one, the functions are random
    functions: Sequence[str]
    count: int
    seed: str
    # If it is for some rules: how many of the neighbours are for each. It must fire in those.
    shares: Mapping[str, int] = field(default_factory=dict)
    digest: str = ""  # of its function, if it has only one
    known: Sequence[Finding] = ()
    deadline: float | None = None


@dataclass
class Tally:
    fates: Counter[Fate] = field(default_factory=Counter)
    reasons: Counter[str] = field(default_factory=Counter)  # why some were not judged
    findings: list[Finding] = field(default_factory=list)
    reached: set[tuple[str, str]] = field(default_factory=set)  # the cells that were varied
    tested: set[str] = field(default_factory=set)  # those of its rules that fired in a judged one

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
        self.tested |= other.tested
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
        if result.fate in (Fate.AGREES, Fate.DIFFERS):
            tally.tested |= round_.shares.keys() & result.fired
        if result.fate in (Fate.NOT_CHECKED, Fate.REFUSED):
            tally.reasons[_reason(result)] += 1
        if result.fate.is_fault and not _is_known(bench, result, [*round_.known, *tally.findings]):
            where = f"@{origin} under {round_.place}" if round_.place else "a random program"
            found = findings.finding(bench, result, where)
            tally.findings.append(replace(found, sought_for=_sought_for(round_, result)))
        if _is_over(round_) or result.fate is Fate.HANGS:
            break
    return tally


def _sought_for(round_: Round, fault: Result) -> str:
    """A rule whose own search comes to this fault too."""
    fired = fault.fired if fault.judgement else round_.shares  # only the judge asks what has fired
    rules = [rule for rule in round_.shares if rule in fired]
    return max(rules, key=round_.shares.__getitem__, default="")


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
    """Those in which all the rules still fire are varied further.

    So the neighbours do not depend on which rules they are for, and a longer round has them too.
    """
    bench, parts = replace(round_.bench, inputs=_INPUTS), round_.bench.parts
    seeds = [(parts.function(n), n) for n in round_.functions]
    offspring, seen = list[tuple[str, str]](), {text for text, _ in seeds}
    size = _OUR_BATCH if bench.call.is_ours else _BATCH
    for start in range(0, round_.count, size):
        batch = dict[str, str]()
        for draw in range(start, start + size * _MOST_DRAWS):
            is_further = offspring and chance.random() < 0.25
            text, origin = chance.choice(offspring) if is_further else seeds[draw % len(seeds)]
            if (new := neighbour(text, parts, bench.call, chance)) not in seen:
                seen.add(new)
                batch[new] = origin
            if len(batch) == min(size, round_.count - start):
                break
        places = range(start, start + len(batch))
        rules = [{rule for rule, share in round_.shares.items() if n < share} for n in places]
        for (text, origin), result in zip(batch.items(), bench.results(list(batch), rules)):
            if result.fate is Fate.AGREES and {*bench.call.fired.get(origin, ())} <= {
                *result.fired
            }:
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
