"""Files as people really save them, through every command; and output that cannot be written."""

import subprocess
import sys
from pathlib import Path

import pytest

from harness.files import encode

CLEAN = """; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s | FileCheck %s
; RUN: opt -S -passes=instcombine -mtriple=amdgcn %s | FileCheck --check-prefix=OPT %s

define float @f(float %a, <2 x float> %v) {
  %with = insertelement <2 x float> %v, float %a, i32 0
  %lane = extractelement <2 x float> %with, i32 0
  %r = fneg float %lane
  ret float %r
}
"""
FORMS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "byte_order_mark": f"\ufeff{CLEAN}",
    "tabs": CLEAN.replace("  ", "\t").replace("; RUN: ", ";\tRUN:\t"),
    "trailing_blanks": CLEAN.replace("\n", " \t\n"),
    "no_last_newline": CLEAN.rstrip(),
    "comments": CLEAN.replace("{\n", "{ ; größe 日本\n  ; Latin-1: \udcf6\n"),
    "names": CLEAN.replace("@f", '@"größe"').replace("%r", '%"ré s"').replace("%a", '%"日"'),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_command_reads_it(harness, form):
    folder = Path("a földer (of llc tests)")
    harness("init", folder)
    test = (folder / "first.ll").rename(folder / "it's a test.ll")
    test.write_bytes(encode(FORMS[form]))
    assert harness("update", test).returncode == 0
    assert b"v_xor_b32_e32 v0, 0x80000000, v0" in test.read_bytes()
    gate = harness("gate", "--strict", folder)
    assert (gate.returncode, "2 agree" in gate.stdout) == (0, True), gate.stdout
    assert "1 changed" in harness("diff", "--disable-rule=short_encoding", folder).stdout


EDITORS = {
    "mixed_line_ends": lambda text: text.replace("v0\n", "v0\r\n").replace("{\n", "{\r\n"),
    "trailing_blanks": lambda text: text.replace("\n", " \t\n"),
    "blank_lines": lambda text: f"{text} \n\n",
}


@pytest.mark.parametrize("editor", EDITORS)
def test_an_editor_makes_no_checks_stale(harness, editor):
    (test := Path("t.ll")).write_text(CLEAN.replace("{\n", "nounwind {\n"))
    harness("update", "--check-globals=all", test)
    test.write_bytes(saved := encode(EDITORS[editor](test.read_text())))
    assert harness("update", "--check", test).returncode == 0
    assert (harness("update", test).returncode, test.read_bytes()) == (0, saved)
    test.write_bytes(saved.replace(b"0x80000000, v0", b"0x80000000"))
    assert "1 stale" in harness("update", "--check", test).stderr


def test_trailing_blanks_are_stale_where_they_may_be_matched(harness):
    (test := Path("t.txt")).write_text("# RUN: echo text | FileCheck --strict-whitespace %s\n")
    harness("update", test)
    test.write_text((fresh := test.read_text()).replace("text\n", "text \n"))
    assert (harness("update", test).returncode, test.read_text()) == (0, fresh)


def test_lines_that_end_in_cr_alone_are_named(harness):
    Path("test.ll").write_bytes(encode(CLEAN.replace("\n", "\r")))
    for command in ("update", "verify", "audit"):
        result = harness(command, "test.ll")
        assert (result.returncode > 0, "end in CR alone" in result.stderr) == (True, True)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(
    "words", ["--help", "gate --help", "rules", "llc -o - t.ll", "verify t.ll"]
)
def test_a_full_disk_is_one_message(tmp_path, words):
    (tmp_path / "t.ll").write_text(CLEAN)
    with open("/dev/full", "wb") as full:
        command = [sys.executable, "-m", "harness", *words.split()]
        result = subprocess.run(command, cwd=tmp_path, stdout=full, stderr=subprocess.PIPE)
    assert result.returncode > 0
    (error,) = (line for line in result.stderr.decode().splitlines(True) if ": note: " not in line)
    assert error.partition(": ")[2] == "error: No space left on device\n"
