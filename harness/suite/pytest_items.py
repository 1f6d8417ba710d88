"""lit tests as pytest items, for the projects that set `harness_lit = true`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from harness.errors import Error
from harness.suite.discovery import Lit, LitTest, config_file


class LitCollector:
    def __init__(self, config: pytest.Config) -> None:
        lines = config.getini("harness_lit_params")
        self.lit = Lit(dict(line.partition("=")[::2] for line in lines))

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> LitFile | None:
        if file_path.suffix == ".py" or not config_file(file_path):
            return None
        try:
            tests = self.lit.tests_in(file_path)
        except Error as error:
            raise pytest.UsageError(error.render("pytest")) from None
        # Asked for one file, lit takes it whatever its name or folder.
        for test in tests:
            is_excluded = not set(test.config.excludes).isdisjoint(test.path_in_suite)
            if file_path.suffix in test.config.suffixes and not is_excluded:
                return LitFile.from_parent(parent, path=file_path, lit=self.lit, test=test)
        return None


class LitFile(pytest.File):
    def __init__(self, *, lit: Lit, test: LitTest, **node: Any) -> None:
        super().__init__(**node)
        self.lit, self.test = lit, test

    def collect(self) -> Iterator[LitItem]:
        yield LitItem.from_parent(self, name=self.path.stem)


class LitItem(pytest.Item):
    parent: LitFile

    def runtest(self) -> None:
        result = self.parent.lit.run(self.parent.test)
        if result.code.name == "UNSUPPORTED":
            pytest.skip(result.output.strip())
        if result.code.name == "XFAIL":
            pytest.xfail("it is marked XFAIL")
        if result.code.isFailure:
            pytest.fail(f"lit says {result.code.name}\n{result.output}", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.parent.test.getFullName()
