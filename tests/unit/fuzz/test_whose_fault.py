"""Which pass of a pipeline is at fault, and what a finding keeps of its RUN line."""

import subprocess
from pathlib import Path

import pytest
from projects import edit, write

SUM = "define i32 @sum(i32 %x, i32 %y) {\n  %r = add i32 %x, %y\n  ret i32 %r\n}\n"


@pytest.fixture(autouse=True)
def suite(harness, llvm):
    """Its `opt` goes wrong if it runs reassociate."""
    asked = f'{llvm}/opt "$@" -print-pipeline-passes -disable-output </dev/null'
    wrong = f'{llvm}/opt "$@" | sed "s/= add /= sub /"'
    script = f'if {asked} 2>&1 | grep -q reassociate; then {wrong}; else {llvm}/opt "$@"; fi'
    write("opt", f"#!/bin/sh\n{script}\n")
    harness("init", "tests", "--tool=opt=./opt", "--suffix=.ll")
    Path("tests/first.ll").unlink()
    with Path("tests/lit.cfg.py").open("a") as config:
        config.write(
            "config.substitutions.append(('%flags', '-non-global-value-max-name-size=99'))\n"
        )


def with_passes(passes, module=SUM):
    write("tests/t.ll", f"; RUN: opt %flags -S {passes} < %s | FileCheck %s\n{module}")


@pytest.mark.parametrize(
    "passes",
    [
        "-passes=sroa,reassociate,simplifycfg",
        "-passes 'function(sroa<modify-cfg>,loop(indvars),reassociate),globaldce'",
        "-O2",
        "-passes='default<O1>'",
    ],
)
def test_the_first_wrong_pass_is_named(harness, passes):
    with_passes(passes)
    assert "the pass reassociate is at fault" in harness("verify", "tests").stdout


def test_no_pass_is_blamed_for_what_goes_wrong_without_any(harness):
    with_passes("-passes=sroa,gvn")
    edit("opt", "grep -q reassociate", "true")
    assert "no pass is at fault" in harness("verify", "tests").stdout


def test_a_finding_keeps_its_substitutions_and_only_the_passes_that_it_needs(harness):
    with_passes("-O2")
    assert harness("reduce", "tests/t.ll").returncode == 1
    (finding,) = Path("findings").iterdir()
    assert finding.read_text().startswith(
        "; RUN: opt %flags -S -passes=reassociate < %s | FileCheck"
    )
    assert harness("verify", finding.rename("tests/found.ll")).returncode == 1


def test_fuzzing_what_a_branch_changes(harness):
    with_passes("-passes=sroa")
    harness("update", "tests")
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init", "-b", "main"], ["add", "-A"], ["commit", "-m", "Base"]):
        subprocess.run(["git", *identity, *words], check=True, capture_output=True)
    untouched = harness("fuzz", "--changed=main")
    assert untouched.returncode == 0 and "No function's checks have changed" in untouched.stdout
    write("tests/t.ll", Path("tests/t.ll").read_text() + SUM.replace("sum", "other"))
    harness("update", "tests")
    assert "neighbours of 1 of 1 cell " in harness("fuzz", "--changed=main", "--count=8").stdout
