"""What installing the package gives pytest: one fixture, which does nothing until it is used."""

from collections.abc import Callable
from typing import Any

import pytest


@pytest.fixture
def filecheck() -> Callable[..., None]:
    """filecheck(checks, text, **options) fails the test, with a diff, unless the text matches."""
    from harness.filecheck import check

    def assert_matches(checks: str | bytes, text: str | bytes, **options: Any) -> None:
        __tracebackhide__ = True
        if not (result := check(checks, text, **options)):
            pytest.fail(f"{result.report}\n{result.diff}".rstrip())

    return assert_matches
