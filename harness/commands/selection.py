"""The options that `audit` and `gate` share: which tests to look at, and which faults are known."""

from __future__ import annotations

import os
from pathlib import Path

from harness.audit.baseline import Baseline
from harness.commands.settings import Settings
from harness.commands.suite_options import default_paths
from harness.errors import Error
from harness.git import changed_since
from harness.options import Arguments, Option
from harness.runner.discovery import Found, discover, touched
from harness.runner.lit_adapter import Lit, config_file, first_run_line

SELECTION = [
    Option("baseline", "Fail only on what this file does not have", "FILE"),
    Option("write-baseline", "Record in this file what there is today", "FILE"),
    Option("changed", "Look only at the tests that this branch has touched since REV", "REV"),
    Option("touched", "Look only at the tests that a change to the named files touches"),
]


def selected(arguments: Arguments, settings: Settings, lit: Lit, takes_strays: bool) -> Found:
    paths, revision = arguments.positional, arguments.value("changed")
    if arguments.flag("touched"):
        if revision:
            raise Error("--changed and --touched cannot go together")
        files = list(map(Path, paths))
        if missing := next((file for file in files if not file.is_file()), None):
            raise Error(f"{missing}: --touched takes files, and there is no such one")
        suites = {os.path.relpath(config.parent) for config in map(config_file, files) if config}
        strays = [
            str(f) for f in files if takes_strays and not config_file(f) and first_run_line(f)
        ]
        return touched(
            discover(lit, settings.paths or [*sorted(suites), *strays], takes_strays), files
        )
    found = discover(lit, paths or settings.paths or default_paths(), takes_strays)
    if arguments.given["changed"]:
        return touched(found, changed_since(revision))
    return found


def baseline_from(arguments: Arguments, settings: Settings) -> Baseline | None:
    if target := arguments.value("write-baseline"):
        if arguments.given["baseline"]:
            raise Error("--baseline and --write-baseline cannot go together")
        return Baseline(output_file(target), is_rewritten=True)
    source = arguments.value("baseline", settings.baseline)
    return Baseline(Path(source)) if source else None


def output_file(text: str) -> Path:
    """To be asked for before the work, so that none is done in vain."""
    if not Path(text).parent.is_dir():
        raise Error(f"{text}: its folder does not exist")
    return Path(text)
