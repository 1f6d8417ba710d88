"""usage: harness review [OPTION...] [FILE|FOLDER...]

Compare the recorded checks with what the compiler prints now, worst first. On a terminal, walk
through the diffs, and write the checks of those functions that you accept.
Exits with 1 if a change is left or a test fails, and with 2 if it could not compare.
"""

import sys
from pathlib import Path

from harness import git
from harness.commands.reports import REVIEW_OPTIONS, ReviewFiles, remove_earlier
from harness.commands.selection import FAILED, only_failed, tests_to_run
from harness.commands.settings import Settings
from harness.commands.suite_options import (
    NO_CACHE,
    TOOL_OPTIONS,
    build_from,
    cache_from,
    default_paths,
    jobs_from,
    lit_from,
    parameters_from,
    read_arguments,
    settings_from,
    tools_from,
)
from harness.errors import Error
from harness.messages import show
from harness.options import Arguments, Option
from harness.review import render, walk
from harness.review.changes import Review
from harness.review.proposals import proposals, review_of
from harness.review.revision import review_since
from harness.runner.discovery import discover
from harness.runner.lit_adapter import Lit

ERROR_STATUS = 2
_FOR_A_RUN = ("failed", "opt-binary", "llc-binary", "disable-rule")
OPTIONS = [
    Option("base", "Compare the checks at this git revision with today's, and run nothing", "REV"),
    *REVIEW_OPTIONS,
    FAILED,
    NO_CACHE,
    *TOOL_OPTIONS,
]


def main(words: list[str]) -> int:
    remove_earlier(words, (option.name for option in REVIEW_OPTIONS))
    arguments = read_arguments(__doc__, OPTIONS, words)
    settings, files = settings_from(arguments), ReviewFiles(arguments)
    paths = list(arguments.positional or settings.paths or default_paths())
    if arguments.given["base"]:
        files.write(review := _since_base(arguments, settings, paths))
        show(render.text(review))
        return 0
    lit = lit_from(arguments, tools_from(arguments), settings)
    tests = tests_to_run(lit, paths)
    tests = only_failed(tests) if arguments.flag("failed") else tests
    found = proposals(tests, lit.options, cache_from(arguments), jobs_from(arguments))
    files.write(review := review_of(found))
    if not (review.changes and walk.is_possible()):
        show(render.text(review))
        if review.changes:
            hint = "No test was written. On a terminal you can accept each change"
            show(f"\n{hint}; `harness update` takes all.\n", sys.stderr)
        return int(bool(review.changes or review.concerns)) if review.tests else ERROR_STATUS
    (own := walk.Walk(review, found)).run()
    is_doubtful = any(each.opinion.is_mismatch for each in review.changes)
    return int(own.accepted < len(review.changes) or bool(review.concerns) or is_doubtful)


def _since_base(arguments: Arguments, settings: Settings, paths: list[str]) -> Review:
    if other := next((name for name in _FOR_A_RUN if arguments.given[name]), ""):
        raise Error(f"--base runs nothing, so it cannot go with --{other}")
    tools, build = settings.tools, build_from(arguments, settings)
    lit = Lit(parameters_from(arguments), tools, only_reads=True, build=build)
    scope = {path: lit.source(lit.in_build(Path(path))) for path in paths}
    present = [path for path, source in scope.items() if source.exists()]
    folder = scope[present[0]] if present else Path()
    commit = git.commit_named(arguments.value("base"), folder)
    for path in scope.keys() - present:
        if not git.has_at(commit, Path(path)):
            raise Error(f"{path}: No such file or directory")
    tests = discover(lit, present, for_verdict=False).tests
    return review_since(commit, tests, list(scope.values()))
