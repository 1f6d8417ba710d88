"""usage: harness update [OPTION...] FILE|FOLDER...

Generate the CHECK lines of tests from what their RUN lines print: IR, assembly and MIR in LLVM's
formats, MLIR, or any text.
Exits with 1 if a file could not be updated or, with --check, is stale.
"""

import sys
from collections import Counter
from functools import partial

from harness.cache import Cache
from harness.commands.selection import FAILED, only_failed, tests_to_run
from harness.commands.suite_options import (
    NO_CACHE,
    PROOF_BUDGET,
    TOOL_OPTIONS,
    cache_from,
    default_paths,
    jobs_from,
    lit_from,
    proof_budget_from,
    read_arguments,
    settings_from,
    tools_from,
)
from harness.dialects.format import CheckFormat
from harness.errors import Error
from harness.markup import printable
from harness.messages import show
from harness.options import Arguments, Option
from harness.runner.parallel import in_parallel
from harness.update import header
from harness.update.updater import Outcome, State, UpdateRequest, propose, propose_settled, write

OPTIONS = [
    Option("check", "Write nothing; print a diff for each stale file"),
    Option("force", "Replace hand-written checks"),
    Option("no-verify", "Record the output even if it does not compute what the IR says"),
    Option("fix-prefixes", "Add prefixes to RUN lines that need them"),
    Option("function", "Update only this function", "NAME"),
    FAILED,
    Option("verbose", "List the cells that could not be checked", alias="v"),
    *header.RECORDED,
    PROOF_BUDGET,
    NO_CACHE,
    *TOOL_OPTIONS,
]


def main(words: list[str]) -> int:
    # As in LLVM, --check-globals need not have a value.
    words = [
        f"{word}=all" if word == "--check-globals" and following not in header.GLOBALS else word
        for word, following in zip(words, [*words[1:], ""])
    ]
    arguments = read_arguments(__doc__, OPTIONS, words)
    settings, only_checks = settings_from(arguments), arguments.flag("check")
    paths = arguments.positional or settings.paths
    if not (paths or arguments.flag("failed")):
        raise Error("name the files or folders to update")
    lit = lit_from(arguments, tools_from(arguments), settings)
    verifies = not (only_checks or arguments.flag("no-verify"))
    request = UpdateRequest(
        format=_format(arguments),
        function=arguments.value("function"),
        force=arguments.flag("force"),
        fix_prefixes=arguments.flag("fix-prefixes"),
        verify=verifies,
        cache=cache_from(arguments) if verifies else Cache(),
        options=lit.options,
        proof_budget=proof_budget_from(arguments),
    )
    tests = tests_to_run(lit, paths or default_paths())
    tests = only_failed(tests) if arguments.flag("failed") else tests
    work = partial(propose if only_checks else propose_settled, request=request)
    proposed = in_parallel(work, tests, "Updating", jobs_from(arguments))
    # Only this process writes, so that nothing can once it has ended.
    outcomes = list(proposed if only_checks else map(write, proposed))
    for outcome in outcomes:
        show(outcome.notes, sys.stderr)
        name = printable(str(outcome.path)).replace("\n", "\\n")
        if outcome.state is State.FAILED:
            show(outcome.detail, sys.stderr)
        elif outcome.state is State.SKIPPED:
            show(f"{name}: left alone: {outcome.detail}\n", sys.stderr)
        elif outcome.state is not State.CURRENT:
            show(outcome.detail or f"{name}: updated\n")
    show(_unchecked(outcomes, arguments.flag("verbose")), sys.stderr)
    counts = Counter(outcome.state for outcome in outcomes)
    show(
        ", ".join(f"{counts[state]} {state.value}" for state in State if counts[state]) + "\n",
        sys.stderr,
    )
    return int(bool(counts[State.FAILED] or counts[State.STALE]))


def _unchecked(outcomes: list[Outcome], is_verbose: bool) -> str:
    if not (cells := [cell for outcome in outcomes for cell in outcome.unchecked]):
        return ""
    from harness.verify.reports import commonest
    from harness.verify.suite.cells import reasons

    if is_verbose:
        return "".join(cell.report() for cell in cells)
    return "".join(f"{line}\n" for line in (*commonest(reasons(cells)), "--verbose lists them"))


def _format(arguments: Arguments) -> CheckFormat:
    given = [
        (option.name, value if option.value else "")
        for option in header.RECORDED
        for value in arguments.given[option.name]
        if option.value or arguments.flag(option.name)
    ]
    return header.checked(CheckFormat(tuple(given)))
