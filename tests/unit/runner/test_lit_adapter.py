"""Each thing that `harness.runner.lit_adapter` assumes of lit."""

import os
import re
from pathlib import Path

import pytest
from faulty_tests import RUN, F
from transcripts import script_of, transcript_of

from harness.runner import warm
from harness.runner.lit_adapter import KEYWORDS, Lit, read_script, run_unrecorded, versions
from harness.runner.recording import run_for_verdict

VERDICTS = {
    "PASS": RUN + F,
    "FAIL": f"; RUN: false | true\n{RUN}{F}",
    "XFAIL": "; RUN: false\n; XFAIL: *\n",
    "XPASS": "; RUN: true\n; XFAIL: harness-backend\n",
    "UNSUPPORTED": "; RUN: false\n; REQUIRES: llvm-backend\n",
    "UNRESOLVED": "; Nothing.\n",
    "UNRESOLVED/shell": "; RUN: true\n; RUN: true |\n",
    "UNRESOLVED/redirection": "; RUN: true < %t.none\n",
    "FLAKYPASS": "; ALLOW_RETRIES: 1\n; RUN: sh -c 'test -e %t || ! touch %t'\n",
    "TIMEOUT": "; RUN: sleep 0.7\n; RUN: sleep 0.7\n; RUN: sleep 600\n",
    "PASS/state": "; RUN: export A=1 && mkdir %t && cd %t\n"
    "; RUN: sh -c 'test $A && test $PWD = %t'\n",
    "PASS/operators": "; RUN: false || true\n; RUN: false; true\n; RUN: %if a %{ false %}\n",
}


@pytest.fixture(autouse=True)
def suite(harness):
    harness("init", ".")


def script(text):
    Path("t.ll").write_text(text)
    return script_of("t.ll")


def test_this_is_a_lit_that_we_know():
    assert versions.is_known()


def test_it_has_no_keyword_that_we_lack():
    from lit import TestRunner

    found = TestRunner._parseKeywords("first.ll")
    assert set(found) == {"END.", *(f"{keyword}:" for keyword in KEYWORDS)}


def test_it_tells_the_lines_of_each_command_and_joins_them_without_a_blank():
    lines = script(
        "\n; DEFINE: %{a} = x\n; RUN: echo %{a}\\\n\n; RUN:y %%\n; END.\n; RUN: no\n"
    ).lines
    assert [(run.lines, run.plain) for run in lines] == [(range(3, 6), "echo xy %")]


def test_it_substitutes_for_tools_before_paths():
    (run,) = script("; RUN: not llc %s 2>&1 -o %t > %S/llc\n").lines
    (command,) = run.commands
    assert command.words[:3] == ("llc", os.path.abspath("t.ll"), "-o")
    assert command.redirects == (("2>&", "1"), (">", os.path.abspath("llc")))
    assert (command.is_negated, command.site) == (True, 0)


def test_it_expands_both_sides_of_a_condition():
    found = script("; RUN: %if a && !b %{ one %} %else %{ two %}\n")
    assert [run.plain for run in found.lines] == ["two"]
    assert "one" in [run.plain for run in found.untaken]


def test_its_errors_name_a_line():
    assert script("\n\n; RUN: true \\\n").error.location == "t.ll:3"


@pytest.mark.parametrize("is_known", [True, False])
@pytest.mark.parametrize("case", VERDICTS)
def test_a_recorded_run_has_its_verdict(monkeypatch, case, is_known):
    Path("t.ll").write_text(VERDICTS[case])
    (test,) = Lit(timeout=1 if case == "TIMEOUT" else 60).tests_in(Path("t.ll"))
    own = run_unrecorded(test).code
    monkeypatch.setattr(versions, "is_known", lambda: is_known)
    assert run_for_verdict(test, read_script(test)).outcome.code == own == case.partition("/")[0]


def test_its_shell_gives_each_commands_status_and_output():
    script("; RUN: true\n; RUN: sh -c 'echo no >&2; exit 3' | not false\n; RUN: no-such-program\n")
    failed = transcript_of("t.ll").outcome.failed_lines
    assert [(each.status, each.output) for each in failed[2][-2:]] == [(3, "no\n"), (0, "")]
    assert failed[3][-1].status == 127


def test_nothing_runs_after_a_cd_that_did_not_happen():
    script(f"; RUN: false && cd %t\n; RUN: touch {os.path.abspath('ran')}\n")
    assert transcript_of("t.ll").outcome.code == "FAIL"
    assert not Path("ran").exists()


@pytest.mark.parametrize("is_known", [True, False])
def test_only_a_known_shell_is_made_to_fork(monkeypatch, is_known):
    forked, start = [], warm.start
    monkeypatch.setattr(versions, "is_known", lambda: is_known)
    monkeypatch.setattr(warm, "start", lambda words, **o: forked.append(words) or start(words, **o))
    (test,) = Lit().tests_in(Path("first.ll"))
    assert run_unrecorded(test).code == "PASS"
    assert len(forked) == (2 if is_known else 0)
    transcript = run_for_verdict(test, read_script(test))
    assert len(forked) == (4 if is_known else 0)
    assert transcript.compilers[0].output == transcript.checkers[0].input != b""


def test_a_format_of_the_suites_own_is_run_but_not_seen(harness):
    with open("lit.cfg.py", "a") as config:
        config.write("import lit.formats\nconfig.test_format = lit.formats.ExecutableTest()\n")
    Path("first.ll").write_text(f"#!/bin/true\n{RUN}{F}")
    Path("first.ll").chmod(0o755)
    assert "1 not checked: no call of llc was seen" in harness("gate").stdout


def test_nothing_else_reads_run_lines_or_looks_for_functions(root):
    for path in (root / "harness").rglob("*.py"):
        name, text = path.relative_to(root / "harness").as_posix(), path.read_text()
        if name not in ("start/suite.py", "fuzz/findings.py", "dialects/sources.py"):
            assert "RUN:" not in text or name.startswith("runner/lit_adapter/"), name
            looks = re.search(r"""r["'].*\bdefine\b|["']define["']|startswith\(["']define""", text)
            assert not looks or name.startswith(("dialects/", "ir/", "fuzz/")), name
