"""Verifies the cells of a test file: each function under each RUN line."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from harness.errors import Error
from harness.files import decode
from harness.ir import llvm
from harness.ir.reader import read_module
from harness.ir.source import Source
from harness.ir.tokens import unquote
from harness.ir.values import Function, Module
from harness.suite.compilation import Compilation, compile_line
from harness.suite.testfile import RunLine, TestFile
from harness.suite.tools import Tools
from harness.verify.emulator.syntax import function_bodies
from harness.verify.environment import Environment, ModuleFacts
from harness.verify.judge import Judgement, Trials, Verdict, judge

__all__ = ["Cell", "Request", "Trials", "Verdict", "verify_line"]


@dataclass(frozen=True)
class Request:
    tools: Tools = field(default_factory=Tools)
    trials: Trials = field(default_factory=Trials)
    function: str = ""  # only this one
    assembly: bytes | None = None  # to judge in place of the compiler's output


@dataclass(frozen=True)
class Cell:
    path: Path
    run: RunLine
    function: str
    line: int  # of the function
    verdict: Verdict
    detail: str = ""
    blame: str = ""  # which of our rules is at fault

    def replay(self, options: Sequence[str]) -> str:
        """The options are those that it must repeat."""
        cell = [str(self.path), f"--function={self.function}", f"--run-line={self.run.lines[0]}"]
        return shlex.join(["harness", "verify", *cell, *options])

    def report(self, options: Sequence[str] = ()) -> str:
        what, *values = self.detail.split("\n")
        where = f"{self.path}:{self.line}: {self.verdict.value}: @{self.function}"
        lines = [f"{where} (RUN line {self.run.lines[0]})" + f": {what}" * bool(what), *values]
        if self.verdict is Verdict.DIFFERS:
            lines += [f"  {self.blame}"] * bool(self.blame)
            lines.append(f"  replay: {self.replay(options)}")
        return "".join(f"{line}\n" for line in lines)


def verify_line(test: TestFile, run: RunLine, request: Request) -> list[Cell]:
    """An `Error` means that a tool failed, or that its input or output cannot be read."""
    compilation = compile_line(test, run, request.tools, request.assembly)
    cells = []
    for name, judgement in _judgements(test, compilation, request):
        line = test.functions.get(name, run.lines[0])
        cell = Cell(test.path, run, name, line, judgement.verdict, judgement.detail)
        is_ours = request.assembly is None and request.tools.is_ours(compilation.compiler.program)
        if judgement.verdict is Verdict.DIFFERS and is_ours:
            cell = replace(cell, blame=_blame(test, run, replace(request, function=name)))
        cells.append(cell)
    return cells


def _judgements(
    test: TestFile, compilation: Compilation, request: Request
) -> Iterator[tuple[str, Judgement]]:
    command = compilation.compiler
    triple = command.option("mtriple") or ""
    module, text = _read(Source(str(test.path), compilation.input), triple)
    outputs: dict[str, Function] | dict[str, str]
    if command.program == "llc":
        outputs = function_bodies(decode(compilation.output).removeprefix("\ufeff"))
    else:
        functions = _read(Source(f"{test.path} (after opt)", compilation.output), "")[0].functions
        outputs = {_name(function): function for function in functions}
    facts = ModuleFacts.of(module, text)
    for function in module.functions:
        if request.function not in ("", name := _name(function)):
            continue
        if name in outputs:
            environment = Environment(function, command, facts)
            yield name, judge(environment, outputs[name], request.trials)
        else:
            yield name, Judgement(Verdict.NOT_CHECKED, "it is not in the output")


def _name(function: Function) -> str:
    return unquote(function.name)


@lru_cache(maxsize=4)
def _read(source: Source, triple: str) -> tuple[Module, str]:
    text = llvm.load(source, triple)
    return read_module(text, source), text


def _blame(test: TestFile, run: RunLine, request: Request) -> str:
    """Switches off each rule that fired in the function, to see which one the fault needs."""

    def is_cured_without(rules: list[str]) -> bool:
        try:
            compilation = compile_line(test, run, request.tools.without(rules))
        except Error:
            return False
        return all(j.verdict is Verdict.AGREES for _, j in _judgements(test, compilation, request))

    fired = compile_line(test, run, request.tools.tracing()).fired.get(request.function, [])
    # A rule that merely prepares the ground for the faulty one fires before it.
    if needed := [rule for rule in fired if is_cured_without([rule])]:
        *earlier, last = needed
        also = f" (switching off {' or '.join(earlier)} also hides it)" if earlier else ""
        return f"the rule {last} is at fault{also}"
    if is_cured_without(["*"]):
        return "no single rule is at fault, but it agrees with all of them off"
    return "no rule is at fault: it also differs with all of them off"
