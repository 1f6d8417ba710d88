"""The program that stands in front of each compiler and checker, and notes what goes in and out.

To lit and to the rest of the RUN line it is the tool itself: same streams, same files, same status.
"""

from __future__ import annotations

import os
import pickle
import shlex
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from harness.errors import Error
from harness.options import with_response_files
from harness.runner import warm
from harness.runner.calls import (
    FIRING,
    INDIRECT,
    TRACE_RULES,
    CheckerCall,
    CompilerCall,
    Duty,
    firings,
)
from harness.runner.command import CHECKER, STANDARD_INPUT, STANDARD_OUTPUT, Command
from harness.runner.launcher import Finished, Launcher
from harness.runner.streams import TOO_MUCH, TooMuchOutput, read_all
from harness.runner.tools import PYTHON, is_ours

_PROGRAM = (*PYTHON, "harness.runner.recorder")
SHIMS, _LINE = "bin", "line"  # in the folder of the calls


def install(folder: Path, duty: Duty, serial: int) -> tuple[str, ...]:
    """The words that take the tool's place in the RUN line."""
    (folder / f"{serial}.duty").write_bytes(pickle.dumps(duty))
    return (*words_for(folder, duty.site), str(serial))


def words_for(folder: Path, site: int) -> tuple[str, ...]:
    return (*_PROGRAM, str(folder), str(site))


def site_in(words: Sequence[str]) -> int | None:
    """The site that a command calls, if it has the words that `install` gave."""
    return int(words[words.index(_PROGRAM[-1]) + 2]) if _PROGRAM[-1] in words else None


def line_note(folder: Path, line: int) -> str:
    """A command for any shell, which tells the indirect calls after it what their line is."""
    return f"echo {line} > {shlex.quote(str(folder / _LINE))}"


def take_calls(folder: Path) -> list[CompilerCall | CheckerCall]:
    """Those made so far, in the script's order."""
    calls = []
    for path in sorted(folder.glob("*.call")):
        calls.append(pickle.loads(path.read_bytes()))
        path.unlink()
    return calls


def script() -> int:
    folder, _, serial, *arguments = sys.argv[1:]
    duty: Duty = pickle.loads(Path(folder, f"{serial}.duty").read_bytes())
    if "PATH" in os.environ:  # a tool may be a wrapper, and what it calls is its own affair
        others = (
            p for p in os.environ["PATH"].split(os.pathsep) if p != os.path.join(folder, SHIMS)
        )
        os.environ["PATH"] = os.pathsep.join(others)
    with suppress(Error, OSError):  # the tool will say what is wrong with the file
        arguments = with_response_files(arguments)
    command = Command((duty.name, *arguments))
    launcher = Launcher(duty.spawn, os.getcwd(), dict(os.environ), duty.patience)
    given = duty.site, duty.program, command, launcher
    call: CompilerCall | CheckerCall
    call = CheckerCall(*given) if duty.name == CHECKER else CompilerCall(*given)
    try:
        call, finished = (
            _check(call, duty) if isinstance(call, CheckerCall) else _compile(call, duty)
        )
    except TooMuchOutput:
        finished = Finished(-signal.SIGKILL, stderr=b"the program before it: " + TOO_MUCH)
    complaint = (finished.stderr or finished.stdout) if finished.status else b""
    line = int(_content(os.path.join(folder, _LINE)) or 0)
    call = replace(call, status=finished.status, complaint=complaint, line=line)
    order = f"{duty.site:06}" if duty.site != INDIRECT else f"then-{line:06}-{duty.name}"
    draft = Path(folder, f"{order}-{time.time_ns()}-{os.getpid()}")
    draft.write_bytes(pickle.dumps(call))
    draft.rename(draft.with_suffix(".call"))
    return _end_as(finished)


def _check(call: CheckerCall, duty: Duty) -> tuple[CheckerCall, Finished]:
    command, stdin = call.command, None
    if (source := command.option("input-file")) in (None, *STANDARD_INPUT):
        stdin = read_all(sys.stdin.buffer)
    checks = _content(operand := next(iter(command.operands), None))
    call = replace(call, input=_content(source) if stdin is None else stdin, checks=checks)
    if stdin is None and operand in STANDARD_INPUT:
        call = replace(call, checks=(stdin := read_all(sys.stdin.buffer)))
    if not duty.runs:
        return call, Finished(int(duty.is_negated))
    return call, _run(call.launcher, [*call.program, *command.words[1:]], stdin, _streams_are_one())


def _compile(call: CompilerCall, duty: Duty) -> tuple[CompilerCall, Finished]:
    command, stdin = call.command, None
    sources = [word for word in command.operands if word == "-" or os.path.exists(word)]
    source = sources[0] if sources else None
    if source in (None, *STANDARD_INPUT) and not command.only_lists_options:
        stdin = read_all(sys.stdin.buffer)
    # A response file that we could not read may have any option, the input included.
    if len(sources) < 2 and not any(word.startswith("@") for word in command.operands):
        call = replace(call, source=source, input=_content(source) if stdin is None else stdin)
    destination = command.destination(source)
    if duty.output is not None:
        return replace(call, output=duty.output, is_given=True), _hand_in(duty.output, destination)

    merges = _streams_are_one()
    traces = call.is_ours and not merges and not command.switch("trace-rules")
    words = [*call.program, *command.words[1:], *([TRACE_RULES] if traces else [])]
    finished = _run(call.launcher, words, stdin, merges, destination)
    if call.is_ours:
        call = replace(call, fired=firings(finished.stdout if merges else finished.stderr))
    if traces:
        finished = finished._replace(stderr=FIRING.sub(b"", finished.stderr))
    if finished.status or call.input is None or command.only_describes_itself:
        return call, finished
    is_printed = destination in STANDARD_OUTPUT
    output = finished.stdout if is_printed else _content(destination)
    if output is None or command.hides_code or (merges and (is_printed or call.is_ours)):
        # Once more, for the code alone, which this line does not show.
        return call.again(), finished
    return replace(call, output=output), finished


def _run(
    launcher: Launcher, words: list[str], stdin: bytes | None, merges: bool, output_file: str = ""
) -> Finished:
    """Our own tools run in this process, because a fork costs as much as a small test."""
    if is_ours(words) and not (launcher.spawn or launcher.timeout):
        return Finished(*warm.run_here(words, stdin, merges))
    return launcher.run(words, stdin, merges, output_file)


def _hand_in(output: bytes, destination: str) -> Finished:
    if destination in STANDARD_OUTPUT:
        return Finished(0, output)
    Path(destination).write_bytes(output)
    return Finished(0)


def _content(path: str | None) -> bytes | None:
    """Reading anything but a regular file could take it from the tool."""
    if path and os.path.isfile(path) and not path.startswith("/dev/std"):
        with suppress(OSError):
            return Path(path).read_bytes()
    return None


def _streams_are_one() -> bool:
    """After `2>&1`, only one pipe for both keeps them in their order."""
    return os.path.sameopenfile(1, 2)


def _end_as(finished: Finished) -> int:
    for stream, data in ((2, finished.stderr), (1, finished.stdout)):
        with suppress(BrokenPipeError), open(stream, "wb", closefd=False) as file:
            file.write(data)
    if finished.status < 0:
        with suppress(OSError):  # SIGKILL has no handler to reset
            signal.signal(-finished.status, signal.SIG_DFL)
        os.kill(os.getpid(), -finished.status)
    return finished.status


if __name__ == "__main__":
    sys.exit(script())
