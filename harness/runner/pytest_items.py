"""lit tests as pytest items, for the projects that set `harness_lit = true`."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from harness.errors import Error
from harness.runner.lit_adapter import Lit, LitTest, config_file, first_run_line, run_unrecorded

_PYTEST_TEST = re.compile(rb"^(?:(?:async )?def test|class Test)", re.MULTILINE)


class LitCollector:
    def __init__(self, config: pytest.Config) -> None:
        lines = config.getini("harness_lit_params")
        self.lit = Lit(dict(line.partition("=")[::2] for line in lines))

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
        others = yield
        try:
            is_test = config_file(file_path) and not self.lit.excludes(file_path)
            tests = self.lit.tests_in(file_path) if is_test else []
        except Error as error:
            raise pytest.UsageError(error.render("pytest")) from None
        # pytest would run a script by importing it, and find nothing.
        if tests and first_run_line(file_path) and not _PYTEST_TEST.search(file_path.read_bytes()):
            others = []
        return [*others, *(LitFile.from_parent(parent, path=file_path, test=t) for t in tests)]


class LitFile(pytest.File):
    def __init__(self, *, test: LitTest, **node: Any) -> None:
        super().__init__(**node)
        self.test = test

    def collect(self) -> Iterator[LitItem]:
        yield LitItem.from_parent(self, name=self.path.stem)


class LitItem(pytest.Item):
    parent: LitFile

    def runtest(self) -> None:
        result = run_unrecorded(self.parent.test)
        if result.code == "UNSUPPORTED":
            pytest.skip(result.log.strip())
        if result.code == "XFAIL":
            pytest.xfail("it is marked XFAIL")
        if result.is_failure:
            pytest.fail(f"lit says {result.code}\n{result.log}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.parent.test.name
