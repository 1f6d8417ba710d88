"""The command lines of opt, llc and rules: options, files, and what bad input gets."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

NEGATED_EXTENSION = """\
define double @f(float %x) {
  %wide = fpext float %x to double
  %negated = fneg double %wide
  ret double %negated
}
"""


@pytest.fixture
def compile_text(harness):
    def run(tool, text, *options):
        Path("in.ll").write_bytes(text if isinstance(text, bytes) else text.encode())
        return harness(tool, "in.ll", *(["-S"] if tool == "opt" else []), "-o", "-", *options)

    return run


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["lcc"], "unknown command 'lcc'; did you mean 'llc'?"),
        (["opt", "-pases=verify"], "unknown option '-pases'; did you mean '-passes'?"),
        (["opt", "-passes=instcombin"], "unknown pass 'instcombin'; did you mean 'instcombine'?"),
        (["opt", "-mcpu=tonka"], "unknown processor 'tonka'; did you mean 'tonga'?"),
        (["llc", "-mcpu=gfx9000"], "unknown processor 'gfx9000'; did you mean 'gfx900'?"),
        (["llc", "-mattr=+flat-for-globl"], "did you mean 'flat-for-global'?"),
        (["llc", "-mcpu=fiji", "-mattr=+mad-mix-insts"], "does not have the feature"),
        (["llc", "--disable-rule=mix_f23"], "unknown rule 'mix_f23'; did you mean 'mix_f32'?"),
        (["llc", "-print-after=alocate"], "did you mean 'allocate'?"),
        (["llc", "-march=x86"], "The choices are: amdgcn"),
        (["llc", "-mcpu"], "option '-mcpu' needs a value"),
        (["llc", "-global-isel=maybe"], "neither true nor false"),
        (["llc", "absent.ll"], "absent.ll: No such file or directory"),
        (["opt", "a.ll", "b.ll"], "expected one input file"),
    ],
)
def test_bad_command_line(harness, words, message):
    result = harness(*words)
    assert result.returncode != 0
    assert message in result.stderr


@pytest.mark.parametrize("tool", ["opt", "llc"])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("define void @f() { frob }", "in.ll:1:20: error: expected instruction opcode"),
        ("\ndefine i32 @f() {\n  ret i32 %x\n}", "in.ll:3:11: error: use of undefined value '%x'"),
        (
            "define void @f() {\n  %a = add i32 %b, 1\n  %b = add i32 1, 1\n  ret void\n}",
            "in.ll:2:3: error: invalid IR: Instruction does not dominate all uses!",
        ),
        ("; fine\n\0define", "in.ll:2:1: error: NUL byte"),
        (b"BC\xc0\xde\x01\x02", "in.ll: error: "),
        (
            "define void @f() {\n  %a = add i32 %a, 1\n  ret void\n}\n"
            '!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}',
            "in.ll:2:3: error: invalid IR: Only PHI nodes may reference their own value!",
        ),
        (
            "declare void @llvm.ctlz.i32()\ndeclare void @llvm.x86.sse2.pmaxs.w()\n"
            "define void @f() {\n  call void @llvm.x86.sse2.pmaxs.w()\n  ret void\n}",
            "error: ",
        ),
    ],
)
def test_invalid_ir_gets_one_located_message(compile_text, tool, text, message):
    result = compile_text(tool, text)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr
    assert result.stderr.count("error:") == 1


@pytest.mark.parametrize(
    ("statement", "what"),
    [
        ("call void @other()", "a call: call void @other()"),
        ("%r = frem float 1.0, 2.0", "'frem': %r = frem float"),
        ("%r = alloca i32, addrspace(5)", "this instruction: %r = alloca i32"),
        ("%r = zext i32 %x to i128", "the type 'i128'"),
        ("%r = call i64 @llvm.readcyclecounter()", "'llvm.readcyclecounter'"),
        ("store i32 %x, ptr addrspace(5) null", "memory in address space 5"),
        ("store atomic i32 %x, ptr addrspace(1) null seq_cst, align 4", "this instruction"),
        ("store ptr @other, ptr addrspace(1) null", "the address of @other"),
        ('call void asm "", "a"(i32 %x)', "the asm constraint 'a'"),
    ],
)
def test_llc_names_what_it_cannot_compile(compile_text, statement, what):
    text = f"declare void @other()\ndefine void @f(i32 %x) {{\n  {statement}\n  ret void\n}}\n"
    result = compile_text("llc", text)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith(f"in.ll:3:3: error: in function @f: cannot compile {what}")


def test_llc_refuses_to_drop_global_data(compile_text):
    result = compile_text("llc", "\n@counter = thread_local addrspace(1) global i32 0\n")
    assert result.stderr.startswith("in.ll:2:1: error: in @counter: cannot compile this kind")


@pytest.mark.parametrize(
    ("tool", "type_", "message"),
    [
        ("opt", "{ " * 2000 + "i32" + " }" * 2000, "a type is nested more than 100 deep"),
        ("opt", "<100000 x i32>", "a vector has more than 65536 lanes"),
        ("llc", "[99 x [99 x i32]]", "a value of more than 1024 scalars"),
    ],
    ids=["nesting", "lanes", "scalars"],
)
def test_a_type_beyond_the_limits_is_refused(compile_text, tool, type_, message):
    text = f"\ndefine {type_} @f() {{\n  ret {type_} zeroinitializer\n}}\n"
    result = compile_text(tool, text, *["-passes=instcombine"] * (tool == "opt"))
    assert (result.returncode, result.stderr[:6], message in result.stderr) == (1, "in.ll:", True)


def test_constants_are_made_again_when_registers_are_short(compile_text):
    steps = [f"%v{n + 1} = fadd double %v{n}, {n % 30}.1" for n in range(60)]
    taken = [f'%s{n} = call <4 x i32> asm sideeffect "", "=s"()' for n in range(9)]
    used = [f'call void asm sideeffect "", "s,v"(<4 x i32> %s{n}, double %v60)' for n in range(9)]
    text = "\n".join(["define double @f(double %v0) {", *taken, *steps, *used, "ret double %v60 }"])
    result = compile_text("llc", text, "-mcpu=tonga", "-print-after=lower")
    assert result.returncode == 0, result.stderr[-200:]
    assert result.stderr.count("IR Dump After lower") == 2  # the first attempt ran out


def test_running_out_of_registers_is_an_error(compile_text):
    loads = [f"%v{n} = load volatile <4 x i32>, ptr addrspace(1) %p" for n in range(40)]
    stores = [f"store volatile <4 x i32> %v{n}, ptr addrspace(1) %p" for n in range(40)]
    text = "\n".join(["define void @f(ptr addrspace(1) %p) {", *loads, *stores, "ret void }"])
    result = compile_text("llc", text, "-mcpu=gfx900")
    assert "in.ll:1:1: error: in function @f: ran out of registers" in result.stderr


def test_a_failure_leaves_the_output_file_as_it_was(harness):
    Path("in.ll").write_text(NEGATED_EXTENSION + "define void @g(i128 %x) { ret void }")
    Path("in.s").write_text("earlier")
    assert harness("llc", "in.ll").returncode == 1
    assert Path("in.s").read_text() == "earlier"
    assert sorted(os.listdir()) == ["in.ll", "in.s"]


def test_llc_writes_beside_its_input(harness):
    Path("in.ll").write_text(NEGATED_EXTENSION)
    assert harness("llc", "in.ll").stdout == ""
    assert "v_cvt_f64_f32_e64 v[0:1], -v0" in Path("in.s").read_text()


def test_bitcode_goes_in_and_out(harness):
    Path("in.ll").write_text(NEGATED_EXTENSION)
    assert harness("opt", "in.ll", "-o", "in.bc").returncode == 0
    assert Path("in.bc").read_bytes().startswith(b"BC\xc0\xde")
    assert NEGATED_EXTENSION in harness("opt", "-S", "in.bc").stdout
    assert "v_cvt_f64_f32" in harness("llc", "in.bc", "-o", "-").stdout


@pytest.mark.parametrize("tool", ["opt", "llc"])
@pytest.mark.parametrize(
    "saved",
    [
        NEGATED_EXTENSION.replace("\n", "\r\n").encode(),
        NEGATED_EXTENSION.encode("utf-8-sig"),
        NEGATED_EXTENSION.replace("  ", "\t").rstrip().encode(),
        f"; café\n{NEGATED_EXTENSION}".encode("latin-1"),
    ],
)
def test_files_as_people_save_them(compile_text, tool, saved):
    assert compile_text(tool, saved).stdout == compile_text(tool, NEGATED_EXTENSION).stdout != ""


def test_rules_can_be_traced_and_switched_off(compile_text):
    traced = compile_text("llc", NEGATED_EXTENSION, "--trace-rules")
    assert "rule fneg_into_fpext fired in @f\n" in traced.stderr
    assert "v_xor" not in traced.stdout
    off = compile_text("llc", NEGATED_EXTENSION, "--trace-rules", "--disable-rule=fneg_into_fpext")
    assert "fneg_into_fpext" not in off.stderr
    assert "v_xor_b32_e32 v1, 0x80000000, v1" in off.stdout


def test_print_after_dumps_graphs_and_machine_code(compile_text):
    dump = compile_text("llc", NEGATED_EXTENSION, "-print-after=legalize,select").stderr
    graph, machine = dump.split("; *** IR Dump After select on f ***")
    assert re.search(r"= fpext float %\d+ to double", graph)
    assert "v_cvt_f64_f32_e64 %v1, -%v0" in machine


def test_every_rule_is_listed_with_an_identity(harness):
    rows = [line.split(maxsplit=2) for line in harness("rules").stdout.splitlines()]
    assert all(len(row) == 3 for row in rows)
    assert {"d16_load", "fneg_into_fpext", "mix_f32"} <= {row[0] for row in rows}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_gets_a_message():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "harness", "llc"]
        result = subprocess.run(
            command, input=NEGATED_EXTENSION, stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (result.returncode, result.stderr) == (
        1,
        "harness llc: error: No space left on device\n",
    )
