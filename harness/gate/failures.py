"""Turns a test that lit failed into problems: one for each failing function, where it can."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence

from harness.dialects import llvm_ir
from harness.filecheck.mismatches import mismatches
from harness.filecheck.run import BAD_CHECKS, MISMATCH
from harness.gate.report import Problem
from harness.runner.calls import CheckerCall
from harness.runner.command import CHECKER
from harness.runner.launcher import NOT_FOUND, is_crash
from harness.runner.lit_adapter import Exit
from harness.runner.testfile import TestFile
from harness.runner.transcript import Transcript
from harness.update.header import is_generated

_REFUSAL = re.compile(
    r"Unknown command line argument|error: unknown (option|pass)"
    r"|:\d+:\d+: error: (?!in function|global data)"
)


def problems(transcript: Transcript, options: Sequence[str]) -> list[Problem]:
    """`options` are those that a command needs to use the same tools."""
    test, outcome = transcript.script.file, transcript.outcome
    path, named = str(test.path), transcript.script.argument
    # lit itself cannot be told to use another binary.
    is_for_lit = all(word.startswith("-D") for word in options)
    repeat = shlex.join([*(["lit", "-v"] if is_for_lit else ["harness", "gate"]), named, *options])
    line, failures = transcript.first_failure
    if outcome.code == "XFAIL":
        return [
            Problem("lit", f"xfail-hides-{cause}", message, path, line, each.output, repeat)
            for cause, message, each in _hidden(transcript, failures)
        ]
    if not outcome.is_failure:
        return []
    if outcome.code != "FAIL" or not failures:
        known = {"XPASS": "it passes, but is marked XFAIL", "TIMEOUT": "a tool hung"}
        message = known.get(outcome.code, f"lit says {outcome.code}")
        detail = "\n".join([outcome.log, *(each.output for each in failures)]).strip()
        return [Problem("lit", outcome.code.lower(), message, path, line, detail, repeat)]
    # What fails later in a pipeline only follows from the first failure.
    first = next((each for each in failures if each.is_endless), failures[0])
    call = transcript.checker_of(first) or transcript.indirect_mismatch(line)
    if call and call.status == MISMATCH:
        update = shlex.join(["harness", "update", named, *options])
        repair = update if is_generated(test.text) else repeat
        if found := list(_mismatches(test, line, call, repair)):
            return found
    cause = _cause(first)
    what = {"crash": "crashed", "missing-tool": "is missing"}.get(cause, first.description)
    if call and not call.status:
        what = "passed, but was meant to fail"
    message = f"{transcript.program_of(first)} {what}"
    return [Problem("lit", cause or "fail", message, path, line, first.output, repeat)]


def _cause(failure: Exit) -> str:
    """Empty for a tool that ran and said no."""
    if failure.status == NOT_FOUND:
        return "missing-tool"
    if failure.is_endless:
        return "endless-output"
    return "crash" if is_crash(failure.status, failure.output) else ""


def _hidden(transcript: Transcript, failures: list[Exit]) -> Iterator[tuple[str, str, Exit]]:
    """The failures that XFAIL cannot have been meant for."""
    for each in failures:
        tool, cause = transcript.program_of(each), _cause(each)
        # It refused its options or its input, as opposed to a function in that.
        is_malformed = (
            each.status == BAD_CHECKS if tool == CHECKER else _REFUSAL.search(each.output)
        )
        if cause == "crash":
            yield cause, f"XFAIL hides a crash of {tool}", each
        elif cause == "endless-output":
            yield cause, f"XFAIL hides that {tool} {each.description}", each
        elif cause:
            yield cause, f"XFAIL hides that {tool} is missing", each
        elif each is failures[0] and is_malformed:
            yield "bad-test", f"XFAIL hides that {tool} cannot read this test", each


def _mismatches(test: TestFile, run_line: int, call: CheckerCall, repair: str) -> Iterator[Problem]:
    """Whichever checker failed, ours says where."""
    checks = call.checks or b""
    shift = test.shift_of(checks)
    for each in mismatches(list(call.command.words[1:]), call.preset, checks, call.input or b""):
        names = [name for name in llvm_ir.names_in(each.label) if name in test.starts]
        subject = f"@{names[-1]}" if names else each.label or "the output"
        line = each.line + shift if each.line and shift is not None else run_line
        if names and is_generated(test.text):  # nobody mends a generated check by itself
            line = test.starts[names[-1]]
        message = f"{subject} does not match its checks under RUN line {run_line}"
        yield Problem("lit", "mismatch", message, str(test.path), line, each.diff, repair)
