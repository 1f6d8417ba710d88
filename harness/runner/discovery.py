"""Which files a command is to read: lit's tests, and those with RUN lines that lit passes over."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from harness.errors import Error
from harness.runner.lit_adapter import CONFIG_NAMES, Lit, LitTest, config_file, first_run_line
from harness.runner.testfile import IGNORED_FOLDERS

_NOT_THE_PROJECTS = (*IGNORED_FOLDERS, "node_modules", "__pycache__")
_LANGUAGES = (".ll", ".mir", ".mlir")


class Found(NamedTuple):
    tests: list[LitTest]  # in lit's lexical order
    uncollected: list[Path]
    folders: list[Path]  # nothing in these has been overlooked
    passed_over: list[LitTest] | None = None  # if only those that a change touches were wanted


def discover(lit: Lit, paths: Iterable[str], for_verdict: bool = True) -> Found:
    """Unlike lit, this minds every path that yields nothing.

    Unless it is `for_verdict`, it also takes strays, the tests of no suite, and any named file.
    """
    tests, uncollected, folders = list[LitTest](), list[Path](), list[Path]()
    for named in map(Path, paths):
        if not (source := lit.source(path := lit.in_build(named))).exists():
            raise Error(f"{named}: No such file or directory")
        if source.is_dir():
            found = _in_folder(lit, path, takes_strays=not for_verdict)
        else:
            found = Found(lit.tests_in(path) if for_verdict else [lit.test_for(path)], [], [])
        if not found.tests and source.is_file():
            raise Error(f"{named}: its suite excludes it, or lacks its suffix")
        if not found.tests and (for_verdict or not found.uncollected):
            raise Error(f"{named}: there are no tests in this folder")
        tests += (replace(test, is_for_verdict=for_verdict) for test in found.tests)
        uncollected += found.uncollected
        folders += found.folders
    unique = {("" if t.is_stray else t.name, t.path.resolve()): t for t in tests}
    return Found([unique[key] for key in sorted(unique)], sorted(set(uncollected)), folders)


def suites_in(lit: Lit, folder: Path) -> list[Path]:
    """The folder itself if it is a part of a suite, or else the suites below it."""
    if config_file(folder):
        return [folder]
    below = [*lit.built_suites_below(folder), *_configured_below(folder)]
    return list(dict.fromkeys(map(lit.in_build, below)))


def _in_folder(lit: Lit, folder: Path, takes_strays: bool) -> Found:
    roots = suites_in(lit, folder) or ([] if takes_strays else [folder])
    tests = [test for root in roots for test in lit.tests_in(root)]
    collected, uncollected = {test.path.resolve() for test in tests}, []
    for path, source in _files(lit, folder, lit.source(folder)):
        if source.resolve() in collected:
            continue
        if takes_strays and not config_file(path):
            if source.suffix in _LANGUAGES or first_run_line(source):
                tests.append(lit.test_for(lit.in_build(path)))
        elif first_run_line(source) and not lit.excludes(path):
            uncollected.append(source)
    return Found(tests, uncollected, [lit.source(folder)])


def _configured_below(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        has_config = not set(files).isdisjoint(CONFIG_NAMES)
        folders[:] = [] if has_config else [f for f in sorted(folders) if _is_own(Path(parent, f))]
        if has_config:
            yield Path(parent)


def _files(lit: Lit, folder: Path, sources: Path) -> Iterator[tuple[Path, Path]]:
    """Each as lit calls it, and where it lies."""
    for source in sorted(sources.iterdir()):
        path = folder / source.name
        if source.is_file() and not source.name.startswith("."):
            yield path, source
        elif source.is_dir() and not source.is_symlink() and _is_own(source):
            has_own_suite = _has_config(source) and not _has_config(path)
            path = lit.in_build(source) if has_own_suite or path == source else path
            if not lit.excludes(path):
                yield from _files(lit, path, source)


def _has_config(folder: Path) -> bool:
    return any((folder / name).exists() for name in CONFIG_NAMES)


def _is_own(folder: Path) -> bool:
    is_foreign = folder.name in _NOT_THE_PROJECTS or (folder / "pyvenv.cfg").exists()
    return not (is_foreign or folder.name.startswith("."))
