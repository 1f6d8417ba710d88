"""Which functions a search varies, in which order. It depends on the tests and the seed alone."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, cycle
from pathlib import Path
from random import Random
from typing import NamedTuple

from harness.cache import Cache, digest
from harness.errors import Error
from harness.fuzz import cpu_programs
from harness.fuzz.module import Parts
from harness.fuzz.programs import PROCESSORS
from harness.fuzz.rounds import Round
from harness.fuzz.spelling import spellings
from harness.fuzz.trial import Bench, with_code_alone
from harness.runner.calls import CompilerCall
from harness.runner.command import MLIR_TOOLS, Command
from harness.runner.launcher import Launcher
from harness.runner.lit_adapter import LitTest, read_script
from harness.runner.recording import Plan, record
from harness.runner.tools import Tools
from harness.verify.suite.subjects import Subject, subjects

_FUNCTIONS_AT_ONCE, _NEIGHBOURS_OF_EACH, _PROGRAMS_AT_ONCE = 8, 8, 24
RULE_BUDGET, _DOZEN = 288, 12  # neighbours, and the functions that they are made of
_LARGEST = 400  # instructions in a function that is worth varying


class Outline(NamedTuple):
    size: int  # in instructions
    kind: str
    digest: str  # of all that decides its neighbours


class Origin(NamedTuple):
    """A call of a compiler in a test, from whose functions neighbours are made."""

    bench: Bench
    path: Path
    line: int
    functions: dict[str, Outline]  # those that may be varied

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def identity(self) -> str:
        """It stays where the checkout or the RUN line moves, or other tests come and go."""
        call = self.bench.call
        return f"{self.path.name} {call.site} {call.options.words[1:]}"

    @property
    def whole(self) -> Round:
        return Round(self.bench, self.place, list(self.functions), len(self.functions), "")


def sources_in(test: LitTest, timeout: float, cache: Cache) -> tuple[list[Origin], list[str]]:
    """The functions that are worth varying, and why the test or a RUN line of it has none."""
    try:
        transcript = record(test, read_script(test), Plan())
    except Error as error:
        return [], [error.render(str(test.path))]
    failures = filter(None, map(transcript.failure_at, transcript.script.compilers))
    found, problems = [], [failure.render(str(test.path)) for failure in failures]
    for subject in subjects(transcript):
        try:
            source = source_of(subject, timeout, cache)
            own = spellings(test, transcript.script.line_of(source.bench.call.site))
            found.append(source._replace(bench=replace(source.bench, spellings=own)))
        except Error as error:
            problems.append(f"{test.path}:{subject.run_line}: left out: {error.message}\n")
    return found, problems


def source_of(subject: Subject, timeout: float, cache: Cache) -> Origin:
    if not subject.call:
        raise Error(subject.reason)
    _refuse_mlir(subject.call)
    bench = Bench(with_code_alone(subject.call), timeout, cache=cache)
    key = cache.key("outlines", subject.call.input, subject.call.options.words)
    if (outlines := cache.get(key)) is None:
        outlines = dict(_worth_varying(bench.parts))
        cache.put({key: outlines})
    functions = {name: Outline(*own) for name, own in outlines.items() if not subject.waiver(name)}
    return Origin(bench, subject.path, subject.run_line, functions)


def _refuse_mlir(call: CompilerCall) -> None:
    if call.command.program in MLIR_TOOLS:
        raise Error("we cannot vary MLIR, only LLVM IR")


def with_only(source: Origin, functions: Collection[str]) -> Origin:
    """Checks that are no function's may be about any."""
    if "" in functions:
        return source
    return source._replace(functions={n: o for n, o in source.functions.items() if n in functions})


def _worth_varying(parts: Parts) -> Iterator[tuple[str, Outline]]:
    for name in parts.names:
        if 1 < (size := parts.size(name)) <= _LARGEST:
            whole = digest(parts.types, parts.around([parts.definition(name)]))
            yield name, Outline(size, parts.kind(name), whole)


def calls_in(test: LitTest, timeout: float) -> list[Origin]:
    """With those in which the compiler fails, and with all their functions."""
    transcript, found = record(test, read_script(test), Plan(patience=timeout)), []
    script = transcript.script
    for call in (with_code_alone(c) for c in transcript.compilers if c.input is not None):
        _refuse_mlir(call)
        bench = Bench(call, timeout, spellings=spellings(test, script.line_of(call.site)))
        functions = dict.fromkeys(bench.parts.names, Outline(0, "", ""))
        found.append(Origin(bench, test.path, script.sites[call.site].line, functions))
    return found


def for_all(sources: Sequence[Origin], seed: int, total: int | None) -> Iterator[Round]:
    """Every function under every RUN line, and then again."""
    shares = [
        (source, names[start : start + _FUNCTIONS_AT_ONCE])
        for source in sources
        for names in [list(source.functions)]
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


class _Cell(NamedTuple):
    source: Origin
    name: str

    @property
    def outline(self) -> Outline:
        return self.source.functions[self.name]

    def round(self, shares: Mapping[str, int], seed: int, turn: int) -> Round:
        source, most = self.source, max(shares.values())
        own_seed = f"{seed} {turn} {source.identity} {self.name}"
        own = [self.name], most, own_seed, shares, self.outline.digest
        return Round(source.bench, source.place, *own)


def for_the_gate(sources: Sequence[Origin], rules: Iterable[str]) -> list[Round]:
    """What `harness fuzz --rule` starts with for each. Rules that vary one cell share a round."""
    cells, shares = _shuffled(sources, 0), defaultdict[int, dict[str, int]](dict)
    places = _places_by_rule(cells)
    for rule in rules:
        dozen = _ranked(cells, places[rule])[:_DOZEN]
        for number in dozen:
            shares[number][rule] = -(-RULE_BUDGET // len(dozen))
    rounds = [cells[number].round(own, 0, 0) for number, own in sorted(shares.items())]
    # No core is left with a long one, and a module is seldom read twice.
    return sorted(rounds, key=lambda each: (-each.count, each.bench.call.input))


def for_rule(sources: Sequence[Origin], rule: str, seed: int) -> Iterator[Round]:
    """The functions in which it fires. Each budget of neighbours goes to the next dozen."""
    cells = _shuffled(sources, seed)
    ranked = _ranked(cells, _places_by_rule(cells)[rule])
    for turn in count() if ranked else ():
        start = turn % -(-len(ranked) // _DOZEN) * _DOZEN
        dozen = ranked[start : start + _DOZEN]
        share = -(-RULE_BUDGET // len(dozen))
        yield from (cells[number].round({rule: share}, seed, turn) for number in dozen)


def _shuffled(sources: Sequence[Origin], seed: int) -> list[_Cell]:
    """The smallest first, because there a change is likeliest to meet the rule."""
    keyed = [
        ((outline.size, digest(seed, identity, name)), _Cell(source, name))
        for source in sources
        for identity in [source.identity]
        for name, outline in source.functions.items()
    ]
    return [cell for _, cell in sorted(keyed, key=lambda each: each[0])]


def _places_by_rule(cells: Sequence[_Cell]) -> defaultdict[str, list[int]]:
    """Those of the cells in which it fires."""
    places = defaultdict[str, list[int]](list)
    for number, cell in enumerate(cells):
        for rule in cell.source.bench.call.fired.get(cell.name, ()):
            places[rule].append(number)
    return places


def _ranked(cells: Sequence[_Cell], places: Iterable[int]) -> list[int]:
    """One of each kind before a second of any; each function before any under a second RUN line."""
    functions, kinds = Counter[tuple[Path, str]](), Counter[tuple[int, str]]()
    ranks = {}
    for number in places:
        cell = cells[number]
        functions[cell.source.path, cell.name] += 1
        repeat = functions[cell.source.path, cell.name]
        kinds[repeat, cell.outline.kind] += 1
        ranks[number] = repeat, kinds[repeat, cell.outline.kind]
    return sorted(ranks, key=ranks.__getitem__)


def at_random(tools: Tools, rules: Sequence[str], seed: int, timeout: float) -> Iterator[Round]:
    """For the compilers that the command line names, or else ours, now and then with rules off."""
    names = list(tools.overrides) or ["llc", "llc", "llc", "opt"]
    for number in count():
        chance, cpu = Random(f"{seed} {number}"), PROCESSORS[number % len(PROCESSORS)]
        name, options = chance.choice(names), ["-mtriple=amdgcn", f"-mcpu={cpu}"]
        if name == "opt":
            options += ["-S", "-passes=instcombine"]
        else:
            options += ["-verify-machineinstrs", *features_for(cpu, chance)]
        off = [each for each in rules if chance.random() < 0.3]
        if off and tools.has_our_backend and chance.random() < 0.5:
            options.append(f"--disable-rule={','.join(off)}")
        call = CompilerCall(0, tuple(tools.command(name)), Command((name, *options)), Launcher())
        yield Round(Bench(call, timeout), "", (), _PROGRAMS_AT_ONCE, f"{seed} {number}")


def for_cpus(tools: Tools, triples: Sequence[str], seed: int, timeout: float) -> Iterator[Round]:
    """Random programs for each in turn."""
    llc = tuple(tools.command("llc"))
    for number, triple in enumerate(cycle(triples)):
        options = cpu_programs.options_for(triple, Random(f"{seed} {number}"))
        call = CompilerCall(0, llc, Command(("llc", *options)), Launcher(), named_tools=tools.named)
        yield Round(Bench(call, timeout), "", (), _PROGRAMS_AT_ONCE, f"{seed} {number}")


def features_for(cpu: str, chance: Random) -> list[str]:
    if cpu.startswith("gfx1") and chance.random() < 0.4:
        return ["-mattr=+wavefrontsize64"]
    return ["-mattr=-flat-for-global"] if cpu in ("tonga", "gfx700") else []


def limited(rounds: Iterator[Round], total: int) -> Iterator[Round]:
    for each in rounds:
        if total <= 0:
            return
        yield replace(each, count=min(each.count, total))
        total -= each.count
