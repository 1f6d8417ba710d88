"""usage: harness verify [OPTION...] FILE|FOLDER...

Run each function, and what each RUN line's compiler makes of it, on the same inputs and compare.
Exits with 1 if any differs, and with 2 if a tool failed or nothing at all could be checked.
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from harness.commands.suite_options import TOOL_OPTIONS, jobs_from, show, tools_from
from harness.errors import Error, unknown_name
from harness.options import Arguments, Option, parse
from harness.suite.compilation import compiling_commands
from harness.suite.discovery import project_tools
from harness.suite.parallel import in_parallel
from harness.suite.testfile import RunLine, TestFile, find_tests
from harness.verify.cells import Cell, Request, verify_line
from harness.verify.inputs import DEFAULT_COUNT
from harness.verify.judge import Trials, Verdict

ERROR_STATUS = 2
OPTIONS = [
    Option("asm", "Judge this assembly, for a file with one RUN line", "FILE"),
    Option("function", "Verify only this function", "NAME"),
    Option("run-line", "Verify only the RUN line that starts on this line of the file", "N"),
    Option("inputs", f"How many inputs to try on each function ({DEFAULT_COUNT})", "N"),
    Option("seed", "Try other inputs (0)", "N"),
    Option("strict", "Exit with 2 if any function is not checked"),
    Option("verbose", "Also list the functions that agree", alias="v"),
    *TOOL_OPTIONS,
]
_REPLAYED = ("asm", "inputs", "seed")


def main(words: list[str]) -> int:
    arguments = parse(__doc__, OPTIONS, words)
    if not arguments.positional:
        raise Error("name the files or folders to verify")
    trials = Trials(
        int(arguments.value("inputs", str(DEFAULT_COUNT))), int(arguments.value("seed", "0"))
    )
    if not trials.count:
        raise Error("--inputs must be at least 1")
    assembly = Path(arguments.value("asm")).read_bytes() if arguments.value("asm") else None
    request = Request(tools_from(arguments), trials, arguments.value("function"), assembly)
    replay = [f"--{name}={value}" for name in _REPLAYED for value in arguments.given[name]]
    replay += request.tools.options

    counts, errors = Counter[Verdict](), 0
    jobs = [
        (path, run, replace(request, tools=project_tools(path, request.tools)))
        for path, run in _lines(arguments)
    ]
    for outcome in in_parallel(_verify, jobs, "Verifying", jobs_from(arguments)):
        if isinstance(outcome, str):
            show(outcome, sys.stderr)
            errors += 1
            continue
        for cell in outcome:
            counts[cell.verdict] += 1
            if cell.verdict is not Verdict.AGREES or arguments.flag("verbose"):
                show(cell.report(replay))
    agree, differ, unchecked = (counts[verdict] for verdict in Verdict)
    failed = f"; {errors} RUN line{'s' * (errors > 1)} could not be run" if errors else ""
    show(f"{agree} agree, {differ} differ, {unchecked} not checked{failed}\n")
    if differ:
        return 1
    return ERROR_STATUS if errors or not agree or (unchecked and arguments.flag("strict")) else 0


def _lines(arguments: Arguments) -> list[tuple[Path, RunLine]]:
    tests = list(map(TestFile, find_tests(arguments.positional)))
    if function := arguments.value("function"):
        known = [name for test in tests for name in test.functions]
        if function not in known:
            raise unknown_name("function", function, known)
        tests = [test for test in tests if function in test.functions]
    lines, only = [], int(arguments.value("run-line", "0"))
    for test in tests:
        runs = [run for run in test.run_lines if compiling_commands(run)]
        lines += [(test.path, run) for run in runs if not only or only in run.lines]
        if not runs:
            show(f"{test.path}: left out: no RUN line compiles it with opt or llc\n", sys.stderr)
    if only and not lines:
        raise Error(f"line {only} is not a RUN line with opt or llc")
    compilers = [compiling_commands(run)[-1].program for _, run in lines]
    if arguments.value("asm") and compilers != ["llc"]:
        raise Error("--asm needs exactly one RUN line, with llc; --run-line can choose it")
    return lines


def _verify(job: tuple[Path, RunLine, Request]) -> list[Cell] | str:
    path, run, request = job
    try:
        return verify_line(TestFile(path), run, request)
    except Error as error:
        return error.render(str(path))
