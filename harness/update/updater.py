"""Brings one file up to date, or says why not."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass, field, replace
from difflib import unified_diff
from enum import Enum
from pathlib import Path

from harness.errors import Error, unknown_name
from harness.files import decode, encode, write_atomically
from harness.suite.compilation import compiling_commands
from harness.suite.testfile import TestFile
from harness.suite.tools import Tools
from harness.update import prefixes
from harness.update.generate import Compilation, Conflict, Generator
from harness.update.header import NEW_FILE_VERSION, Header, has_note, is_generated, read_header
from harness.update.skeleton import directive_pattern


@dataclass(frozen=True)
class Request:
    tools: Tools = field(default_factory=Tools)
    version: int = 0  # 0 keeps the file's own
    function_signature: bool = False
    function: str = ""
    force: bool = False
    fix_prefixes: bool = False
    check: bool = False
    verify: bool = True


class State(Enum):
    CURRENT = "up to date"
    UPDATED = "updated"
    STALE = "stale"
    SKIPPED = "left alone"
    FAILED = "failed"


@dataclass(frozen=True)
class Outcome:
    path: Path
    state: State
    detail: str = ""  # the reason, the diff or the error
    unverified: str = ""  # a line for each function that `verify` could not check


def update_file(path: Path, request: Request) -> Outcome:
    try:
        test = TestFile(path)
        if reason := _reason_to_skip(test, request):
            return Outcome(path, State.SKIPPED, reason)
        request = replace(request, tools=request.tools.remembering())
        updated = _regenerated(test, request)
        unverified = _verify(test, request) if request.verify and not request.check else ""
        if updated.text == test.text:
            return Outcome(path, State.CURRENT, unverified=unverified)
        if request.check:
            return Outcome(path, State.STALE, _diff(test, updated))
        if TestFile(path).text != test.text:
            raise Error("the file changed while its checks were being generated")
        write_atomically(path, encode(updated.text))
        return Outcome(path, State.UPDATED, unverified=unverified)
    except Error as error:
        return Outcome(path, State.FAILED, error.render(str(path)))
    except OSError as error:
        return Outcome(path, State.FAILED, Error(str(error.strerror)).render(str(path)))


def _reason_to_skip(test: TestFile, request: Request) -> str:
    ours = {prefix for run in test.run_lines if run.compiler for prefix in run.prefixes}
    if not ours:
        return "no RUN line pipes opt or llc into FileCheck"
    if request.force or is_generated(test.text):
        return ""
    if has_note(test.text):
        return "another script generated its checks; --force replaces them"
    if any("RUN:" not in line and directive_pattern(ours).search(line) for line in test.lines):
        return "its checks are hand-written; --force replaces them"
    return ""


def _regenerated(test: TestFile, request: Request) -> TestFile:
    is_own = is_generated(test.text)
    header = read_header(test.text, test.place(1)) if is_own else Header(NEW_FILE_VERSION)
    header = replace(
        header,
        version=request.version or header.version,
        function_signature=request.function_signature or header.function_signature,
    )
    only = request.function or header.function
    if not test.functions:
        raise Error("it defines no function to generate checks for")
    if only and only not in test.functions:
        raise unknown_name("function", only, list(test.functions))
    compilations = _compile(test, request.tools)
    try:
        text = Generator(test, compilations, header, only, not is_own).text()
    except Conflict as conflict:
        if not request.fix_prefixes:
            raise
        test = prefixes.with_additions(test, [each.run for each in compilations], conflict.added)
        runs = [run for run in test.run_lines if run.compiler]
        compilations = [replace(each, run=run) for each, run in zip(compilations, runs)]
        text = Generator(test, compilations, header, only, not is_own).text()
    updated = TestFile(test.path, text)
    # With one function updated, the others may rightly be stale.
    if not only:
        _check_passes(updated, compilations, request.tools)
    return updated


def _compile(test: TestFile, tools: Tools) -> list[Compilation]:
    ours = {prefix for run in test.run_lines if run.compiler for prefix in run.prefixes}
    compilations = []
    for run in test.run_lines:
        if compiler := run.compiler:
            output = decode(tools.output(test, run, run.producers))
            compilations.append(Compilation(run, compiler.program, output))
        elif shared := ours.intersection(run.prefixes):
            raise Error(
                f"this RUN line shares the prefix {min(shared)} with generated checks, "
                "but is no pipeline from opt or llc into FileCheck",
                test.place(run.lines[0]),
            )
    return compilations


def _verify(test: TestFile, request: Request) -> str:
    """Refuse output that is wrong, and say which output could not be judged."""
    from harness.verify import cells  # numpy would slow down every start of lit

    wanted = cells.Request(request.tools, function=request.function)
    wrong, unverified = "", ""
    for run in filter(compiling_commands, test.run_lines):
        try:
            found = cells.verify_line(test, run, wanted) if run.compiler else []
        except Error as error:
            unverified += f"{test.place(run.lines[0])}: not checked: {error.message}\n"
            continue
        for cell in found:
            if cell.verdict is cells.Verdict.DIFFERS:
                wrong += cell.report(request.tools.options)
            elif cell.verdict is cells.Verdict.NOT_CHECKED:
                unverified += cell.report()
    if wrong:
        refusal = "the output does not compute what the IR says, so nothing was written"
        raise Error(f"{refusal}; --no-verify records it anyway", excerpt=wrong.rstrip())
    return unverified


def _check_passes(test: TestFile, compilations: list[Compilation], tools: Tools) -> None:
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, test.path.name)
        draft.write_bytes(encode(test.text))
        for compilation in compilations:
            checker = compilation.run.commands[-1]
            verdict = tools.execute(checker, draft, encode(compilation.output))
            if verdict.status:
                report = decode(verdict.stderr).replace(str(draft), f"{test.path} (as generated)")
                raise Error(
                    "the generated checks would not pass, so nothing was written",
                    test.place(compilation.run.lines[0]),
                    report.rstrip(),
                )


def _diff(old: TestFile, new: TestFile) -> str:
    lines = unified_diff(old.lines, new.lines, str(old.path), f"{old.path} (updated)")
    return "".join(line if line.endswith("\n") else f"{line}\n" for line in lines)
