"""FileCheck's verdicts, one case for each thing that an implementation can get wrong."""

import subprocess
from pathlib import Path

import pytest

from harness.filecheck import Diagnostic, check

# name: (checks, input, options, status). A slash between spaces stands for a newline.
VERDICTS = {
    "next": ("CHECK: a / CHECK-NEXT: b", "a / b", "", 0),
    "next skips a line": ("CHECK: a / CHECK-NEXT: b", "a / x / b", "", 1),
    "same": ("CHECK: a / CHECK-SAME: b", "a / b", "", 1),
    "empty after CRLF": ("CHECK: a / CHECK-EMPTY: / CHECK-NEXT: b", "a\r / \r / b\r", "", 0),
    "a blank is not empty": ("CHECK: a / CHECK-EMPTY: / CHECK: b", "a /   / b", "", 1),
    "not, between": ("CHECK: a / CHECK-NOT: x / CHECK: b", "a x b", "", 1),
    "not, outside": ("CHECK: a / CHECK-NOT: x / CHECK: b", "x a b x", "", 0),
    "dag in any order": ("CHECK-DAG: b / CHECK-DAG: a", "a b", "", 0),
    "dag may not overlap": ("CHECK-DAG: mul / CHECK-DAG: ul", "mul", "", 1),
    "dag overlap allowed": ("CHECK-DAG: m / CHECK-DAG: m", "m", "-allow-deprecated-dag-overlap", 0),
    "not orders dag groups": ("CHECK-DAG: b / CHECK-NOT: x / CHECK-DAG: a", "a b", "", 1),
    "label bounds a block": ("CHECK-LABEL: f / CHECK: x / CHECK-LABEL: g", "f / g / x", "", 1),
    "count": ("CHECK-COUNT-3: a", "a a", "", 1),
    "count of zero": ("CHECK-COUNT-0: a", "a", "", 2),
    "literal": ("CHECK{LITERAL}: [[a]] {{b}}", "[[a]] {{b}}", "", 0),
    "comment": ("COM: CHECK: x / CHECK: a", "a", "", 0),
    "prefix inside a word": ("VI: a / NOVI: b / PRE-VI: c", "a", "-check-prefix=VI", 0),
    "unused prefix": ("A: a", "a", "--check-prefixes=A,B", 2),
    "unused prefix allowed": ("A: a", "a", "--check-prefixes=A,B --allow-unused-prefixes", 0),
    "pattern of blanks": ("CHECK: a / CHECK-SAME: \t ", "a", "", 2),
    "regex left open": ("CHECK: s{{[0-7]", "s{{[0-7]", "", 2),
    "lazy repetition": ("CHECK: {{a*?}}", "a", "", 2),
    "perl group": ("CHECK: {{(?:a)}}", "a", "", 2),
    "backslash d is a letter": (r"CHECK: x{{\d}}y", "x7y", "", 1),
    "backslash in brackets": (r"CHECK: x{{[\]}}y", "x\\y", "", 0),
    "negation stops at a newline": ("CHECK: a{{[^x]}}b", "a / b", "", 1),
    "space class crosses lines": ("CHECK: a{{[[:space:]]+}}b", "a / " + " / " * 400 + "b", "", 0),
    "longest alternative": ("CHECK: [[R:s2|s24]]{{.*}} / CHECK: ([[R]])", "s24, 0 / (s24)", "", 0),
    "brackets in a capture": (
        r"CHECK: [[R:s\[[0-9:]+\]]] / CHECK: [[R]]",
        "s[4:7] / s[4:7]",
        "",
        0,
    ),
    "back-reference": ("CHECK: [[R:v[0-9]+]], [[R]]{{$}}", "v1, v12 / v3, v4", "", 1),
    "lone empty variable": ("CHECK: a[[E:x*]] / CHECK: [[E]]", "a / b", "", 1),
    "undefined variable": ("CHECK: [[R]]", "a", "", 1),
    "scope": ("CHECK: [[R:a]] / CHECK-LABEL: f / CHECK: [[R]]", "a f a", "-enable-var-scope", 1),
    "global": ("CHECK: [[$R:a]] / CHECK-LABEL: f / CHECK: [[$R]]", "a f a", "-enable-var-scope", 0),
    "arithmetic": ("CHECK: s[[#N:]] / CHECK: s[[#mul(N, 2) - 1]]", "s4 / s7", "", 0),
    "hexadecimal": ("CHECK: [[#%#.4X,N:]] / CHECK: [[#N+1]]", "0x00FF / 0x0100", "", 0),
    "negative unsigned": ("CHECK: [[#1-2]]", "-1", "", 1),
    "line": ("x / CHECK: at [[#@LINE]], [[@LINE-1]]", "at 2, 1", "", 0),
    "defines": ("CHECK: [[S]] [[#N+1]]", "a 3", "-DS=a -D#N=2", 0),
    "implicit not": ("CHECK: end", "spill / end", "--implicit-check-not=spill", 1),
    "implicit not, absent": ("CHECK: end", "end", "--implicit-check-not spill", 0),
    "full lines": ("CHECK: mul", "v_mul_f32", "--match-full-lines", 1),
    "full lines, later": ("CHECK: s1", "s12 / s1", "--match-full-lines", 0),
    "blanks are alike": ("CHECK: a b", "a \t b", "", 0),
    "strict blanks": ("CHECK: a b", "a  b", "--strict-whitespace", 1),
    "strict keeps no margin": ("CHECK:      a", "a", "--strict-whitespace", 0),
    "ignore case": ("CHECK: Mov {{V[a-f]}}", "MOV vA", "--ignore-case", 0),
    "only ASCII has case": ("CHECK: \xc9", "\xe9", "--ignore-case", 1),
    "a dot is one byte": ("CHECK: a{{.}}b", "a\xc3\xa9b", "", 1),
    "byte order mark": ("\xef\xbb\xbfCHECK: a", "\xef\xbb\xbfa", "", 0),
    "dump options": ("CHECK: a", "a", "--dump-input fail --dump-input-context=0", 0),
}
# A backtracking engine takes minutes or years over each of these.
TRAPS = {
    "nested stars": ("CHECK: {{(a*)*b}}", "a" * 5000, "", 1),
    "ambiguous alternatives": ("CHECK: {{^(a|aa)+[bc]}}", "a" * 5000, "", 1),
    "many wildcards": ("CHECK: " + "{{.*}}," * 30 + "{{[xy]}}", "," * 100_000, "", 1),
    "captured wildcards": ("CHECK: " + "[[A:.*]]," * 30, "," * 20_000, "", 0),
}


def command_line(checks, text, options, _status):
    for name, content in (("checks", checks), ("input", text)):
        Path(name).write_bytes(f"{content}\n".replace(" / ", "\n").encode("latin-1"))
    return ["checks", "--input-file=input", *options.split()]


@pytest.mark.parametrize("case", (VERDICTS | TRAPS).values(), ids=list(VERDICTS | TRAPS))
def test_verdict(harness, case):
    assert harness("filecheck", *command_line(*case)).returncode == case[-1]


def test_llvm_gives_those_verdicts(llvm, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, case in VERDICTS.items():
        result = subprocess.run([llvm / "FileCheck", *command_line(*case)], capture_output=True)
        assert result.returncode == case[-1], name


@pytest.mark.parametrize(
    ("case", "llvm_status"),
    [
        (("CHECK: a", "a", "--implicit-check-not={{(}}", 2), 0),
        (("CHECK: [[X:x?|b]]c / CHECK: <[[X]]>", "bc / <b>", "", 0), 1),
        (("CHECK: {{(^){2}a}}", "a", "", 0), 1),
        (("CHECK: {{a[[:>:]]$}}", "a", "", 0), 1),
    ],
)
def test_where_llvm_is_wrong(harness, llvm, case, llvm_status):
    words = command_line(*case)
    assert harness("filecheck", *words).returncode == case[-1]
    assert (
        subprocess.run([llvm / "FileCheck", *words], capture_output=True).returncode == llvm_status
    )


def test_options_from_the_environment(harness, monkeypatch):
    words = command_line("CHECK: a", "A", "", None)
    monkeypatch.setenv("FILECHECK_OPTS", "--ignore-case -v --dump-input=never")
    result = harness("filecheck", *words)
    assert result.returncode == 0
    assert "checks:1:8: remark: CHECK: expected string found in input" in result.stderr


def test_an_open_quotation_in_the_environment_is_a_wrong_command_line(harness, monkeypatch):
    monkeypatch.setenv("FILECHECK_OPTS", "--implicit-check-not=it's")
    result = harness("filecheck", *command_line("CHECK: a", "a", "", None))
    assert (result.returncode, "error: in FILECHECK_OPTS: " in result.stderr) == (1, True)


def test_colour_is_optional(harness):
    words = command_line("CHECK: b", "a", "--diff --dump-input=fail", None)
    assert "\x1b" not in harness("filecheck", *words).stderr
    assert "\x1b[0;1;31merror: " in harness("filecheck", "--color", *words).stderr


def test_a_result_locates_its_diagnostics(capfd):
    result = check("CHECK: é\nCHECK-NEXT: b\n", "é\nx\nb\n", checks_name="t.ll")
    assert (bool(result), result.status) == (False, 1)
    message = "CHECK-NEXT: is not on the line after the previous match"
    assert result.diagnostics[0] == Diagnostic("error", message, "t.ll", 2, 13)
    assert result.diagnostics[1] == Diagnostic("note", "'next' match was here", "<input>", 3, 1)
    assert " é\n+x\n b\n" in result.diff
    assert capfd.readouterr() == ("", "")


def test_faults_are_results_too():
    assert check("CHECK: {{(}}\n", "a").diagnostics[0].column == 10
    assert check("nothing\n", "a").status == check("CHECK-NOT: a\n", "").status == 2
    assert check("CHECK-NOT: a\n", b"", allow_empty=True)
    assert check("A: [[X]]\n", "é", check_prefixes=["A"], defines={"X": "é"})
    with pytest.raises(TypeError):
        check("A: a\n", "a", check_prefixes="GCN")


def test_the_fixture_fails_with_the_diff(filecheck):
    filecheck("CHECK: a", "a")
    with pytest.raises(pytest.fail.Exception, match=r"\n-c\n\+b"):
        filecheck("CHECK: a\nCHECK-NEXT: c\n", "a\nb\n")
