"""Our own source files: which of them decide a result, and what they hold."""

from __future__ import annotations

import hashlib
import os
import re
import time
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

PACKAGE = Path(__file__).parent
_STARTED = time.time_ns()
_IMPORT = re.compile(rb"(?:from ([\w.]+) )?import (\([^)]*\)|.*)")
_NOT_SOURCE = re.compile(r"[.#].*|.*(~|\.pyc)")  # what editors and Python leave behind
# They only put results into words, and no result that is kept has those words.
_WORDING = {"harness.gate.report", "harness.messages", "harness.verify.reports"}


class SourceFile(NamedTuple):
    path: Path
    content: bytes


def is_as_loaded(path: Path) -> bool:
    """Whether it is untouched since this process began. Putting an old file back counts."""
    return os.stat(path).st_ctime_ns < _STARTED


def below(folder: Path) -> list[SourceFile]:
    """Its modules, and its data of any kind."""
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts[-2:])
    return _read(sorted(paths))


def module_of(path: Path) -> str:
    parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


def needed_by(*modules: str) -> list[SourceFile]:
    """These modules, all that they import however indirectly, and the data beside those."""
    seen, work, found = set(_WORDING), list(modules), list[SourceFile]()
    while work:
        if (module := work.pop()) in seen:
            continue
        seen.add(module)
        if path := _path_of(module):
            found += _read([path])
            work += [module.rpartition(".")[0] or module, *_imported(found[-1])]
    folders = {each.path.parent for each in found}
    data = (Path(f, name) for f in folders for name in os.listdir(f) if not name.endswith(".py"))
    return sorted([*found, *_read(data)])


def digest_of(files: Iterable[SourceFile]) -> str:
    """The same wherever the package is installed."""
    whole = hashlib.sha256()
    for each in files:
        whole.update(hashlib.sha256(each.content).digest() + os.fsencode(each.path.name))
    return whole.hexdigest()


def _read(paths: Iterable[Path]) -> list[SourceFile]:
    files = (path for path in paths if path.is_file() and not _NOT_SOURCE.fullmatch(path.name))
    return [SourceFile(path, path.read_bytes()) for path in files]


def _path_of(module: str) -> Path | None:
    top, *rest = module.split(".")
    if top != PACKAGE.name:
        return None
    stem = os.path.join(PACKAGE, *rest)
    paths = filter(os.path.isfile, (os.path.join(stem, "__init__.py"), f"{stem}.py"))
    return next(map(Path, paths), None)


@cache
def _imported(file: SourceFile) -> Sequence[str]:
    """The modules that it imports, and more: any name that is imported may be a module."""
    found = []
    for origin, names in _IMPORT.findall(file.content):
        module = origin.decode()
        if dots := len(module) - len(module.lstrip(".")):
            package = module_of(file.path.with_name("__init__.py")).rsplit(".", dots - 1)[0]
            module = f"{package}.{module[dots:]}".rstrip(".")
        found.append(module)
        for name in re.findall(r"[\w.]+", names.decode(errors="replace")):
            found.append(f"{module}.{name}" if module else name)
    return found
