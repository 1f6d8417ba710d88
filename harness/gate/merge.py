"""Makes one report of those of the shards, if they add up to one run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from harness.errors import Error
from harness.gate.report import Coverage, Fuzzing, Identity, Problem, Report
from harness.messages import counted, listed


def _let_through(shard: Report) -> Iterator[Problem]:
    """The cells that were not checked, if the shard was not strict and no baseline took them."""
    for test in shard.tests if not shard.accepted else ():
        is_reported = any(each.name in ("not-checked", "unexplained") for each in test.problems)
        if (count := test.cells.get("not checked")) and not is_reported:
            message = f"{counted(count, 'cell')} not checked"
            yield Problem(
                "verify", "not-checked", message, test.path, detail="\n".join(test.reasons)
            )


def _difference(one: Identity | None, other: Identity | None) -> str:
    if not (one and other):
        return "they are from different versions of the harness" if one or other else ""
    if options := sorted({*one.options} ^ {*other.options}):
        return f"they were run with different options: {listed(options)}"
    if one.folder != other.folder:
        return f"they were run in different folders, {one.folder} and {other.folder}"
    if one.tree != other.tree:
        return "they are of different trees: a test, a file that one reads, or the checkout differs"
    names = sorted({name for name, _ in one.programs.items() ^ other.programs.items()})
    return f"they ran different builds of {listed(names)}; give them one build" if names else ""


def _missing_shards(shards: Sequence[Report]) -> str:
    if not all(each.shard and each.identity for each in shards):
        return ""
    total = int(shards[0].shard.partition("/")[2])
    names = (f"{number}/{total}" for number in range(1, total + 1))
    return listed([name for name in names if all(each.shard != name for each in shards)])


def merged(named: Sequence[tuple[str, Report]], strict: bool) -> Report:
    """Each report comes with the name of its file."""
    (first_name, first), *others = named
    for name, other in others:
        if difference := _difference(first.identity, other.identity):
            raise Error(f"cannot merge {first_name} and {name}: {difference}")
    shards = [report for _, report in named]
    suite = sorted({name for shard in shards for name in shard.suite})
    tests = sorted((test for shard in shards for test in shard.tests), key=lambda test: test.name)
    runs = Counter(test.name for test in tests)
    problems = [p for shard in shards for p in shard.merge_problems if p.name == "shards-disagree"]
    if any(shard.suite != shards[0].suite for shard in shards):
        problems.append(Problem("gate", "shards-disagree", "the shards saw different tests"))
    for name in suite:
        if not runs[name]:
            problems.append(Problem("gate", "test-missing", f"no shard ran {name}"))
        elif runs[name] > 1:
            problems.append(Problem("gate", "test-ran-twice", f"{name} ran {runs[name]} times"))
    if (gap := _missing_shards(shards)) and not problems:  # it had no test, but may have had rules
        problems.append(Problem("gate", "shard-missing", f"there is no report of shard {gap}"))
    if strict:
        problems += (problem for shard in shards for problem in _let_through(shard))
    coverage = None
    if parts := [shard.coverage for shard in shards if shard.coverage]:
        coverage = Coverage(
            sorted({rule for part in parts for rule in part.rules}),
            sorted({rule for part in parts for rule in part.fired}),
            sorted({rule for part in parts for rule in part.needed}),
            sum(part.seconds for part in parts),
            sorted({rule for part in parts for rule in part.verified}),
            sum(part.cached for part in parts),
            parts[0].arguments,
        )
    fuzzing = None
    if shares := [shard.fuzzing for shard in shards if shard.fuzzing]:
        fuzzing = Fuzzing(
            sum(share.made for share in shares),
            sum(share.judged for share in shares),
            [problem for share in shares for problem in share.problems],
            sum(share.seconds for share in shares),
            sum(share.cached for share in shares),
        )
    return Report(
        suite,
        tests,
        coverage,
        merge_problems=problems,
        suite_problems=list(dict.fromkeys(p for shard in shards for p in shard.suite_problems)),
        skipped=sorted({stage for shard in shards for stage in shard.skipped}),
        passed_over=shards[0].passed_over,
        ignored=sum(shard.ignored for shard in shards),
        accepted=sum(shard.accepted for shard in shards),
        unneeded=sorted({entry for shard in shards for entry in shard.unneeded}),
        fuzzing=fuzzing,
        left_out={stage: why for shard in shards for stage, why in shard.left_out.items()},
        untouched=first.untouched,
        whole_files=sorted({path for shard in shards for path in shard.whole_files}),
        only_failed=first.only_failed,
        identity=first.identity,
    )
