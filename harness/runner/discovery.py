"""Which files a command is to read: lit's tests, and those with RUN lines that lit passes over."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from harness.errors import Error
from harness.files import encode
from harness.runner.lit_adapter import CONFIG_NAMES, Lit, LitTest, config_file, first_run_line
from harness.runner.testfile import IGNORED_FOLDERS

_NOT_THE_PROJECTS = (*IGNORED_FOLDERS, "node_modules", "__pycache__")


class Found(NamedTuple):
    tests: list[LitTest]  # in lit's lexical order
    uncollected: list[Path]
    folders: list[Path]  # nothing in these has been overlooked
    passed_over: int | None = None  # tests, if only those that a change touches were wanted


def discover(lit: Lit, paths: Iterable[str], takes_strays: bool = False) -> Found:
    """Unlike lit, this minds every path that yields nothing. A stray is a test of no suite."""
    tests, uncollected, folders = list[LitTest](), list[Path](), list[Path]()
    for path in map(Path, paths):
        if not path.exists():
            raise Error(f"{path}: No such file or directory")
        if path.is_dir():
            found = _in_folder(lit, path, takes_strays)
        else:
            found = Found([lit.test_for(path)] if takes_strays else lit.tests_in(path), [], [])
        if not found.tests and path.is_file():
            raise Error(f"{path}: its suite excludes it, or lacks its suffix")
        if not (found.tests or (takes_strays and found.uncollected)):
            raise Error(f"{path}: there are no tests in this folder")
        tests += found.tests
        uncollected += found.uncollected
        folders += found.folders
    unique = {(test.name, test.path.resolve()): test for test in tests}
    return Found([unique[key] for key in sorted(unique)], sorted(set(uncollected)), folders)


def _in_folder(lit: Lit, folder: Path, takes_strays: bool) -> Found:
    below = [] if config_file(folder) else list(_suites_below(folder))
    roots = [root for root in below or [folder] if not takes_strays or lit.has_suite(root)]
    tests = [test for root in roots for test in lit.tests_in(root)]
    collected, uncollected = {test.path.resolve() for test in tests}, []
    sources = lit.sources(folder) if roots == [folder] else folder
    for path in _files(lit, sources):
        if path.resolve() in collected:
            continue
        if takes_strays and not lit.has_suite(path):
            if path.suffix == ".ll" or first_run_line(path):
                tests.append(lit.test_for(path))
        elif first_run_line(path) and not lit.excludes(path):
            uncollected.append(path)
    return Found(tests, uncollected, [sources])


def _suites_below(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        has_config = not set(files).isdisjoint(CONFIG_NAMES)
        folders[:] = [] if has_config else [f for f in sorted(folders) if _is_own(Path(parent, f))]
        if has_config:
            yield Path(parent)


def _files(lit: Lit, folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.is_file() and not path.name.startswith("."):
            yield path
        elif path.is_dir() and not path.is_symlink() and _is_own(path) and not lit.excludes(path):
            yield from _files(lit, path)


def _is_own(folder: Path) -> bool:
    is_foreign = folder.name in _NOT_THE_PROJECTS or (folder / "pyvenv.cfg").exists()
    return not (is_foreign or folder.name.startswith("."))


def touched(found: Found, files: Sequence[Path]) -> Found:
    """The tests among the files, those that one of them configures, and those that name one."""
    changed = {path.resolve() for path in files}
    configured = [
        path.parent for path in changed if path.name.startswith("lit.") and ".cfg" in path.name
    ]
    inputs = [encode(path.name) for path in changed]

    def is_touched(path: Path) -> bool:
        return path.resolve() in changed or any(map(path.resolve().is_relative_to, configured))

    def names_one(test: LitTest) -> bool:
        text = test.path.read_bytes() if inputs and test.path.is_file() else b""
        return any(b"/" + name in text for name in inputs)

    tests = [test for test in found.tests if is_touched(test.path) or names_one(test)]
    uncollected = list(filter(is_touched, found.uncollected))
    return Found(tests, uncollected, [], len(found.tests) - len(tests))
