"""A suite that was there before us: its own lit.cfg, settings, a baseline, and branches.

Nothing here needs our backend, so that it also runs beside the oldest dependencies.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from projects import git, write

CONFIG = f"""import lit.formats
config.name = "theirs"
config.test_format = lit.formats.ShTest()
config.suffixes = [".x", ".py"]
config.excludes = ["data", "parked.x"]
config.environment["PATH"] += ":{Path(sys.executable).parent}"
config.substitutions.append(("ROUNDTRIP", "sed '/^#/d' '%s' | filecheck '%s'"))
lit_config.maxIndividualTestTime = 60
"""
GOOD = "# RUN: ROUNDTRIP\none 1\n# CHECK: one {{\\d}}\n"
LOST = "# CHECK-NXT: two\n"


def names(result):
    return re.findall(r": error: .* \[([-a-z]+)\]$", result.stdout, re.MULTILINE)


@pytest.fixture(autouse=True)
def suite(harness):
    write("tests/lit/lit.cfg", CONFIG)
    write("tests/lit/good.x", GOOD)


@pytest.fixture(params=["audit", "gate"])
def command(request, harness):
    return lambda *words: harness(request.param, *words)


def test_it_is_green_as_it_is(command):
    assert command().returncode == 0


def test_its_suffixes_and_excludes_decide_what_is_read(command):
    for name in ("data/a.x", "parked.x", "script.py"):
        write(f"tests/lit/{name}", GOOD + LOST)
    assert re.findall(r"^(\S+):4: error", command().stdout, re.M) == ["tests/lit/script.py"]


def test_a_file_that_lit_never_collects_is_a_finding(command):
    for name in ("lost.y", "data/a.y", "good.x.orig", "notes.md", "Inputs/a.y"):
        write(f"tests/lit/{name}", f"\n{GOOD}")
    write("tests/lit/quoted.cc", 'run("; RUN: x");\n  "; RUN: y"\n')
    write("tests/lit/waived.y", f"# audit-waive: uncollected: a script runs it\n{GOOD}")
    result = command()
    assert names(result) == ["uncollected"] and "tests/lit/lost.y:2:" in result.stdout


def test_a_crash_does_not_pass_for_an_error(harness):
    run = f"# RUN: not {sys.executable} -c 'int(\"cannot parse\")' 2>&1 | filecheck %s\n"
    write("tests/lit/good.x", run)
    assert "a program crashes" in harness("update", "tests").stderr
    write("tests/lit/good.x", f"{run}# CHECK: cannot parse\n")
    assert names(harness("gate")) == ["hidden-crash"]
    write("tests/lit/good.x", f"{run}# CHECK: ValueError\n")
    assert harness("gate").returncode == 0


def test_its_own_time_limit_holds(harness):
    write("tests/lit/lit.cfg", CONFIG.replace("= 60", "= 1"))
    write("tests/lit/good.x", "# RUN: sleep 600\n")
    assert names(harness("gate")) == ["timeout"]


def test_a_configuration_that_does_not_load_is_never_passed_over_in_silence(harness):
    write("tests/lit/lit.cfg", "import the_build\n")
    for words in (["audit"], ["gate"], ["verify", "tests"], ["update", "tests/lit/good.x"]):
        result = harness(*words)
        assert result.returncode and "tests/lit/lit.cfg:1: error: " in result.stderr
        assert "No module named 'the_build'" in result.stderr and "Traceback" not in result.stderr


@pytest.mark.parametrize(
    "checker",
    ["filecheck", "harness filecheck", "harness-filecheck", f"{sys.executable} -m filecheck"],
)
def test_each_name_of_a_checker_is_seen(harness, checker):
    write("tests/lit/good.x", f"# RUN: echo one | {checker} %s\n")
    assert harness("update", "tests").stderr == "1 updated\n"
    assert harness("gate").returncode == 0
    write("tests/lit/good.x", f"# RUN: echo 1 | {checker} %s\n# CHECK: {{{{\\d|1}}}}\n")
    assert names(harness("gate")) == ([] if "harness" not in checker else ["perl-class"])


@pytest.mark.parametrize("file", ["harness.toml", "pyproject.toml"])
def test_settings_name_paths_checkers_and_compilers(command, file):
    write("tests/other/lit.cfg", "raise SystemExit(1)\n")
    write("tests/lit/check", f'#!/bin/sh\nexec {sys.executable} -m filecheck "$@"\n')
    Path("tests/lit/check").chmod(0o755)
    write("tests/lit/own.x", "# RUN: echo one | ./check %s\n# CHECK: one\n# RUN: echo two\n")
    table = "[tool.harness]\n" * (file == "pyproject.toml") + 'paths = ["tests/lit"]\n'
    write(file, table)
    assert names(command()) == ["unused-prefix"]
    write(file, table + 'checkers = ["check"]\ncompilers = ["echo"]\n')
    assert names(command()) == ["run-without-check"]


def test_what_the_settings_leave_out_is_said(harness):
    write("tests/lit/good.x", GOOD + LOST)
    write("harness.toml", 'ignore = ["misspelt-directive"]\nskip = ["verify"]\n')
    audit, gate = harness("audit"), harness("gate")
    assert (audit.returncode, audit.stderr) == (0, "0 findings in 1 file; 1 ignored\n")
    assert gate.returncode == 0 and "The settings ignore 1 finding." in gate.stdout
    assert "verify   left out by the settings" in gate.stdout


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("stritc = true", "unknown setting 'stritc'; did you mean 'strict'?"),
        ('paths = "tests"', "'paths' must be a list of strings"),
        ('skip = ["lit"]', "unknown stage 'lit'"),
        ('ignore = ["mismatch"]', "unknown finding 'mismatch'"),
        ('verify-as = {cc = "gcc"}', "unknown compiler 'gcc'"),
        ("[tool.harnes]\nstrict = true", "unknown setting 'tool'"),
        ("tool = 1", "unknown setting 'tool'"),
        ("tool.harness = true", "'tool.harness' must be a table"),
        ("strict = yes", "Invalid value (at line 1"),
    ],
)
def test_a_bad_setting_is_an_error(command, text, complaint):
    write("harness.toml", text)
    result = command()
    assert result.returncode == 2 and f"harness.toml: error: {complaint}" in result.stderr


def test_settings_live_in_one_place(command):
    write("harness.toml", "")
    write("pyproject.toml", "[tool.harness]\n")
    assert "keep one" in command().stderr


def test_a_baseline_fails_only_on_what_is_new(command):
    write("tests/lit/a b%.x", GOOD + LOST + "# OLD-NEXT: x\n")
    assert command("--write-baseline=known.txt").returncode == 0
    assert Path("known.txt").read_text().splitlines()[2:] == [
        "tests/lit/a b%25.x\taudit/misspelt-directive\t# CHECK-NXT: two\t1",
        "tests/lit/a b%25.x\taudit/unused-prefix\tOLD\t1",
    ]
    moved = f"\n\n# OLD-NEXT: x\n{GOOD}\n  {LOST}"
    write("tests/lit/a b%.x", moved)
    assert command("--baseline=known.txt").returncode == 0
    for more, name in ((LOST, "misspelt-directive"), ("# OLD-NEXT: y\n", "unused-prefix")):
        write("tests/lit/a b%.x", moved + more)
        assert names(command("--baseline=known.txt")) == [name]


def test_a_baseline_names_the_entries_that_are_no_longer_needed(command, monkeypatch):
    for name in "abc":
        write(f"tests/lit/{name}.x", GOOD + LOST)
    command("--write-baseline=known.txt")
    write("harness.toml", 'baseline = "known.txt"')
    write("tests/lit/a.x", GOOD)
    Path("tests/lit/b.x").unlink()
    monkeypatch.chdir("tests/lit")
    result = command("a.x")
    assert result.returncode == 0 and "no longer needed" in result.stdout
    assert re.findall(r"(\w).x audit/", result.stdout) == ["a", "b"]
    command("a.x", "--write-baseline=../../known.txt")
    assert re.findall(r"(\w).x\t", Path("../../known.txt").read_text()) == ["c"]


def test_no_baseline_covers_a_failing_test(harness):
    write("tests/lit/good.x", GOOD.replace("one 1", "none"))
    assert names(harness("gate", "--write-baseline=known.txt")) == ["mismatch"]
    with open("known.txt", "a") as baseline:
        baseline.write("tests/lit/good.x\tlit/mismatch\t\t1\n")
    assert names(harness("gate", "--baseline=known.txt")) == ["mismatch"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("my notes\n", "known.txt:1: error: this is no baseline"),
        ("# harness baseline, format 3\n", "reads the formats up to 2, not 3"),
        ("# harness baseline, format 1\n<<<<<<< HEAD\n", "known.txt:2: error: expected four"),
    ],
)
def test_what_is_no_baseline_is_neither_read_nor_replaced(command, text, complaint):
    write("known.txt", text)
    for option in ("--baseline", "--write-baseline"):
        assert complaint in command(option, "known.txt").stderr
    assert Path("known.txt").read_text() == text


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_baseline_still_holds(command, root, version):
    write("tests/lit/good.x", GOOD + LOST)
    write("tests/lit/lost.y", GOOD)
    stored = (root / f"tests/unit/Inputs/baseline-{version}.txt").read_bytes()
    for text in (stored, b"\xef\xbb\xbf" + stored.replace(b"\n", b"\r\n")):
        Path("known.txt").write_bytes(text)
        result = command("--baseline=known.txt")
        assert result.returncode == 0 and "no longer" not in result.stdout


def test_shards_share_a_baseline(harness):
    for name in ("a.x", "b.x", "lost.y"):
        write(f"tests/lit/{name}", GOOD + LOST)
    harness("gate", "--write-baseline=known.txt")
    write("tests/lit/b.x", GOOD)
    write("tests/lit/new.y", GOOD)
    for shard in "12":
        harness("gate", "--baseline=known.txt", f"--shard={shard}/2", f"--json={shard}.json")
    assert harness("gate", "--merge", "1.json", "2.json", "--json=all.json").returncode == 1
    report = json.loads(Path("all.json").read_text())
    assert [each["path"] for each in report["problems"]] == ["tests/lit/new.y"]
    assert (report["accepted"], len(report["unneeded"])) == (2, 1)


def test_only_what_a_branch_touches_is_gated(harness):
    write("tests/lit/red.x", "# RUN: false\n")
    write("tests/lit/reads.x", "# RUN: grep -q yes %S/data/answer\n")
    write("tests/lit/data/answer", "yes")
    write("tests/lit/deep/a.x", GOOD)
    for words in (["init", "-b", "main"], ["add", "."], ["commit", "-m."], ["checkout", "-bwork"]):
        git(*words)

    def gate():
        result = harness("gate", "--changed=main")
        return result.returncode, result.stdout.rpartition("touches ")[2]

    assert gate() == (0, "0 tests; it did not look at the other 4\n")
    write("tests/lit/good.x", GOOD + "\n")
    git("commit", "-am.")
    write("tests/lit/new.x", GOOD)
    assert gate() == (0, "2 tests; it did not look at the other 3\n")
    write("tests/lit/deep/lit.local.cfg", "")
    write("tests/lit/data/answer", "no")
    assert gate() == (1, "4 tests; it did not look at the other 1\n")
    assert harness("gate", "--changed=no-such-branch").returncode == 2


def test_a_test_that_reads_another_is_touched_with_it(harness):
    write("tests/lit/reads.x", "# RUN: grep -q two %S/good.x\n")
    assert names(harness("gate", "--touched", "tests/lit/good.x")) == ["fail"]


def test_a_commit_need_not_touch_a_test_that_passes(harness):
    files = {
        "tests/lit/xfail.x": "# RUN: false\n# XFAIL: *\n",
        "tests/lit/unsupported.x": "# RUN: false\n# UNSUPPORTED: true\n",
        "tests/lit/parked.x": "# RUN: false\n",
        "README.md": "# RUN: false\n",
    }
    for name, text in files.items():
        write(name, text)
        assert harness("gate", "--touched", name).returncode == 0, name
    write("tests/lit/lost.y", GOOD)
    assert names(harness("gate", "--touched", "tests/lit/lost.y")) == ["uncollected"]


def test_pytest_collects_scripts_and_does_not_import_them():
    write("tests/lit/test_script.py", "# RUN: false\nopen('imported', 'w')\n")
    command = [sys.executable, "-m", "pytest", "-q", "-o", "harness_lit=true", "tests"]
    assert "1 failed, 1 passed" in subprocess.run(command, capture_output=True, text=True).stdout
    assert not Path("imported").exists()


# Each passes under the package, on the output below.
NOT_PORTABLE = {
    "# CHECK: a {{\\d+}}\n": "# CHECK: a {{[0-9]+}}\n",
    "# CHECK: [[X:\\w]]{{[\\s,]}}\n": "# CHECK: [[X:[[:alnum:]_]]]{{[[:space:],]}}\n",
    "# CHECK: a {{\\S}}\n": "# CHECK: a {{[^[:space:]]}}\n",
    "# CHECK-NEXT: a\n": "# CHECK: a\n",
    "# CHECK: = [[1, [[N:.]]\n": "# CHECK: = {{\\[\\[}}1, [[N:.]]\n",
}


@pytest.mark.parametrize("checks", NOT_PORTABLE)
def test_what_only_the_package_accepts_is_rewritten(harness, checks):
    text = "# RUN: ROUNDTRIP\na 1\n= [[1, 2]]\n"
    write("tests/lit/good.x", text + checks)
    assert harness("gate").returncode == 0
    assert names(harness("audit", "--portable")) == ["not-portable"]
    assert harness("audit", "--portable", "--fix").returncode == 0
    assert Path("tests/lit/good.x").read_text() == text + NOT_PORTABLE[checks]
    assert harness("gate").returncode == 0
    write("tests/lit/lit.cfg", CONFIG.replace("| filecheck", "| harness-filecheck"))
    assert harness("gate").returncode == 0


def test_an_empty_next_becomes_empty(harness):
    write("tests/lit/good.x", "# RUN: ROUNDTRIP\na\n\nb\n# CHECK: a\n# CHECK-NEXT:  \n")
    assert harness("audit", "--portable", "--fix").returncode == 0
    assert Path("tests/lit/good.x").read_text().endswith("# CHECK-EMPTY:  \n")


def test_a_verdict_that_only_a_run_shows(harness):
    write("tests/lit/good.x", "# RUN: ROUNDTRIP\na b\nb\n# CHECK: a\n# CHECK-NEXT: b\n")
    assert harness("gate").returncode == 0
    assert "good.x:5: error: LLVM's FileCheck fails here" in harness("audit", "--portable").stdout


def test_sarif_has_each_new_finding(harness):
    write("tests/lit/a b.x", GOOD + LOST)
    assert harness("audit", "--sarif=out.sarif").returncode == 1
    log = json.loads(Path("out.sarif").read_text())
    ((result,), rules) = log["runs"][0]["results"], log["runs"][0]["tool"]["driver"]["rules"]
    assert (log["version"], rules[result["ruleIndex"]]["id"]) == ("2.1.0", "misspelt-directive")
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "tests/lit/a%20b.x"},
        "region": {"startLine": 4, "startColumn": 1, "endLine": 4, "endColumn": 17},
    }
