"""lit as a library: the suite that a file belongs to, its tests, and running one of them."""

from __future__ import annotations

import os
import threading
import traceback
from collections.abc import Iterable, Mapping
from contextlib import redirect_stderr
from dataclasses import replace
from functools import cache
from io import StringIO
from pathlib import Path
from typing import Any

from harness.errors import Error
from harness.suite.testfile import COMPILERS
from harness.suite.tools import Tools

LitTest = Any

CONFIG_NAMES = ("lit.site.cfg.py", "lit.site.cfg", "lit.cfg.py", "lit.cfg")


class Lit:
    """One run's parameters, and the configurations that it has loaded."""

    def __init__(self, parameters: Mapping[str, str], timeout: int | None = None) -> None:
        from lit.LitConfig import LitConfig

        off = dict.fromkeys(("useValgrind", "valgrindLeakCheck", "noExecute", "debug"), False)
        self.config = LitConfig(
            progname="lit",
            path=[],
            diagnostic_level="warning",
            valgrindArgs=[],
            isWindows=os.name == "nt",
            order="lexical",
            params=parameters,
            maxIndividualTestTime=timeout,
            **off,
        )
        self._caches: tuple[dict[Any, Any], dict[Any, Any]] = {}, {}

    def __getstate__(self) -> dict[str, Any]:
        return {"config": self.config, "_caches": ({}, {})}  # a worker has its test's own

    def tests_in(self, path: Path) -> list[LitTest]:
        from lit import discovery

        if not config_file(path):
            raise Error(f"{path}: there is no lit.cfg.py here or above; `harness init` writes one")
        complaints = StringIO()
        try:
            with redirect_stderr(complaints):
                tests = list(discovery.getTests(str(path), self.config, *self._caches)[1])
        except SystemExit:
            tests = []
            self.config.numErrors += 1
        if self.config.numErrors:
            raise Error("lit cannot load the suite", str(path), complaints.getvalue().rstrip())
        return tests

    def discover(self, paths: Iterable[str]) -> list[LitTest]:
        """In lit's lexical order. Unlike lit, this minds every path that yields nothing."""
        tests = {}
        for path in map(Path, paths):
            if not path.exists():
                raise Error(f"{path}: No such file or directory")
            if not (found := self.tests_in(path)):
                raise Error(f"{path}: there are no tests in this folder")
            tests.update({(test.getFullName(), test.getSourcePath()): test for test in found})
        return [tests[key] for key in sorted(tests)]

    def run(self, test: LitTest) -> Any:
        """lit's own worker would also swallow Ctrl-C."""
        from lit import Test

        try:
            result = test.config.test_format.execute(test, self.config)
        except Exception:
            result = Test.Result(Test.UNRESOLVED, traceback.format_exc())
        except KeyboardInterrupt:
            for thread in threading.enumerate():  # lit's timer would keep us alive until it rings
                if isinstance(thread, threading.Timer):
                    thread.cancel()
            raise
        test.result = None
        test.setResult(Test.Result(*result) if isinstance(result, tuple) else result)
        return test.result


def config_file(path: Path) -> Path | None:
    """The one that lit would find for the path."""
    return _config_at_or_above(
        path.resolve() if path.is_dir() else path.absolute().parent.resolve()
    )


def _config_at_or_above(folder: Path) -> Path | None:
    candidates = (each / name for each in (folder, *folder.parents) for name in CONFIG_NAMES)
    return next(filter(Path.is_file, candidates), None)


def tools_of(config: Any) -> Tools | None:
    """What the names in RUN lines stand for, if the suite uses our `configure`."""
    tools = getattr(config.test_format, "tools", None)
    return tools if isinstance(tools, Tools) else None


def project_config(path: Path) -> Any:
    """The configuration of the file's suite, if it uses ours. Others may need a build to load."""
    found = config_file(path)
    return _loaded(found, found.read_bytes()) if found else None


@cache
def _loaded(config: Path, text: bytes) -> Any:
    from lit import discovery

    if b"litconfig" not in text:
        return None
    try:
        return discovery.getTestSuite(str(config.parent), Lit({}).config, {})[0].config
    except SystemExit:  # lit has said why
        raise Error("lit cannot load the suite", str(config)) from None


def project_tools(path: Path, tools: Tools) -> Tools:
    """The tools, with the programs that the file's suite has for the names that they leave open."""
    config = project_config(path)
    own = tools_of(config) if config else None
    if own and tools.disabled_rules and own.programs.keys() & set(COMPILERS):
        raise Error("--disable-rule is for our backend, but this suite has another", str(path))
    return replace(tools, programs={**own.programs, **tools.programs}) if own else tools
