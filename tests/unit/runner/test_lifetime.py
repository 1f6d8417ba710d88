"""No process or temporary folder outlives a command, however it ends."""

import os
import signal
import sys
import time
from pathlib import Path

import psutil
import pytest
from faulty_tests import RUN, F

HARNESS, LIT = ["-m", "harness"], ["-c", "from lit.main import main; main()"]
COMMANDS = {
    "gate": [*HARNESS, "gate", "-j2", "--json=report.json"],
    "gate_alone": [*HARNESS, "gate", "-j1"],
    "update": [*HARNESS, "update", "--force", "tests"],
    "verify": [*HARNESS, "verify", "tests"],
    "lit": [*LIT, "tests"],
}


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("command", COMMANDS)
def test_nothing_is_left(harness, command, stop):
    harness("init", "tests")
    Path("temporary").mkdir()
    # The sleeper's parent ends at once, so only its group still ties it to us.
    hang = f"; RUN: sh -c '(sleep 600 & echo $! > {Path.cwd()}/tests/pid); sleep 600'\n"
    Path("tests/a.ll").write_text(hang + RUN + F)
    process = psutil.Popen(
        [sys.executable, *COMMANDS[command]],
        env=os.environ | {"TMPDIR": str(Path("temporary").absolute())},
        # A job in the background, as in CI, inherits that it is to ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert eventually(lambda: Path("tests/pid").exists() and Path("tests/pid").read_text())
    started = [*process.children(True), psutil.Process(int(Path("tests/pid").read_text()))]
    process.send_signal(stop)
    status = process.wait(60)
    assert status == 130 or stop == signal.SIGKILL or command == "lit"
    assert eventually(lambda: not any(map(is_running, started)))
    # A lit that is killed leaves a folder of its own.
    assert list(Path("temporary").glob("harness-*" if command == "lit" else "*")) == []
    assert sorted(os.listdir()) == ["temporary", "tests"]
    assert Path("tests/a.ll").read_text() == hang + RUN + F
