"""What the `opt` and `llc` commands share: options, input and output."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from harness.backend import all_rules
from harness.backend.rules import Switchboard, resolve
from harness.backend.target import Observer, Target
from harness.errors import Error, unknown_name
from harness.files import write_atomically
from harness.ir.source import Source
from harness.options import Arguments, Option

OPTIONS = [
    Option("o", "Write to this file; `-` is standard output", "FILE"),
    Option("mtriple", "Override the module's target triple", "TRIPLE"),
    Option("mcpu", "The processor, for functions that name none", "NAME"),
    Option("mattr", "Switch subtarget features on and off", "+A,-B"),
    Option("disable-rule", "Switch rules off, by name or by a pattern such as fneg_*", "A,B"),
    Option("trace-rules", "Print each firing of a rule to standard error"),
    Option("list-tried-rules", "At the end, print the rules that were tried to standard error"),
    Option("print-after", "Print each function to standard error after these passes", "PASS"),
]


def read_source(arguments: Arguments) -> Source:
    path, *extra = arguments.positional or ["-"]
    if extra:
        raise Error(f"expected one input file, but '{extra[0]}' follows '{path}'")
    if path == "-":
        return Source("<stdin>", sys.stdin.buffer.read())
    return Source(path, Path(path).read_bytes())


def write_output(path: str, data: bytes) -> None:
    if path == "-":
        sys.stdout.buffer.write(data)
    else:
        write_atomically(Path(path), data)


def make_target(arguments: Arguments) -> Target:
    target = Target(cpu=arguments.value("mcpu"), features=arguments.items("mattr"))
    target.subtarget(target.cpu, target.features)  # a typo fails even on an empty module
    return target


@contextmanager
def observing(arguments: Arguments, passes: Sequence[str]) -> Iterator[Observer]:
    for name in arguments.items("print-after"):
        if name not in passes:
            raise unknown_name("pass", name, list(passes))
    board = Switchboard()
    if patterns := arguments.items("disable-rule"):
        all_rules()  # one list of names may be given to both tools
        board.disabled = resolve(patterns)
    if arguments.flag("trace-rules"):
        board.on_fire = lambda rule, function: _log(f"rule {rule} fired in @{function}\n")
    try:
        yield Observer(board, frozenset(arguments.items("print-after")), _log)
    except (SystemExit, OSError) as stop:
        if not board.function or isinstance(stop, BrokenPipeError):
            raise
        # Or else it would pass for a refusal of the input, which the fuzzer does not report.
        raise RuntimeError(f"a pass has ended the compiler in @{board.function}") from stop
    finally:
        if arguments.flag("list-tried-rules"):
            _log(f"rules tried: {' '.join(sorted(board.tried))}\n")


def _log(text: str) -> None:
    sys.stderr.write(text)
