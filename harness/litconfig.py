"""Sets up a lit suite whose RUN lines are written as LLVM writes them."""

from __future__ import annotations

import atexit
import re
import shlex
import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import lit.formats

from harness.errors import Error
from harness.suite.processes import PYTHON
from harness.suite.testfile import COMPILERS, IGNORED_FOLDERS, TestFile
from harness.suite.tools import Tools, program
from harness.update.header import is_generated
from harness.update.updater import Request, State, update_file

__all__ = ["configure"]

_PARAMETERS = ("llvm", "filecheck", "disable-rule", "output_limit")  # the last is lit's own


def configure(config: Any, lit_config: Any) -> None:
    """Call this from `lit.cfg.py` with the two objects that lit provides."""
    try:
        tools, features = _choose_tools(lit_config.params)
    except Error as error:
        lit_config.fatal(error.message)
    config.suffixes = [".ll"]
    config.excludes = list(IGNORED_FOLDERS)
    config.test_format = lit.formats.ShTest()
    config.test_exec_root = tempfile.mkdtemp(prefix="harness-lit-")
    atexit.register(shutil.rmtree, config.test_exec_root, ignore_errors=True)
    config.available_features.update(features)
    for name in (*COMPILERS, "FileCheck"):
        # The name as a word of its own, not as part of a path or an option.
        word = rf"(?<![^\s|;&(]){re.escape(name)}(?![^\s|;&<>)])"
        config.substitutions.append((word, shlex.join(tools.command(name)).replace("%", "%%")))
    if lit_config.update_tests:
        lit_config.test_updaters.append(partial(_repair, tools))
        config.test_retry_attempts = 1  # to see the repaired test pass


def _choose_tools(parameters: dict[str, str]) -> tuple[Tools, list[str]]:
    for name in parameters:
        if name not in _PARAMETERS:
            raise Error(f"unknown parameter -D{name}; there are: {', '.join(_PARAMETERS)}")
    directory, rules = parameters.get("llvm"), parameters.get("disable-rule")
    if directory and rules:
        raise Error("-Ddisable-rule is for our backend, so it cannot go with -Dllvm")
    checker = parameters.get("filecheck", "llvm" if directory else "harness")
    if checker not in ("harness", "pypi", "llvm" if directory else "pypi"):
        raise Error(f"-Dfilecheck must be harness or pypi, not '{checker}'")
    from_llvm = [*COMPILERS, *["FileCheck"] * (checker == "llvm")]
    programs = {name: program(str(Path(directory, name))) for name in from_llvm if directory}
    if checker == "pypi":
        programs["FileCheck"] = [*PYTHON, "filecheck"]
    features = ["llvm-backend" if directory else "harness-backend", f"{checker}-filecheck"]
    return Tools(programs, (rules,) if rules else ()), features


def _repair(tools: Tools, result: Any, test: Any, commands: Any) -> str | None:
    """What `lit --update-tests` calls for each command that fails."""
    path = Path(test.getSourcePath())
    if not is_generated(TestFile(path).text):
        return None
    outcome = update_file(path, Request(tools))
    if outcome.state is State.CURRENT:
        return None
    return outcome.detail if outcome.state is State.FAILED else f"{path}: updated"
