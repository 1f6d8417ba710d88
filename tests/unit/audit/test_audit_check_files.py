"""Directives in other files than the test, and a CHECK-NOT that looks in the wrong place."""

import json
import re
from pathlib import Path

import pytest
from projects import LLC, PRODUCT, SUM, commands, git, names, write

CHECKS = "CHECK-LABEL: sum:\nCHECK: v_add_f32\n"
OPT = "; RUN: opt -S < %s | FileCheck %s\n"
SHARE = """define i32 @share(i32 %a, i32 %b) {
%s
  %lowest = udiv i32 %a, %b
  %r = add i32 %lowest, 1
  ret i32 %r
}
"""


@pytest.fixture(autouse=True)
def suite(harness):
    harness("init", ".")
    Path("first.ll").unlink()


def reading(way, functions=SUM, name="t.ll"):
    write(name, f"; RUN: {way.replace('LLC', f'{LLC} < %s')}\n{functions}")


@pytest.mark.parametrize(
    "way",
    [
        "LLC | FileCheck %S/Inputs/sum.txt",
        "cd %S/Inputs && LLC | FileCheck sum.txt",
        "LLC > %t && FileCheck --input-file=%t - < %S/Inputs/sum.txt",
    ],
)
def test_a_typo_is_found_and_mended_there(harness, way):
    reading(way)
    checks = write("Inputs/sum.txt", f"{CHECKS}CHECK-NXT: s_setpc\n")
    result = harness("gate")
    assert names(result) == ["misspelt-directive"] and "Inputs/sum.txt:3: " in result.stdout
    assert harness(*commands(result)[0][1:]).returncode == 0
    assert checks.read_text() == f"{CHECKS}CHECK-NEXT: s_setpc\n"


def test_a_typo_in_a_file_that_the_test_makes(harness):
    reading("sed s/X/CHECK/ %S/Inputs/sum.txt > %t && LLC | FileCheck %t")
    write("Inputs/sum.txt", f"{CHECKS}X-NXT: s_setpc\n")
    result = harness("gate")
    assert names(result) == ["misspelt-directive"]
    assert names(harness(*commands(result)[0][1:])) == ["misspelt-directive"]


def test_a_prefix_is_unused_only_if_no_reader_has_it(harness):
    reading("LLC | FileCheck %S/Inputs/sum.txt")
    write("Inputs/sum.txt", CHECKS + CHECKS.replace("CHECK", "OTHER"))
    assert names(harness("audit", "t.ll")) == ["unused-prefix"]
    reading("LLC | FileCheck --check-prefix=OTHER %S/Inputs/sum.txt", name="u.ll")
    assert harness("audit", "t.ll", "u.ll").returncode == 0


def test_a_function_that_the_file_forgets(harness):
    reading("LLC | FileCheck %s.txt", SUM + PRODUCT)
    write("t.ll.txt", CHECKS)
    assert names(harness("audit", "t.ll")) == ["unchecked-function"]
    write("t.ll.txt", f"{CHECKS}CHECK-LABEL: product:\n")
    assert names(harness("audit", "t.ll")) == ["label-only"]
    write("t.ll.txt", f"{CHECKS}CHECK-LABEL: product:\nCHECK: v_mul\n")
    assert harness("audit", "t.ll").returncode == 0


def test_a_function_that_a_part_forgets(harness):
    part = f";--- a.ll\n; {CHECKS.replace(chr(10) + 'C', chr(10) + '; C')}{SUM}{PRODUCT}"
    write("t.ll", f"; RUN: split-file %s %t\n; RUN: {LLC} < %t/a.ll | FileCheck %t/a.ll\n{part}")
    assert "@product has no checks" in harness("audit", "t.ll").stdout


@pytest.mark.parametrize(
    ("checks", "is_misplaced"),
    [
        ("LABEL: @share|: ret i32|NOT: udiv", True),
        ("LABEL: @share|: add i32|NOT: udiv|: ret", False),
        ("NOT: {{[su]div}}|LABEL: @share|: ret", True),
        ("LABEL: @share|NOT: ret|: add i32", True),
        ("LABEL: @share|NOT: sdiv|: ret", False),
        ("LABEL: @share|: udiv|NOT: udiv", False),
        ("LABEL: @share|: add i32|NOT: share", False),
        ("LABEL: @share|: ret|NOT: low", False),
        ("LABEL: @share|: ret|NOT: fadd", False),
        ("LABEL: @share|: [[X:%.*]] = add|NOT: [[X]] =", False),
    ],
)
def test_a_not_outside_its_range(harness, checks, is_misplaced):
    lines = [f"; CHECK{'-' * (each[0] != ':')}{each}" for each in checks.split("|")]
    other = SUM.replace("{\n", "{\n; CHECK-LABEL: @sum\n; CHECK: ret float\n")
    text = OPT + other + SHARE.replace("%s", "\n".join(lines))
    write("t.ll", text)
    found = re.findall(r"^t.ll:(\d+): .*\[(.*)\]$", harness("gate").stdout, re.MULTILINE)
    line = text[: text.index("-NOT")].count("\n") + 1
    assert found == [(str(line), "misplaced-not")] * is_misplaced


def test_a_tool_that_verifies_its_diagnostics_checks_something(harness):
    write("harness.toml", 'compilers = ["true"]')
    write("t.ll", "; RUN: true -verify-diagnostics %s\n")
    assert harness("audit").returncode == 0
    write("t.ll", "; RUN: true %s\n")
    assert names(harness("audit")) == ["run-without-check"]


def test_reports_for_github_start_at_the_repositorys_root(harness, monkeypatch):
    git("init")
    reading("LLC | FileCheck %s", f"{SUM}; CHECK: v_add\n; CHECK{{LITERL}}: x\n", "deep/t.ll")
    monkeypatch.chdir("deep")
    harness("audit", "--sarif=out.sarif")
    (run,) = json.loads(Path("out.sarif").read_text())["runs"]
    (result,) = run["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "deep/t.ll"
    assert "{{LITERL}}" in result["message"]["text"] and result["partialFingerprints"]
    assert all(r["help"]["text"] and r["fullDescription"] for r in run["tool"]["driver"]["rules"])
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    assert "::error file=deep/t.ll,line=7," in harness("gate").stdout


def test_a_not_on_top_of_a_later_function(harness):
    first = SUM.replace("{\n", "{\n; CHECK-LABEL: @sum\n; CHECK: ret float\n")
    checks = "\n; CHECK-NOT: udiv\n; CHECK-LABEL: @share\n; CHECK: ret\n"
    write("t.ll", OPT + first + checks + SHARE.replace("%s\n", ""))
    assert names(harness("gate")) == ["misplaced-not"]
