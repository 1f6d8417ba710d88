"""Sets up a lit suite whose RUN lines are written as LLVM writes them."""

from __future__ import annotations

import atexit
import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import lit.formats

PARAMETERS = ("llvm", "filecheck", "disable-rule")

# Going through lit's own interpreter makes PATH irrelevant; -P keeps the test's folder out of the
# module path.
_PYTHON = [sys.executable, "-P", "-m"]
_CHECKERS = {
    "harness": [*_PYTHON, "harness", "filecheck", "--diff"],
    "pypi": [*_PYTHON, "filecheck"],
}


def configure(config: Any, lit_config: Any) -> None:
    """Call this from `lit.cfg.py` with the two objects that lit provides."""
    for name in lit_config.params:
        if name not in PARAMETERS:
            lit_config.fatal(f"unknown parameter -D{name}; there are: {', '.join(PARAMETERS)}")
    config.suffixes = [".ll"]
    config.excludes = ["Inputs", "build", ".venv", "venv", "unit"]
    config.test_format = lit.formats.ShTest()
    config.test_exec_root = tempfile.mkdtemp(prefix="harness-lit-")
    atexit.register(shutil.rmtree, config.test_exec_root, ignore_errors=True)

    directory = lit_config.params.get("llvm")
    checker = lit_config.params.get("filecheck", "llvm" if directory else "harness")
    if checker not in _CHECKERS and not (checker == "llvm" and directory):
        lit_config.fatal(f"-Dfilecheck must be one of {', '.join(_CHECKERS)}, not '{checker}'")
    if directory and "disable-rule" in lit_config.params:
        lit_config.fatal("-Ddisable-rule is for our backend, so it cannot go with -Dllvm")
    config.available_features.add("llvm-backend" if directory else "harness-backend")
    config.available_features.add(f"{checker}-filecheck")

    def from_llvm(name: str) -> list[str]:
        program = str(Path(directory, name).absolute())
        return [shutil.which(program) or lit_config.fatal(f"-Dllvm: there is no program {program}")]

    rules = lit_config.params.get("disable-rule")
    switches = [f"--disable-rule={rules}"] if rules else []
    tools = {
        name: from_llvm(name) if directory else [*_PYTHON, "harness", name, *switches]
        for name in ("opt", "llc")
    }
    tools["FileCheck"] = _CHECKERS.get(checker) or from_llvm("FileCheck")
    for name, command in tools.items():
        config.substitutions.append((_as_command(name), _literal(shlex.join(command))))


def _as_command(name: str) -> str:
    """A pattern for the name as a word of its own, not as part of a path or an option."""
    return rf"(?<![^\s|;&(]){re.escape(name)}(?![^\s|;&<>)])"


def _literal(replacement: str) -> str:
    return replacement.replace("%", "%%")
