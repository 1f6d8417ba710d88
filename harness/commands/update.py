"""usage: harness update [OPTION...] FILE|FOLDER...

Generate the CHECK lines of tests from what their RUN lines print, in LLVM's format.
Exits with 1 if a file could not be updated or, with --check, is stale.
"""

import sys
from collections import Counter
from functools import partial

from harness.commands.suite_options import TOOL_OPTIONS, jobs_from, lit_from, tools_from
from harness.errors import Error
from harness.messages import show
from harness.options import Option, parse
from harness.runner.parallel import in_parallel
from harness.runner.testfile import find_tests
from harness.update.header import NEW_FILE_VERSION, VERSIONS
from harness.update.updater import Request, State, propose, write

OPTIONS = [
    Option("check", "Write nothing; print a diff for each stale file"),
    Option("force", "Replace hand-written checks"),
    Option("no-verify", "Record the output even if it does not compute what the IR says"),
    Option("fix-prefixes", "Add prefixes to RUN lines that need them"),
    Option("function", "Update only this function", "NAME"),
    Option("function-signature", "Check signatures even in version 1"),
    Option(
        "version",
        f"The format's version: by default the file's own, or {NEW_FILE_VERSION} for a new one",
        choices=tuple(map(str, VERSIONS)),
    ),
    *TOOL_OPTIONS,
]


def main(words: list[str]) -> int:
    arguments = parse(__doc__, OPTIONS, words)
    if not arguments.positional:
        raise Error("name the files or folders to update")
    lit, only_checks = lit_from(arguments, tools_from(arguments)), arguments.flag("check")
    request = Request(
        version=int(arguments.value("version", "0")),
        function_signature=arguments.flag("function-signature"),
        function=arguments.value("function"),
        force=arguments.flag("force"),
        fix_prefixes=arguments.flag("fix-prefixes"),
        verify=not (only_checks or arguments.flag("no-verify")),
        options=lit.options,
    )
    tests = list(map(lit.test_for, find_tests(arguments.positional)))
    work = partial(propose, request=request)
    proposed = in_parallel(work, tests, "Updating", jobs_from(arguments))
    # Only this process writes, so that nothing can once it has ended.
    outcomes = list(proposed if only_checks else map(write, proposed))
    for outcome in outcomes:
        show(outcome.unverified, sys.stderr)
        if outcome.state is State.FAILED:
            show(outcome.detail, sys.stderr)
        elif outcome.state is State.SKIPPED:
            show(f"{outcome.path}: left alone: {outcome.detail}\n", sys.stderr)
        elif outcome.state is not State.CURRENT:
            show(outcome.detail or f"{outcome.path}: updated\n")
    counts = Counter(outcome.state for outcome in outcomes)
    show(
        ", ".join(f"{counts[state]} {state.value}" for state in State if counts[state]) + "\n",
        sys.stderr,
    )
    return int(bool(counts[State.FAILED] or counts[State.STALE]))
