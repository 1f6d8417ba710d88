"""The suite that a file belongs to, and the tests in it."""

from __future__ import annotations

import os
import threading
import traceback
from collections.abc import Iterable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from copy import copy
from io import StringIO
from pathlib import Path
from typing import Any

from lit import Test, discovery
from lit.LitConfig import LitConfig
from lit.TestingConfig import TestingConfig

from harness.errors import Error
from harness.runner.lit_adapter.running import Outcome
from harness.runner.lit_adapter.setup import OUR_PROGRAM, set_up
from harness.runner.lit_adapter.test import CONFIG_NAMES, LitTest
from harness.runner.tools import Tools


class Lit:
    """One command's parameters and tools, and the configurations that it has loaded."""

    def __init__(
        self,
        parameters: Mapping[str, str] | None = None,
        asked: Tools | None = None,
        timeout: int | None = None,
    ) -> None:
        off = dict.fromkeys(("useValgrind", "valgrindLeakCheck", "noExecute", "debug"), False)
        self._config = LitConfig(
            progname=OUR_PROGRAM,
            path=[],
            diagnostic_level="warning",
            valgrindArgs=[],
            isWindows=os.name == "nt",
            order="lexical",
            params=parameters or {},
            maxIndividualTestTime=timeout,
            **off,
        )
        self._asked = asked or Tools()
        self._caches: tuple[dict[Any, Any], dict[Any, Any]] = {}, {}
        self._unloadable: set[Path | None] = {None}

    @property
    def options(self) -> list[str]:
        """How to ask another command for the same."""
        parameters = (f"-D{name}={value}" for name, value in self._config.params.items())
        return [*parameters, *self._asked.options]

    def tests_in(self, path: Path) -> list[LitTest]:
        if not config_file(path):
            raise Error(f"{path}: there is no lit.cfg.py here or above; `harness init` writes one")
        return [
            LitTest(test, self._config, _shown(test), self._asked, is_for_verdict=True)
            for test in self._load(path)
        ]

    def discover(self, paths: Iterable[str]) -> list[LitTest]:
        """In lit's lexical order. Unlike lit, this minds every path that yields nothing."""
        tests = {}
        for path in map(Path, paths):
            if not path.exists():
                raise Error(f"{path}: No such file or directory")
            if not (found := self.tests_in(path)):
                raise Error(f"{path}: there are no tests in this folder")
            tests.update({(test.name, test.path): test for test in found})
        return [tests[key] for key in sorted(tests)]

    def collects(self, path: Path) -> bool:
        """Whether a file in a folder is a test: to its suite or, without one, by its suffix."""
        test = self.test_for(path)
        return path.suffix in (".mir", ".mlir") if test.is_stray else test.is_collected

    def test_for(self, path: Path) -> LitTest:
        """The file as its suite would read it or, if it has none, as a new suite of ours would."""
        if (config := config_file(path)) not in self._unloadable:
            assert config
            try:
                for test in self._load(path):
                    if os.path.samefile(test.getSourcePath(), path):
                        return LitTest(test, self._config, path, self._asked)
            except Error:
                if b"litconfig" in config.read_bytes():
                    raise
                self._unloadable.add(config)  # it may need a build, as LLVM's does
        defaults = TestingConfig.fromdefaults(self._config)
        set_up(defaults, self._config, {}, ())
        defaults.finish(self._config)
        suite = Test.TestSuite(defaults.name, str(path.absolute().parent), os.getcwd(), defaults)
        test = Test.Test(suite, (path.name,), defaults)
        return LitTest(test, self._config, path, self._asked, is_stray=True)

    def _load(self, path: Path) -> list[Any]:
        complaints, self._config.numErrors = StringIO(), 0
        try:
            with redirect_stderr(complaints), redirect_stdout(complaints):
                tests = list(discovery.getTests(str(path), self._config, *self._caches)[1])
        except SystemExit:
            self._config.numErrors += 1
        if self._config.numErrors:
            raise Error("lit cannot load the suite", str(path), complaints.getvalue().rstrip())
        return tests


def run_unrecorded(test: LitTest) -> Outcome:
    """As lit's own worker would, except that it does not swallow Ctrl-C."""
    inner = copy(test.inner)
    try:
        result = inner.config.test_format.execute(inner, test.lit_config)
    except Exception:
        result = Test.Result(Test.UNRESOLVED, traceback.format_exc())
    except KeyboardInterrupt:
        for thread in threading.enumerate():  # lit's timer would keep us alive until it rings
            if isinstance(thread, threading.Timer):
                thread.cancel()
        raise
    inner.setResult(Test.Result(*result) if isinstance(result, tuple) else result)
    return Outcome(inner.result.code.name, inner.result.code.isFailure, inner.result.output)


def _shown(test: Any) -> Path:
    return Path(os.path.relpath(test.getSourcePath()))


def config_file(path: Path) -> Path | None:
    """The one that lit would find for the path."""
    folder = Path(os.path.abspath(path if path.is_dir() else path.parent))
    candidates = (each / name for each in (folder, *folder.parents) for name in CONFIG_NAMES)
    return next(filter(Path.is_file, candidates), None)
