"""What a project commits once, in `harness.toml` or under `[tool.harness]` in `pyproject.toml`."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness.audit.findings import NAMES
from harness.errors import Error, unknown_name
from harness.runner.command import CHECKER, JUDGED
from harness.runner.lit_adapter import in_sources
from harness.runner.tools import Tools
from harness.runner.touched import SETTINGS_NAMES
from harness.verify.toolchain import PROGRAMS

OPTIONAL_STAGES = ("audit", "update", "verify", "coverage", "fuzz")
_KEYS: dict[str, type] = {
    **dict.fromkeys(("paths", "checkers", "compilers", "skip", "ignore"), list),
    "verify-as": dict,
    "tools": dict,
    "baseline": str,
    "build": str,
    "strict": bool,
}
_TYPE_NAMES = {
    list: "a list of strings",
    dict: "a table of strings",
    str: "a string",
    bool: "true or false",
}


@dataclass(frozen=True)
class Settings:
    paths: Sequence[str] = ()
    tools: Tools = field(default_factory=Tools)
    compilers: Sequence[str] = ()
    skip: Sequence[str] = ()
    ignore: Sequence[str] = ()
    baseline: str = ""
    build: str = ""
    file: Path | None = None
    strict: bool | None = None


def settings_for(paths: Sequence[str], parameters: Mapping[str, str]) -> Settings:
    """The nearest, in the paths' own folder or above. For a build, that of its sources counts."""
    folders = {path if path.is_dir() else path.parent for path in map(_absolute, paths)}
    nearest = (_nearest(in_sources(each, parameters)) or _nearest(each) for each in folders)
    files = sorted({file.resolve(): file for file in nearest if file}.values())
    if files[1:]:
        raise Error(f"these paths have different settings, in {files[0]} and {files[1]}")
    if not files:
        return Settings()
    try:
        return _settings(_table(files[0]) or {}, files[0])
    except Error as error:
        raise Error(error.message, os.path.relpath(files[0])) from None


def _absolute(path: str) -> Path:
    return Path(os.path.abspath(path))


def _nearest(start: Path) -> Path | None:
    for folder in (start, *start.parents):
        candidates = (folder / name for name in SETTINGS_NAMES)
        files = [file for file in candidates if file.is_file() and _table(file) is not None]
        if files[1:]:
            raise Error("pyproject.toml has settings too; keep one", os.path.relpath(files[0]))
        if files:
            return files[0]
    return None


def _table(file: Path) -> Any:
    is_own = file.name == "harness.toml"
    if not is_own and b"harness" not in file.read_bytes():
        return None  # its faults are no business of ours
    try:
        table = tomllib.loads(file.read_text("utf-8-sig"))
    except ValueError as error:
        raise Error(str(error), os.path.relpath(file)) from None
    tools = table.get("tool")
    nested = tools.get("harness") if isinstance(tools, dict) else None
    if not isinstance(nested, dict | None):
        raise Error("'tool.harness' must be a table", os.path.relpath(file))
    if is_own and (nested is None or list(table) != ["tool"]):
        return table
    return nested


def _settings(table: Mapping[str, Any], file: Path) -> Settings:
    folder = file.parent
    for key, value in table.items():
        if key not in _KEYS:
            raise unknown_name("setting", key, list(_KEYS))
        items = (
            value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        )
        if not isinstance(value, _KEYS[key]) or not all(isinstance(item, str) for item in items):
            raise Error(f"'{key}' must be {_TYPE_NAMES[_KEYS[key]]}")
    judged = table.get("verify-as", {})
    _known("compiler", judged.values(), JUDGED)
    aliases = dict.fromkeys(table.get("checkers", ()), CHECKER) | judged
    _known("tool", table.get("tools", ()), PROGRAMS)
    named = {
        name: str(folder / program) if os.path.dirname(program) else program
        for name, program in table.get("tools", {}).items()
    }
    return Settings(
        paths=[os.path.relpath(folder / path) for path in table.get("paths", ())],
        tools=Tools(aliases=aliases, named=named),
        compilers=table.get("compilers", ()),
        skip=_known("stage", table.get("skip", ()), OPTIONAL_STAGES),
        ignore=_known("finding", table.get("ignore", ()), list(NAMES)),
        baseline=table.get("baseline", "") and os.path.relpath(folder / table["baseline"]),
        build=table.get("build", "") and os.path.relpath(folder / table["build"]),
        file=file,
        strict=table.get("strict"),
    )


def _known(kind: str, names: Collection[str], known: Sequence[str]) -> list[str]:
    for name in names:
        if name not in known:
            raise Error(f"unknown {kind} '{name}'; there are: {', '.join(known)}")
    return list(names)
