"""Sets up a lit suite whose RUN lines are written as LLVM writes them."""

from __future__ import annotations

import atexit
import re
import shlex
import shutil
import tempfile
from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from harness.errors import Error
from harness.suite.processes import PYTHON, Launcher
from harness.suite.testfile import COMPILERS, IGNORED_FOLDERS, TestFile
from harness.suite.tools import Tools, program
from harness.suite.warm import WarmShTest
from harness.update.header import is_generated

__all__ = ["configure"]

_PARAMETERS = ("llvm", "filecheck", "disable-rule", "spawn", "output_limit")  # the last is lit's


def configure(
    config: Any,
    lit_config: Any,
    *,
    tools: Mapping[str, str] | None = None,
    parameters: Collection[str] = (),
) -> None:
    """Call this from `lit.cfg.py` with the two objects that lit provides.

    `tools` maps names in RUN lines to the project's own programs. `parameters` are the names of
    the project's own -D parameters.
    """
    try:
        for name in lit_config.params:
            if name not in (known := (*_PARAMETERS, *parameters)):
                raise Error(f"unknown parameter -D{name}; there are: {', '.join(known)}")
        chosen, features = _choose_tools(lit_config.params, tools or {})
    except Error as error:
        lit_config.fatal(error.message)
    config.suffixes = [".ll"]
    config.excludes = list(IGNORED_FOLDERS)
    config.test_format = WarmShTest(chosen)
    config.test_exec_root = tempfile.mkdtemp(prefix="harness-lit-")
    atexit.register(shutil.rmtree, config.test_exec_root, ignore_errors=True)
    config.available_features.update(features)
    # One pass over all the names, so that none is found again in another's path.
    names = dict.fromkeys((*COMPILERS, "FileCheck", *chosen.programs))
    for number, name in enumerate(names):
        # The name as a word of its own, not as part of a path or an option.
        word = rf"(?<![^\s|;&(]){re.escape(name)}(?![^\s|;&<>)])"
        config.substitutions.append((word, f"%{{tool-{number}}}"))
    for number, name in enumerate(names):
        command = shlex.join(chosen.command(name)).replace("%", "%%")
        config.substitutions.append((re.escape(f"%{{tool-{number}}}"), command))
    if lit_config.update_tests:
        lit_config.test_updaters.append(partial(_repair, chosen))
        config.test_retry_attempts = 1  # to see the repaired test pass


def _choose_tools(parameters: dict[str, str], own: Mapping[str, str]) -> tuple[Tools, list[str]]:
    directory, rules = parameters.get("llvm"), parameters.get("disable-rule")
    if directory and rules:
        raise Error("-Ddisable-rule is for our backend, so it cannot go with -Dllvm")
    checker = parameters.get("filecheck", "llvm" if directory else "harness")
    if checker not in ("harness", "pypi", "llvm" if directory else "pypi"):
        raise Error(f"-Dfilecheck must be harness or pypi, not '{checker}'")
    if (spawn := parameters.get("spawn", "0")) not in ("0", "1"):
        raise Error(f"-Dspawn must be 0 or 1, not '{spawn}'")
    from_llvm = [*COMPILERS, *["FileCheck"] * (checker == "llvm")]
    programs = {name: program(str(text)) for name, text in own.items()}
    programs |= {name: program(str(Path(directory, name))) for name in from_llvm if directory}
    if checker == "pypi":
        programs["FileCheck"] = [*PYTHON, "filecheck"]
    features = [f"{checker}-filecheck"]
    if directory or not programs.keys() & set(COMPILERS):
        features.append("llvm-backend" if directory else "harness-backend")
    return Tools(programs, (rules,) if rules else (), Launcher(spawn=spawn == "1")), features


def _repair(tools: Tools, result: Any, test: Any, commands: Any) -> str | None:
    """What `lit --update-tests` calls for each command that fails."""
    from harness.update.updater import Request, State, update_file

    path = Path(test.getSourcePath())
    if not is_generated(TestFile(path).text):
        return None
    outcome = update_file(path, Request(tools))
    if outcome.state is State.CURRENT:
        return None
    return outcome.detail if outcome.state is State.FAILED else f"{path}: updated"
