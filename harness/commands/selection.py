"""Which tests a command looks at, and for `audit` and `gate`, which faults are known."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from harness.audit.baseline import Baseline
from harness.commands.reports import output_file
from harness.commands.settings import Settings
from harness.commands.suite_options import default_paths
from harness.errors import Error
from harness.git import changed_since
from harness.messages import counted, show
from harness.options import Arguments, Option
from harness.runner.command import COMPILERS
from harness.runner.discovery import Found, discover, suites_in
from harness.runner.lit_adapter import (
    Lit,
    LitTest,
    config_file,
    failed_last,
    first_run_line,
    read_script,
)
from harness.runner.tools import is_ours
from harness.runner.touched import touched

SELECTION = [
    Option("baseline", "Fail only on what this file does not have", "FILE"),
    Option("write-baseline", "Record in this file what there is today", "FILE"),
    Option("changed", "Look only at the tests that this branch has touched since REV", "REV"),
    Option("touched", "Look only at the tests that a change to the named files touches"),
]
FAILED = Option("failed", "Take only the tests that failed when the gate or lit last ran them")


def only_failed(tests: Sequence[LitTest]) -> list[LitTest]:
    """None is an error, as a run of no test must not pass for a green one."""
    if failed := failed_last(tests):
        return failed
    raise Error(f"of {counted(len(tests), 'test')}, none failed when the gate or lit last ran it")


def tests_to_run(lit: Lit, paths: Sequence[str]) -> list[LitTest]:
    """For a command that gives no verdict of lit's. It says what it leaves out or makes up."""
    found = discover(lit, paths, for_verdict=False)
    for path in found.uncollected:
        show(f"{path}: left out: lit does not collect it\n", sys.stderr)
    if not found.tests:
        raise Error("lit collects no test here")
    strays = {test.path: _stand_ins(test) for test in found.tests if test.is_stray}
    if names := sorted({name for own in strays.values() for name in own}):
        first, *others = (path for path, own in strays.items() if own)
        subject = f"this file and {len(others)} more are" if others else "this file is"
        tools = " and ".join(names)
        show(f"{first}: note: {subject} in no lit suite, so we use our own {tools}\n", sys.stderr)
    return found.tests


def _stand_ins(test: LitTest) -> set[str]:
    with suppress(Error):  # running it will say why
        compilers = (site for site in read_script(test).sites if site.name in COMPILERS)
        return {s.name for s in compilers if is_ours(test.program(s.name, s.written, test.tools))}
    return set()


def selected(arguments: Arguments, settings: Settings, lit: Lit, for_verdict: bool) -> Found:
    paths, revision = arguments.positional, arguments.value("changed")
    if arguments.flag("touched"):
        if revision:
            raise Error("--changed and --touched cannot go together")
        files = list(map(Path, paths))
        if missing := next((file for file in files if not file.is_file()), None):
            raise Error(f"{missing}: --touched takes files, and there is no such one")
        found = discover(lit, settings.paths or _suites_near(lit, files, for_verdict), for_verdict)
    else:
        found = discover(lit, paths or settings.paths or default_paths(), for_verdict)
        if not revision:
            return found
        files = changed_since(revision)
    return touched(found, files, common_files(arguments, settings))


def common_files(arguments: Arguments, settings: Settings) -> list[Path]:
    """Those that bear on every test."""
    baseline = arguments.value("baseline", settings.baseline)
    return [Path(each) for each in (baseline, settings.file) if each]


def _suites_near(lit: Lit, files: Sequence[Path], for_verdict: bool) -> list[str]:
    """Those that the files are in. One that is in none may matter to any."""
    configs = {file: config_file(lit.in_build(file)) for file in files}
    suites = {config.parent for config in configs.values() if config}
    others = [file for file, config in configs.items() if not config]
    if others:
        suites.update(suites_in(lit, lit.in_build(Path(*default_paths()))))
    strays = [] if for_verdict else [str(file) for file in others if first_run_line(file)]
    return [*sorted(map(os.path.relpath, suites)), *strays]


def baseline_from(arguments: Arguments, settings: Settings) -> Baseline | None:
    if target := arguments.value("write-baseline"):
        if arguments.given["baseline"]:
            raise Error("--baseline and --write-baseline cannot go together")
        return Baseline(output_file(target), is_rewritten=True)
    source = arguments.value("baseline", settings.baseline)
    return Baseline(Path(source)) if source else None
