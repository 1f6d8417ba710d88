"""Sees to it that no process or temporary file outlives a command, however that ends.

All temporary files lie in one folder. Each worker leads a process group, which the programs that it
starts inherit, and signs in there. If the command cannot clear up, as after SIGKILL, a watcher
notices that its pipe has closed, and does.
"""

from __future__ import annotations

import atexit
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from harness.runner.tools import PYTHON

_HAS_GROUPS = os.name == "posix"


@cache
def scratch() -> Path:
    """The command's folder. Ask for it before starting workers, so that they share it."""
    folder = Path(tempfile.mkdtemp(prefix="harness-")).resolve()
    (folder / "workers").mkdir()
    if _HAS_GROUPS:
        # A shell does the waiting, because Python takes so much longer to start.
        command = ["/bin/sh", "-c", 'read _; exec "$@"', "watcher", *PYTHON, __name__, str(folder)]
        watcher = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        assert watcher.stdin
        os.register_at_fork(after_in_child=watcher.stdin.close)
        atexit.register(watcher.wait)
        atexit.register(watcher.kill)
    atexit.register(_clear_up, folder)
    return folder


def sign_in(folder: Path) -> None:
    """Make this process, and all that it starts, end with the command that owns the folder."""
    if _HAS_GROUPS:
        os.setpgid(0, 0)
    try:
        (folder / "workers" / f"{os.getpid()}-{psutil.Process().create_time()}").touch()
    except FileNotFoundError:
        os._exit(1)  # the command has ended already


def end_workers(folder: Path) -> None:
    for entry in (folder / "workers").glob("*"):
        number, _, born = entry.name.partition("-")
        pid, is_reused = int(number), False
        with suppress(psutil.NoSuchProcess):
            is_reused = abs(psutil.Process(pid).create_time() - float(born)) > 2
        if not is_reused:
            kill_tree(pid)
            if _HAS_GROUPS:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(pid, signal.SIGKILL)
        entry.unlink(missing_ok=True)


def kill_tree(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                process.kill()


def _clear_up(folder: Path) -> None:
    for _ in range(3):  # a process that is being killed may yet finish making a file
        end_workers(folder)
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _clear_up(Path(sys.argv[1]))
