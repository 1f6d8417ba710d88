"""Findings as SARIF 2.1.0, with all that GitHub's code scanning requires."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from harness import __version__
from harness.audit.findings import NAMES, Finding
from harness.cache import digest
from harness.files import encode
from harness.git import from_root
from harness.runner.testfile import TestFile

TOOL = "harness audit"


def sarif(findings: Iterable[tuple[Path, Finding]]) -> str:
    seen = Counter[str]()
    places = dict.fromkeys((each.file or path, each) for path, each in findings)
    run = {
        "tool": {
            "driver": {"name": TOOL, "version": __version__, "rules": list(map(_rule, NAMES))}
        },
        "results": [_result(path, finding, seen) for path, finding in places],
        "columnKind": "unicodeCodePoints",
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _rule(name: str) -> dict[str, object]:
    remedy = f"Mend it as the message says, or start a comment with 'audit-waive: {name}: REASON'."
    return {
        "id": name,
        "shortDescription": {"text": NAMES[name]},
        "fullDescription": {"text": f"{NAMES[name]}, so the test checks less than it seems to."},
        "help": {"text": remedy},
        "defaultConfiguration": {"level": "error"},
    }


def _result(path: Path, finding: Finding, seen: Counter[str]) -> dict[str, object]:
    """`seen` counts the fingerprints so far, which must differ even where the lines do not."""
    uri, number = quote(encode(from_root(path))), max(finding.line, 1)
    line = "".join(TestFile(path).lines[number - 1 : number]).rstrip()
    region = {"startLine": number, "startColumn": 1, "endLine": number, "endColumn": len(line) + 1}
    seen[fingerprint := digest(uri, finding.name, line.split())[:16]] += 1
    # In a message, `{0}` would be a placeholder and `[text](target)` a link.
    text = encode(finding.message).decode(errors="replace").replace("](", "\\](")
    return {
        "ruleId": finding.name,
        "ruleIndex": list(NAMES).index(finding.name),
        "level": "error",
        "message": {"text": re.sub(r"[{}]", r"\g<0>\g<0>", text)},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        "partialFingerprints": {"primaryLocationLineHash": f"{fingerprint}:{seen[fingerprint]}"},
    }
