"""usage: harness diff [OPTION...] [FILE|FOLDER...]

Show, function by function, how the compiler's output for the tests changes: with a rule, since a
revision, or from one binary to another. It writes nothing.
Exits with 2 if it could not compare, and with --expect-same, with 1 if anything changed.
"""

import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.commands.selection import tests_to_run
from harness.commands.suite_options import (
    TOOL_OPTIONS,
    default_paths,
    jobs_from,
    lit_from,
    programs_from,
    read_arguments,
    settings_from,
    tools_from,
)
from harness.diff import revisions
from harness.diff.changes import Change, changes
from harness.errors import Error
from harness.messages import counted, show
from harness.options import Arguments, Option
from harness.runner import lifetime
from harness.runner.command import COMPILERS
from harness.runner.lit_adapter import LitTest
from harness.runner.parallel import in_parallel
from harness.runner.tools import Tools, program

ERROR_STATUS = 2
OPTIONS = [
    Option("base", "Compare the backend at this git revision with the working tree's", "REV"),
    Option("base-opt-binary", "The opt from before the change", "PROGRAM"),
    Option("base-llc-binary", "The llc from before the change", "PROGRAM"),
    Option("base-tool", "What the program of this name in RUN lines was before", "NAME=PROGRAM"),
    Option("expect-same", "Exit with 1 if anything changed"),
    *TOOL_OPTIONS,
]


def main(words: list[str]) -> int:
    arguments = read_arguments(__doc__, OPTIONS, words)
    settings = settings_from(arguments)
    lit = lit_from(arguments, Tools(overrides=programs_from(arguments)), settings)
    paths = arguments.positional or settings.paths or default_paths()
    tests = tests_to_run(lit, paths)
    with tempfile.TemporaryDirectory(dir=lifetime.scratch()) as folder:
        work = partial(_compare, *_sides(arguments, Path(folder)))
        compared = in_parallel(work, tests, "Comparing", jobs_from(arguments))
        outcomes = list[Change | str]()
        for test, own in zip(tests, compared, strict=True):
            show("" if own else f"{test.path}: left out: nothing in it to compare\n", sys.stderr)
            outcomes += own
    errors = [each for each in outcomes if isinstance(each, str)]
    show("".join(errors), sys.stderr)
    found = [each for each in outcomes if isinstance(each, Change)]
    changed = [change for change in found if change.diff]
    for change in changed:
        heading = f"{change.place}: {change.subject}"
        if change.before or change.after:
            heading += f": {change.before} -> {change.after} instructions"
        show(f"{heading}\n{change.diff}\n")
    if not (found or errors):
        names = [*programs_from(arguments, "base-"), *_base_tools(arguments)] or COMPILERS
        raise Error(
            f"there is nothing to compare: in {counted(len(tests), 'test')}, no RUN line runs "
            f"{' or '.join(names)} for its output; --base-tool NAME=PROGRAM compares any program"
        )
    counts = f"{sum(c.before for c in found)} -> {sum(c.after for c in found)} instructions"
    show(f"{len(changed)} changed, {len(found) - len(changed)} the same; {counts}\n")
    if changed and arguments.flag("expect-same"):
        return 1
    return ERROR_STATUS if errors else 0


def _base_tools(arguments: Arguments) -> dict[str, list[str]]:
    pairs = [text.partition("=") for text in arguments.given["base-tool"]]
    if not all(name and text for name, _, text in pairs):
        raise Error("--base-tool takes NAME=PROGRAM")
    return {name: program(text) for name, _, text in pairs}


def _sides(arguments: Arguments, folder: Path) -> tuple[Tools, Tools]:
    tools = tools_from(arguments)
    earlier = programs_from(arguments, "base-") | _base_tools(arguments)
    if sum(map(bool, (tools.disabled_rules, arguments.value("base"), earlier))) != 1:
        raise Error("say what to compare with: --disable-rule, --base, or the earlier programs")
    if tools.disabled_rules:
        return tools, replace(tools, disabled_rules=())
    if not earlier:
        root = revisions.repository()
        revisions.export(root, arguments.value("base"), folder)
        earlier = revisions.backend_in(folder)
        if not Path(__file__).is_relative_to(root):  # we are an installed copy
            tools = replace(tools, overrides={**revisions.backend_in(root), **tools.overrides})
    return replace(tools, overrides={**tools.overrides, **earlier}), tools


def _compare(before: Tools, after: Tools, test: LitTest) -> list[Change | str]:
    try:
        found = list(changes(test, before, after))
    except Error as error:
        found = [error]
    return [each.render(str(test.path)) if isinstance(each, Error) else each for each in found]
