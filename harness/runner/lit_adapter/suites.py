"""The suite that a file belongs to, and the tests in it."""

from __future__ import annotations

import multiprocessing
import os
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

from lit import Test, discovery
from lit.TestingConfig import TestingConfig

from harness.errors import Error
from harness.runner.lit_adapter import versions
from harness.runner.lit_adapter.builds import Build
from harness.runner.lit_adapter.loading import (
    NAME_THE_BUILD,
    check_values,
    config_file,
    load,
    template_file,
)
from harness.runner.lit_adapter.setup import OUR_PARAMETERS, set_up
from harness.runner.lit_adapter.test import LitTest
from harness.runner.tools import Tools


class Lit:
    """One command's parameters and tools, and the configurations that it has loaded.

    Its methods take paths as lit does: one in a build folder stands for a file of the sources.
    """

    def __init__(
        self,
        parameters: Mapping[str, str] | None = None,
        asked: Tools | None = None,
        timeout: int | None = None,  # in place of the suite's own
        default_timeout: int = 0,  # for a suite that has none
        only_reads: bool = False,
        build: Path | None = None,
    ) -> None:
        self._asked = asked or Tools()
        self._config = versions.LibraryConfig(parameters or {}, self._asked, only_reads)
        self._timeout, self._default_timeout = timeout, default_timeout
        self._build = Build(build, parameters or {}) if build else None
        self._suites: dict[Any, Any] = {}
        self._local_configs: dict[Any, Any] = {}
        self._groups: dict[str, Any] = {}

    @property
    def options(self) -> list[str]:
        """How to ask another command for the same."""
        parameters = (f"-D{name}={value}" for name, value in self._config.params.items())
        timeout = [] if self._timeout is None else [f"--timeout={self._timeout}"]
        return [*parameters, *self._asked.options, *timeout]

    def in_build(self, path: Path) -> Path:
        """What lit calls a source path, if we know a build that has it."""
        path = self._build.path_for(path) if self._build else path
        if not config_file(path) and (template := template_file(path)):
            message = f"its configuration is made from {os.path.relpath(template)}"
            raise Error(message, str(path), NAME_THE_BUILD)
        return path

    def built_suites_below(self, folder: Path) -> list[Path]:
        return self._build.suites_below(folder) if self._build else []

    def tests_in(self, path: Path) -> list[LitTest]:
        """Those that `lit PATH` would run."""
        if not config_file(path):
            raise Error(f"{path}: there is no lit.cfg.py here or above; `harness init` writes one")

        def tests() -> list[Any]:
            caches = self._suites, self._local_configs
            return list(discovery.getTests(str(path), self._config, *caches)[1])

        check_values(path, self._place(path)[0].config)
        found = load(path, self._config, tests)
        for test in found:
            check_values(path, test.config)
        return [replace(self._test(test, _shown(test)), is_for_verdict=True) for test in found]

    def source(self, path: Path) -> Path:
        """Where the file or folder lies that the path stands for."""
        if not config_file(path):
            return path
        suite, parts, _ = self._place(path)
        source = Path(os.path.relpath(suite.getSourcePath(parts)))
        return source if source.exists() else path

    def excludes(self, path: Path) -> bool:
        """Whether its suite passes it over on purpose."""
        if not config_file(path):
            return False
        _, parts, configs = self._place(path)
        return any(part in c.excludes or c.standalone_tests for part, c in zip(parts, configs))

    def test_for(self, path: Path) -> LitTest:
        """The file as its suite would read it or, if it has none, as a new suite of ours would."""
        if config_file(path):
            suite, parts, _ = self._place(path)
            real, root = path.parent.resolve() / path.name, Path(suite.source_root).resolve()
            if path.exists() and real.is_relative_to(root):
                parts = real.relative_to(root).parts
            if os.path.exists(suite.getSourcePath(parts)):
                inner = Test.Test(suite, parts, self._configs(path, suite, parts)[-1])
                is_named = path.exists() and path.samefile(inner.getSourcePath())
                return self._test(inner, path if is_named else _shown(inner))
        defaults = TestingConfig.fromdefaults(self._config)
        set_up(defaults, self._config, {}, ())
        defaults.finish(self._config)
        suite = Test.TestSuite(defaults.name, str(path.absolute().parent), os.getcwd(), defaults)
        return self._test(Test.Test(suite, (path.name,), defaults), path, is_stray=True)

    def _test(self, inner: Any, path: Path, is_stray: bool = False) -> LitTest:
        for name in OUR_PARAMETERS:
            if name in self._config.params.unread:
                message = f"-D{name} would have no effect: this suite's configuration ignores it"
                raise Error(message, str(path), "--opt-binary and --llc-binary work in any suite.")
        if (limit := self._timeout) is None:
            limit = versions.time_limit(inner.config, self._config) or self._default_timeout
        inner.config, lit_config = copy(inner.config), copy(self._config)
        inner.config.maxIndividualTestTime = lit_config.maxIndividualTestTime = limit
        site, group = self._site(inner), self._group(inner)
        return LitTest(inner, lit_config, path, self._asked, site, group, is_stray=is_stray)

    def _site(self, inner: Any) -> Path | None:
        """The folder of its suite's configuration, if the tests lie elsewhere."""
        own = (
            f for f, (suite, below) in self._suites.items() if suite is inner.suite and not below
        )
        folder = next(own, inner.suite.source_root)
        is_apart = Path(folder).resolve() != Path(inner.suite.source_root).resolve()
        return Path(os.path.relpath(folder)) if is_apart else None

    def _group(self, inner: Any) -> Any:
        """The semaphore of its parallelism group, which the workers inherit."""
        group = inner.config.parallelism_group
        group = group(inner) if callable(group) else group
        if (size := self._config.parallelism_groups.get(group)) and group not in self._groups:
            self._groups[group] = multiprocessing.BoundedSemaphore(size)
        return self._groups.get(group)

    def _place(self, path: Path) -> tuple[Any, tuple[str, ...], list[Any]]:
        """Its suite, its path in that, and the configuration of each folder on the way."""
        suite, parts = load(
            path,
            self._config,
            lambda: discovery.getTestSuite(str(path), self._config, self._suites),
        )
        return suite, parts, self._configs(path, suite, parts)

    def _configs(self, path: Path, suite: Any, parts: tuple[str, ...]) -> list[Any]:
        def configs() -> list[Any]:
            return [
                discovery.getLocalConfig(suite, parts[:depth], self._config, self._local_configs)
                for depth in range(len(parts))
            ]

        return load(path, self._config, configs)


def _shown(test: Any) -> Path:
    return Path(os.path.relpath(test.getSourcePath()))
