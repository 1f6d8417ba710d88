"""Runs a test whose format has its own `execute`, and looks on where that uses lit's shell."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from lit import TestRunner

from harness.runner.lit_adapter.reading import Marker
from harness.runner.lit_adapter.running import (
    Outcome,
    fresh,
    labelled,
    run_unrecorded,
    watching_processes,
)
from harness.runner.lit_adapter.test import LitTest
from harness.runner.script import RunLine, Site

Rewrite = Callable[[RunLine, Sequence[Site]], str]


def run_in_own_format(test: LitTest, environment: Mapping[str, str], rewrite: Rewrite) -> Outcome:
    """`rewrite` gives the command to run for each line, as the format has expanded it."""
    inner, marker = fresh(test, environment), Marker(test)
    own = inner.config.substitutions
    inner.config.substitutions = [(key, marker.marks.get(key, value)) for key, value in own]
    if not test.is_for_verdict:
        inner.config.unsupported = False
        inner.getMissingRequiredFeatures = inner.getUnsupportedFeatures = list
        inner.isExpectedToFail = bool

    def rewritten(command: str) -> str:
        label = re.match(r"%dbg\([^)]*at line (\d+)", command)
        line, sites = int(label[1]) if label else 0, list[Site]()
        run = marker.line(command, range(line, line + 1), command, sites)
        return labelled(test, run, rewrite(run, sites))

    with _shells_given(rewritten), watching_processes(test.tools.spawn):
        return run_unrecorded(replace(test, inner=inner))


@contextmanager
def _shells_given(rewritten: Callable[[str], str]) -> Iterator[None]:
    """Both of lit's shells take the test, its settings, the start of %t, and then the lines."""

    def execute(shell: Any, *arguments: Any, **named: Any) -> Any:
        return shell(*arguments[:3], list(map(rewritten, arguments[3])), *arguments[4:], **named)

    internal, external = TestRunner.executeScriptInternal, TestRunner.executeScript
    TestRunner.executeScriptInternal = partial(execute, internal)
    TestRunner.executeScript = partial(execute, external)
    try:
        yield
    finally:
        TestRunner.executeScriptInternal, TestRunner.executeScript = internal, external
