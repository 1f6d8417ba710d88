"""What installing the package gives pytest: a fixture and two settings, idle until used."""

from collections.abc import Callable
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("harness_lit", "Collect lit tests as items", type="bool", default=False)
    parser.addini("harness_lit_params", "Parameters for lit.cfg.py, as NAME=VALUE", type="linelist")


def pytest_configure(config: pytest.Config) -> None:
    if config.getini("harness_lit"):
        from harness.runner.pytest_items import LitCollector

        config.pluginmanager.register(LitCollector(config))


@pytest.fixture
def filecheck() -> Callable[..., None]:
    """filecheck(checks, text, **options) fails the test, with a diff, unless the text matches."""
    from harness.filecheck import check

    def assert_matches(checks: str | bytes, text: str | bytes, **options: Any) -> None:
        __tracebackhide__ = True
        if not (result := check(checks, text, **options)):
            pytest.fail(f"{result.report}\n{result.diff}".rstrip())

    return assert_matches
