"""The suite that a file belongs to, and the tests in it."""

from __future__ import annotations

import os
import traceback
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from copy import copy
from io import StringIO
from pathlib import Path
from typing import Any, TypeVar

from lit import Test, discovery
from lit.TestingConfig import TestingConfig

from harness.errors import Error
from harness.runner.lit_adapter import versions
from harness.runner.lit_adapter.running import Outcome
from harness.runner.lit_adapter.setup import set_up
from harness.runner.lit_adapter.test import CONFIG_NAMES, LitTest
from harness.runner.tools import Tools

Loaded = TypeVar("Loaded")


class Lit:
    """One command's parameters and tools, and the configurations that it has loaded."""

    def __init__(
        self,
        parameters: Mapping[str, str] | None = None,
        asked: Tools | None = None,
        timeout: int | None = None,  # in place of the suite's own
        default_timeout: int = 0,  # for a suite that has none
        only_reads: bool = False,
    ) -> None:
        self._asked = asked or Tools()
        self._config = versions.LibraryConfig(parameters or {}, self._asked, only_reads)
        self._timeout, self._default_timeout = timeout, default_timeout
        self._suites: dict[Any, Any] = {}
        self._local_configs: dict[Any, Any] = {}
        self.unloadable: dict[Path, Error] = {}  # they may need a build, as LLVM's does

    @property
    def options(self) -> list[str]:
        """How to ask another command for the same."""
        parameters = (f"-D{name}={value}" for name, value in self._config.params.items())
        return [*parameters, *self._asked.options]

    def tests_in(self, path: Path) -> list[LitTest]:
        """Those that `lit PATH` would run."""
        if not config_file(path):
            raise Error(f"{path}: there is no lit.cfg.py here or above; `harness init` writes one")
        caches = self._suites, self._local_configs
        found = self._load(
            path, lambda: list(discovery.getTests(str(path), self._config, *caches)[1])
        )
        return [self._test(test, _shown(test), is_for_verdict=True) for test in found]

    def has_suite(self, path: Path) -> bool:
        """One that we can load. For a suite of ours, it is an error if we cannot."""
        if not (config := config_file(path)) or config in self.unloadable:
            return False
        try:
            self._place(path)
        except Error as error:
            if b"litconfig" in config.read_bytes():
                raise
            self.unloadable[config] = error
        return config not in self.unloadable

    def sources(self, folder: Path) -> Path:
        """Where the tests of a folder lie, which may be in a build tree."""
        suite, parts, _ = self._place(folder)
        return Path(os.path.relpath(suite.getSourcePath(parts)))

    def excludes(self, path: Path) -> bool:
        """Whether its suite passes it over on purpose."""
        if not self.has_suite(path):
            return False
        _, parts, configs = self._place(path)
        return any(part in c.excludes or c.standalone_tests for part, c in zip(parts, configs))

    def collects(self, path: Path) -> bool:
        """Whether a file in a folder is a test: to its suite or, without one, by its suffix."""
        if not self.has_suite(path):
            return path.suffix in (".mir", ".mlir")
        return not self.excludes(path) and bool(self.tests_in(path))

    def test_for(self, path: Path) -> LitTest:
        """The file as its suite would read it or, if it has none, as a new suite of ours would."""
        if self.has_suite(path):
            suite, parts, configs = self._place(path)
            source = Path(suite.getSourcePath(parts))
            if source.exists() and source.samefile(path):
                return self._test(Test.Test(suite, parts, configs[-1]), path)
        defaults = TestingConfig.fromdefaults(self._config)
        set_up(defaults, self._config, {}, ())
        defaults.finish(self._config)
        suite = Test.TestSuite(defaults.name, str(path.absolute().parent), os.getcwd(), defaults)
        return self._test(Test.Test(suite, (path.name,), defaults), path, is_stray=True)

    def _test(self, inner: Any, path: Path, **kind: bool) -> LitTest:
        if (limit := self._timeout) is None:
            limit = versions.time_limit(inner.config, self._config) or self._default_timeout
        inner.config, lit_config = copy(inner.config), copy(self._config)
        inner.config.maxIndividualTestTime = lit_config.maxIndividualTestTime = limit
        return LitTest(inner, lit_config, path, self._asked, **kind)

    def _place(self, path: Path) -> tuple[Any, tuple[str, ...], list[Any]]:
        """Its suite, its path in that, and the configuration of each folder on the way."""

        def place() -> tuple[Any, tuple[str, ...], list[Any]]:
            suite, parts = discovery.getTestSuite(str(path), self._config, self._suites)
            configs = [
                discovery.getLocalConfig(suite, parts[:depth], self._config, self._local_configs)
                for depth in range(len(parts))
            ]
            return suite, parts, configs

        return self._load(path, place)

    def _load(self, path: Path, work: Callable[[], Loaded]) -> Loaded:
        complaints, self._config.numErrors = StringIO(), 0
        try:
            with redirect_stderr(complaints), redirect_stdout(complaints):
                loaded = work()
        except SystemExit:
            self._config.numErrors += 1
        if self._config.numErrors:
            raise Error("lit cannot load the suite", str(path), complaints.getvalue().rstrip())
        return loaded


def run_unrecorded(test: LitTest) -> Outcome:
    """As lit's own worker would, except that it does not swallow Ctrl-C."""
    inner = copy(test.inner)
    try:
        with versions.no_timer_left():
            result = inner.config.test_format.execute(inner, test.lit_config)
    except Exception:
        result = Test.Result(Test.UNRESOLVED, traceback.format_exc())
    inner.setResult(Test.Result(*result) if isinstance(result, tuple) else result)
    return Outcome(inner.result.code.name, inner.result.code.isFailure, inner.result.output)


def _shown(test: Any) -> Path:
    return Path(os.path.relpath(test.getSourcePath()))


def config_file(path: Path) -> Path | None:
    """The one that lit would find for the path."""
    folder = Path(os.path.abspath(path if path.is_dir() else path.parent))
    candidates = (each / name for each in (folder, *folder.parents) for name in CONFIG_NAMES)
    return next(filter(Path.is_file, candidates), None)
