"""lit tests as pytest items, for the projects that set `harness_lit = true`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from harness.errors import Error
from harness.runner.lit_adapter import Lit, LitTest, config_file, run_unrecorded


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
        for test in tests:
            if test.is_collected:
                return LitFile.from_parent(parent, path=file_path, test=test)
        return None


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
