"""usage: harness gate [OPTION...] [FILE|FOLDER...]
       harness gate --merge [OPTION...] REPORT.json...

Decide whether a change may be merged: run lit, the audit, update --check, verify and, for our
backend, rule coverage. Exits with 0 to merge, 1 for findings, and 2 if it could not run.
"""

import re
from pathlib import Path

from harness.commands.suite_options import (
    BINARIES,
    JOBS,
    PARAMETER,
    default_paths,
    jobs_from,
    lit_from,
    programs_from,
)
from harness.errors import Error
from harness.files import encode, write_atomically
from harness.gate import render
from harness.gate.report import Report, merged, read_report
from harness.gate.run import owes_coverage, run_gate
from harness.gate.stages import Settings
from harness.messages import is_on_github, show
from harness.options import Arguments, Option, parse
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
    Option("timeout", f"Seconds after which a test has failed ({DEFAULT_TIMEOUT})", "N"),
    PARAMETER,
    *BINARIES,
    JOBS,
]


def main(words: list[str]) -> int:
    arguments = parse(__doc__, OPTIONS, words)
    outputs = {
        Path(path): write for name, write in _WRITERS.items() for path in arguments.given[name]
    }
    for path in outputs:
        if not path.parent.is_dir():
            raise Error(f"{path}: its folder does not exist")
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
    return merged([read_report(Path(path)) for path in arguments.positional])


def _run(arguments: Arguments) -> Report:
    shard = re.fullmatch(r"(\d+)/(\d+)", arguments.value("shard", "1/1"))
    if not shard or not 1 <= int(shard[1]) <= int(shard[2]):
        raise Error("--shard takes K/N, with K from 1 to N")
    lit = lit_from(arguments, Tools(overrides=programs_from(arguments)))
    suite = lit.discover(arguments.positional or default_paths())
    rules = _our_rules() if owes_coverage(lit, suite) else []
    settings = Settings(arguments.flag("strict"), lit.options)
    return run_gate(suite, settings, rules, (int(shard[1]), int(shard[2])), jobs_from(arguments))


def _our_rules() -> list[str]:
    from harness.backend import all_rules

    return [rule.name for rule in all_rules()]
