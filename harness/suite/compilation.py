"""What goes into the compiler of a RUN line and what comes out, whatever the line does next."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass

from harness.files import decode
from harness.suite.testfile import COMPILERS, Command, RunLine, TestFile
from harness.suite.tools import Tools

_FIRING = re.compile(r"^rule (\w+) fired in @(.*)", re.MULTILINE)
_NO_CODE = ("stop-after", "stop-before", "run-pass", "x")


@dataclass(frozen=True)
class Compilation:
    compiler: Command  # the last one in the pipeline
    input: bytes  # of the first one
    output: bytes
    messages: bytes = b""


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


def compile_line(
    test: TestFile, run: RunLine, tools: Tools, output: bytes | None = None, *options: str
) -> Compilation:
    """With `output`, no compiler runs. The options are for each compiler that is ours."""
    commands = compiling_commands(run)
    commands[-1] = _to_standard_output(commands[-1])
    first = next(n for n, command in enumerate(commands) if command.program in COMPILERS)
    data = tools.output(test, run, commands[:first])
    source, messages = tools.input_of(commands[first], test.path, data), b""
    for command in commands[first:] if output is None else ():
        if command.program in COMPILERS and tools.is_ours(command.program):
            command = Command((*command.words, *options), command.redirects)
        finished = tools.succeed(test, run, command, data)
        data, messages = finished.stdout, messages + finished.stderr
    return Compilation(commands[-1], source, data if output is None else output, messages)


def fired_rules(test: TestFile, run: RunLine, tools: Tools) -> dict[str, list[str]]:
    """For each function, the rules that fire in it, in the order of their first firing."""
    messages = compile_line(test, run, tools, None, "--trace-rules").messages
    fired: dict[str, dict[str, None]] = defaultdict(dict)
    for rule, function in _FIRING.findall(decode(messages)):
        fired[function.strip('"')][rule] = None
    return {function: list(rules) for function, rules in fired.items()}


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
    return Command((*words, *["-o", "-"] * names_a_file), redirects)
