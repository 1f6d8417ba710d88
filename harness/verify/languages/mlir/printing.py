"""Gets the generic form of a text, with no pass that might fold.

A tool that misreads an operation does so in the source and in the output, and the two then agree.
So the tool under test is trusted only where no other can read the text, and even there not blindly.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from harness.dialects.mlir import without_comment
from harness.files import decode
from harness.runner.command import Command
from harness.runner.launcher import DEFAULT_TIMEOUT, Launcher
from harness.verify.languages.mlir.syntax import STRING
from harness.verify.toolchain import Printer

_OPTIONS = {
    "mlir-opt": ("--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-print-local-scope"),
    "xdsl-opt": ("--print-op-generic",),
}
# These decide how the text is read.
_KEPT = re.compile(
    r"--?(allow-unregistered-dialect|split-input-file|no-implicit-module|load-dialect-plugin)\b"
)
_MARKER = "// -----"
_OPERATION = re.compile(r"(?m)(?:^|= )[ \t]*([a-z]\w*(?:\.\w+)+)")


class Printed(NamedTuple):
    parts: list[str]  # of a file that is split. One that does not parse is empty
    complaint: str


@lru_cache(maxsize=4)
def printed(text: bytes, command: Command, printer: Printer, is_output: bool) -> Printed:
    """The tool under test decides which parts are valid."""
    own = _printed(text, command, printer, is_output)
    if not printer.installed:
        return own
    others = _printed(text, command, printer._replace(words=(printer.installed,)), is_output).parts
    if len(others) != len(own.parts):
        return own
    pairs = zip(own.parts, others)
    return own._replace(parts=[b if a.strip() and b.strip() else a for a, b in pairs])


def lost_operation(lines: Sequence[str], generic: str) -> str:
    """One that these lines name, but that their generic form lacks."""
    code = re.sub(STRING, "", "\n".join(map(without_comment, lines)))
    return next((name for name in _OPERATION.findall(code) if name not in generic), "")


def _printed(text: bytes, command: Command, printer: Printer, is_output: bool) -> Printed:
    options = [word for word in command.words[1:] if _KEPT.match(word)]
    marker = "".join(w.partition("=")[2] for w in options if "split-input-file" in w) or _MARKER
    if is_output:  # it has the usual marker, unless the RUN line names one for it
        marker = command.option("output-split-marker") or _MARKER
        options = [
            f"--split-input-file={marker}" if "split-input-file=" in w else w for w in options
        ]
    launcher = Launcher(
        cwd=printer.cwd, environment=dict(printer.environment), timeout=DEFAULT_TIMEOUT
    )
    finished = launcher.run([*printer.words, *_OPTIONS[command.program], *options], text)
    complaints = (
        re.findall(r"error: (.*)", errors := decode(finished.stderr))
        or errors.strip().split("\n")[-1:]
    )
    parts = re.split(rf"(?m)^{_MARKER}$", decode(finished.stdout))
    return Printed(parts, (complaints[0] or "it fails") if finished.status else "")
