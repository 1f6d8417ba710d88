"""What `fuzz` and `reduce` share: their common options, and how they report a finding."""

from pathlib import Path

from harness.commands.suite_options import BINARIES, BUILD, JOBS, PARAMETER
from harness.fuzz.findings import Finding
from harness.fuzz.trial import PATIENCE
from harness.messages import counted, show
from harness.options import Arguments, Option

_FOLDER = "findings"
FINDING_OPTIONS = [
    Option("out", f"The folder for the reduced tests ({_FOLDER})", "DIR"),
    Option("timeout", f"Seconds after which the compiler hangs ({PATIENCE})", "N"),
    *BINARIES,
    PARAMETER,
    BUILD,
    JOBS,
]


def folder_from(arguments: Arguments) -> Path:
    return Path(arguments.value("out", _FOLDER))


def timeout_from(arguments: Arguments) -> float:
    return int(arguments.value("timeout", str(PATIENCE))) or float(24 * 3600)


def announce(finding: Finding, folder: Path) -> None:
    cause = "; ".join(filter(None, (finding.summary, finding.blame.text)))
    size = counted(finding.instructions, "instruction")
    show(
        f"{finding.write(folder)}: {finding.fate.value} in {size}, from {finding.origin}: {cause}\n"
    )
