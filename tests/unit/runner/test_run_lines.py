"""Whatever form a RUN line takes, every command sees its compiler."""

import json
import random
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from transcripts import passes

# Our llc, except that it subtracts where it should add.
WRONG_LLC = f"""#!{sys.executable}
import subprocess, sys
words, target = sys.argv[1:], "-"
if "-o" in words:
    _, target = words.pop(words.index("-o")), words.pop(sys.argv.index("-o") - 1)
code = subprocess.check_output([sys.executable, "-m", "harness", "llc", *words, "-o", "-"])
open(1 if target in ("-", "/dev/stdout") else target, "wb").write(code.replace(b"v_add", b"v_sub"))
"""
FUNCTION = "define float @f(float %a, float %b) {\n  %r = fadd float %a, %b\n  ret float %r\n}\n"
RECORDED = FUNCTION.replace("{\n", "{\n; CHECK-LABEL: f:\n; CHECK: v_sub_f32\n")
CONFIG = """from harness.litconfig import configure
config.name = "forms"
configure(config, lit_config, tools={tools!r})
config.substitutions.insert(0, ("%compile", "llc"))
"""


def random_test(generator):
    """RUN lines that give llc the test's function, and FileCheck what it makes of that."""
    pick, chance = generator.choice, lambda: generator.random() < 0.3
    head, steps, body = [], [], ""
    source = pick(["%s", "%/s", "%{s:real}", "%S/%{s:basename}"])
    match pick(["direct", "direct", "copy", "opt", "split", "cd"]):
        case "copy":
            steps, source = [f"cp {source} %t.ll"], "%t.ll"
        case "opt":
            steps, source = [f"opt {pick(['-S', ''])} {source} -o %t.in"], "%t.in"
        case "split":
            steps, source, body = [f"split-file {source} %t.d"], "%t.d/a.ll", ";--- a.ll\n"
        case "cd":
            steps, source = ["mkdir -p %t.d", "cd %t.d", f"cat {source} > in.ll"], "in.ll"
    llc = pick(["llc", "%compile", "%{cc}", "%if harness-filecheck %{ llc %} %else %{ false %}"])
    if llc == "%{cc}":
        head += pick([["DEFINE: %{cc} = llc"], ["DEFINE: %{cc} = false", "REDEFINE: %{cc} = llc"]])
    wrappers = pick(["", "", "env A=1 ", "env -u B ", "not not ", "timeout 60 ", "env nice "])
    llc = f"{wrappers}{llc} -mtriple=amdgcn -mcpu=gfx900"
    llc = pick([f"{llc} < {source}", f"cat {source} | {llc}", f"opt {source} | {llc}"])
    if chance():
        llc = f"{llc.replace(f'< {source}', source)} -o {pick(['-', '/dev/stdout'])}"
        checked = [f"{llc} {pick(['', '2>&1'])} | FileCheck %s"]
    elif chance():
        reading = pick(["< %t.s", "--input-file=%t.s", "-input-file %t.s"])
        checked = [f"{llc} {pick(['-o', '>'])} %t.s", f"FileCheck %s {reading}"]
    else:
        checked = [f"{llc} {pick(['', '| cat', '| sed s/none/some/', '| tee %t'])} | FileCheck %s"]
    lines = []
    for step in (*steps, *checked):
        if lines and chance():
            lines[-1] += f" && {step}"
        else:
            lines.append(step)
    for line in lines:
        if chance():
            line = f"%if !llvm-backend %{{ {line} %}}"
        if chance():
            line = line.replace("gfx900", "gfx\\\n; RUN:900")
        head.append(f"RUN: {line}")
    return "".join(f"; {line}\n" for line in head) + body


@pytest.fixture
def wrong_llc(harness):
    Path("wrong").write_text(WRONG_LLC)
    Path("wrong").chmod(0o755)
    return str(Path("wrong").absolute())


def suite(forms, function, **tools):
    Path("tests").mkdir()
    Path("tests/lit.cfg.py").write_text(CONFIG.format(tools=tools))
    for index, form in enumerate(forms):
        Path(f"tests/{index}.ll").write_text(form + function)


def forms(seed, count):
    generator = random.Random(seed)
    return [random_test(generator) for _ in range(count)]


@pytest.mark.parametrize("spawn", [0, 1])
def test_a_recorded_miscompile_is_red_in_every_form(harness, wrong_llc, lit, spawn, fuzz_scale):
    count = (6 if spawn else 18) * fuzz_scale
    suite(forms(spawn, count), RECORDED, llc=wrong_llc)
    result = harness("gate", f"-Dspawn={spawn}", "--json=report.json")
    assert f"lit      {count} PASS" in result.stdout
    tests = json.loads(Path("report.json").read_text())["tests"]
    assert [[each["name"] for each in test["problems"]] for test in tests] == [["differs"]] * count


def test_every_command_works_in_every_form(harness, lit, fuzz_scale):
    count = 10 * fuzz_scale
    suite(forms(2, count), FUNCTION)
    assert harness("update", "tests").stderr == f"{count} updated\n"
    texts = [path.read_text() for path in Path().glob("*/*.ll")]
    assert sum("v_add_f32_e32 v0, v0, v1" in text for text in texts) == len(texts) >= count
    assert lit("tests", cwd=".").returncode == 0
    assert harness("gate", "--strict").stdout.endswith("The gate is green\n")
    changed = harness("diff", "--disable-rule=short_encoding").stdout.splitlines()[-1]
    assert changed.startswith(f"{count} changed")


def test_the_binary_on_the_command_line_is_the_one_judged(harness, wrong_llc):
    suite(forms(3, 3), RECORDED)
    for command in ("verify", "gate"):
        assert ", 3 differ, 0 not" in harness(command, "tests", "--llc-binary", wrong_llc).stdout
    refused = harness("update", "--force", "tests", "--llc-binary", wrong_llc)
    assert refused.stderr.count("does not compute what the IR says") == 3


def test_llvms_tools_serve_every_command(harness, llvm):
    suite([form.replace("llvm-backend", "pypi-filecheck") for form in forms(4, 6)], FUNCTION)
    parameters = [f"-Dllvm={llvm}", "-Dfilecheck=harness"]
    assert harness("update", "tests", *parameters).stderr == "6 updated\n"
    assert harness("gate", "--strict", *parameters).returncode == 0
    assert harness("verify", "--strict", "tests", *parameters).returncode == 0


def test_a_file_outside_any_suite(harness, wrong_llc):
    for index, form in enumerate(forms(5, 6)):
        Path(f"{index}.ll").write_text(form.replace("%compile", "llc") + FUNCTION)
    assert ", 6 differ, 0 not" in harness("verify", ".", "--llc-binary", wrong_llc).stdout
    note = "0.ll: note: this file and 5 more are in no lit suite, so we use our own llc and opt\n"
    assert harness("update", ".").stderr == f"{note}6 updated\n"
    assert {path.suffix for path in Path().iterdir()} == {".ll", ""}


@pytest.mark.parametrize("shell", ["", "True, force_execute_external=True"])
def test_a_suite_that_finds_its_own_tools(harness, wrong_llc, shell):
    Path("bin").mkdir()
    Path(wrong_llc).rename("bin/llc-99")
    Path("bin/FileCheck").symlink_to(Path(sys.executable).with_name("harness-filecheck"))
    Path("lit.cfg.py").write_text(
        f"import lit.formats\nconfig.suffixes = ['.ll']\n"
        f"config.test_format = lit.formats.ShTest({shell})\n"
        f"config.environment['PATH'] += ':{Path('bin').absolute()}'\n"
        "config.substitutions.append(('%cc', 'llc-99 -mtriple=amdgcn'))\n"
    )
    Path("a.ll").write_text(f"; RUN: %cc < %s | FileCheck %s\n{RECORDED}")
    Path("b.ll").write_text(Path("a.ll").read_text().replace("v_sub", "v_mul"))
    output = harness("gate").stdout
    assert "a.ll:2: error: @f is miscompiled" in output
    assert "b.ll:4: error: @f does not match" in output


def test_each_part_of_a_split_file_gets_its_own_checks(harness):
    runs = "".join(f"; RUN: llc < %t/{part} | FileCheck %t/{part}\n" for part in ("a.ll", "b.ll"))
    parts = f";--- a.ll\n{FUNCTION};--- b.ll\n{FUNCTION.replace('fadd', 'fmul')}"
    Path("t.ll").write_text(f"; RUN: split-file %s %t\n{runs}{parts}")
    assert harness("update", "t.ll").returncode == 0
    _, first, second = Path("t.ll").read_text().split(";--- ")
    assert ("v_add" in first, "v_mul" in first, "v_mul" in second) == (True, False, True)
    assert passes("t.ll") and harness("update", "--check", "t.ll").returncode == 0


def test_split_file_is_llvms(harness, llvm):
    Path("in").write_bytes(b"first\n//--- a/b\r\none\r\n\n#--- c\n;--- d.txt\ntwo --- x\n;--- e")
    for option in ("--leading-lines", "--no-leading-lines"):
        ours = [sys.executable, "-m", "harness.runner.split_file"]
        for folder, program in (("ours", ours), ("theirs", [llvm / "split-file"])):
            subprocess.run([*program, option, "in", folder], check=True)
        assert subprocess.run(["diff", "-r", "ours", "theirs"]).returncode == 0


def test_hand_written_checks_on_other_lines_survive_an_update(harness):
    other = "; RUN: llc %s -o %t\n; RUN: FileCheck --check-prefix=HAND %s < %t\n"
    Path("t.ll").write_text(f"; RUN: llc < %s | FileCheck %s\n{FUNCTION}")
    harness("update", "t.ll")
    text = Path("t.ll").read_text().replace("define", f"{other}define") + "; HAND: v_add\n"
    Path("t.ll").write_text(text.replace("; CHECK-LABEL", "; HAND: f:\n; CHECK-LABEL"))
    assert harness("update", "--check", "t.ll").returncode == 0


def test_generated_checks_that_nothing_regenerates_are_an_error(harness):
    Path("t.ll").write_text(f"; RUN: llc < %s | FileCheck %s\n{FUNCTION}")
    harness("update", "t.ll")
    Path("t.ll").write_text(Path("t.ll").read_text().replace("| FileCheck %s", "| cat"))
    result = harness("update", "t.ll")
    assert (result.returncode, "its checks are generated, but" in result.stderr) == (1, True)


NAMES = ["::warning::a", "##[warning]b", 'c"d', "e'f $g", "-dash", "100%s", "h\\i*", "j\n::k"]


@pytest.mark.parametrize("quote", ["", '"', "'"])
def test_a_name_stays_a_name(harness, wrong_llc, lit, monkeypatch, quote):
    suite([], "", llc=wrong_llc)
    monkeypatch.chdir("tests")
    function = RECORDED.replace("@f", '@"f##[error]"').replace("LABEL: f:", "LABEL: error")
    for name in NAMES:
        run = f"; RUN: llc -mtriple=amdgcn < {quote}%s{quote} | FileCheck {quote}%s{quote}\n"
        Path(f"{name}.ll").write_text(run + function)
    assert lit(".", cwd=".").returncode == 0
    replays = harness("verify", ".").stdout.split("  replay: ")[1:]
    for replay in replays[:: 1 if not quote else len(NAMES)]:
        words = shlex.split(re.match(r"(?s).*?--run-line=1", replay)[0])
        assert harness(*words[1:]).returncode == 1
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    for words in (["gate"], ["verify", "."], ["update", "--force", "."]) if not quote else ():
        result = harness(*words)
        log = re.sub(r"(?m)^::error .*", "", result.stdout + result.stderr)
        assert result.returncode == 1
        assert not re.search(r"(?m)^\s*::|##\[", log), log
