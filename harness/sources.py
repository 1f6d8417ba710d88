"""Our own source files: which of them decide a result, and what they hold."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

PACKAGE = Path(__file__).parent
_DATA = (".txt", ".ll")
_IMPORT = re.compile(rb"from (harness[\w.]*) import (\([^)]*\)|.*)")
# They only put results into words, and no result that is kept has those words.
_WORDING = {"harness.gate.report", "harness.messages", "harness.verify.reports"}


class SourceFile(NamedTuple):
    path: Path
    content: bytes
    changed: int  # when, in nanoseconds

    @staticmethod
    def read(path: Path) -> SourceFile:
        changed = path.stat().st_mtime_ns
        return SourceFile(path, path.read_bytes(), changed)


def below(folder: Path) -> list[SourceFile]:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".py", *_DATA))
    return [SourceFile.read(path) for path in paths if path.is_file()]


def needed_by(*modules: str) -> list[SourceFile]:
    """These modules, all that they import however indirectly, and the data beside those."""
    seen, work, found = set(_WORDING), list(modules), []
    while work:
        if (module := work.pop()) in seen:
            continue
        seen.add(module)
        if path := _path_of(module):
            found.append(SourceFile.read(path))
            work += [module.rpartition(".")[0] or module, *_imported(found[-1].content)]
    folders = {each.path.parent for each in found}
    data = (Path(f, name) for f in folders for name in os.listdir(f) if name.endswith(_DATA))
    return sorted([*found, *(SourceFile.read(path) for path in data if path.is_file())])


def digest_of(files: Iterable[SourceFile]) -> str:
    """The same wherever the package is installed."""
    whole = hashlib.sha256()
    for each in files:
        whole.update(hashlib.sha256(each.content).digest() + os.fsencode(each.path.name))
    return whole.hexdigest()


def _path_of(module: str) -> Path | None:
    stem = os.path.join(PACKAGE, *module.split(".")[1:])
    paths = filter(os.path.isfile, (os.path.join(stem, "__init__.py"), f"{stem}.py"))
    return next(map(Path, paths), None)


def _imported(source: bytes) -> Iterator[str]:
    """And more: any name that is imported may be a module."""
    for module, names in _IMPORT.findall(source):
        yield module.decode()
        yield from (f"{module.decode()}.{name}" for name in re.findall(r"\w+", names.decode()))
