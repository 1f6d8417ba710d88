"""lit says the same whether it forks our tools or starts them anew."""

import re
from pathlib import Path

import pytest
from faulty_tests import RUN, F

LLC = "llc -mtriple=amdgcn"
MALFORMED = "declare void @llvm.memcpy.p0.p0.i64(ptr)\ndefine void @f(ptr %p) {\n"
MALFORMED += "call void @llvm.memcpy.p0.p0.i64(ptr %p)\nret void }\n"
TESTS = {
    "passes": RUN + F,
    "mismatch": RUN + F.replace("v_xor", "v_and"),
    "second_line_fails": RUN + RUN.replace("gfx900", "gfx9000") + RUN + F,
    "bad_checks": RUN + F + "; CHECK: {{(}}\n",
    "expected_error": f"; RUN: not {LLC} -mcpu=x < %s 2>&1 | FileCheck %s\n; CHECK: unknown\n",
    "unexpected_success": f"; RUN: not {LLC} < %s\n{F}",
    "temporary_file": f"; RUN: {LLC} %s -o %t && FileCheck %s < %t\n{F}",
    "other_program": f"; RUN: {LLC} < %s | sed s/xor/and/ | FileCheck %s\n{F}",
    "dev_stdout": RUN.replace("< %s", "< %s -o /dev/stdout") + F,
    "dev_stdout_appended": f"; RUN: echo kept > %t\n; RUN: {LLC} %s -o /dev/stdout >> %t\n"
    f"; RUN: FileCheck %s < %t\n; CHECK: kept\n{F}",
    "dev_stderr": f"; RUN: {LLC} %s -o /dev/stderr 2> %t\n; RUN: FileCheck %s < %t\n{F}",
    "dev_stdin": f"; RUN: cat %s | {LLC} /dev/stdin -o - | FileCheck %s\n{F}",
    "other_folder": f"; RUN: mkdir %t && cd %t && cp %s a.ll && env -i {LLC} a.ll\n"
    f"; RUN: FileCheck %s < a.s\n{F}",
    "missing_input": f"; RUN: {LLC} %s.none\n",
    "environment": f"; RUN: export FILECHECK_OPTS=-v\n{RUN}{F}",
    "retried": "; ALLOW_RETRIES: 2\n" + RUN + F.replace("v_xor", "v_and"),
    "reader_aborts": RUN + MALFORMED,
    "expected_failure": RUN + "; XFAIL: *\n" + F.replace("v_xor", "v_and"),
}


@pytest.fixture
def suite(harness):
    harness("init", "my suite")
    return Path("my suite")


def test_verdicts_and_reports_are_the_same(suite, lit):
    for name, text in TESTS.items():
        (suite / f"{name}.ll").write_text(text)
    runs = [lit("-a", "-j1", "--order=lexical", f"-Dspawn={n}", suite, cwd=".") for n in (0, 1)]
    warm, spawned = (re.sub(r"harness-\w+/\w+|Testing Time.*", "", run.stdout) for run in runs)
    assert warm == spawned
    assert re.findall(r"(Passed|Failed|Expectedly Failed) *: +(\d+)", warm) == [
        ("Passed", "10"),
        ("Expectedly Failed", "1"),
        ("Failed", "8"),
    ]


@pytest.mark.parametrize("spawn", [0, 1])
def test_a_timeout_fails_one_test(suite, lit, spawn):
    (suite / "slow.ll").write_text("; RUN: mkfifo %t\n; RUN: llc %t -o -\n")
    result = lit("--timeout=3", f"-Dspawn={spawn}", suite, cwd=".")
    assert re.findall(r"(Passed|Timed Out) *: 1", result.stdout) == ["Passed", "Timed Out"]


@pytest.mark.parametrize("spawn", [0, 1])
def test_update_tests_repairs(suite, lit, spawn):
    first = suite / "first.ll"
    right = first.read_text()
    first.write_text(right.replace("v_mul", "v_add"))
    assert lit("--update-tests", f"-Dspawn={spawn}", suite, cwd=".").returncode == 0
    assert first.read_text() == right


def test_filter_failed_finds_what_failed(suite, lit):
    (suite / "bad.ll").write_text(TESTS["mismatch"])
    assert lit(suite, cwd=".").returncode == 1
    again = lit("--filter-failed", suite, cwd=".").stdout
    assert "FAIL: my suite :: bad.ll (1 of 1)" in again


def test_shards_miss_no_test_whatever_ran_before(suite, lit):
    for name in "abc":
        (suite / f"{name}.ll").write_text(TESTS["mismatch" if name == "c" else "passes"])
    lit(suite, cwd=".")
    runs = [lit("--num-shards=2", f"--run-shard={n}", suite, cwd=".").stdout for n in (1, 2)]
    assert [sorted(re.findall(r"^\w+: .* :: (\w+)", run, re.M)) for run in runs] == [
        ["a", "c"],
        ["b", "first"],
    ]
