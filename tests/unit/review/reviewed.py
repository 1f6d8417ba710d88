"""A suite whose `opt` prints a file of ours, so that a test can say what the compiler does."""

import json
import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import psutil
from projects import BIN, write

RUN = "; RUN: opt -S < %s | FileCheck %s\n"


def function(name, *steps, attributes=""):
    """It adds the steps to its argument, one at a time."""
    lines = [f"  %v{n + 1} = add i32 %v{n}, {step}\n" for n, step in enumerate(steps)]
    head = f"define i32 @{name}(i32 %v0){attributes} {{\n"
    return f"{head}{''.join(lines)}  ret i32 %v{len(steps)}\n}}\n"


def start(harness, source, runs=RUN, *options):
    write("opt", f'#!/bin/sh\ncat >/dev/null; cat "{Path.cwd()}/printed$2"\n')
    assert harness("init", "tests", "--tool=opt=./opt", "--suffix=.ll").returncode in (0, 1)
    Path("tests/first.ll").unlink()
    write("tests/t.ll", runs + source)
    prints(source, "")
    for flag in ("-a", "-b"):
        prints(source, flag)
    assert harness("update", "tests", *options).returncode == 0


def prints(text, flag=""):
    write(f"printed{flag}", text)


def reviewed(harness, *words):
    result = harness("review", "--json=review.json", *words)
    result.report = json.loads(Path("review.json").read_text())
    result.kinds = {each["function"]: each["kind"] for each in result.report["functions"]}
    result.concerns = [each["name"] for each in result.report["concerns"]]
    return result


def git(*words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", *identity, *words], check=True, capture_output=True)


def commit():
    for words in (["init", "-b", "main"], ["add", "-A"], ["commit", "-m", "Base"]):
        git(*words)


def walk(answer, *words):
    """On a pseudo-terminal. `answer` is given what was shown since the last prompt."""
    pid, terminal = pty.fork()
    if not pid:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a job in the background ignores it
        environment = {k: v for k, v in os.environ.items() if k != "NO_COLOR"} | {"TERM": "xterm"}
        os.execve(BIN / "harness", ["harness", "review", *words], environment)
    shown, screen = "", b""
    while chunk := _read(terminal):
        screen += chunk
        if screen.endswith(b"[q]uit: "):
            shown, text, screen = shown + screen.decode(), screen.decode(), b""
            while psutil.Process(pid).status() == psutil.STATUS_RUNNING:
                time.sleep(0.001)  # Python misses a signal that comes just before it reads
            os.write(terminal, ("\n" if "Enter to" in text else answer(text)).encode())
    os.close(terminal)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), shown + screen.decode()


def _read(terminal):
    try:
        return os.read(terminal, 65536)
    except OSError:  # as Linux ends it
        return b""
