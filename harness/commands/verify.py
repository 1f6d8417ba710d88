"""usage: harness verify [OPTION...] FILE|FOLDER...

Run each function, and what each RUN line's compiler makes of it, on the same inputs and compare.
In a file without a RUN line, compare @tgt with @src.
Exits with 1 if any differs, and with 2 if a tool failed or nothing at all could be checked.
"""

import sys
from collections import Counter
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from harness.commands.selection import tests_to_run
from harness.commands.suite_options import (
    NO_CACHE,
    PROOF_BUDGET,
    TOOL_OPTIONS,
    cache_from,
    jobs_from,
    lit_from,
    proof_budget_from,
    read_arguments,
    settings_from,
    tools_from,
)
from harness.errors import Error, unknown_name
from harness.messages import counted, show
from harness.options import Arguments, Option
from harness.runner.lit_adapter import Lit, LitTest, read_script
from harness.runner.parallel import in_parallel
from harness.runner.recording import Plan, record
from harness.runner.script import Script
from harness.runner.testfile import TestFile
from harness.verify.reports import by_basis, commonest
from harness.verify.suite import cells, files
from harness.verify.verdicts import DEFAULT_COUNT, MAX_COUNT, Reason, Trials, Verdict

ERROR_STATUS = 2
OPTIONS = [
    Option("asm", "Judge this assembly, for a file with one RUN line", "FILE"),
    Option("ir", "Judge this IR against the one file, and run nothing", "FILE"),
    Option("function", "Verify only this function", "NAME"),
    Option("run-line", "Verify only the RUN line that starts on this line of the file", "N"),
    Option("inputs", f"How many inputs to try on each function ({DEFAULT_COUNT})", "N"),
    Option("seed", "Try other inputs (0)", "N"),
    PROOF_BUDGET,
    Option("trace", "With a counterexample in assembly, list the instructions that ran"),
    Option("strict", "Exit with 2 if any function is not checked"),
    Option("verbose", "Also list the functions that agree", alias="v"),
    NO_CACHE,
    *TOOL_OPTIONS,
]
_REPLAYED = ("asm", "ir", "inputs", "seed", "proof-budget")


class _Job(NamedTuple):
    test: LitTest
    script: Script
    plan: Plan
    run_line: int  # the only one to judge, or 0


def main(words: list[str]) -> int:
    arguments = read_arguments(__doc__, OPTIONS, words)
    settings = settings_from(arguments)
    arguments.positional = arguments.positional or list(settings.paths)
    if not arguments.positional:
        raise Error("name the files or folders to verify")
    count = int(arguments.value("inputs", str(DEFAULT_COUNT)))
    if not 1 <= count <= MAX_COUNT:
        raise Error(f"--inputs must be from 1 to {MAX_COUNT}; for more, use several seeds")
    seed, budget = int(arguments.value("seed", "0")), proof_budget_from(arguments)
    trials = Trials(count, seed, arguments.flag("trace"), proof_budget=budget)
    lit, jobs = lit_from(arguments, tools_from(arguments), settings), jobs_from(arguments)
    replay = [f"--{name}={value}" for name in _REPLAYED for value in arguments.given[name]]

    subjects, errors = list[cells.Subject](), 0
    request = cells.Request(trials, arguments.value("function"), cache_from(arguments))
    direct, tests = _without_run_lines(arguments, lit, request)
    work = _jobs(arguments, tests)
    compiled = in_parallel(_compile, work, "Compiling", jobs)
    for job, (found, failures) in zip(work, compiled, strict=True):
        if not (found or failures):
            show(f"{job.test.path}: left out: no RUN line compiles a function\n", sys.stderr)
        show("".join(failures), sys.stderr)
        subjects += found
        errors += len(failures)
    judged = list[cells.Cell]()
    for own in chain([direct], (own for own, _ in cells.verify_all(subjects, request, jobs))):
        judged += own
        for cell in own:
            if cell.verdict is not Verdict.AGREES or arguments.flag("verbose"):
                show(cell.report([*replay, *lit.options]))
    return _conclude(judged, errors, arguments.flag("strict"))


def _conclude(judged: list[cells.Cell], errors: int, strict: bool) -> int:
    counts = Counter(cell.verdict for cell in judged if not cell.waiver)
    agree, differ, unchecked = (counts[verdict] for verdict in Verdict)
    show("".join(f"  {reason}\n" for reason in commonest(cells.reasons(judged))))
    if agree:
        show(f"  {by_basis(cells.bases(judged))}\n")
    if cached := sum(cell.judgement.is_cached for cell in judged):
        show(f"  {cached} of {len(judged)} from the cache\n")
    failed = f"; {counted(errors, 'RUN line')} could not be run" if errors else ""
    waived = f", {count} waived" if (count := len(judged) - counts.total()) else ""
    show(f"{agree} agree, {differ} differ, {unchecked} not checked{waived}{failed}\n")
    if differ:
        return 1
    is_broken = errors or any(cell.judgement.reason is Reason.UNREADABLE for cell in judged)
    return ERROR_STATUS if is_broken or not (agree or waived) or (unchecked and strict) else 0


def _without_run_lines(
    arguments: Arguments, lit: Lit, request: cells.Request
) -> tuple[list[cells.Cell], list[tuple[LitTest, Script]]]:
    """The cells for which there is nothing to run, and the other tests."""
    if after := arguments.value("ir"):
        before, *more = map(Path, arguments.positional)
        if more or arguments.value("asm") or arguments.value("run-line"):
            raise Error("--ir takes exactly one other file, and neither --asm nor --run-line")
        return files.compare(before, TestFile(before).functions, Path(after), request), []
    tests = every = [(t, read_script(t)) for t in tests_to_run(lit, arguments.positional)]
    if function := request.function:
        # The functions of a language that we do not read show only in its output.
        tests = [(t, s) for t, s in every if function in s.file.bodies or not s.file.bodies]
        if not tests:
            raise unknown_name("function", function, [n for _, s in every for n in s.file.bodies])
    found, others = [], []
    for test, script in tests:
        if not (script.lines or script.error) and files.has_pairs(script.file.functions):
            found += files.compare_pairs(test.path, script.file.functions, request)
        else:
            others.append((test, script))
    return found, others


def _jobs(arguments: Arguments, tests: list[tuple[LitTest, Script]]) -> list[_Job]:
    jobs, only = list[_Job](), int(arguments.value("run-line", "0"))
    for test, script in tests:
        if only:
            runs = (run for run in script.lines if only in run.lines)
            jobs += (_Job(test, script, Plan(lines=script.needed_for(r)), r.number) for r in runs)
        else:
            jobs.append(_Job(test, script, Plan(), 0))
    if only and not jobs:
        raise Error(f"line {only} is not a RUN line")
    return _with_assembly(jobs, arguments.value("asm")) if arguments.value("asm") else jobs


def _with_assembly(jobs: list[_Job], path: str) -> list[_Job]:
    found = [
        (job, site)
        for job in jobs
        for site in job.script.compilers
        if job.script.sites[site].name == "llc" and job.run_line in (0, job.script.sites[site].line)
    ]
    if len(found) != 1:
        raise Error("--asm needs exactly one RUN line, with llc; --run-line can choose it")
    job, site = found[0]
    return [job._replace(plan=Plan(lines=job.plan.lines, outputs={site: Path(path).read_bytes()}))]


def _compile(job: _Job) -> tuple[list[cells.Subject], list[str]]:
    """What there is to judge, and an error for each line on which a compiler failed."""
    script, path = job.script, str(job.test.path)
    if not (script.error or script.lines):
        return [], []
    try:
        transcript = record(job.test, script, job.plan)
    except Error as error:
        return [], [error.render(path)]
    failures: dict[int, str] = {}
    for site in transcript.script.compilers:
        line = transcript.script.sites[site].line
        if job.run_line in (0, line) and (failure := transcript.failure_at(site)):
            failures.setdefault(line, failure.render(path))
    found = [each for each in cells.subjects(transcript) if job.run_line in (0, each.run_line)]
    return found, list(failures.values())
