"""After a red gate: which tests it names, and running only those again."""

from pathlib import Path

import pytest
from projects import RUN, SUM, checked, edit, names, plain_suite, tool, write


@pytest.fixture(params=["ours", "plain"])
def suite(harness, request):
    llc = tool("llc")
    if request.param == "ours":
        harness("init", "tests", f"--tool=llc={llc}", "--suffix=.ll")
        Path("tests/first.ll").unlink()
    else:
        plain_suite(folder="tests")
    write("tests/good.ll", RUN + checked("v_add"))


def test_every_test_is_named_before_any_detail(harness, suite):
    for number in range(23):
        write(f"tests/bad{number}.ll", RUN + checked("v_mul"))
    lines = harness("gate").stdout.splitlines()
    assert lines[0] == "Problems in 23 tests:"
    assert sorted(lines[1:24]) == sorted(f"  tests/bad{n}.ll: mismatch" for n in range(23))


def test_only_what_failed(harness, lit, suite):
    assert harness("gate").returncode == 0
    assert harness("gate", "--failed").returncode == 2
    write("tests/bad.ll", RUN + checked("v_mul"))
    assert harness("gate").returncode == 1
    assert "lit      1 FAIL  (" in harness("gate", "--failed").stdout
    assert "Failed  : 1" in lit("--filter-failed", "tests", cwd=Path.cwd()).stdout
    assert harness("review", "--failed").stdout.startswith("No function changed in 1 test; 1 more")
    assert harness("update", "--failed", "--force").stderr.endswith("1 updated\n")
    assert harness("gate", "--failed").stdout.endswith("it did not look at the other 1\n")
    assert harness("gate", "--failed").returncode == 2


def test_lit_does_not_forget_for_the_gate_what_lit_cannot_see(harness, lit, suite):
    edit("tests/good.ll", "v_add", "v_")
    tool("llc", "s/v_add/v_sub/")
    assert names(harness("gate")) == ["differs"]
    assert lit("tests", cwd=Path.cwd()).returncode == 0
    assert names(harness("gate", "--failed")) == ["differs"]


def test_a_baseline_accepts_an_architecture_once(harness, llvm):
    def test(triple, functions):
        run = f"; RUN: {llvm}/llc -mtriple={triple} < %s | FileCheck %s\n"
        write(f"tests/{triple}.ll", run + "".join(SUM.replace("sum", name) for name in functions))
        return harness("update", f"tests/{triple}.ll").stderr

    harness("init", "tests")
    assert "2 not checked: cannot emulate the architecture sparc\n" in test("sparc", "fg")
    assert harness("gate", "--write-baseline=known.txt").returncode == 0
    assert Path("known.txt").read_text().count("sparc") == 1
    test("sparc", "fgh")
    assert harness("gate", "--baseline=known.txt").returncode == 0
    assert (
        "no longer needed" not in harness("gate", "--baseline=known.txt", "tests/first.ll").stdout
    )
    test("mips", "f")
    assert names(harness("gate", "--baseline=known.txt")) == ["not-checked"]
    for triple in ("sparc", "mips"):
        Path(f"tests/{triple}.ll").unlink()
    assert "1 in the baseline no longer needed" in harness("gate", "--baseline=known.txt").stdout
