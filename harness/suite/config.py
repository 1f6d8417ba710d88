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

PARAMETERS = ("llvm", "disable-rule")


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

    if directory := lit_config.params.get("llvm"):
        tools = {
            name: [str(Path(directory, name).absolute())] for name in ("opt", "llc", "FileCheck")
        }
        for (program,) in tools.values():
            if not shutil.which(program):
                lit_config.fatal(f"-Dllvm: there is no program {program}")
        config.available_features.add("llvm-backend")
    else:
        tools = _our_tools(lit_config.params.get("disable-rule", ""))
        config.available_features.add("harness-backend")
    for name, command in tools.items():
        config.substitutions.append((_as_command(name), _literal(shlex.join(command))))


def _our_tools(disabled_rules: str) -> dict[str, list[str]]:
    # Going through lit's own interpreter makes PATH irrelevant; -P keeps the test's folder out
    # of the module path.
    python = [sys.executable, "-P", "-m"]
    switches = [f"--disable-rule={disabled_rules}"] if disabled_rules else []
    return {
        "opt": [*python, "harness", "opt", *switches],
        "llc": [*python, "harness", "llc", *switches],
        "FileCheck": [*python, "filecheck"],
    }


def _as_command(name: str) -> str:
    """A pattern for the name as a word of its own, not as part of a path or an option."""
    return rf"(?<![^\s|;&(]){re.escape(name)}(?![^\s|;&<>)])"


def _literal(replacement: str) -> str:
    return replacement.replace("%", "%%")
