"""lit's shell test format, with our tools forked from the warm worker instead of started anew.

lit has no hook for this, so we stand in for the function that runs one pipeline. All else is lit's
own: parsing, substitutions, the report, timeouts, retries and --update-tests.
"""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from lit import ShUtil, TestRunner
from lit.formats import ShTest
from lit.TestingConfig import SubstituteCaptures

from harness.suite.processes import Launcher, our_arguments
from harness.suite.tools import Tools

# lit puts paths into commands as they are, so one with a space would fall apart.
_QUOTED_PATHS = [(r"""(?<![%"'])(%[sSpt])(?![A-Za-z_{])""", SubstituteCaptures(r'"\1"'))]


class WarmShTest(ShTest):  # type: ignore[misc]
    def __init__(self, tools: Tools) -> None:
        super().__init__()
        self.tools = tools

    def execute(self, test: Any, lit_config: Any) -> Any:
        paths = test.getSourcePath() + test.getExecPath()
        self.extra_substitutions = _QUOTED_PATHS if shlex.quote(paths) != paths else []
        launcher, shell = self.tools.launcher, TestRunner._executeShCmd
        if hasattr(os, "fork") and not launcher.spawn:
            TestRunner._executeShCmd = partial(_execute, shell, launcher)
        try:
            return super().execute(test, lit_config)
        finally:
            TestRunner._executeShCmd = shell


def _execute(
    shell: Callable[..., Any], launcher: Launcher, node: Any, env: Any, results: Any, timer: Any
) -> Any:
    if timer.timeoutReached() or not _is_plain(node, env):
        return shell(node, env, results, timer)
    # lit's timer kills what it is told of.
    launcher = replace(
        launcher,
        timeout=None,
        recalls=False,
        cwd=env.cwd,
        environment=env.env,
        on_start=lambda pid: timer.addProcess(SimpleNamespace(pid=pid)),
    )
    data, status = b"", 0
    for command in node.commands:
        words = command.args[command.args[0] == "not" :]
        redirects = dict(command.redirects)
        if ("<",) in redirects:
            data = Path(env.cwd, redirects["<",]).read_bytes()
        finished = launcher.run(words, data, merge_stderr=(">&", 2) in redirects)
        if command is not node.commands[0] and ("<",) not in redirects:
            results[-1].stdout = _as_text(data[finished.consumed :])  # lit shows what nobody read
        data, own = finished.stdout, finished.status
        if words != command.args:
            own = int(own <= 0)  # a crash is not the failure that `not` expects
        shown = _as_text(data), _as_text(finished.stderr)
        results.append(TestRunner.ShellCommandResult(command, *shown, own, timer.timeoutReached()))
        status = own or (status if node.pipe_err else 0)
    return status


def _is_plain(node: Any, env: Any) -> bool:
    """Whether it is a pipeline of our tools that needs nothing else of a shell."""
    if not isinstance(node, ShUtil.Pipeline) or node.negate or env.ulimit or env.umask != -1:
        return False
    for command in node.commands:
        words = command.args[command.args[0] == "not" :]
        if not all(isinstance(word, str) and "%{readfile" not in word for word in words):
            return False
        if our_arguments(words)[:1] not in (["opt"], ["llc"], ["filecheck"]):
            return False
        for operator, target in command.redirects:
            is_input = operator == ("<",) and isinstance(target, str)
            if not (is_input and Path(env.cwd, target).is_file()) and (operator, target) != (
                (">&", 2),
                "1",
            ):
                return False
    return True


def _as_text(data: bytes) -> str:
    return re.sub(r"\r\n?", "\n", data.decode(errors="replace"))
