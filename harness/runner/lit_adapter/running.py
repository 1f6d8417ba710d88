"""Has lit's shell run the expanded lines, and gives what happened as values."""

from __future__ import annotations

import os
import subprocess
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

from lit import Test, TestRunner

from harness.runner import streams, warm
from harness.runner.lifetime import kill_tree
from harness.runner.lit_adapter import versions
from harness.runner.lit_adapter.reading import parse, word_of
from harness.runner.lit_adapter.test import LitTest
from harness.runner.script import RunLine, Script


@dataclass(frozen=True)
class Exit:
    """How one command ended, as lit saw it: `not` has turned the status round."""

    words: tuple[str, ...]
    status: int
    output: str
    timed_out: bool = False

    @property
    def is_endless(self) -> bool:
        return streams.TOO_MUCH.decode() in self.output

    @property
    def description(self) -> str:
        if self.timed_out:
            return "timed out"
        if self.is_endless:
            return f"printed more than the limit of {streams.MOST_OUTPUT >> 20} MiB"
        if self.status < 0:
            return f"crashed with signal {-self.status}"
        return f"failed with status {self.status}"


@dataclass(frozen=True)
class Outcome:
    code: str  # lit's: PASS, FAIL, XFAIL and so on
    is_failure: bool
    log: str = ""  # only to be shown
    # We have these if the lines ran in a shell of lit's that we know.
    failed_lines: dict[int, list[Exit]] = field(default_factory=dict)
    finished: frozenset[int] = frozenset()  # the lines that succeeded


def refusal(test: LitTest) -> Outcome | None:
    """lit's result for a test that it would not run, such as UNSUPPORTED."""
    inner = fresh(test, test.environment)
    if inner.config.unsupported:
        return Outcome("UNSUPPORTED", False, "Test is unsupported")
    try:
        result = parse_keywords(inner)
    except ValueError as error:
        result = Test.Result(Test.UNRESOLVED, str(error))
    return _outcome(result) if isinstance(result, Test.Result) else None


def run_script(
    test: LitTest,
    script: Script,
    texts: Mapping[RunLine, str],
    environment: Mapping[str, str],
    forget: Callable[[], object],
) -> Outcome:
    """`texts` has the command of each line to run. `forget` is called before another attempt."""
    inner = fresh(test, environment)
    if test.is_for_verdict:
        parse_keywords(inner)  # for XFAIL and ALLOW_RETRIES
    attempts, inner.allowed_retries = 1 + inner.allowed_retries, 0
    base = script.temporary.removesuffix(".tmp")
    for folder in (script.cwd, os.path.dirname(base)):
        Path(folder).mkdir(parents=True, exist_ok=True)
    is_external = getattr(inner.config.test_format, "execute_external", False)
    for attempt in range(attempts if test.is_for_verdict else 1):
        forget()
        if versions.is_known() and not is_external:
            with watching_processes(test.tools.spawn) as started:
                outcome = _line_by_line(test, inner, script, texts, started)
        else:
            outcome = _all_at_once(test, inner, script, texts, is_external)
        if outcome.code != "FAIL":
            if attempt and not outcome.is_failure:
                outcome = replace(outcome, code="FLAKYPASS")
            break
    inner.setResult(Test.Result(getattr(Test, outcome.code), outcome.log))
    return replace(outcome, code=inner.result.code.name, is_failure=inner.result.code.isFailure)


def run_unrecorded(test: LitTest) -> Outcome:
    """As lit's own worker would, except that it does not swallow Ctrl-C."""
    inner = copy(test.inner)
    try:
        with versions.no_timer_left():
            result = inner.config.test_format.execute(inner, test.lit_config)
    except Exception:
        result = Test.Result(Test.UNRESOLVED, traceback.format_exc())
    inner.setResult(Test.Result(*result) if isinstance(result, tuple) else result)
    return Outcome(inner.result.code.name, inner.result.code.isFailure, inner.result.output)


def parse_keywords(inner: Any) -> Any:
    """The RUN lines, or a result. With a preamble, the test need not have any."""
    has_preamble = bool(getattr(inner.config.test_format, "preamble_commands", ()))
    return TestRunner.parseIntegratedTestScript(inner, require_script=not has_preamble)


def fresh(test: LitTest, environment: Mapping[str, str]) -> Any:
    """A copy that lit may write to, with the features and the environment of this command."""
    inner = copy(test.inner)
    inner.config = copy(inner.config)
    inner.config.available_features = test.features
    inner.config.environment = dict(environment)
    for name in ("xfails", "requires", "unsupported"):
        setattr(inner, name, list(getattr(inner, name)) if test.is_for_verdict else [])
    inner.result = None
    return inner


def _line_by_line(
    test: LitTest, inner: Any, script: Script, texts: Mapping[RunLine, str], started: list[Any]
) -> Outcome:
    """Unlike lit, this goes on after a failure, so that one line does not hide the others."""
    try:
        parsed = {run: parse(test, text) for run, text in texts.items() if text}
    except ValueError as error:
        if test.is_for_verdict:
            return Outcome("UNRESOLVED", True, f"shell parser error: {error}")
        parsed = {run: parse(test, text) for run, text in texts.items() if run.pipelines}
    shell = TestRunner.ShellEnvironment(script.cwd, inner.config.environment)
    shell.env["LIT_CURRENT_TESTCASE"] = test.name
    limit, start = inner.config.maxIndividualTestTime, time.monotonic()
    failed, finished, code, log = {}, set(), "PASS", ""
    if len(parsed) < sum(map(bool, texts.values())):
        code, log = "FAIL", "lit's shell cannot parse it"
    for run, command in parsed.items():
        # For a verdict the limit is the test's, as in lit. Otherwise each line has its own.
        spent, results = time.monotonic() - start if test.is_for_verdict else 0, list[Any]()
        seconds = max(limit - spent, 0.01) if limit else 0
        try:
            status, timeout = versions.execute(command, shell, results, seconds)
        except OSError as error:  # lit leaves this to its worker, as with `< MISSING-FILE`
            results.append(TestRunner.ShellCommandResult(None, "", str(error), 1, False))
            status, timeout, code = 1, None, "UNRESOLVED" if code == "PASS" else code
        _finish(started)
        if status == 0:
            finished.add(run.number)
            continue
        failed[run.number] = list(map(_exit, results))
        if code == "PASS":
            code = "TIMEOUT" if timeout else "FAIL"
            log = f"reached timeout of {limit} seconds" if timeout else ""
        # After a `cd` that did not happen, what follows could do harm in the wrong folder.
        if run.changes_folder or (test.is_for_verdict and (timeout or inner.xfails)):
            break
    return Outcome(code, code != "PASS", log, failed, frozenset(finished))


def _exit(result: Any) -> Exit:
    words = tuple(map(word_of, getattr(result.command, "args", ["the shell"])))
    return Exit(words, result.exitCode, result.stderr or result.stdout, result.timeoutReached)


def _finish(started: list[Any]) -> None:
    """When a program is missing, lit abandons those that it has started before it."""
    while started:
        process = started.pop()
        for stream in filter(None, (process.stdout, process.stderr)):
            stream.close()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            kill_tree(process.pid)


def _all_at_once(
    test: LitTest, inner: Any, script: Script, texts: Mapping[RunLine, str], is_external: bool
) -> Outcome:
    late = versions.with_files_read if is_external else str
    lines = [labelled(test, run, late(text)) for run, text in texts.items()]
    base, quiet = script.temporary.removesuffix(".tmp"), copy(test.lit_config)
    quiet.update_tests = False
    try:
        with versions.no_timer_left():
            there = moved(inner, script.cwd)
            return _outcome(TestRunner._runShTest(there, quiet, is_external, lines, base))
    except OSError as error:
        return Outcome("UNRESOLVED", True, str(error))


def labelled(test: LitTest, run: RunLine, text: str) -> str:
    """A line for lit to run among the others."""
    if text and not test.is_for_verdict and not run.changes_folder:
        text += " || true"  # so that one line does not hide the others
    return f"%dbg(RUN: at line {run.number}) {text}".rstrip()


def moved(inner: Any, cwd: str) -> Any:
    """A copy of the test that lit runs in this folder."""
    inner = copy(inner)
    inner.getExecPath = lambda: os.path.join(cwd, inner.path_in_suite[-1])
    return inner


def _outcome(result: Any) -> Outcome:
    return Outcome(result.code.name, result.code.isFailure, result.output)


@contextmanager
def watching_processes(spawn: bool) -> Iterator[list[Any]]:
    """Gives those that lit's shell starts meanwhile. Unless we must `spawn`, ours are forked."""
    started = []

    def start(words: list[str], **options: Any) -> Any:
        process: Any = (subprocess.Popen if spawn else warm.start)(words, **options)
        process.communicate = partial(_communicate, process)
        pipes = (process.stdout, process.stderr)
        for stream in (each for each in pipes if isinstance(each, TextIOWrapper)):
            vars(stream)["read"] = partial(_read_rest, process, stream.buffer)
        started.append(process)
        return process

    earlier = TestRunner.subprocess
    TestRunner.subprocess = SimpleNamespace(**vars(subprocess) | {"Popen": start})
    try:
        yield started
    finally:
        TestRunner.subprocess = earlier


def _communicate(process: Any) -> tuple[bytes, bytes]:
    """lit keeps in memory all that the last command of a pipeline prints."""
    try:
        return streams.communicate(process)
    except streams.TooMuchOutput:
        kill_tree(process.pid)
        return b"", streams.TOO_MUCH


def _read_rest(process: Any, stream: IO[bytes]) -> bytes:
    """Reads what a command of a pipeline prints that the next one has not read."""
    try:
        return streams.read_all(stream)
    except streams.TooMuchOutput:
        kill_tree(process.pid)
        return streams.TOO_MUCH
