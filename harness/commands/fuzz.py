"""usage: harness fuzz [OPTION...] [FILE|FOLDER...]

Vary each function of the tests, compile its neighbours as the RUN lines do, and verify them.
Without a path, try random programs; with --rule, the tests in which that fires; with --changed, the
functions whose checks a branch adds or changes. Each finding is reduced and written as a test.
Exits with 1 on a miscompile, a crash or a hang, and with 2 if nothing could be judged.
"""

import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from harness.backend import all_rules
from harness.cache import Cache
from harness.commands.finding_options import FINDING_OPTIONS, announce, folder_from, timeout_from
from harness.commands.selection import tests_to_run
from harness.commands.suite_options import (
    build_from,
    default_paths,
    jobs_from,
    parameters_from,
    programs_from,
    read_arguments,
    settings_from,
    shard_from,
)
from harness.errors import Error, unknown_name
from harness.fuzz import plans
from harness.fuzz.cpu_programs import FEATURES
from harness.fuzz.rounds import Round, Tally, play
from harness.fuzz.trial import Fate
from harness.messages import counted, show
from harness.options import Arguments, Option
from harness.review.revision import changed_functions
from harness.runner.launcher import DEFAULT_TIMEOUT
from harness.runner.lit_adapter import Lit, LitTest
from harness.runner.parallel import in_parallel

ERROR_STATUS = 2
_DEFAULT_COUNT = 1000
_WAVE = 64  # rounds, after which the workers learn of each other's findings
_QUIET_SECONDS, _SHOWN_REASONS = 10, 3
OPTIONS = [
    Option("count", f"How many neighbours or programs to try ({_DEFAULT_COUNT})", "N"),
    Option("seconds", "Go on for so long instead", "N"),
    Option("seed", "Try others (0)", "N"),
    Option("rule", "Judge only those in which this rule of our backend fires", "NAME"),
    Option("changed", "Vary only the functions whose checks differ since REV", "REV"),
    Option("triple", "Make the random programs for these CPUs, and not for AMDGPU", "A,B"),
    Option("shard", "Do only every N-th share of the work, from the K-th on", "K/N"),
    *FINDING_OPTIONS,
]


def main(words: list[str]) -> int:
    arguments = read_arguments(__doc__, OPTIONS, words)
    if arguments.given["count"] and arguments.given["seconds"]:
        raise Error("--count and --seconds cannot go together")
    seconds = int(arguments.value("seconds", "0"))
    total = (
        None if arguments.given["seconds"] else int(arguments.value("count", str(_DEFAULT_COUNT)))
    )
    index, shards = shard_from(arguments)
    if not (plan := _plan(arguments, total)):
        show(f"No function's checks have changed since {arguments.value('changed')}.\n")
        return 0
    rounds, cells = plan
    rounds = islice(
        rounds if total is None else plans.limited(rounds, total), index - 1, None, shards
    )
    tally, start = Tally(), time.monotonic()
    deadline = start + seconds if total is None else None
    try:
        _search(rounds, tally, deadline, folder_from(arguments), jobs_from(arguments))
    finally:
        show(_summary(tally, cells, time.monotonic() - start))
    return 1 if tally.findings else 0 if tally.judged else ERROR_STATUS


def _plan(arguments: Arguments, total: int | None) -> tuple[Iterator[Round], int] | None:
    """With the number of cells that it is to vary. None if a branch leaves it nothing to do."""
    settings, seed = settings_from(arguments), int(arguments.value("seed", "0"))
    tools = replace(settings.tools, overrides=programs_from(arguments))
    rule, rules = arguments.value("rule"), [each.name for each in all_rules()]
    if rule and rule not in rules:
        raise unknown_name("rule", rule, rules)
    if rule and tools.overrides:
        raise Error("--rule is for our backend, so it cannot go with another binary")
    is_random = not (arguments.positional or rule or arguments.given["changed"])
    if triples := arguments.items("triple"):
        if not is_random or list(tools.overrides) != ["llc"]:
            raise Error("--triple is for random programs, and needs --llc-binary and no other")
        for name in {triple.partition("-")[0] for triple in triples} - FEATURES.keys():
            raise unknown_name("architecture", name, list(FEATURES))
        return plans.for_cpus(tools, triples, seed, timeout_from(arguments)), 0
    if is_random:
        return plans.at_random(tools, rules, seed, timeout_from(arguments)), 0
    build = build_from(arguments, settings)
    lit = Lit(parameters_from(arguments), tools, default_timeout=DEFAULT_TIMEOUT, build=build)
    tests = tests_to_run(lit, arguments.positional or settings.paths or default_paths())
    if revision := arguments.value("changed"):
        changed = changed_functions(revision, tests)
        if not changed:
            return None
        sources = _sources([test for test in tests if str(test.path) in changed], arguments)
        sources = [plans.with_only(each, changed[str(each.path)]) for each in sources]
    else:
        sources = _sources(tests, arguments)
    fired = (s.bench.call.fired.get(name, ()) for s in sources for name in s.functions)
    if not (cells := sum(not rule or rule in own for own in fired)):
        raise Error(
            f"{rule} fires in none of these tests" if rule else "there is no function to vary"
        )
    if rule:
        return plans.for_rule(sources, rule, seed), cells
    return plans.for_all(sources, seed, total), cells


def _sources(tests: list[LitTest], arguments: Arguments) -> list[plans.Origin]:
    work, sources = partial(plans.sources_in, timeout=timeout_from(arguments), cache=Cache()), []
    for found, problems in in_parallel(work, tests, "Compiling", jobs_from(arguments)):
        show("".join(problems), sys.stderr)
        sources += found
    return sources


def _search(
    rounds: Iterator[Round], tally: Tally, deadline: float | None, out: Path, jobs: int
) -> None:
    spoke = time.monotonic()
    while wave := list(islice(rounds, _WAVE)):
        wave = [replace(each, known=tuple(tally.findings), deadline=deadline) for each in wave]
        for own in in_parallel(play, wave, "Fuzzing", jobs):
            for finding in tally.add(own):
                announce(finding, out)
            if time.monotonic() > spoke + _QUIET_SECONDS:
                spoke = time.monotonic()
                show(
                    f"{tally.judged:,} judged, {counted(len(tally.findings), 'finding')}\n",
                    sys.stderr,
                )
        if deadline is not None and time.monotonic() > deadline:
            break


def _summary(tally: Tally, cells: int, seconds: float) -> str:
    lines = [f"  {count} {reason}" for reason, count in tally.reasons.most_common(_SHOWN_REASONS)]
    rest = (Fate.INVALID, Fate.REFUSED, Fate.UNFIRED, Fate.NOT_CHECKED)
    if unjudged := [f"{tally.fates[fate]} {fate.value}" for fate in rest if tally.fates[fate]]:
        lines.append(f"Not judged: {', '.join(unjudged)}")
    made = counted(tally.fates.total(), "neighbour" if cells else "program")
    made += f" of {len(tally.reached)} of {counted(cells, 'cell')}" if cells else ""
    faults = sum(count for fate, count in tally.fates.items() if fate.is_fault)
    found = counted(len(tally.findings), "finding") + (
        f", from {faults} that failed" if faults else ""
    )
    lines.append(
        f"{made} in {seconds:.0f} s: {tally.compiled} compiled, {tally.judged} judged; {found}"
    )
    return "".join(f"{line}\n" for line in lines)
