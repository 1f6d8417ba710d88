"""usage: harness gate [OPTION...] [FILE|FOLDER...]
       harness gate --merge [OPTION...] REPORT.json...

Decide whether a change may be merged: run lit, the audit, update --check, verify and, for our
backend, rule coverage and fuzzing.
Exits with 0 to merge, 1 for findings, and 2 if it could not run.
"""

from pathlib import Path

from harness.audit import Policy
from harness.commands.selection import SELECTION, baseline_from, output_file, selected
from harness.commands.suite_options import (
    BINARIES,
    BUILD,
    JOBS,
    NO_CACHE,
    PARAMETER,
    cache_from,
    jobs_from,
    lit_from,
    programs_from,
    read_arguments,
    settings_from,
    shard_from,
)
from harness.errors import Error
from harness.files import encode, write_atomically
from harness.gate import render
from harness.gate.report import Report, merged, read_report
from harness.gate.run import owes_coverage, run_gate
from harness.gate.stages import Demands
from harness.messages import is_on_github, show
from harness.options import Arguments, Option
from harness.runner.launcher import DEFAULT_TIMEOUT
from harness.runner.tools import Tools

ERROR_STATUS = 2
_WRITERS = {"json": Report.to_json, "junit": render.junit, "markdown": render.markdown}
OPTIONS = [
    Option("json", "Write the report as JSON", "FILE"),
    Option("junit", "Write it as JUnit XML", "FILE"),
    Option("markdown", "Write a summary for a pull request", "FILE"),
    Option("shard", "Check only every N-th test, from the K-th on", "K/N"),
    Option("merge", "Judge the JSON reports of all shards together"),
    Option("strict", "Fail if verify cannot check a function"),
    Option(
        "timeout", f"Seconds after which a test has failed (the suite's, or {DEFAULT_TIMEOUT})", "N"
    ),
    *SELECTION,
    NO_CACHE,
    PARAMETER,
    BUILD,
    *BINARIES,
    JOBS,
]


def main(words: list[str]) -> int:
    arguments = read_arguments(__doc__, OPTIONS, words)
    outputs = {
        output_file(path): write
        for name, write in _WRITERS.items()
        for path in arguments.given[name]
    }
    report = _merge(arguments) if arguments.flag("merge") else _run(arguments)
    for path, write in outputs.items():
        write_atomically(path, encode(write(report)))
    if is_on_github():
        show(render.github_annotations(report), is_command=True)
    show(render.terminal(report))
    return report.status


def _merge(arguments: Arguments) -> Report:
    if not arguments.positional:
        raise Error("name the reports to merge")
    for name in (option.name for option in SELECTION):
        if arguments.given[name]:
            raise Error(f"--{name} is for the shards, and cannot go with --merge")
    shards = [read_report(Path(path)) for path in arguments.positional]
    return merged(shards, arguments.flag("strict"))


def _run(arguments: Arguments) -> Report:
    shard = shard_from(arguments)
    settings = settings_from(arguments)
    lit = lit_from(arguments, Tools(overrides=programs_from(arguments)), settings)
    baseline = baseline_from(arguments, settings)
    found = selected(arguments, settings, lit, for_verdict=True)
    rules = _our_rules() if owes_coverage(lit, found.tests) else []
    # A baseline has the cells that are not checked today, so another is a new problem.
    strict = bool(baseline) if settings.strict is None else settings.strict
    if arguments.given["strict"]:
        strict = arguments.flag("strict")
    demands = Demands(
        lit.options, strict, Policy(settings.compilers), settings.skip, settings.ignore
    )
    report = run_gate(
        found, demands, baseline, rules, shard, cache_from(arguments), jobs_from(arguments)
    )
    if baseline and baseline.is_rewritten:
        show(f"Wrote {baseline.file}.\n")
    return report


def _our_rules() -> list[str]:
    from harness.backend import all_rules

    return [rule.name for rule in all_rules()]
