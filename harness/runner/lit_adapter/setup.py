"""Makes a suite ours: its tools, its features, and the format in which `lit` runs its tests."""

from __future__ import annotations

import inspect
import os
import re
import shlex
import shutil
import sys
import uuid
from collections.abc import Callable, Collection, Mapping
from copy import copy
from functools import partial
from multiprocessing.util import register_after_fork
from pathlib import Path
from typing import Any

from lit import Test, TestRunner
from lit.formats import ShTest

from harness.errors import Error
from harness.runner import lifetime
from harness.runner.command import CHECKER, COMPILERS
from harness.runner.lit_adapter import memory, reading, running, versions
from harness.runner.lit_adapter.targets import feature_of, targets_of
from harness.runner.lit_adapter.test import OUR_BACKEND, LitTest, Setup
from harness.runner.testfile import IGNORED_FOLDERS
from harness.runner.tools import PYTHON, Tools, program

OUR_PARAMETERS = ("llvm", "filecheck", "disable-rule")  # they choose the tools
_PARAMETERS = (*OUR_PARAMETERS, "spawn", "output_limit")  # the last is lit's


def set_up(
    config: Any,
    lit_config: Any,
    programs: Mapping[str, str],
    parameters: Collection[str],
    rule_tests: str = "",
) -> None:
    for name in lit_config.params:
        if name not in (known := (*_PARAMETERS, *parameters)):
            raise Error(f"unknown parameter -D{name}; there are: {', '.join(known)}")
        if name in OUR_PARAMETERS and not lit_config.params[name].strip():
            raise Error(f"-D{name} is empty; is a variable unset?")
    is_library, folder = isinstance(lit_config, versions.LibraryConfig), _folder_of(config)
    find = partial(program, folder=folder, may_be_missing=is_library and lit_config.only_reads)
    tools, features = _choose_tools(
        lit_config.params, {n: find(str(t)) for n, t in programs.items()}
    )
    config.targets = targets_of(
        (tools.under(lit_config.asked) if is_library else tools).command("llc")
    )
    features += map(feature_of, config.targets)
    config.suffixes = [".ll"]
    config.excludes = [*IGNORED_FOLDERS, memory.FOLDER]
    config.test_format = WarmShTest()
    if is_library:
        config.test_exec_root = str(lifetime.scratch())
    else:
        config.test_exec_root = str(_exec_root(folder))
        # Even a worker that never gets a test would outlive a lit that is killed.
        register_after_fork(config.test_format, lambda own: lifetime.sign_in(own.scratch))
    config.harness = Setup(tools, config.test_exec_root, str(_exec_root(folder)), rule_tests)
    config.available_features.update(features)
    # One pass over all the names, so that none is found again in another's path.
    for name in tools.names:
        # The name as a word of its own, not as part of a path or an option.
        word = rf"(?<![^\s|;&(]){re.escape(name)}(?![^\s|;&<>)])"
        config.substitutions.append((word, f"%{{tool:{name}}}"))
    for name in tools.names:
        command = versions.as_substitution(shlex.join(tools.command(name)))
        config.substitutions.append((reading.tool_pattern(name), command))


def _choose_tools(
    parameters: dict[str, str], programs: dict[str, list[str]]
) -> tuple[Tools, list[str]]:
    directory, rules = parameters.get("llvm"), parameters.get("disable-rule")
    if directory and rules:
        raise Error("-Ddisable-rule is for our backend, so it cannot go with -Dllvm")
    checker = parameters.get("filecheck", "llvm" if directory else "harness")
    if checker not in ("harness", "pypi") and not (directory and checker == "llvm"):
        raise Error(f"-Dfilecheck must be harness or pypi, not '{checker}'")
    if (spawn := parameters.get("spawn", "0")) not in ("0", "1"):
        raise Error(f"-Dspawn must be 0 or 1, not '{spawn}'")
    if directory:
        from_llvm = (*COMPILERS, CHECKER) if checker == "llvm" else COMPILERS
        programs |= {name: program(str(Path(directory, name))) for name in from_llvm}
    if checker == "pypi":
        programs[CHECKER] = [*PYTHON, "filecheck"]
    tools = Tools(programs, disabled_rules=(rules,) if rules else (), spawn=spawn == "1")
    features = [f"{checker}-filecheck"]
    if directory or tools.has_our_backend:
        features.append("llvm-backend" if directory else OUR_BACKEND)
    return tools, features


def _folder_of(config: Any) -> Path | None:
    """That of the configuration file which lit is executing."""
    frames = (each.frame.f_globals for each in inspect.stack(0))
    file = next((names["__file__"] for names in frames if names.get("config") is config), None)
    return Path(file).absolute().parent if file else None


def _exec_root(folder: Path | None) -> Path:
    """A lasting one, for --filter-failed. Not for shards: lit would order each by the times that
    the last has left, and so run some tests twice and others never."""
    options = " ".join([*sys.argv, os.environ.get("LIT_OPTS", "")])
    is_sharded = "--num" in options or "LIT_NUM_SHARDS" in os.environ
    if folder and not is_sharded and os.access(folder, os.W_OK):
        return folder / memory.FOLDER
    return lifetime.scratch()


class WarmShTest(ShTest):  # type: ignore[misc]
    """lit's format, with our tools forked, paths quoted, and temporary files that go away."""

    def __init__(self) -> None:
        super().__init__()
        self.scratch, self.owner = lifetime.scratch(), os.getpid()

    def execute(self, inner: Any, lit_config: Any) -> Any:
        test = LitTest(inner, lit_config, Path(inner.getSourcePath()), is_for_verdict=True)
        if os.getpid() != self.owner:
            lifetime.sign_in(self.scratch)
        if (root := Path(inner.suite.exec_root)).name == memory.FOLDER:
            memory.make_folder(root)
        if not versions.is_known() or inner.config.unsupported or lit_config.noExecute:
            return super().execute(inner, lit_config)
        parsed = running.parse_keywords(inner)
        if isinstance(parsed, Test.Result):
            return parsed
        folder = self.scratch / uuid.uuid4().hex
        cwd, base = reading.places(test, folder)
        lines = reading.expand(test, [*self.preamble_commands, *parsed], base, test.features)
        if self.execute_external:
            lines = list(map(versions.with_files_read, lines))
        try:
            with running.watching_processes(test.tools.spawn), versions.no_timer_left():
                moved = running.moved(inner, cwd)
                return TestRunner._runShTest(moved, lit_config, self.execute_external, lines, base)
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def when_a_test_fails(
    config: Any, lit_config: Any, repair: Callable[[LitTest], str | None]
) -> None:
    """Under `lit --update-tests`, call `repair`, which says what it did, and run the test again."""
    if getattr(lit_config, "update_tests", False):  # lit 18 has no such option
        plain = copy(lit_config)
        plain.test_updaters = []
        lit_config.test_updaters.append(partial(_repair, repair, plain))
        config.test_retry_attempts = 1


def _repair(
    repair: Callable[[LitTest], str | None], lit_config: Any, result: Any, inner: Any, lines: Any
) -> str | None:
    return repair(LitTest(inner, lit_config, Path(inner.getSourcePath())))
