"""Rule coverage: for each rule, is there a test that turns red without it?"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.errors import Error
from harness.files import decode, encode
from harness.ir.tokens import unquote
from harness.suite.compilation import compile_line, compiling_commands, first_compiler
from harness.suite.listing import function_spans
from harness.suite.testfile import Command, RunLine, TestFile
from harness.suite.tools import Tools


class Site(NamedTuple):
    """A checked RUN line of a green test."""

    path: Path
    run: RunLine
    input: str  # of its first compiler
    output: str  # of its last
    functions: dict[str, list[str]]  # those that each rule fired in


def sites(test: TestFile, tools: Tools) -> Iterator[Site]:
    for run in test.run_lines:
        if run.compiler and compiling_commands(run) and tools.is_ours(run.compiler.program):
            try:
                compilation = compile_line(test, run, tools)
            except Error:
                continue  # a form of RUN line that only lit can run
            functions = defaultdict(list)
            for function, rules in compilation.fired.items():
                for rule in rules:
                    functions[rule].append(function)
            source, output = decode(compilation.input), decode(compilation.output)
            yield Site(test.path, run, source, output, dict(functions))


def is_needed(rule: str, candidates: Sequence[Site], tools: Tools) -> bool:
    for site in sorted(candidates, key=lambda site: len(site.functions[rule])):
        test, functions = TestFile(site.path), site.functions[rule]
        if not _is_green(test, site, functions, tools.without([rule])):
            # Leaving functions out can renumber attributes and metadata, which is red as well.
            if _is_green(test, site, functions, tools):
                return True
            if not _is_green(test, site, test.functions, tools.without([rule])):
                return True
    return False


def _is_green(test: TestFile, site: Site, functions: Collection[str], tools: Tools) -> bool:
    """Whether the RUN line passes with just these functions compiled anew."""
    commands = compiling_commands(site.run)
    first = first_compiler(commands)
    try:
        data = encode(_with_only(functions, site.input))
        for command in (_reading_standard_input(commands[first]), *commands[first + 1 :]):
            data = tools.succeed(test, site.run, command, data).stdout
        data = encode(_spliced(commands[-1].program, site.output, decode(data)))
        for command in site.run.commands[len(commands) :]:
            data = tools.succeed(test, site.run, command, data).stdout
    except Error:
        return False
    return True


def _reading_standard_input(command: Command) -> Command:
    words = tuple(word for word in command.words if not word.startswith("%"))
    return Command(words, tuple(redirect for redirect in command.redirects if redirect[0] != "<"))


def _with_only(functions: Collection[str], module: str) -> str:
    """The module without the other functions, unless something mentions them."""
    code = re.sub(r"(?m)^\s*;.*", "", module)

    def kept(found: re.Match[str]) -> str:
        is_mentioned = len(re.findall(rf"@{re.escape(found[1])}(?![-\w.$])", code)) > 1
        return found[0] if unquote(found[1]) in functions or is_mentioned else ""

    return re.sub(r'(?m)^define [^@\n]*@("[^"]*"|[-\w.$]+)\(.*\{\s*\n(?:.*\n)*?\}', kept, code)


def _spliced(compiler: str, whole: str, part: str) -> str:
    """The whole output, with the functions that the part has taken from that."""
    new = function_spans(compiler, part)
    for name, old in reversed(function_spans(compiler, whole).items()):
        if name in new:
            whole = whole[: old.start] + part[new[name]] + whole[old.stop :]
    return whole
