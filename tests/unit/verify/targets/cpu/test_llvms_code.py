"""What LLVM compiles agrees, or is not checked for the stated reason."""

from random import Random

import pytest
from verifying import compiled_for, said_of

from harness.fuzz.cpu_programs import FEATURES, CpuProgram, options_for
from harness.verify.targets.cpu import helpers

CONVENTIONS = {
    "x86_64": "ccc fastcc coldcc swiftcc preserve_allcc preserve_nonecc win64cc x86_regcallcc",
    "aarch64": "ccc tailcc swifttailcc preserve_mostcc preserve_nonecc aarch64_vector_pcs",
    "riscv64": "ccc fastcc riscv_vector_cc",
    "riscv32": "ccc fastcc",
}
TYPES = "i1 zeroext; i8 signext; half; i128; double; <3 x i8>; <8 x float>; {i16, float}; ptr; i33"


def verdicts(ir, options):
    return said_of(ir, compiled_for(ir, options), options)


@pytest.mark.parametrize("triple", CONVENTIONS)
def test_each_convention_passes_each_kind_of_value(triple, qemu):
    types, ir = TYPES.split("; ") * 2, ""
    for name in CONVENTIONS[triple].split():
        parameters = [f"{type_} %p{n}" for n, type_ in enumerate(types)]
        ir += f"""
            declare {name} i64 @callee.{name}({", ".join(types[::-1])})
            define {name} i64 @{name}({", ".join(parameters)}) {{
              %r = call {name} i64 @callee.{name}({", ".join(parameters[::-1])})
              ret i64 %r
            }}"""
    found = verdicts(ir, f"-mtriple={triple}" + " -mattr=+d" * ("riscv" in triple))
    assert {n: text[:6] for n, text in found.items()} == dict.fromkeys(
        CONVENTIONS[triple].split(), "agrees"
    )


def operations():
    for bits in (32, 64, 128):
        for op in ("mul", "sdiv", "udiv", "srem", "urem"):
            yield f"i{bits}", f"i{bits}", f"{op} i{bits} %a, %b"
    for type_ in ("float", "double"):
        for op in ("fadd", "fsub", "fmul", "fdiv"):
            yield type_, type_, f"{op} {type_} %a, %b"
        for predicate in ("oeq", "une", "olt", "ole", "ogt", "oge", "uno"):
            yield "i1", type_, f"fcmp {predicate} {type_} %a, %b"
        for name in ("floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven", "sqrt"):
            yield type_, type_, f"call {type_} @llvm.{name}({type_} %a)"
        for name in ("minnum", "maxnum"):
            yield type_, type_, f"call {type_} @llvm.{name}({type_} %a, {type_} %b)"
        yield type_, type_, f"call {type_} @llvm.fma({type_} %a, {type_} %b, {type_} %a)"
        for integer in ("i32", "i64", "i128"):
            for sign in "su":
                yield integer, type_, f"fpto{sign}i {type_} %a to {integer}"
                yield type_, integer, f"{sign}itofp {integer} %a to {type_}"
        for narrow in ("half", "bfloat"):
            yield narrow, type_, f"fptrunc {type_} %a to {narrow}"
    yield "double", "half", "fpext half %a to double"
    yield "float", "double", "fptrunc double %a to float"


def test_the_helpers_compute_what_the_interpreter_does(qemu):
    """Without extensions, RISC-V needs one for nearly everything."""
    ir = "\n".join(
        f"define {result} @f{n}({type_} %a, {type_} %b) {{ %r = {text} ret {result} %r }}"
        for n, (result, type_, text) in enumerate(operations())
    )
    listing = compiled_for(ir, "-mtriple=riscv64")
    assert sum(f"\t{name}\n" in listing for name in helpers.table()) >= 80
    found = said_of(ir, listing, "-mtriple=riscv64")
    assert [text for text in found.values() if not text.startswith("agrees")] == []


@pytest.mark.parametrize(
    ("options", "body", "reason"),
    [
        ("x86_64-apple-macosx", "", "cannot run code in the format Mach-O"),
        ("aarch64-windows-msvc", "", "cannot run code in the format COFF"),
        ("x86_64 -mattr=+xop", "", "QEMU cannot run the instructions of xop"),
        ("riscv64 -mattr=+m,+save-restore", "", "cannot model +save-restore"),
        ("x86_64", 'call void asm "nop", ""()', "cannot model inline asm"),
        ("x86_64", "call void @llvm.x86.sse2.pause()", "cannot model 'call void @llvm.x86"),
        ("x86_64", "store volatile i8 0, ptr %p", "a run cannot show how often"),
        ("aarch64", "fence seq_cst", "one thread cannot show"),
        (
            "riscv64 -mattr=+a",
            "store atomic i8 0, ptr %p release, align 1",
            "one thread cannot show",
        ),
    ],
)
def test_limits(options, body, reason, qemu):
    found = verdicts(f"define void @f(ptr %p) {{ {body} ret void }}", f"-mtriple={options}")
    assert found["f"].startswith(f"not checked: {reason}")


@pytest.mark.parametrize("triple", FEATURES)
def test_random_programs(triple, qemu, fuzz_scale):
    """Without the minimum and maximum of floats, which LLVM gets wrong for x86."""
    found = []
    for seed in range(fuzz_scale):
        chance = Random(f"{triple} {seed}")
        texts = [CpuProgram(chance.getrandbits(64), f"f{n}", "").text() for n in range(20)]
        ir = "".join(text for text in texts if "num(" not in text)
        found += verdicts(ir, " ".join(options_for(triple, chance))).values()
    assert [text for text in found if text.startswith("differs")] == []
    assert sum(text.startswith("agrees") for text in found) >= 10 * fuzz_scale
