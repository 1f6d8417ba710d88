"""What the interpreter allows an optimiser to do, and what not."""

import pytest
from verifying import AGREES, DIFFERS, NOT_CHECKED, refines

FLOATS = "float @f(float %a, float %b, float %c)"
INTEGERS = "i32 @f(i32 %a, i32 %b, i1 %c)"
POINTERS = "void @f(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b)"
IMAGES = "float @f(<8 x i32> %image, <4 x i32> %sampler, i16 %n, half %h)"
BUFFERS = "float @f(<4 x i32> %buffer, i32 %offset)"
FLUSHING = f'{FLOATS} "denormal-fp-math-f32"="preserve-sign"'

FMA = "%r = call float @llvm.fma(float %a, float %b, float %c)"
MULADD = "%r = call float @llvm.fmuladd(float %a, float %b, float %c)"
NEGATED_TERMS = "%n = fneg float %a; %r = fsub float %n, %b"
SUM_OF_THREE = "%s = fadd {0} float %a, %b; %r = fadd {0} float %s, %c"
INVERSE = "%i = fdiv float 1.0, %b; %r = fmul float %a, %i"
SAMPLE = "%r = call float @llvm.amdgcn.image.sample{}, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)"  # noqa: E501
LOAD = "%r = call float @llvm.amdgcn.image.load.1d(i32 1, {}, <8 x i32> %image, i32 0, i32 0)"
RAW = "call {} @llvm.amdgcn.raw.buffer.load{}(<4 x i32> %buffer, i32 {}, i32 0, i32 0)"
SECOND_LANE = "%v = " + RAW.format("<2 x float>", "{}", "%offset")
SECOND_LANE += "; %r = extractelement <2 x float> %v, i32 1"
FURTHER = "%o = add i32 %offset, {}; %r = " + RAW.format("float", "{}", "%o")
STORE_A, STORE_B = (
    "store {0} i32 %a, ptr addrspace(1) {1}",
    "store {0} i32 %b, ptr addrspace(1) {1}",
)
COUNT_UP = """br label %loop
  loop: %i = phi i32 [0, %0], [%next, %loop]; %next = add i32 %i, 1; %n = and i32 %a, 15
  %more = icmp ult i32 %i, %n; br i1 %more, label %loop, label %done
  done: %r = add i32 %i, 0"""
SWITCH = """switch i32 %a, label %other [i32 1, label %one  i32 77, label %one]
  one: br label %other
  other: %r = phi i32 [%b, %one], [0, %0]"""
IS_CASE = "%x = icmp eq i32 %a, 1; %y = icmp eq i32 %a, {}; %z = or i1 %x, %y"
IS_CASE += "; %r = select i1 %z, i32 %b, i32 0"


def function(header, body):
    result = header.partition(" @")[0]
    ending = "ret void" if result == "void" else f"ret {result} %r"
    return f"define {header} {{\n{body.replace(';', chr(10))}\n{ending}\n}}\ndeclare void @g(i32)"


def product_sum(first, second):
    return f"%m = fmul {first} float %a, %b; %r = fadd {second} float %m, %c"


CASES = {
    "signed_zero": (DIFFERS, FLOATS, "%s = fadd float %a, %b; %r = fneg float %s", NEGATED_TERMS),
    "nsz": (AGREES, FLOATS, "%s = fadd nsz float %a, %b; %r = fneg float %s", NEGATED_TERMS),
    "new_nsz": (DIFFERS, FLOATS, "%r = fadd float %a, %b", "%r = fadd nsz float %a, %b"),
    "nsz_frees_only_zeros": (
        DIFFERS,
        FLOATS,
        "%r = call nsz float @llvm.fabs(float %a)",
        "%r = freeze float %a",
    ),
    "constant_behind_an_addition": (
        DIFFERS,
        INTEGERS,
        "%s = add i32 %a, 1000; %x = icmp eq i32 %s, 77777; %r = zext i1 %x to i32",
        "%r = and i32 %a, 0",
    ),
    "new_nnan": (DIFFERS, FLOATS, "%r = fadd float %a, %b", "%r = fadd nnan float %a, %b"),
    "nnan": (AGREES, FLOATS, "%r = fsub nnan float %a, %a", "%r = fneg float -0.0"),
    "no_nnan": (DIFFERS, FLOATS, "%r = fsub float %a, %a", "%r = fneg float -0.0"),
    "contract": (AGREES, FLOATS, product_sum("contract", "contract"), FMA),
    "contract_on_the_sum_alone": (DIFFERS, FLOATS, product_sum("", "contract"), FMA),
    "contract_on_the_product_alone": (DIFFERS, FLOATS, product_sum("contract", ""), FMA),
    **{
        f"contract_through_{name}": (
            verdict,
            FLOATS,
            f"%p = fmul contract float %a, %b; %x = {there} float %p to {other}"
            f"; %m = {back} {other} %x to float; %r = fadd contract float %m, %c",
            FMA,
        )
        for name, (verdict, there, other, back) in {
            "a_round_trip": (AGREES, "fpext", "double", "fptrunc"),
            "a_rounding": (DIFFERS, "fptrunc", "half", "fpext"),
            "its_bits": (AGREES, "bitcast", "i32", "bitcast"),
            "its_halves": (AGREES, "bitcast", "<2 x half>", "bitcast"),
        }.items()
    },
    "contract_through_swapped_halves": (
        DIFFERS,
        FLOATS,
        "%p = fmul contract float %a, %b; %x = bitcast float %p to <2 x i16>"
        "; %y = shufflevector <2 x i16> %x, <2 x i16> poison, <2 x i32> <i32 1, i32 0>"
        "; %m = bitcast <2 x i16> %y to float; %r = fadd contract float %m, %c",
        FMA,
    ),
    **{
        f"{name}_through_a_word": (
            verdict,
            "<2 x half> @f(<2 x half> %a, <2 x half> %b, <2 x half> %c)",
            f"%p = fmul {flag} <2 x half> %a, %b; %x = bitcast <2 x half> %p to i32"
            "; %m = bitcast i32 %x to <2 x half>; %r = fadd contract <2 x half> %m, %c",
            FMA.replace("float", "<2 x half>"),
        )
        for name, verdict, flag in [("contract", AGREES, "contract"), ("no_contract", DIFFERS, "")]
    },
    **{
        f"contract_of_a_half_{name}_as_a_bfloat": (
            DIFFERS,
            "bfloat @f(half %a, half %b, bfloat %c)",
            f"%p = fmul contract half %a, %b; {cast}; %r = fadd contract bfloat %m, %c",
            "%x = bitcast half %a to bfloat; %y = bitcast half %b to bfloat"
            "; %r = call bfloat @llvm.fma(bfloat %x, bfloat %y, bfloat %c)",
        )
        for name, cast in {
            "cast": "%m = bitcast half %p to bfloat",
            "loaded": "%s = alloca half, addrspace(5); store half %p, ptr addrspace(5) %s"
            "; %m = load bfloat, ptr addrspace(5) %s",
        }.items()
    },
    "fmuladd_fused": (AGREES, FLOATS, MULADD, FMA),
    "fmuladd_split": (AGREES, FLOATS, MULADD, product_sum("", "")),
    "fma_split": (DIFFERS, FLOATS, FMA, product_sum("", "")),
    "fence": (
        DIFFERS,
        FLOATS,
        "%p = fmul fast float %a, %b; %m = call float @llvm.arithmetic.fence(float %p)"
        "; %r = fadd contract float %m, %c",
        FMA,
    ),
    "reassoc": (
        AGREES,
        FLOATS,
        SUM_OF_THREE.format("reassoc"),
        "%s = fadd float %b, %c; %r = fadd float %a, %s",
    ),
    "no_reassoc": (
        DIFFERS,
        FLOATS,
        SUM_OF_THREE.format(""),
        "%s = fadd float %b, %c; %r = fadd float %a, %s",
    ),
    "reassoc_of_products": (
        NOT_CHECKED,
        FLOATS,
        "%m = fmul reassoc float %a, %b; %r = fmul reassoc float %m, %c",
        "%m = fmul float %b, %c; %r = fmul float %a, %m",
    ),
    "reassoc_excuses_only_rounding": (
        DIFFERS,
        FLOATS,
        "%m = fmul fast float %a, %b; %r = fmul fast float %m, %c",
        "%m = fmul float %b, %c; %r = fadd float %a, %m",
    ),
    "arcp": (AGREES, FLOATS, "%r = fdiv arcp float %a, %b", INVERSE),
    "no_arcp": (DIFFERS, FLOATS, "%r = fdiv float %a, %b", INVERSE),
    "afn": (AGREES, FLOATS, "%r = fdiv afn float %a, %b", INVERSE),
    "sine_is_not_its_argument": (
        DIFFERS,
        FLOATS,
        "%r = call float @llvm.sin(float %a)",
        "%r = fmul float %a, 1.0",
    ),
    "nan_sign_of_arithmetic": (AGREES, FLOATS, "%r = fmul float %a, -1.0", "%r = fneg float %a"),
    "nan_sign_of_fneg": (DIFFERS, FLOATS, "%r = fneg float %a", "%r = fmul float %a, -1.0"),
    "canonicalize_quiets": (
        DIFFERS,
        FLOATS,
        "%r = call float @llvm.canonicalize(float %a)",
        "%r = freeze float %a",
    ),
    "flushing_is_optional": (AGREES, FLUSHING, "%r = fmul float %a, 1.0", "%r = freeze float %a"),
    "poison_to_value": (AGREES, INTEGERS, "%r = add nsw i32 %a, %b", "%r = add i32 %a, %b"),
    "value_to_poison": (DIFFERS, INTEGERS, "%r = add i32 %a, %b", "%r = add nuw i32 %a, %b"),
    "undef_to_value": (
        AGREES,
        INTEGERS,
        "%r = select i1 %c, i32 %a, i32 undef",
        "%r = freeze i32 %a",
    ),
    "undef_to_poison": (
        DIFFERS,
        INTEGERS,
        "%r = select i1 %c, i32 %a, i32 undef",
        "%r = select i1 %c, i32 %a, i32 poison",
    ),
    "masked_undef": (DIFFERS, INTEGERS, "%r = and i32 undef, 255", "%r = add i32 256, 0"),
    "new_division_by_zero": (
        DIFFERS,
        INTEGERS,
        "%r = add i32 %a, 0",
        "%d = udiv i32 %a, %b; %r = add i32 %a, 0",
    ),
    "never_defined": (NOT_CHECKED, INTEGERS, "%r = udiv i32 %a, 0", "%r = add i32 %a, 0"),
    "always_poison": (NOT_CHECKED, INTEGERS, "%r = shl i32 %a, 32", "%r = add i32 %a, 0"),
    "own_constant": (
        DIFFERS,
        INTEGERS,
        "%x = icmp ult i32 %a, 123456789; %r = zext i1 %x to i32",
        "%x = icmp ule i32 %a, 123456789; %r = zext i1 %x to i32",
    ),
    "sixteen_bits_are_exhausted": (
        DIFFERS,
        "i1 @f(i16 %a)",
        "%r = icmp ne i16 %a, %a",
        "%r = icmp eq i16 %a, 23571",
    ),
    "loop": (AGREES, INTEGERS, COUNT_UP, "%r = and i32 %a, 15"),
    "loop_miscounted": (DIFFERS, INTEGERS, COUNT_UP, "%r = and i32 %a, 7"),
    "switch": (AGREES, INTEGERS, SWITCH, IS_CASE.format(77)),
    "switch_misread": (DIFFERS, INTEGERS, SWITCH, IS_CASE.format(78)),
    "unknown_instruction": (
        NOT_CHECKED,
        INTEGERS,
        "%r = va_arg ptr null, i32",
        None,
    ),
    "dead_store": (
        AGREES,
        POINTERS,
        f"{STORE_A.format('', '%p')}; {STORE_B.format('', '%p')}",
        STORE_B.format("", "%p"),
    ),
    "dead_volatile_store": (
        DIFFERS,
        POINTERS,
        f"{STORE_A.format('volatile', '%p')}; {STORE_B.format('volatile', '%p')}",
        STORE_B.format("volatile", "%p"),
    ),
    "stores_that_may_alias": (
        DIFFERS,
        POINTERS,
        f"{STORE_A.format('', '%p')}; {STORE_B.format('', '%q')}",
        f"{STORE_B.format('', '%q')}; {STORE_A.format('', '%p')}",
    ),
    "order_of_stores_to_poison": (
        DIFFERS,
        POINTERS,
        f"{STORE_A.format('volatile', 'poison')}; {STORE_B.format('volatile', 'poison')}",
        f"{STORE_B.format('volatile', 'poison')}; {STORE_A.format('volatile', 'poison')}",
    ),
    "argument_of_a_call": (DIFFERS, POINTERS, "call void @g(i32 %a)", "call void @g(i32 %b)"),
    "call_that_is_gone": (DIFFERS, POINTERS, "call void @g(i32 %a)", ""),
    "a16": (
        AGREES,
        IMAGES,
        "%x = zext i16 %n to i32;" + LOAD.format("i32 %x"),
        LOAD.format("i16 %n"),
    ),
    "a16_of_sext": (
        DIFFERS,
        IMAGES,
        "%x = sext i16 %n to i32;" + LOAD.format("i32 %x"),
        LOAD.format("i16 %n"),
    ),
    "dmask": (DIFFERS, IMAGES, *(SAMPLE.format(f".1d(i32 {n}, half %h") for n in (1, 2))),
    "zero_lod": (
        AGREES,
        IMAGES,
        SAMPLE.format(".l.1d(i32 1, half %h, half 0.0"),
        SAMPLE.format(".lz.1d(i32 1, half %h"),
    ),
    "positive_lod": (
        DIFFERS,
        IMAGES,
        SAMPLE.format(".l.1d(i32 1, half %h, half 1.0"),
        SAMPLE.format(".lz.1d(i32 1, half %h"),
    ),
    "moved_offset": (AGREES, BUFFERS, SECOND_LANE.format(""), FURTHER.format(4, "")),
    "wrong_offset": (DIFFERS, BUFFERS, SECOND_LANE.format(""), FURTHER.format(8, "")),
    "moved_offset_of_a_format": (
        DIFFERS,
        BUFFERS,
        SECOND_LANE.format(".format"),
        FURTHER.format(4, ".format"),
    ),
}


@pytest.mark.parametrize(("verdict", "header", "source", "target"), CASES.values(), ids=CASES)
def test_verdict(verdict, header, source, target):
    judgement = refines(
        function(header, source), function(header, source if target is None else target)
    )
    assert judgement.verdict.value == verdict, judgement.detail


def test_alias_metadata_keeps_pointers_apart():
    stores = STORE_A.format("", "%p, !alias.scope !2"), STORE_B.format("", "%q, !noalias !2")
    scopes = "\n!0 = distinct !{!0}\n!1 = distinct !{!1, !0}\n!2 = !{!1}"
    source, target = (function(POINTERS, ";".join(stores[::way])) + scopes for way in (1, -1))
    assert refines(source, target).verdict.value == AGREES


@pytest.mark.parametrize(
    ("options", "verdict"),
    [("-enable-no-signed-zeros-fp-math", AGREES), ("-enable-no-signed-zeros-fp-math=0", DIFFERS)],
)
def test_the_run_line_can_waive_signed_zeros(options, verdict):
    _, header, source, target = CASES["signed_zero"]
    assert (
        refines(function(header, source), function(header, target), options).verdict.value
        == verdict
    )
