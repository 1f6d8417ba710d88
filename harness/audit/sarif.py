"""Findings as SARIF 2.1.0, which code scanning and editors read."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from harness import __version__
from harness.audit.findings import NAMES, Finding
from harness.files import encode


def sarif(findings: Iterable[tuple[Path, Finding]]) -> str:
    rules = [{"id": name, "shortDescription": {"text": text}} for name, text in NAMES.items()]
    run = {
        "tool": {"driver": {"name": "harness audit", "version": __version__, "rules": rules}},
        "results": [_result(path, finding) for path, finding in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _result(path: Path, finding: Finding) -> dict[str, object]:
    uri = quote(encode(Path(os.path.relpath(path)).as_posix()))
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": finding.line}}
    # In a message, `[text](target)` would be a link.
    text = encode(finding.message).decode(errors="replace").replace("](", "\\](")
    return {
        "ruleId": finding.name,
        "ruleIndex": list(NAMES).index(finding.name),
        "level": "error",
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
    }
