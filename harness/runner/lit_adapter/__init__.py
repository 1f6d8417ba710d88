"""All contact with lit. `test_lit_adapter.py` has a test for each thing that it assumes.

lit parses a test, substitutes, and runs each line in its own shell. We only look on, and fork our
tools instead of starting them. That takes a few of lit's private names; with a lit that we do not
know, we leave the running to it, with real processes.
"""

from harness.runner.lit_adapter.builds import in_sources
from harness.runner.lit_adapter.formats import run_in_own_format
from harness.runner.lit_adapter.loading import config_file
from harness.runner.lit_adapter.memory import TIMES, LastRun, failed_last, remember
from harness.runner.lit_adapter.reading import (
    FEATURE,
    KEYWORDS,
    expanded_words,
    first_run_line,
    has_plain_format,
    is_prose_file,
    read_script,
    run_line_in,
)
from harness.runner.lit_adapter.running import (
    Exit,
    Outcome,
    refusal,
    run_script,
    run_unrecorded,
)
from harness.runner.lit_adapter.setup import set_up, when_a_test_fails
from harness.runner.lit_adapter.suites import Lit
from harness.runner.lit_adapter.targets import TARGETS, feature_of
from harness.runner.lit_adapter.test import CONFIG_NAMES, LitTest

__all__ = [
    "CONFIG_NAMES",
    "FEATURE",
    "KEYWORDS",
    "TARGETS",
    "TIMES",
    "Exit",
    "LastRun",
    "Lit",
    "LitTest",
    "Outcome",
    "config_file",
    "expanded_words",
    "failed_last",
    "feature_of",
    "first_run_line",
    "has_plain_format",
    "in_sources",
    "is_prose_file",
    "read_script",
    "refusal",
    "remember",
    "run_in_own_format",
    "run_line_in",
    "run_script",
    "run_unrecorded",
    "set_up",
    "when_a_test_fails",
]
