"""Finds the ways in which a test file can pass while checking less than it seems to."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from harness.audit import directives, functions, keywords, runs
from harness.audit.findings import Finding, without_waived
from harness.files import decode
from harness.suite.discovery import CONFIG_NAMES, tools_of
from harness.suite.testfile import TestFile

__all__ = ["Finding", "audit"]


def audit(test: TestFile, config: Any = None) -> list[Finding]:
    """`config` is lit's for the test. One that uses ours tells us the features and the tools."""
    tools = tools_of(config) if config else None
    features = {*config.available_features, *_quoted_in_configs(test.path)} if tools else None
    lost = list(directives.lost(test))
    reported = {finding.line for finding in lost}
    found = [
        *lost,
        *(each for each in directives.unused_prefixes(test) if each.line not in reported),
        *functions.unchecked(test),
        *keywords.lost(test),
        *keywords.unknown_features(test, features),
        *runs.unchecked(test, tools.programs.keys() - {"FileCheck"} if tools else ()),
        *runs.unknown_processors(test),
    ]
    return sorted(without_waived(test, dict.fromkeys(found)))


def _quoted_in_configs(path: Path) -> set[str]:
    """A configuration may add a feature only on some machines."""
    names = (*CONFIG_NAMES, "lit.local.cfg", "lit.local.cfg.py")
    configs = (folder / name for folder in path.absolute().parents for name in names)
    texts = (decode(config.read_bytes()) for config in configs if config.is_file())
    lines = (line for text in texts for line in text.splitlines() if "feature" in line)
    return {word for line in lines for word in re.findall(r"""["']([-+=.\w]+)["']""", line)}
