"""Shorthands for tests that look at what a test file runs."""

from pathlib import Path

from harness.runner.lit_adapter import Lit, read_script
from harness.runner.recording import Plan, record
from harness.runner.tools import Tools


def script_of(path, **programs):
    return read_script(_test(path, programs))


def transcript_of(path, checks=False, **programs):
    """`programs` has the words that stand for `opt`, `llc` or `FileCheck`."""
    test = _test(path, programs)
    return record(test, read_script(test), Plan(checks=checks))


def passes(path, **programs):
    transcript = transcript_of(path, checks=True, **programs)
    return transcript.outcome.code == "PASS" and len(transcript.checkers) > 0


def llvm_tools(folder, *names):
    return {name: [str(folder / name)] for name in names or ("opt", "llc", "FileCheck")}


def _test(path, programs):
    return Lit(asked=Tools(overrides=programs)).test_for(Path(path))
