"""What goes into the compiler of a RUN line and what comes out, whatever the line does next."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from harness.suite.testfile import COMPILERS, Command, RunLine, TestFile
from harness.suite.tools import Tools

_NO_CODE = ("stop-after", "stop-before", "run-pass", "x")


@dataclass(frozen=True)
class Compilation:
    compiler: Command  # the last one in the pipeline
    input: bytes  # of the first one
    output: bytes
    # With tracing tools, the rules that fired in each function, in the order of first firing.
    fired: Mapping[str, Collection[str]]


def compiling_commands(run: RunLine) -> list[Command]:
    """The pipeline up to its last compiler, unless that is meant to fail or writes no code."""
    for pipeline in run.pipelines:
        programs = [command.program for command in pipeline]
        ends = [number for number, program in enumerate(programs) if program in COMPILERS]
        if ends and "not" not in programs[: ends[-1]]:
            last = pipeline[ends[-1]]
            if all(last.option(name) is None for name in _NO_CODE):
                return pipeline[: ends[-1] + 1]
    return []


def first_compiler(commands: list[Command]) -> int:
    return next(n for n, command in enumerate(commands) if command.program in COMPILERS)


def compile_line(
    test: TestFile, run: RunLine, tools: Tools, output: bytes | None = None
) -> Compilation:
    """With `output`, no compiler runs."""
    commands = compiling_commands(run)
    commands[-1] = _to_standard_output(commands[-1])
    first = first_compiler(commands)
    data = tools.output(test, run, commands[:first])
    source = tools.input_of(commands[first], test.path, data)
    fired: dict[str, dict[str, None]] = defaultdict(dict)
    for command in commands[first:] if output is None else ():
        finished = tools.succeed(test, run, command, data)
        data = finished.stdout
        for rule, function in finished.firings:
            fired[function][rule] = None
    return Compilation(commands[-1], source, data if output is None else output, dict(fired))


def _to_standard_output(command: Command) -> Command:
    """The command as it would be if it wrote its code, and nothing else, to standard output."""
    words, remaining = [], iter(command.words)
    for word in remaining:
        name, equals, _ = word.lstrip("-").partition("=")
        if word[:1] != "-" or name not in ("o", "filetype", "disable-output"):
            words.append(word)
        elif not equals and name != "disable-output":
            next(remaining, None)
    redirects = tuple(redirect for redirect in command.redirects if redirect[0] == "<")
    names_a_file = command.program == "llc" and any(word.startswith("%") for word in words)
    is_as_wanted = command.option("o") == "-" and len(words) == len(command.words) - 2
    wanted = command.words if is_as_wanted else (*words, *["-o", "-"] * names_a_file)
    return Command(wanted, redirects)
