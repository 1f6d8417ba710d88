"""harness update beyond `opt` and AMDGPU: every dialect, LLVM's options, and other programs."""

import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from projects import TRIPLES
from transcripts import passes

STORED = Path(__file__).parents[1] / "Inputs/generated"
IR = """
define i32 @first(i32 %a, i32 %b, ptr %p) {
  %1 = mul i32 %a, %b
  %2 = load i32, ptr %p
  %3 = xor i32 %1, %2
  %4 = mul i32 %3, %a
  store i32 %4, ptr %p
  ret i32 %3
}

define i32 @second(i32 %a, i32 %n) {
entry:
  %c = icmp ult i32 %a, %n
  br i1 %c, label %then, label %done
then:
  %q = udiv i32 %n, %a
  br label %done
done:
  %r = phi i32 [ %q, %then ], [ 1, %entry ]
  ret i32 %r
}
"""
MLIR = """
func.func @first(%a: i32, %m: memref<4xi32>) -> i32 {
  %lo = arith.constant 0 : index
  %hi = arith.constant 4 : index
  %b = arith.muli %a, %a : i32
  scf.for %i = %lo to %hi step %hi {
    %c = arith.xori %a, %b : i32
    memref.store %c, %m[%i] : memref<4xi32>
  }
  %d = arith.muli %b, %a : i32
  return %d : i32
}

// -----

func.func private @outside(i32) -> (i32, i32)
func.func @first(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^then, ^done(%x : i32)
^then:
  %pair:2 = call @outside(%x) : (i32) -> (i32, i32)
  cf.br ^done(%pair#1 : i32)
^done(%r: i32):
  return %r : i32
}
"""
TEXT = "first [[line]] {{x}}\n\n  RUN: false\n \t\n// -----\nCHECK: it\\\n  last\n"
# For each dialect: the test's name, its source, the program, and a line to add after another.
CASES = {
    "ir": ("t.ll", IR, "opt-22 -S", "  %1 = ", "  %77 = mul i32 %a, %b"),
    "asm": ("t.ll", IR, "llc-22 -mtriple=riscv64 -mattr=+m", "\tmul", "\tnop"),
    "mir": (
        "t.ll",
        IR,
        "llc-22 -mtriple=x86_64 -stop-after=finalize-isel",
        "COPY",
        "    %77:gr32 = COPY $edi",
    ),
    "mlir": (
        "t.mlir",
        MLIR,
        "mlir-opt-22 --split-input-file",
        "muli",
        "    %77 = arith.muli %arg0, %arg0 : i32",
    ),
    "generic": (
        "t.mlir",
        MLIR,
        "mlir-opt-22 --split-input-file --mlir-print-op-generic",
        "muli",
        '    %77 = "arith.muli"(%arg0, %arg0) : (i32, i32) -> i32',
    ),
    "text": ("t.sql", "select 1;\n", "", "first", "another"),
}


@pytest.fixture
def update(harness):
    def run(name, text, *options, status=0):
        if text is not None:
            Path(name).write_text(text)
        result = harness("update", "--no-verify", *options, name)
        assert result.returncode == status, result.stderr
        result.text = Path(name).read_text()
        return result

    return run


@pytest.fixture(params=CASES)
def generated(request, update, llvm, mlir_opt):
    """A test whose RUN line prints the file `output`, and the lines of that."""
    name, source, program, _, _ = CASES[request.param]
    output = TEXT
    if program:
        output = subprocess.run(
            program.split(), input=source, text=True, capture_output=True
        ).stdout
    Path("output").write_text(output)
    marker = {"t.ll": ";", "t.mlir": "//", "t.sql": "--"}[name]
    text = update(name, f"{marker} RUN: cat %S/output | FileCheck %s\n{source}").text
    return request.param, name, text, output.splitlines(keepends=True)


def test_a_second_update_changes_nothing(generated, update, harness, llvm):
    _, name, text, _ = generated
    assert passes(name) and passes(name, FileCheck=[str(llvm / "FileCheck")])
    assert update(name, None).text == text
    assert harness("audit", name).stdout == ""


def test_any_changed_line_is_noticed(generated, harness, fuzz_scale):
    dialect, name, text, lines = generated
    body = {"ir": r"  \S", "asm": r"\t[a-z]", "mir": r"    [%$A-Z]"}.get(dialect, r"\s*[^\s/]")
    indices = [n for n, line in enumerate(lines) if re.match(body, line)]
    if dialect == "mir":
        indices = [n for n in indices if "body:" in "".join(lines[:n])]
    chance = random.Random(dialect)
    for _ in range(12 * fuzz_scale):
        line = lines[index := chance.choice(indices)]
        code = line.split("  //")[0].split(" ;")[0].rstrip()
        mutant = chance.choice(["", line * 2, f"{code} 0\n", re.sub(r"[a-z}]", "Q", line, count=1)])
        Path("output").write_text("".join([*lines[:index], mutant, *lines[index + 1 :]]))
        assert harness("update", "--check", name).returncode == 1, (line, mutant)
    assert Path(name).read_text() == text


def test_one_new_instruction_changes_one_check(generated, update):
    dialect, name, text, lines = generated
    *_, after, new = CASES[dialect]
    start = next((n for n, line in enumerate(lines) if line.startswith("body:")), 0)
    index = next(n for n, line in enumerate(lines) if n >= start and after in line)
    for place in (index + 1, index) if dialect != "text" else (index + 1,):
        Path(name).write_text(text)
        Path("output").write_text("".join([*lines[:place], f"{new}\n", *lines[place:]]))
        old, changed = text.splitlines(), update(name, None).text.splitlines()
        assert len(changed) == len(old) + 1
        assert any(changed[:n] + changed[n + 1 :] == old for n in range(len(changed)))


def test_every_target_gets_a_block_for_each_function(update, llvm):
    runs = (f"; RUN: llc -mtriple={t} < %s | FileCheck --check-prefix={t} %s\n" for t in TRIPLES)
    functions = IR.replace("define", "define dso_local").replace("ptr", "ptr addrspace(0)")
    functions = re.sub(r"  store.*\n", "", functions).replace(
        "load i32, ptr addrspace(0) %p", "add i32 %b, 1"
    )
    text = update("t.ll", "".join(runs) + functions, f"--llc-binary={llvm / 'llc'}").text
    for triple in TRIPLES:
        checks = re.findall(rf"^; {triple}(?:-LABEL|-NEXT|):(.*)", text, re.M)
        labels = re.findall(rf"^; {triple}-LABEL: (?:Begin function )?(\w+)", text, re.M)
        assert labels == ["first", "second"] and len(checks) > 6, triple
        assert not re.search(r"func_end|\.globl|End function", "".join(checks)), triple


def test_x86_shares_returns_and_hides_offsets(update, llvm):
    runs = (f"; RUN: llc -mtriple={t} < %s | FileCheck %s\n" for t in ("i686", "x86_64"))
    text = "".join(runs) + "define void @f() {\n  ret void\n}\n"
    assert "ret{{[l|q]}}" in update("t.ll", text, f"--llc-binary={llvm / 'llc'}").text
    text = "; RUN: llc -mtriple=i686 < %s | FileCheck %s\n" + IR
    assert "{{[0-9]+}}(%esp)" in update("t.ll", text, f"--llc-binary={llvm / 'llc'}").text
    exact = update("t.ll", None, f"--llc-binary={llvm / 'llc'}", "--no_x86_scrub_sp").text
    assert "UTC_ARGS: --no_x86_scrub_sp --version 4\n" in exact and "4(%esp)" in exact


OPTIONS = """; RUN: opt -S < %s | FileCheck %s
@table = constant i32 7
@other = constant i32 8
define i32 @f(i32 %tmp1,
              i32 %b) #0 {
  %1 = call i32 @run_1f(i32 %tmp1) #1
  switch i32 %1, label %done [
    i32 1, label %done
  ]
done:
  ret i32 %b
}
declare i32 @run_1f(i32)
attributes #0 = { nounwind }
attributes #1 = { cold }
"""


@pytest.mark.parametrize(
    ("options", "present", "absent"),
    [
        ([], "@f(i32 %tmp1,\n; CHECK-LABEL", "@table = constant i32 7\n;."),
        ([], "; CHECK-NEXT:      i32 1, label [[DONE]]\n", "Function Attrs"),
        (["-p"], "ret i32 %b\n;\n", "[["),
        (["--check-attributes"], "; CHECK: Function Attrs: nounwind\n; CHECK-LABEL", "ATTR0]] ="),
        (["--scrub-attributes"], "(i32 [[TMP1]])\n", "ATTR1"),
        (["--check-globals"], ";.\n; CHECK: attributes #[[ATTR0]] = { nounwind }\n", "{{"),
        (["--check-globals=all", "--global-value-regex=t.*"], "CHECK: @table", "CHECK: @other"),
        (["--filter=call"], "; CHECK:    [[TMP2:%.*]] = call", "CHECK-NEXT"),
        (["--filter-out=call|label"], "; CHECK:    ret i32 [[B]]", "[[TMP2"),
        (["--filter-out-after=call"], "= call i32 @run_1f(i32 [[TMP1]])", "[[DONE"),
        (["--replace-value-regex=run_[0-9a-f]+"], "@{{run_[0-9a-f]+}}(", "@run_1f(i32 [["),
        (["--prefix-filecheck-ir-name=MY"], "i32 [[MYTMP1:%.*]]", "TMP2"),
        (["--include-generated-funcs"], "{ cold }\n; CHECK-LABEL", ",\n; CHECK"),
    ],
)
def test_llvms_options_are_recorded(update, options, present, absent):
    text = update("t.ll", OPTIONS, *options).text
    assert present in text and absent not in text
    assert passes("t.ll") and update("t.ll", None).text == text
    bare = re.sub(r"(?m)^; CHECK.*\n(;\n)?", "", text)
    assert update("t.ll", bare).text == text


def test_metadata_outlives_a_label_under_enable_var_scope(update):
    load = "define void @{}(ptr %p) {{\n  store i8 0, ptr %p, !annotation !0\n  ret void\n}}\n"
    text = "; RUN: opt -S < %s | FileCheck --enable-var-scope %s\n"
    text = update("t.ll", text + load.format("f") + load.format("g") + '!0 = !{!"a"}\n').text
    assert re.findall(r"\[\[\$META0[]:]", text) == ["[[$META0:", "[[$META0]", "[[$META0]"]


def test_functions_of_a_c_file_are_checked_in_the_outputs_order(update, harness):
    Path("output").write_text(harness("opt", "-S", Path("in.ll").write_text(IR) and "in.ll").stdout)
    text = update(
        "t.c", "// RUN: cat %S/output | FileCheck %s\nint second(void), first(void);"
    ).text
    assert re.findall(r"// CHECK-LABEL: define i32 @(\w+)", text) == ["first", "second"]
    assert text.startswith("// NOTE: Assertions have been autogenerated by harness update")


def test_paths_and_what_varies_become_patterns(update):
    run = "# RUN: sh -c 'echo %s %t {pid $$}' | FileCheck %s\n"
    result = update("t.sh", run, status=1)
    assert "its output changes from run to run" in result.stderr and result.text == run
    text = update("t.sh", None, r"--scrub=pid \d+").text
    assert '--scrub "pid \\d+"' in text and str(Path.cwd()) not in text
    assert "{{.*}}/t.sh {{.*}}/t.sh.tmp {{[{]}}{{pid [0-9]+}}{{[}]}}\n" in text
    assert passes("t.sh") and update("t.sh", None).text == text


def test_line_numbers_in_the_output_settle(update):
    text = update("t.txt", "#!/bin/sh\n# RUN: grep -n ^word %s | FileCheck %s\nword\n").text
    assert text.startswith("#!/bin/sh\n# NOTE") and "# CHECK:       4:word\n" in text


def test_hand_written_checks_beside_generated_ones_stay(update):
    runs = (
        "RUN: echo one | FileCheck %s\nRUN: echo two | FileCheck --check-prefix=OWN %s\nOWN: tw\n"
    )
    text = update("t.test", runs).text
    assert "OWN: tw\nCHECK:       one\n" in text and update("t.test", None).text == text


def test_checks_of_globals_beside_assembly_stay_generated(update):
    runs = "; RUN: llc < %s | FileCheck %s\n; RUN: opt -S < %s | FileCheck --check-prefix=IR %s\n"
    module = "@g = global i32 1\ndefine void @f() nounwind {\n  ret void\n}\n"
    text = update("t.ll", runs + module, "--check-globals=all").text
    assert update("t.ll", None).text == text
    assert (
        "; IR: @g = global i32 2"
        in update("t.ll", text.replace("\n@g = global i32 1", "\n@g = global i32 2")).text
    )


def test_a_failure_on_an_earlier_line_records_nothing(update):
    text = "# RUN: sh -c 'echo half; exit 3' > %t\n# RUN: FileCheck %s < %t\n"
    result = update("t.txt", text, status=1)
    assert "t.txt:1: error: sh failed with status 3" in result.stderr and result.text == text


def test_the_dialect_can_be_overridden(update):
    text = update("t.ll", "; RUN: opt -S < %s | FileCheck %s\n" + IR, "--dialect=text").text
    assert "UTC_ARGS: --dialect text" in text and "CHECK-NEXT:    %1 = mul i32 %a, %b" in text


def test_another_scripts_note_is_named_and_counted(update, harness):
    harness("init", "tests")
    note = "; NOTE: Assertions have been autogenerated by utils/update_mca_test_checks.py\n"
    text = note + "; RUN: echo a | FileCheck %s\n; CHECK: a\n"
    assert "update_mca_test_checks.py wrote its checks" in update("tests/t.ll", text).stderr
    assert "1 file from update_mca_test_checks.py not checked" in harness("gate").stdout


def test_every_command_works_on_a_suite_of_mlir(harness, lit, mlir_opt):
    Path("lit.cfg.py").write_text(
        "from harness.litconfig import configure\nconfig.name = 'own'\n"
        f"configure(config, lit_config, tools={{'tool': {mlir_opt!r}}})\n"
        "config.suffixes = ['.mlir']\n"
    )
    test = Path("t.mlir")
    test.write_text("// RUN: tool --split-input-file %s | FileCheck %s\n" + MLIR)
    assert harness("update", ".").returncode == 0
    assert harness("gate").stdout.endswith("green, with 2 cells not checked\n")
    good = test.read_text()
    test.write_text(good.replace("arith.xori %[[", "arith.andi %[["))
    assert "@first does not match its checks" in harness("gate").stdout
    assert lit("--update-tests", ".", cwd=".").returncode == 0 and test.read_text() == good

    assert "nothing to compare" in harness("diff", "--base-llc-binary=true").stderr
    assert harness("diff", f"--base-tool=tool={mlir_opt} --cse", "--expect-same").returncode == 0
    changed = harness("diff", f"--base-tool=tool={mlir_opt} --canonicalize", "--expect-same")
    assert changed.returncode == 1 and "@first (RUN line 2)" in changed.stdout

    test.write_text(good + "func.func @forgotten() {\n  return\n}\n")
    assert "@forgotten has no checks" in harness("audit", "t.mlir").stdout


@pytest.mark.parametrize("path", sorted(STORED.iterdir()), ids=lambda path: path.name)
def test_a_stored_test_of_each_format_is_up_to_date(harness, llvm, mlir_opt, path):
    shutil.copy(path, path.name)
    assert harness("update", "--check", path.name).stderr == "1 up to date\n"
