"""What a run of the gate covers, what it says of the rest, and the files that it writes."""

import shutil
from pathlib import Path

import pytest
from projects import LLC, PRODUCT, RUN, SUM, checked, edit, git, names, report, tool, write

GOOD = RUN + checked("v_add_f32")
CONFIG = (
    "from harness.litconfig import configure\nconfig.name = 't'\nconfigure(config, lit_config)\n"
)
REPORTS = [("gate", "json"), ("gate", "junit"), ("gate", "markdown"), ("audit", "sarif")]


@pytest.fixture(autouse=True)
def suite(harness):
    write("tests/lit.cfg.py", CONFIG)
    write("tests/a.ll", GOOD), write("tests/b.ll", GOOD)


def commit():
    for words in (["init", "-b", "main"], ["add", "."], ["commit", "-m."]):
        git(*words)


@pytest.mark.parametrize(
    "words", [["--llc-binary="], ["-Dllvm="], ["-Dllvm"], ["--baseline="], [""]]
)
def test_an_empty_value_is_an_error(harness, words):
    result = harness("gate", *words)
    assert result.returncode == 2 and "is empty" in result.stderr


@pytest.mark.parametrize(("command", "kind"), REPORTS)
def test_a_report_replaces_only_a_report(harness, command, kind):
    assert harness(command, f"--{kind}", "tests/a.ll", "tests/b.ll").returncode == 2
    assert Path("tests/a.ll").read_text() == GOOD
    Path("out").touch()
    assert harness(command, f"--{kind}=out").returncode == 0
    assert harness(command, f"--{kind}=out").returncode == 0


@pytest.mark.parametrize("mistake", ["--no-such-option", "--build=none", "none.ll"])
@pytest.mark.parametrize(("command", "kind"), REPORTS)
def test_a_run_that_fails_leaves_no_earlier_report(harness, command, kind, mistake):
    harness(command, f"--{kind}=out")
    assert harness(command, mistake, f"--{kind}", "out").returncode == 2
    assert not Path("out").exists()


def shard(harness, number, *words):
    assert harness("gate", f"--shard={number}/2", f"--json={number}.json", *words).returncode < 2


@pytest.mark.parametrize(
    ("change", "words", "cause"),
    [
        (lambda: edit("tests/a.ll", "v_add", "v_sub"), [], "different trees"),
        (lambda: edit("tests/lit.cfg.py", "'t'", '"t"'), [], "different trees"),
        (lambda: edit("compiler.cpp", "old", "new"), [], "different trees"),
        (lambda: tool("llc", "s/a/a/"), [], "different builds of llc"),
        (lambda: None, ["--strict"], "different options"),
        (lambda: None, ["-Dfilecheck=pypi"], "different options"),
    ],
)
def test_a_merge_refuses_shards_of_different_runs(harness, change, words, cause):
    write("compiler.cpp", "old")
    commit()
    binary = f"--llc-binary={tool('llc')}"
    shard(harness, 1, binary)
    change()
    shard(harness, 2, binary, *words)
    result = harness("gate", "--merge", "1.json", "2.json")
    assert result.returncode == 2 and cause in result.stderr


def test_shards_of_two_checkouts_merge(harness, monkeypatch, tmp_path_factory):
    tool("llc")
    commit()
    shard(harness, 1, "--llc-binary=bin/llc")
    monkeypatch.chdir(shutil.copytree(".", tmp_path_factory.mktemp("other") / "checkout"))
    shard(harness, 2, "--llc-binary=bin/llc")
    assert harness("gate", "--merge", "1.json", "2.json").returncode == 0


def test_a_stale_entry_covers_one_function(harness):
    write("tests/a.ll", RUN + SUM + PRODUCT)
    harness("update", "tests/a.ll")
    edit("tests/a.ll", "v_add_f32_e32 v0, v0, v1", "v_add")
    harness("gate", "--write-baseline=known.txt")
    assert "update/stale\t@sum\t1" in Path("known.txt").read_text()
    assert harness("gate", "--baseline=known.txt").returncode == 0
    edit("tests/a.ll", "v_mul_f32_e32 v0, v0, v1", "v_mul")
    assert names(harness("gate", "--baseline=known.txt")) == ["stale"]

    write("known.txt", "# harness baseline, format 1\ntests/a.ll\tupdate/stale\t\t1\n")
    old = harness("gate", "--baseline=known.txt")
    assert old.returncode == 0 and "accepts any stale check in tests/a.ll" in old.stdout
    harness("gate", "--write-baseline=known.txt")
    assert Path("known.txt").read_text().count("update/stale") == 2


@pytest.mark.parametrize(
    ("line", "changed"),
    [
        ("test -e %s.more", "tests/a.ll.more"),
        ("cd %S/Inputs && ls", "tests/Inputs/new"),
        ("ls %S/Inputs/*.txt", "tests/Inputs/new.txt"),
        ("cat %S/../outside", "outside"),
        ("cat %S/Inputs/first.h", "tests/Inputs/third.h"),
        ("sh %S/Inputs/script.sh", "tests/Inputs/anything"),
        (f"{LLC} @%S/Inputs/options %s -o /dev/null", "tests/Inputs/options"),
    ],
)
def test_a_change_touches_the_test_that_reads_it(harness, line, changed):
    write("tests/a.ll", f"; RUN: {line}\n{GOOD}")
    for name, text in {"first.h": "second.h", "second.h": "third.h", "script.sh": ""}.items():
        write(f"tests/Inputs/{name}", text)
    commit()
    write(changed, "\n")
    for words in (["--changed=main"], ["--touched", changed]):
        assert (
            "Not run (the change does not touch them): tests/b.ll\n"
            in harness("gate", *words).stdout
        )


@pytest.mark.parametrize("changed", ["harness.toml", "known.txt"])
def test_the_settings_and_the_baseline_touch_every_test(harness, changed):
    harness("gate", "--write-baseline=known.txt")
    write("harness.toml", 'baseline = "known.txt"\n')
    commit()
    write(changed, Path(changed).read_text() + "\n")
    for words in (["--changed=main"], ["--touched", changed]):
        assert harness("gate", *words).stdout.endswith("The change touches 2 tests\n")


def test_the_tests_that_are_left_out_are_named(harness):
    write("tests/b.ll", f"; REQUIRES: llvm-backend\n{GOOD}")
    write("tests/c.ll", f"; XFAIL: *\n{GOOD.replace('v_add', 'v_sub')}")
    write("tests/d.ll", "; RUN: true\n")
    summary = harness("gate").stdout
    assert "features: llvm-backend): tests/b.ll\n" in summary
    assert "(XFAIL): tests/c.ll\n" in summary and "is compiled): tests/d.ll\n" in summary


@pytest.mark.parametrize("words", [["tests/a.ll"], ["--llc-binary=bin/llc"]])
def test_the_stages_that_are_left_out_are_named(harness, words):
    edit("tests/lit.cfg.py", "lit_config)", "lit_config, rule_tests='.')")
    tool("llc")
    assert "coverage left out: " in (summary := harness("gate", "--json=r", *words).stdout)
    assert "fuzz     left out: " in summary and list(report("r")["left_out"]) == [
        "coverage",
        "fuzz",
    ]


def test_a_rule_without_a_judged_neighbour_is_a_finding(harness, monkeypatch):
    edit("tests/lit.cfg.py", "lit_config)", "lit_config, rule_tests='.')")
    monkeypatch.setattr("harness.fuzz.plans._LARGEST", 1)
    harness("gate", "--json=r", "-Dspawn=0")
    found = {each["command"]: each["name"] for each in report("r")["fuzzing"]["problems"]}
    assert found["harness fuzz --rule=short_encoding tests -Dspawn=0"] == "rule-not-fuzzed"


def test_the_workflow_saves_a_cache_on_the_main_branch(harness, monkeypatch):
    monkeypatch.setattr("harness.start.workflow._requirement", lambda _: "harness")
    harness("init", "--github", "tests")
    assert '  push:\n    branches: ["main", ' in Path(".github/workflows/harness.yml").read_text()


def test_what_a_test_writes_beside_itself_is_no_other_tree(harness):
    write("tests/a.ll", GOOD.replace("| FileCheck %s", "-o %S/out\n; RUN: FileCheck %s < %S/out"))
    commit()
    shard(harness, 1), shard(harness, 2)
    assert harness("gate", "--merge", "1.json", "2.json").returncode == 0


def test_a_merge_knows_the_compiler_that_a_script_calls(harness):
    write("tests/lit.cfg.py", f"{CONFIG}config.environment['PATH'] = '{Path.cwd()}/bin:/bin'\n")
    write("tests/compile.sh", f'#!/bin/sh\n{LLC} <"$1"\n')
    write("tests/a.ll", GOOD.replace(f"{LLC} <", "%S/compile.sh"))
    for number in (1, 2):
        tool("llc", f"s/{number}/{number}/")
        shard(harness, number)
    assert "different builds of llc" in harness("gate", "--merge", "1.json", "2.json").stderr


def test_a_merge_annotates_the_files_of_a_shard_in_another_folder(harness, monkeypatch):
    write("tests/a.ll", f"{GOOD}; CHEK: x\n")
    commit()
    with monkeypatch.context() as inside:
        inside.chdir("tests")
        harness("gate", "--shard=1/1", "--json=../all.json")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    assert "::error file=tests/a.ll," in harness("gate", "--merge", "all.json").stdout


@pytest.mark.parametrize("changed", ["include/inner.h", "tests/b.ll"])
def test_a_change_reaches_a_test_through_what_it_includes(harness, changed):
    write("include/outer.h", '#include "inner.h"\n'), write("include/inner.h", "")
    write("tests/a.ll", f'{GOOD}; #include "../include/outer.h"\n; #include "b.ll"\n')
    commit()
    write(changed, f"{Path(changed).read_text()}\n")
    harness("gate", "--changed=main", "--json=out.json")
    assert "tests/a.ll" in [test["path"] for test in report("out.json")["tests"]]


def test_a_change_in_a_submodule_touches_its_tests(harness, monkeypatch):
    def commit_inside(text):
        with monkeypatch.context() as inside:
            inside.chdir(write("tests/part/c.ll", text).parent)
            commit()

    commit_inside(GOOD), commit()
    commit_inside(GOOD.replace("v_add", "v_sub"))
    assert harness("gate", "--changed=main").returncode == 1


@pytest.mark.parametrize(
    "line", ["environment['SDK'] = None", "suffixes = None", "available_features = None"]
)
def test_a_setting_of_the_wrong_kind_is_named(harness, line):
    write("tests/lit.cfg.py", f"{CONFIG}config.{line}\n")
    result = harness("gate")
    assert result.returncode == 2 and "lit.cfg.py: error: " in result.stderr
