"""`harness review --base`: the checks of a revision beside today's, and what a diff hides."""

from pathlib import Path

import pytest
from projects import edit, write
from reviewed import RUN, commit, function, git, prints, reviewed, start

BY_HAND = RUN + "; CHECK-LABEL: @f(\n; CHECK-NOT: mul\n; CHECK: add\n" + function("f", 1)
MORE = f"""; DEFINE: %{{flag}} = -a
; REDEFINE: %{{flag}} = -b
{RUN}; expected-error {{{{no}}}}
; audit-waive: typo: old

; CHECK: add
"""


@pytest.fixture(autouse=True)
def base(harness):
    start(harness, function("f", 2) + function("g", 1))
    write("tests/hand.ll", BY_HAND)
    write("tests/Inputs/checks.txt", "CHECK: one\nCHECK: two\n")
    write("tests/Inputs/checks.md", "CHECK{LITERAL}: [[one]]\n")
    write("tests/more.ll", MORE)
    write("tests/off/lit.local.cfg", "config.unsupported = True\n")
    write("elsewhere.ll", f"{RUN}; CHECK: linked\n")
    Path("tests/link.ll").symlink_to("../elsewhere.ll")
    write("known.txt", "# harness baseline, format 2\ntests/t.ll\taudit/label-only\t@f\t1\n")
    commit()


def test_it_runs_nothing(harness):
    prints(function("f", 1, 1) + function("g", 1))
    harness("update", "tests/t.ll")
    Path("opt").unlink()
    result = reviewed(harness, "--base=main")
    assert (result.returncode, result.kinds, result.concerns) == (0, {"f": "worse"}, [])


def without_lines(name, word):
    lines = Path(name).read_text().splitlines(keepends=True)
    write(name, "".join(line for line in lines if word not in line))


HIDDEN = {
    "test-removed": lambda: Path("tests/hand.ll").unlink(),
    "test-removed/parked": lambda: git("mv", "tests/hand.ll", "tests/hand.ll.off"),
    "function-removed": lambda: write(
        "tests/t.ll", Path("tests/t.ll").read_text().partition("define i32 @g(i32")[0]
    ),
    "directive-removed": lambda: without_lines("tests/hand.ll", "-NOT"),
    "directive-removed new-condition": lambda: edit("tests/hand.ll", "CHECK-NOT", "COM: CHECK-NOT"),
    "directive-removed/other file": lambda: without_lines("tests/Inputs/checks.txt", "two"),
    "run-line-removed": lambda: edit("tests/t.ll", "%s\n", "%s || true\n"),
    "note-changed": lambda: edit("tests/t.ll", "--version 4", "--filter ret --version 4"),
    "new-waiver": lambda: edit(
        "tests/t.ll", "  ret i32 %v1", "  ret i32 %v1 ; verify-waive: later"
    ),
    "new-condition": lambda: edit("tests/t.ll", RUN, f"{RUN}; XFAIL: *\n"),
    "new-condition/new test": lambda: write("tests/new.ll", f"{RUN}; REQUIRES: never\n"),
    "new-condition/commented": lambda: edit("tests/t.ll", "; CHECK-NEXT:", "; COM: CHECK-NEXT:"),
    "new-condition/wildcard": lambda: edit("tests/t.ll", "ret i32 [[V1]]", "{{.*}}"),
    "new-waiver/wider": lambda: edit("tests/more.ll", "old\n\n", "old\n"),
    "new-condition/linked": lambda: edit("elsewhere.ll", RUN, f"{RUN}; XFAIL: *\n"),
    "run-line-removed/definition": lambda: without_lines("tests/more.ll", "REDEFINE"),
    "directive-removed/diagnostic": lambda: without_lines("tests/more.ll", "expected-"),
    "directive-removed/literal": lambda: without_lines("tests/Inputs/checks.md", "LITERAL"),
    "configuration-changed/moved": lambda: git("mv", "tests/hand.ll", "tests/off"),
    "new-baseline-entry": lambda: edit("known.txt", "\t1\n", "\t2\n"),
    "configuration-changed": lambda: write("tests/lit.local.cfg", "config.unsupported = True\n"),
}


@pytest.mark.parametrize("name", HIDDEN)
def test_what_a_diff_hides(harness, name):
    HIDDEN[name]()
    assert set(reviewed(harness, "--base=main").concerns) == set(name.partition("/")[0].split())


def test_a_function_that_lost_its_checks_is_not_better(harness):
    text = Path("tests/t.ll").read_text()
    write("tests/t.ll", text.partition("define i32 @g(i32")[0] + function("g", 1))
    assert reviewed(harness, "--base=main").kinds == {"g": "no longer checked"}


def test_a_test_that_moved_is_compared_with_itself(harness):
    git("mv", "tests/t.ll", "tests/moved.ll")
    result = reviewed(harness, "--base=main")
    assert (result.kinds, result.concerns) == ({}, [])


def test_three_dots_name_the_point_where_the_branch_left(harness):
    git("branch", "mine")
    write("tests/theirs.ll", BY_HAND)
    commit()
    git("checkout", "mine")
    assert reviewed(harness, "--base=main").concerns == ["test-removed"]
    assert reviewed(harness, "--base=main...").concerns == []


@pytest.mark.parametrize(
    "words", [["--base=mian"], ["--base=main", "tsets"], ["--base=main", "--failed"]]
)
def test_mistakes(harness, words):
    assert harness("review", *words).returncode == 2
