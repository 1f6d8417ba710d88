"""Our FileCheck beside LLVM's. HARNESS_FUZZ_SCALE=40 makes the generated cases 20,000."""

import json
import random
import re
import shlex
import subprocess
from collections import Counter
from itertools import count
from pathlib import Path

from check_generator import generate

from harness.filecheck import check

RUN = re.compile(r"^; RUN: (opt|llc) ([^|]*)\| FileCheck(.*)", re.M)


def llvm_status(llvm, words):
    """None if LLVM crashes or hangs, as it can on a back-reference."""
    try:
        result = subprocess.run([llvm / "FileCheck", *words], capture_output=True, timeout=10)
    except subprocess.TimeoutExpired:
        return None
    return result.returncode if result.returncode >= 0 else None


def test_generated_cases_get_llvms_status(harness, llvm, fuzz_scale):
    statuses, kinds, seeds = Counter(), Counter(), count()
    while statuses.total() < 500 * fuzz_scale:
        seed = next(seeds)
        case = generate(seed)
        Path("checks").write_bytes(case.checks)
        Path("input").write_bytes(case.text)
        words = ["checks", "--input-file=input", *case.options]
        status, expected = harness("filecheck", *words).returncode, llvm_status(llvm, words)
        if expected is not None:
            assert status == expected, f"seed {seed}: {case}"
            statuses[status] += 1
            kinds.update(set(re.findall(rb"-[A-Z]{3,}|LITERAL|\[\[#|\[\[X\]\]", case.checks)))
    assert min(statuses[0], statuses[1]) > statuses.total() / 5
    assert all(kinds[kind] > 10 for kind in b"-NEXT -SAME -EMPTY -NOT -DAG -LABEL -COUNT".split())
    assert all(kinds[kind] > 10 for kind in (b"LITERAL", b"[[#", b"[[X]]"))


def test_every_generated_mismatch_has_a_diff():
    mismatches = 0
    for seed in range(1000):
        case = generate(seed)
        result = check(case.checks, case.text)
        if result.status == 1 and "missing closing" not in result.report:
            assert re.search(r"\n@@ .*\n( .*\n)*[-+]", result.diff), f"seed {seed}"
            mismatches += 1
    assert mismatches > 200


def test_reported_bugs_of_other_implementations(harness, cases):
    reports = json.loads((cases / "filecheck-reports.json").read_text())
    assert reports
    for report in reports:
        Path("checks").write_bytes(report["checks"].encode("latin-1"))
        Path("input").write_bytes(report["input"].encode("latin-1"))
        result = harness("filecheck", "checks", "--input-file=input", *report["flags"])
        assert result.returncode == report["status"], report["name"]


def mutated(lines, generator):
    at = generator.randrange(len(lines) - 1)
    first, second = lines[at : at + 2]
    middle = generator.choice([[second], [first, first, second], [second, first]])
    return [*lines[:at], *middle, *lines[at + 2 :]]


def test_llvms_own_output_whole_and_damaged(harness, llvm, cases, fuzz_scale):
    generator, statuses = random.Random(0), Counter()
    for path in sorted(cases.rglob("*.ll")):
        for tool, options, flags in RUN.findall(path.read_text()):
            options = [word for word in shlex.split(options) if word not in ("<", "%s")]
            with path.open() as source:
                compiled = subprocess.run(
                    [llvm / tool, *options], stdin=source, capture_output=True
                )
            lines = compiled.stdout.splitlines(keepends=True)
            words = [path, "--input-file=input", *shlex.split(flags.replace("%s", ""))]
            damaged = [mutated(lines, generator) for _ in range(fuzz_scale) if len(lines) > 1]
            for version in [lines, *damaged]:
                Path("input").write_bytes(b"".join(version))
                status = harness("filecheck", *words).returncode
                assert status == llvm_status(llvm, words), (path, options)
                statuses[status] += 1
    assert statuses[0] and statuses[1]
