"""Verdicts that outlast a command, each under a key of all that decides it.

An entry is one file, which appears whole or not at all, and has a checksum. So commands may share
the folder or be killed, and whatever is wrong with an entry makes it a miss.
"""

from __future__ import annotations

import hashlib
import json
import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent
_LIBRARIES = ("bitwuzla", "numpy", "llvmlite", "lit")
# Each of the 256 subfolders holds so many bytes, counted in the blocks of a disk.
_SUBFOLDER_BYTES, _BLOCK = 1 << 20, 4096


def digest(*parts: object) -> str:
    """Of values whose `repr` says all about them, in the same way in every process."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def package_digest() -> str:
    """Of all our code."""
    return Cache()._with_code([_PACKAGE]).code


@dataclass(frozen=True)
class Cache:
    folder: Path | None = None  # without one, it keeps nothing
    code: str = ""  # the digest of our own, as far as it decides these verdicts
    files: tuple[tuple[str, int], ...] = ()  # of that code, with the times of their last change

    @staticmethod
    def of_user() -> Cache:
        """Outside any checkout, so that no commit can bring verdicts along."""
        usual = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "harness")
        folder = Path(os.environ.get("HARNESS_CACHE_DIR") or usual).absolute()
        versions = digest(sys.version_info[:2], *map(version, _LIBRARIES))
        own = (path for path in _PACKAGE.iterdir() if path.name != "backend")
        return Cache(folder, versions)._with_code(own)

    def with_backend(self, rules: Iterable[str]) -> Cache:
        """For verdicts that take further calls of our compilers."""
        named = replace(self, code=digest(self.code, sorted(rules)))
        return named._with_code([_PACKAGE / "backend"]) if self.folder else self

    def _with_code(self, roots: Iterable[Path]) -> Cache:
        paths = (path for root in sorted(roots) for path in (root, *sorted(root.rglob("*"))))
        sources = [
            path for path in paths if path.suffix in (".py", ".txt", ".ll") and path.is_file()
        ]
        files = tuple((str(path), path.stat().st_mtime_ns) for path in sources)
        code = hashlib.sha256(self.code.encode())
        for path in sources:
            code.update(hashlib.sha256(path.read_bytes()).digest() + os.fsencode(path.name))
        return replace(self, code=code.hexdigest(), files=self.files + files)

    def key(self, *parts: object) -> str:
        return digest(self.code, *parts) if self.folder else ""

    def get(self, key: str) -> Any:
        """None if there is no such entry."""
        if self.folder and key:
            with suppress(OSError):
                path = self.folder / key[:2] / key[2:]
                if (data := path.read_bytes()) == _sealed(key, value := data.partition(b" ")[2]):
                    with suppress(OSError):  # the folder may be for reading only
                        os.utime(path)
                    return json.loads(value)
        return None

    def put(self, entries: Mapping[str, Any]) -> None:
        """The values are JSON. An empty key is that of something which must not be kept."""
        kept = {key: value for key, value in entries.items() if key}
        with suppress(OSError):
            # After an edit, some of the code that ran may be newer than the keys say.
            if self.folder and kept and all(os.stat(p).st_mtime_ns == at for p, at in self.files):
                for key, value in kept.items():
                    _write(
                        self.folder / key[:2] / key[2:], _sealed(key, json.dumps(value).encode())
                    )


def _sealed(key: str, value: bytes) -> bytes:
    return hashlib.sha256(key.encode() + value).hexdigest().encode() + b" " + value


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_bytes(data)
    draft.replace(path)
    _trim(path.parent)


def _trim(subfolder: Path) -> None:
    """What was used longest ago goes first, as do the drafts of a command that was killed."""
    entries, room = [], _SUBFOLDER_BYTES
    for entry in os.scandir(subfolder):
        with suppress(FileNotFoundError):
            if len(entry.name.partition(".")[0]) == 62:  # no other file is ours to delete
                entries.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
    for _, size, path in sorted(entries, reverse=True):
        if (room := room - size - -size % _BLOCK) < 0:
            Path(path).unlink(missing_ok=True)
