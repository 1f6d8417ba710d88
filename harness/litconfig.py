"""Sets up a lit suite whose RUN lines are written as LLVM writes them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from harness.errors import Error
from harness.runner import lit_adapter

__all__ = ["configure"]


def configure(
    config: Any,
    lit_config: Any,
    *,
    tools: Mapping[str, str] | None = None,
    parameters: Collection[str] = (),
    rule_tests: str = "",
) -> None:
    """Call this from `lit.cfg.py` with the two objects that lit provides.

    `tools` maps names in RUN lines to the project's own programs. `parameters` are the names of
    the project's own -D parameters. `rule_tests` is the folder, from the suite's root, whose tests
    must need every rule of our backend.
    """
    try:
        lit_adapter.set_up(config, lit_config, tools or {}, parameters, rule_tests)
    except Error as error:
        lit_config.fatal(error.message)
    lit_adapter.when_a_test_fails(config, lit_config, _repair)


def _repair(test: lit_adapter.LitTest) -> str | None:
    from harness.runner.testfile import TestFile
    from harness.update.header import is_generated
    from harness.update.updater import State, UpdateRequest, propose_settled, write

    if not is_generated(TestFile(test.path).text):
        return None
    outcome = write(propose_settled(test, UpdateRequest()))
    if outcome.state is State.CURRENT:
        return None
    return f"{test.path}: updated" if outcome.state is State.UPDATED else outcome.detail
