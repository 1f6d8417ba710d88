"""usage: harness diff [OPTION...] [FILE|FOLDER...]

Show, function by function, how the compiler's output for the tests changes: with a rule, since a
revision, or from one binary to another. It writes nothing.
Exits with 2 if it could not compare, and with --expect-same, with 1 if anything changed.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from harness.commands.suite_options import (
    TOOL_OPTIONS,
    default_paths,
    jobs_from,
    programs_from,
    show,
    tools_from,
)
from harness.errors import Error
from harness.gate import difference
from harness.gate.difference import Change
from harness.options import Arguments, Option, parse
from harness.suite.compilation import compiling_commands
from harness.suite.discovery import project_tools
from harness.suite.parallel import in_parallel
from harness.suite.testfile import RunLine, TestFile, find_tests
from harness.suite.tools import Tools

ERROR_STATUS = 2
OPTIONS = [
    Option("base", "Compare the backend at this git revision with the working tree's", "REV"),
    Option("base-opt-binary", "The opt from before the change", "PROGRAM"),
    Option("base-llc-binary", "The llc from before the change", "PROGRAM"),
    Option("expect-same", "Exit with 1 if anything changed"),
    *TOOL_OPTIONS,
]


def main(words: list[str]) -> int:
    arguments = parse(__doc__, OPTIONS, words)
    tests = list(map(TestFile, find_tests(arguments.positional or default_paths())))
    found, errors = list[Change](), 0
    with tempfile.TemporaryDirectory() as folder:
        before, after = _sides(arguments, Path(folder))
        jobs = [
            (test.path, run, project_tools(test.path, before), project_tools(test.path, after))
            for test in tests
            for run in filter(compiling_commands, test.run_lines)
        ]
        for outcome in in_parallel(_compare, jobs, "Comparing", jobs_from(arguments)):
            if isinstance(outcome, str):
                show(outcome, sys.stderr)
                errors += 1
            else:
                found += outcome
    changed = [change for change in found if change.diff]
    for change in changed:
        counts = f": {change.before} -> {change.after} instructions" * bool(
            change.before or change.after
        )
        show(f"{change.place}: {change.subject}{counts}\n{change.diff}\n")
    counts = f"{sum(c.before for c in found)} -> {sum(c.after for c in found)} instructions"
    show(f"{len(changed)} changed, {len(found) - len(changed)} the same; {counts}\n")
    if changed and arguments.flag("expect-same"):
        return 1
    return ERROR_STATUS if errors or not found else 0


def _sides(arguments: Arguments, folder: Path) -> tuple[Tools, Tools]:
    tools, earlier = tools_from(arguments), programs_from(arguments, "base-")
    if sum(map(bool, (tools.disabled_rules, arguments.value("base"), earlier))) != 1:
        raise Error("say what to compare with: one of --disable-rule, --base and --base-llc-binary")
    if tools.disabled_rules:
        return tools, replace(tools, disabled_rules=())
    if not earlier:
        root = difference.repository()
        difference.export(root, arguments.value("base"), folder)
        earlier = difference.backend_in(folder)
        if not Path(__file__).is_relative_to(root):  # we are an installed copy
            tools = replace(tools, programs={**difference.backend_in(root), **tools.programs})
    return replace(tools, programs={**tools.programs, **earlier}), tools


def _compare(job: tuple[Path, RunLine, Tools, Tools]) -> list[Change] | str:
    path, run, before, after = job
    try:
        return list(difference.changes(TestFile(path), run, before, after))
    except Error as error:
        return error.render(str(path))
