"""usage: harness diff [OPTION...] [FILE|FOLDER...]

Show, function by function, how the compiler's output for the tests changes: with a rule, since a
revision, or from one build of a program or a plugin to another. It writes no test.
Exits with 2 if it could not compare, and with --expect-same, with 1 if anything changed.
"""

import os
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.commands.reports import REVIEW_OPTIONS, ReviewFiles, remove_earlier
from harness.commands.selection import tests_to_run
from harness.commands.suite_options import (
    NO_CACHE,
    TOOL_OPTIONS,
    cache_from,
    default_paths,
    jobs_from,
    lit_from,
    programs_from,
    read_arguments,
    settings_from,
    tools_from,
)
from harness.diff import revisions
from harness.diff.changes import Comparison, Sides, comparison
from harness.errors import Error
from harness.messages import counted, show
from harness.options import Arguments, Option
from harness.review import render
from harness.review.changes import Concern, Kind, Review
from harness.runner import lifetime
from harness.runner.command import COMPILERS, JUDGED, usual_name
from harness.runner.parallel import in_parallel
from harness.runner.tools import Tools, program

ERROR_STATUS = 2
OPTIONS = [
    Option("base", "Compare the backend at this git revision with the working tree's", "REV"),
    Option("base-opt-binary", "The opt from before the change", "PROGRAM"),
    Option("base-llc-binary", "The llc from before the change", "PROGRAM"),
    Option("base-tool", "What the program of this name in RUN lines was before", "NAME=PROGRAM"),
    Option("base-plugin", "The plugin from before the change", "FILE"),
    Option("expect-same", "Exit with 1 if anything changed"),
    *REVIEW_OPTIONS,
    NO_CACHE,
    *TOOL_OPTIONS,
]


def main(words: list[str]) -> int:
    remove_earlier(words, (option.name for option in REVIEW_OPTIONS))
    arguments = read_arguments(__doc__, OPTIONS, words)
    settings, files = settings_from(arguments), ReviewFiles(arguments)
    lit = lit_from(arguments, Tools(overrides=programs_from(arguments)), settings)
    tests = tests_to_run(lit, arguments.positional or settings.paths or default_paths())
    with tempfile.TemporaryDirectory(dir=lifetime.scratch()) as folder:
        sides, cache = _sides(arguments, Path(folder)), cache_from(arguments)
        work = partial(comparison, sides=sides, options=lit.options, cache=cache)
        compared = list(in_parallel(work, tests, "Comparing", jobs_from(arguments)))
    review = Review()
    for test, own in zip(tests, compared):
        show("".join(error.render(str(test.path)) for error in own.errors), sys.stderr)
        review.changes += own.changes
        review.concerns += own.concerns
        review.concerns += (Concern(str(test.path), 0, "error", e.message) for e in own.errors)
        if own.cells or own.concerns or own.errors:
            review.tests += 1
        else:
            show(f"{test.path}: left out: nothing in it to compare\n", sys.stderr)
    if not review.tests:
        raise _nothing_to_compare(arguments, len(tests))
    files.write(review)
    is_changed = any(own.changes or own.concerns for own in compared)
    show(f"{render.text(review)}\n" * is_changed + _totals(compared))
    if is_changed and arguments.flag("expect-same"):
        return 1
    return ERROR_STATUS if any(own.errors for own in compared) else 0


def _totals(compared: list[Comparison]) -> str:
    """Over all cells."""
    cells = [variant for own in compared for _, variant in own.cells]
    same = sum(each.kind is Kind.UNCHANGED for each in cells)
    changed = len(cells) - same + sum(len(own.concerns) for own in compared)
    before = sum(each.before.instructions for each in cells if each.before)
    after = sum(each.after.instructions for each in cells if each.after)
    return f"{changed} changed, {same} the same; {before} -> {after} instructions\n"


def _nothing_to_compare(arguments: Arguments, tests: int) -> Error:
    lead = f"there is nothing to compare: in {counted(tests, 'test')}, no RUN line"
    if arguments.given["base-plugin"]:
        return Error(f"{lead} loads a plugin")
    names = [*programs_from(arguments, "base-"), *_base_tools(arguments)] or COMPILERS
    hint = "--base-tool NAME=PROGRAM compares any program"
    return Error(f"{lead} runs {' or '.join(names)} for its output; {hint}")


def _base_tools(arguments: Arguments) -> dict[str, list[str]]:
    pairs = [text.partition("=") for text in arguments.given["base-tool"]]
    if not all(name and text for name, _, text in pairs):
        raise Error("--base-tool takes NAME=PROGRAM")
    usual = {name: usual_name(name) for name, _, _ in pairs if usual_name(name) in JUDGED}
    return {usual.get(name, name): program(text) for name, _, text in pairs}


def _sides(arguments: Arguments, folder: Path) -> Sides:
    tools = tools_from(arguments)
    earlier = programs_from(arguments, "base-") | _base_tools(arguments)
    plugin = arguments.value("base-plugin")
    if sum(map(bool, (tools.disabled_rules, arguments.value("base"), earlier or plugin))) != 1:
        raise Error(
            "say what to compare with: --disable-rule, --base, or the earlier programs or plugin"
        )
    if plugin and not Path(plugin).is_file():
        raise Error(f"{plugin}: there is no such plugin")
    if tools.disabled_rules:
        return Sides(tools, replace(tools, disabled_rules=()))
    if arguments.given["base"]:
        root = revisions.repository()
        revisions.export(root, arguments.value("base"), folder)
        earlier = revisions.backend_in(folder)
        if not Path(__file__).is_relative_to(root):  # we are an installed copy
            tools = replace(tools, overrides={**revisions.backend_in(root), **tools.overrides})
    before = replace(tools, overrides={**tools.overrides, **earlier})
    return Sides(before, tools, plugin and os.path.abspath(plugin))
