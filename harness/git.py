"""What we ask of git."""

from __future__ import annotations

import subprocess
from pathlib import Path

from harness.errors import Error
from harness.files import decode


def git(*words: str) -> bytes:
    done = subprocess.run(["git", *words], capture_output=True)
    if done.returncode:
        raise Error(f"git failed: {decode(done.stderr).strip() or ' '.join(words)}")
    return done.stdout


def top_level(folder: Path = Path()) -> Path:
    return Path(decode(git("-C", str(folder), "rev-parse", "--show-toplevel")).rstrip("\n"))


def changed_since(revision: str) -> list[Path]:
    """The files in which the working tree differs from where its branch left that revision."""
    root = top_level()
    try:
        base = decode(git("merge-base", "--end-of-options", revision, "HEAD")).strip()
    except Error as error:
        message = f"cannot tell where HEAD left '{revision}': is it mistyped, or the clone shallow?"
        raise Error(message, excerpt=error.message) from None
    names = git("-C", str(root), "diff", "--name-only", "--no-renames", "-z", base, "--")
    names += git("-C", str(root), "ls-files", "--others", "--exclude-standard", "-z")
    return [root / decode(name) for name in names.split(b"\0") if name]
