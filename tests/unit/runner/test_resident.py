"""A worker's calls of our compilers share a child, and end as they would in a process each."""

import os
import time
from dataclasses import replace
from functools import partial

import pytest
from faulty_tests import F

from harness.backend.amdgpu import pipeline
from harness.runner.calls import CompilerCall
from harness.runner.command import Command
from harness.runner.launcher import TIMED_OUT, Launcher
from harness.runner.parallel import in_parallel
from harness.runner.tools import HARNESS

LLC = CompilerCall(0, (*HARNESS, "llc"), Command(("llc", "-mcpu=gfx900")), Launcher())
ABORTS_THE_READER = """declare void @llvm.memcpy.p0.p0.i64(ptr)
define void @f(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p)
  ret void
}"""
REFUSED = "define void @f(ptr %p) {\n  call void %p()\n  ret void\n}"


def outcome(text, timeout=60):
    call = LLC.again(source=text.encode(), timeout=timeout)
    return call.status, call.output, call.complaint, call.fired, call.tried


def test_each_call_ends_as_it_would_alone():
    texts = [F, ABORTS_THE_READER, F, "nonsense", REFUSED, "", F]
    alone = list(map(outcome, texts))
    assert [status for status, *_ in alone] == [0, 1, 0, 1, 1, 0, 0]
    assert list(in_parallel(outcome, texts, "", jobs=1)) == alone


def test_the_calls_share_one_process(monkeypatch):
    monkeypatch.setattr(pipeline.assembly, "module_text", lambda *_: str(os.getpid()))
    assert len({output for _, output, *_ in in_parallel(outcome, [F] * 3, "", jobs=1)}) == 1
    assert len({output for _, output, *_ in map(outcome, [F] * 3)}) == 3


def test_each_call_has_its_own_environment_and_folder(monkeypatch, tmp_path):
    def output(launcher):
        return replace(LLC, launcher=launcher).again(source=b"").output.decode().split()

    monkeypatch.setattr(
        pipeline.assembly, "module_text", lambda *_: f"{os.getenv('KNOB')} {os.getcwd()}"
    )
    launchers = [Launcher(cwd=str(tmp_path), environment={"KNOB": "on"}), Launcher()]
    expected = [["on", str(tmp_path)], ["None", os.getcwd()]]
    assert list(in_parallel(output, launchers, "", jobs=1)) == expected


@pytest.mark.parametrize(
    ("fault", "complaint"), [(lambda: time.sleep(600), TIMED_OUT), (lambda: 1 / 0, b"Traceback")]
)
def test_a_hang_or_a_crash_costs_only_its_own_call(monkeypatch, fault, complaint):
    monkeypatch.setattr(pipeline, "lower", lambda builder: fault())
    bad, good = in_parallel(partial(outcome, timeout=2), [F, ""], "", jobs=1)
    assert bad[0] < 0 and bad[2].startswith(complaint)
    assert good[0] == 0
