"""Has the test's own tool print a text in the generic form, with no pass that might fold."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from harness.files import decode
from harness.runner.command import Command
from harness.runner.launcher import DEFAULT_TIMEOUT, Launcher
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


class Printed(NamedTuple):
    parts: list[str]  # of a file that is split. One that does not parse is empty
    complaint: str


@lru_cache(maxsize=4)
def printed(text: bytes, command: Command, printer: Printer, is_output: bool) -> Printed:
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
