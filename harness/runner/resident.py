"""A child process that runs our compilers again and again, for a worker that has many calls.

A fork for each call costs as much as the call: both processes then copy every page that they touch.
A test's own calls still get a process each.
"""

from __future__ import annotations

import gc
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from harness.runner import warm
from harness.runner.launcher import TIMED_OUT, Finished, Launcher
from harness.runner.streams import MOST_OUTPUT
from harness.runner.tools import PYTHON

_owner = 0  # the process that may have one. Its own children inherit this, but not the pipes
_child: subprocess.Popen[bytes] | None = None


def allow() -> None:
    """From now on. A new child is forked, so it has the compilers as they then are."""
    global _owner, _child
    if _child and _owner == os.getpid():
        _child.communicate()
    _owner, _child = os.getpid() * hasattr(os, "fork"), None


def run(launcher: Launcher, words: Sequence[str], stdin: bytes) -> Finished | None:
    """None if the call needs a process of its own, such as to show how it crashes."""
    global _child
    if _owner != os.getpid() or launcher.spawn:
        return None
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    child = _child = _child or warm.start([*PYTHON, __name__], **pipes)
    assert child.stdin and child.stdout
    with suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):
        pickle.dump((launcher, words, stdin), child.stdin)
        child.stdin.flush()
        return Finished(*pickle.load(child.stdout))
    _child = None
    child.communicate()
    is_late = child.returncode == -signal.SIGALRM
    return Finished(-signal.SIGKILL, b"", TIMED_OUT) if is_late else None


def script() -> int:
    import resource

    from harness.ir import llvm

    llvm.allow_aborts()
    for number in (signal.SIGALRM, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    with suppress(ValueError):  # the limit is lower already
        resource.setrlimit(resource.RLIMIT_FSIZE, (MOST_OUTPUT, MOST_OUTPUT))
    folder, environment = os.getcwd(), dict(os.environ)
    gc.freeze()
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as answers:
        while requests.peek():
            launcher, words, stdin = pickle.load(requests)
            os.chdir(launcher.cwd or folder)
            os.environ.clear()
            os.environ.update(environment if launcher.environment is None else launcher.environment)
            warm.load(words)
            signal.setitimer(signal.ITIMER_REAL, launcher.timeout or 0)
            status, stdout, stderr = warm.run_here(words, stdin, merges=False)
            signal.setitimer(signal.ITIMER_REAL, 0)
            pickle.dump((status, stdout, stderr), answers)
            answers.flush()
            gc.collect(0)
    return 0


if __name__ == "__main__":
    sys.exit(script())
