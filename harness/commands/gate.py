"""usage: harness gate [OPTION...] [FILE|FOLDER...]
       harness gate --merge [OPTION...] REPORT.json...

Decide whether a change may be merged: run lit, the audit, update --check, verify and, for our
backend, rule coverage. Exits with 0 to merge, 1 for findings, and 2 if it could not run.
"""

import os
import re
import signal
from pathlib import Path

from harness.commands.suite_options import (
    BINARIES,
    JOBS,
    PARAMETER,
    default_paths,
    jobs_from,
    launcher_from,
    programs_from,
    show,
)
from harness.errors import Error
from harness.files import encode, write_atomically
from harness.gate import render
from harness.gate.report import Report, merged, read_report
from harness.gate.run import run_gate
from harness.gate.stages import Settings
from harness.options import Arguments, Option, parse
from harness.suite.discovery import Lit, tools_of
from harness.suite.processes import DEFAULT_TIMEOUT
from harness.suite.tools import Tools

ERROR_STATUS = 2
_WRITERS = {"json": Report.to_json, "junit": render.junit, "markdown": render.markdown}
_WHOLE_LOGS = {"output_limit": str(1 << 30)}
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
    # A CI system that cancels a job terminates it.
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        report = _merge(arguments) if arguments.flag("merge") else _run(arguments)
    finally:
        signal.signal(signal.SIGTERM, earlier)
    for path, write in outputs.items():
        write_atomically(path, encode(write(report)))
    if os.environ.get("GITHUB_ACTIONS") == "true":
        show(render.github_annotations(report))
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
    timeout = int(launcher_from(arguments).timeout or 0)
    parameters = dict(text.partition("=")[::2] for text in arguments.given["D"])
    lit, paths = Lit(_WHOLE_LOGS | parameters, timeout), arguments.positional or default_paths()
    programs = programs_from(arguments)
    if programs and any(tools_of(test.config) for test in lit.discover(paths)):
        raise Error("this suite's lit.cfg.py chooses its tools; try -Dllvm=BINDIR")
    tools = Tools(programs) if programs else None
    settings = Settings(lit, timeout or None, tools, arguments.flag("strict"))
    return run_gate(paths, settings, (int(shard[1]), int(shard[2])), jobs_from(arguments))
