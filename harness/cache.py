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
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from harness import sources
from harness.sources import SourceFile

_JUDGE = ("harness.verify.suite.modules", "harness.verify.suite.assembler")
_LIBRARIES = ("bitwuzla", "numpy", "llvmlite", "lit")
# Each of the 256 subfolders holds so many bytes, counted in the blocks of a disk.
_SUBFOLDER_BYTES, _BLOCK = 1 << 20, 4096


def digest(*parts: object) -> str:
    """Of values whose `repr` says all about them, in the same way in every process."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


@dataclass(frozen=True)
class Cache:
    folder: Path | None = None  # without one, it keeps nothing
    code: str = ""  # the digest of our own, as far as it decides these verdicts
    files: frozenset[Path] = frozenset()  # of that code

    @staticmethod
    def of_user() -> Cache:
        """For the judge's verdicts. Outside any checkout, so that no commit can bring any along."""
        usual = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "harness")
        folder = Path(os.environ.get("HARNESS_CACHE_DIR") or usual).absolute()
        versions = digest(sys.version_info[:2], *map(version, _LIBRARIES))
        return Cache(folder, versions).depending_on(*_JUDGE)

    def depending_on(self, *modules: str) -> Cache:
        """For results that these modules decide as well, with all that they import."""
        files = sources.needed_by(*modules) if self.folder else []
        return replace(self, code=digest(self.code, sources.digest_of(files))).watching(files)

    def watching(self, files: Iterable[SourceFile]) -> Cache:
        """It keeps nothing once one of these has changed."""
        return replace(self, files=self.files | {each.path for each in files})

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
            # After an edit, the code that ran may not be the code that the keys say.
            if self.folder and kept and all(map(sources.is_as_loaded, self.files)):
                for key, value in kept.items():
                    _write(
                        self.folder / key[:2] / key[2:], _sealed(key, json.dumps(value).encode())
                    )


@dataclass(frozen=True)
class Notes(Cache):
    """A cache in memory, for many small entries that are to be stored as one."""

    earlier: Mapping[str, Any] = field(default_factory=dict)
    used: dict[str, Any] = field(default_factory=dict)  # those that were read or written

    def get(self, key: str) -> Any:
        if key in self.earlier:
            self.used.setdefault(key, self.earlier[key])
        return self.used.get(key)

    def put(self, entries: Mapping[str, Any]) -> None:
        self.used.update((key, value) for key, value in entries.items() if key)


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
