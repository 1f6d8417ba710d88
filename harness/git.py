"""What we ask of git."""

from __future__ import annotations

import os
import subprocess
from contextlib import suppress
from functools import cache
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


def from_root(path: Path) -> str:
    """The path from the root of its repository or, outside any, from the current folder."""
    real = path.absolute().parent.resolve() / path.name
    return Path(os.path.relpath(real, _root_above(real.parent) or Path.cwd())).as_posix()


@cache
def _root_above(folder: Path) -> Path | None:
    with suppress(Error, OSError):
        return top_level(folder)
    return None


def state_of(folder: Path) -> tuple[bytes, ...]:
    """The tree of the commit that is checked out there, and the edits to its files."""
    if root := _root_above(folder.resolve()):
        with suppress(Error):  # there may be no commit yet
            tree = git("-C", str(root), "rev-parse", "HEAD^{tree}")
            return tree, git(
                "-C", str(root), "diff", "--full-index", "--no-ext-diff", "--no-color", "HEAD", "--"
            )
    return ()


def main_branches(root: Path) -> list[str]:
    """That of the remote if we know it, and otherwise the usual names."""
    with suppress(Error, OSError):
        name = git("-C", str(root), "symbolic-ref", "--short", "refs/remotes/origin/HEAD")
        return [decode(name).strip().removeprefix("origin/")]
    return ["main", "master"]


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
    paths = [root / decode(name) for name in names.split(b"\0") if name]
    # Of a submodule, git names only the folder.
    return [each for path in paths for each in (files_in(path) if path.is_dir() else [path])]


def files_in(folder: Path) -> list[Path]:
    """Those that git does not ignore."""
    names = git("-C", str(folder), "ls-files", "--cached", "--others", "--exclude-standard", "-z")
    return [folder / decode(name) for name in names.split(b"\0") if name]


def files_around(folder: Path) -> list[Path]:
    """Those of the repository that it is in."""
    root = _root_above(folder.resolve())
    return files_in(root) if root else []


def root_or_here() -> Path:
    return _root_above(Path.cwd()) or Path.cwd()


def _root_of(path: Path) -> Path:
    """The path need not exist."""
    whole = path.absolute()
    return top_level(next(each for each in (whole, *whole.parents) if each.is_dir()))


def commit_named(revision: str, near: Path) -> str:
    """`REV...` stands for the commit at which HEAD left REV."""
    name, root = revision.removesuffix("..."), str(_root_of(near))
    words = ["rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}"]
    if name != revision:
        words = ["merge-base", "--end-of-options", name, "HEAD"]
    try:
        return decode(git("-C", root, *words)).strip()
    except Error:
        raise Error(f"cannot find '{revision}': is it mistyped, or the clone shallow?") from None


def edits_since(commit: str, near: Path) -> list[tuple[Path | None, Path | None]]:
    """Each file that differs in the working tree: where it was then, and where it is now."""
    root, edits = _root_of(near), list[tuple[Path | None, Path | None]]()
    options = ("--name-status", "--find-renames", "--ignore-submodules", "-z")
    fields = iter(decode(git("-C", str(root), "diff", *options, commit, "--")).split("\0")[:-1])
    for status in fields:
        first = root / next(fields)
        second = root / next(fields) if status[0] in "RC" else first
        edits.append((None if status[0] in "AC" else first, None if status == "D" else second))
    names = git("-C", str(root), "ls-files", "--others", "--exclude-standard", "-z")
    return edits + [(None, root / name) for name in decode(names).split("\0")[:-1]]


def file_at(commit: str, path: Path) -> bytes:
    root = _root_of(path)
    return git("-C", str(root), "show", f"{commit}:{Path(os.path.relpath(path, root)).as_posix()}")


def has_at(commit: str, path: Path) -> bool:
    with suppress(Error):
        file_at(commit, path.absolute().parent.resolve() / path.name)
        return True
    return False
