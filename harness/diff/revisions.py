"""Our backend as it was at a git revision."""

from __future__ import annotations

import io
import sys
import tarfile
from pathlib import Path

from harness.errors import Error
from harness.git import git, top_level
from harness.runner.command import COMPILERS

_RUN_FROM = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); import harness.cli as c; sys.exit(c.main())"
)


def backend_in(folder: Path) -> dict[str, list[str]]:
    """The commands for the `opt` and `llc` of the package in that folder."""
    return {name: [sys.executable, "-P", "-c", _RUN_FROM, str(folder), name] for name in COMPILERS}


def repository() -> Path:
    root = top_level()
    if not (root / "harness" / "backend").is_dir():
        raise Error("--base is for this backend's repository; for another, name two binaries")
    return root


def export(root: Path, revision: str, folder: Path) -> None:
    """Copy the package as it was at a revision, which touches neither the tree nor the index."""
    archive = git("-C", str(root), "archive", "--end-of-options", revision, "harness")
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        for member in files:
            if content := member.isfile() and files.extractfile(member):
                (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                (folder / member.name).write_bytes(content.read())
