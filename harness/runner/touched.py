"""Which tests a change to some files touches. In doubt, a test is touched."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import NamedTuple

from harness import git
from harness.errors import Error
from harness.files import decode
from harness.runner.discovery import Found
from harness.runner.lit_adapter import TIMES, LitTest, first_run_line, is_prose_file, read_script
from harness.runner.script import Script
from harness.runner.shims import tools_on
from harness.runner.tools import is_ours

SETTINGS_NAMES = ("harness.toml", "pyproject.toml")
_PACKAGE = Path(__file__).resolve().parents[1]
_MOST_READ = 1 << 20  # bytes of a file in which we look for the names of others
_LIBRARIES = (".so", ".dylib", ".dll")
_INCLUDED = (".h", ".hh", ".hpp", ".hxx", ".inc", ".def", ".td", ".c", ".cpp", ".py", ".sh")
_NAME = re.compile(r"[-+\w.]+")


class Reads(NamedTuple):
    """What a test may read, as far as its RUN lines and its configuration show."""

    paths: set[Path]  # files, folders and patterns, which need not exist
    names: set[str]  # the words in those files, any of which may name another
    runs_script: bool  # which may read anything in the suite
    sources: set[Path]  # those of the paths that are files in the suite's sources
    programs: set[Path]  # and those that are executables or libraries elsewhere


def touched(found: Found, files: Sequence[Path], common: Sequence[Path]) -> Found:
    """The `common` files bear on every test, as the baseline does."""
    changed = {form for path in files if path.name != TIMES for form in _forms(path)}
    if any(changed & _forms(path) for path in common):
        return found._replace(passed_over=[])
    tests = {form for test in found.tests for form in _forms(test.path)}
    inputs = {path for path in changed - tests if not _is_beside_the_point(path)}
    kept, passed_over = list[LitTest](), list[LitTest]()
    for test in found.tests:
        if _configures(changed, test.path) or _reads_any(test, changed, inputs):
            kept.append(test)
        else:
            passed_over.append(test)
    lost = [p for p in found.uncollected if changed & _forms(p) or _configures(changed, p)]
    return Found(kept, lost, [], passed_over)


def reads(test: LitTest) -> Reads:
    try:
        script = read_script(test)
    except (Error, OSError):
        return Reads(_forms(test.path), set(), True, {test.path.resolve()}, set())
    named = [test.path, *test.config_files, *_programs(test, script), *_arguments(script)]
    paths = {form for path in named for form in _forms(path)}
    names = {name for path in paths for name in _names_in(path)}
    runs_script = any(run.runs_script for run in script.possible_lines)
    if runs_script:
        on_path = tools_on(test.environment.get("PATH", ""), test.tools.aliases)
        paths |= {form for name in names & set(on_path) for form in _forms(Path(on_path[name]))}
    written = {form for path in _outputs(script) for form in _forms(path)}
    files = {path.resolve() for path in paths - written if os.path.isfile(path)}
    sources = {path for path in files if path.is_relative_to(test.source_root.resolve())}
    programs = {p for p in files - sources if os.access(p, os.X_OK) or p.suffix in _LIBRARIES}
    return Reads(paths, names, runs_script, sources, programs)


def _configures(changed: Collection[Path], test: Path) -> bool:
    """Whether a lit configuration or the settings above it have changed."""
    folders = {folder for form in _forms(test) for folder in form.parents}
    return any(
        path.parent in folders and (path.name in SETTINGS_NAMES or is_config(path))
        for path in changed
    )


def is_config(path: Path) -> bool:
    return path.name.startswith("lit.") and ".cfg" in path.name


def _reads_any(test: LitTest, changed: set[Path], inputs: set[Path]) -> bool:
    """`inputs` are those of the changed files that are neither tests nor prose."""
    if not changed:
        return False
    own = reads(test)
    patterns = [str(path) for path in own.paths if re.search(r"[*?\[]", str(path))]
    if changed & own.paths or any(fnmatch(str(p), each) for p in changed for each in patterns):
        return True
    folders = own.paths | ({test.source_root.resolve()} if own.runs_script else set())
    if any(not folders.isdisjoint(path.parents) for path in inputs):
        return True
    names = _names_through(own.names, test.source_root) if inputs else own.names
    # A Python module is imported by its stem.
    if any(p.name in names or (p.suffix == ".py" and p.stem in names) for p in inputs):
        return True
    # Tests often mention each other in comments, so these count only as a path or in quotes.
    text = "".join(map(_text, {test.path.absolute(), *own.sources}))
    return any(f"{before}{path.name}" in text for path in changed for before in '/"<')


def _names_through(names: set[str], root: Path) -> set[str]:
    """With those in the files that these name, and so on, as through `#include`."""
    known, pending = _inputs_by_name(root), list(names)
    reached = set(names)
    while pending:
        for path in known.get(pending.pop(), ()):
            pending += _names_in(path) - reached
            reached |= _names_in(path)
    return reached


@cache
def _inputs_by_name(root: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for parent, folders, files in os.walk(root.absolute()):
        folders[:] = [name for name in folders if name[0] != "." and name != "Output"]
        for name in files:
            found.setdefault(name, []).append(Path(parent, name))
    for path in git.files_around(root):
        if path.suffix in _INCLUDED and not path.is_relative_to(root.resolve()):
            found.setdefault(path.name, []).append(path)
    return found


def _is_beside_the_point(path: Path) -> bool:
    is_parked_test = path.is_file() and "Inputs" not in path.parts and first_run_line(path)
    return bool(is_parked_test) or (is_prose_file(path) and "Inputs" not in path.parts)


def _programs(test: LitTest, script: Script) -> Iterator[Path]:
    for site in script.sites:
        words = test.program(site.name, site.written, test.tools)
        yield from [_PACKAGE] if is_ours(words) else _located(test, words)
    for run in script.possible_lines:
        yield from _located(test, [each.program for each in run.commands if each.may_hide_calls])


def _located(test: LitTest, words: Sequence[str]) -> Iterator[Path]:
    return (Path(test.which(word) or word) for word in words if test.which(word) or "/" in word)


def _arguments(script: Script) -> Iterator[Path]:
    """Each word of the expanded lines as a path, from any folder that they may run in."""
    folders = [script.cwd]
    for run in script.possible_lines:
        words = re.split(r"""[\s|;&<>()'"=,:{}]+""", run.plain)
        for command in run.commands:
            words += [*command.words, *(target for _, target in command.redirects)]
            if command.program in ("cd", "pushd"):
                folders += (os.path.join(folders[-1], each) for each in command.operands[:1])
        for word in filter(None, words):
            path = re.sub(r"^(@|-[-\w]*=?(?=/))", "", word)
            if path.strip("/") and not path.startswith((script.temporary, "-", "/dev/")):
                yield from (Path(folder, path) for folder in folders)


def _outputs(script: Script) -> Iterator[Path]:
    for command in (each for run in script.possible_lines for each in run.commands):
        targets = [command.option("o"), *(to for sign, to in command.redirects if ">" in sign)]
        targets += command.operands[-1:] if command.program in ("cp", "mv", "tee", "touch") else []
        yield from (Path(script.cwd, target) for target in targets if target)


def _forms(path: Path) -> set[Path]:
    """A link may change, and so may the file behind it."""
    whole = Path(os.path.abspath(path))
    return {Path(os.path.realpath(whole.parent), whole.name), Path(os.path.realpath(whole))}


def _names_in(path: Path) -> set[str]:
    return set(_NAME.findall(_text(path)))


def _text(path: Path) -> str:
    """Nothing, unless it is a text file."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return ""
    with path.open("rb") as file:
        start = file.read(1024)
        return "" if b"\0" in start else decode(start + file.read(_MOST_READ))
