"""One run of the gate, over all tests or one shard of them."""

from __future__ import annotations

import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from harness.backend import all_rules
from harness.gate.coverage import Site, is_needed
from harness.gate.report import Coverage, Report
from harness.gate.stages import Settings, check_test, tools_for
from harness.suite.discovery import LitTest
from harness.suite.parallel import in_parallel
from harness.suite.tools import Tools


def run_gate(paths: Sequence[str], settings: Settings, shard: tuple[int, int], jobs: int) -> Report:
    """Shard K of N has the tests that `lit --order=lexical --run-shard=K --num-shards=N` would."""
    suite, (index, count) = settings.lit.discover(paths), shard
    work = partial(check_test, settings=settings)
    outcomes = list(in_parallel(work, suite[index - 1 :: count], "Checking tests", jobs))
    report = Report([test.getFullName() for test in suite], [test for test, _ in outcomes])
    report.shard = f"{index}/{count}" if count > 1 else ""
    if tools := _tools_to_cover(suite, settings):
        report.coverage = _coverage([site for _, found in outcomes for site in found], tools, jobs)
    return report


def _tools_to_cover(suite: list[LitTest], settings: Settings) -> Tools | None:
    """Coverage is a duty of the suite that lives beside our backend, when all of it runs."""
    root, tools = Path(suite[0].suite.source_root), tools_for(suite[0], settings)
    if not tools or tools.disabled_rules or not (tools.is_ours("opt") and tools.is_ours("llc")):
        return None
    if not (root / "harness" / "backend").is_dir():
        return None
    everything = {test.getFullName() for test in settings.lit.tests_in(root / "tests")}
    return tools if everything <= {test.getFullName() for test in suite} else None


def _coverage(sites: list[Site], tools: Tools, jobs: int) -> Coverage:
    start, fired = time.perf_counter(), sorted({rule for site in sites for rule in site.functions})
    questions = [(rule, [site for site in sites if rule in site.functions]) for rule in fired]
    answers = list(in_parallel(partial(_ask, tools=tools), questions, "Switching rules off", jobs))
    needed = [rule for rule, answer in zip(fired, answers) if answer]
    rules = sorted(rule.name for rule in all_rules())
    return Coverage(rules, fired, needed, round(time.perf_counter() - start, 3))


def _ask(question: tuple[str, list[Site]], tools: Tools) -> bool:
    return is_needed(*question, tools)
