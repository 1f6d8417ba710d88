"""Awkward but valid modules survive the reader, the writer and instcombine."""

import pytest

from harness.backend.instcombine import demanded, run_instcombine
from harness.backend.target import Observer, Target
from harness.ir import llvm
from harness.ir.reader import read_module
from harness.ir.source import Source
from harness.ir.writer import write_module

TRIPLE = "amdgcn-amd-amdhsa"
DEBUG_INFO = """
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "v", scope: !3, file: !1)
!5 = !DILocation(line: 1, scope: !3)
!6 = !DILabel(scope: !3, name: "here", file: !1, line: 2)
"""

# No rule applies to any of these. Most number their values, so that a use which the reader
# overlooks goes wrong as soon as an earlier instruction is deleted.
MODULES = {
    "switch": """
        define i32 @f(i32 %0) {
          %2 = add i32 %0, 1
          switch i32 %2, label %4 [ i32 0, label %3
                                    i32 -1, label %3 ]
        3:
          switch i32 %0, label %4 []
        4:
          %5 = phi i32 [ %2, %1 ], [ 7, %3 ]
          ret i32 %5
        }""",
    "invoke_and_landingpad": """
        declare i32 @g(i32)
        define i32 @f(i32 %0) personality ptr @g {
          %2 = invoke i32 @g(i32 %0) to label %3 unwind label %4
        3:
          invoke void @f(i32 %2) to label %6 unwind label %4
        4:
          %5 = landingpad { ptr, i32 } cleanup catch ptr @g filter [1 x ptr] [ptr null]
          resume { ptr, i32 } %5
        6:
          ret i32 %2
        }""",
    "funclets": """
        declare void @g()
        define void @f() personality ptr @g {
          invoke void @g() to label %7 unwind label %1
        1:
          %2 = catchswitch within none [label %3] unwind label %5
        3:
          %4 = catchpad within %2 [ptr null]
          call void @g() [ "funclet"(token %4) ]
          catchret from %4 to label %7
        5:
          %6 = cleanuppad within none []
          cleanupret from %6 unwind to caller
        7:
          ret void
        }""",
    "callbr": """
        define i32 @f(i32 %0) {
          %2 = callbr i32 asm "jump $2", "=r,r,!i"(i32 %0) to label %3 [label %4]
        3:
          ret i32 %2
        4:
          ret i32 0
        }""",
    "block_addresses": """
        @table = constant ptr blockaddress(@f, %target)
        define void @f(ptr %0) {
          indirectbr ptr %0, [label %target]
        target:
          store ptr blockaddress(@f, %target), ptr %0
          ret void
        }""",
    "operand_bundles": """
        declare i32 @g(i32)
        define i32 @f(i32 %0) {
          %2 = mul i32 %0, %0
          %3 = call i32 @g(i32 1) [ "deopt"(i32 %2, ptr null), "odd ] tag"() ]
          ret i32 %3
        }""",
    "debug_records": """
        define i32 @f(i32 %0) !dbg !3 {
          %2 = mul i32 %0, %0, !dbg !5
            #dbg_value(i32 %2, !4, !DIExpression(), !5)
            #dbg_value(!DIArgList(i32 %0, i32 %2), !4, !DIExpression(DW_OP_LLVM_arg, 0,
                       DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !5)
            #dbg_label(!6, !5)
          ret i32 %2, !dbg !5
        }"""
    + DEBUG_INFO,
    "atomics": """
        define i32 @f(ptr %0) {
          %2 = load atomic volatile i32, ptr %0 syncscope("agent") acquire, align 4
          %3 = atomicrmw volatile add ptr %0, i32 %2 seq_cst
          %4 = cmpxchg weak ptr %0, i32 %2, i32 %3 acq_rel monotonic
          %5 = extractvalue { i32, i1 } %4, 0
          fence syncscope("workgroup") release
          store atomic i32 %5, ptr %0 release, align 4
          ret i32 %5
        }""",
    "struct_named_like_a_value": """
        %pair = type { i32, %empty }
        %empty = type <{}>
        declare void @g(ptr, ...)
        define %pair @f(%pair %pair, i32 %empty) {
          %slot = alloca %pair, i32 %empty, addrspace(5)
          %field = getelementptr %pair, ptr addrspace(5) %slot, i32 %empty, i32 1
          store %pair %pair, ptr addrspace(5) %field
          call void (ptr, ...) @g(ptr byval(%pair) null, %pair %pair, %empty zeroinitializer)
          ret %pair %pair
        }""",
    "struct_numbered_like_a_value": """
        %0 = type { i32 }
        %1 = type { %0, [2 x %0] }
        %2 = type { i8 }
        %3 = type { i16 }
        declare %2 @g(...)
        define %2 @f(ptr %0) {
          %2 = load %1, ptr %0
          %3 = extractvalue %1 %2, 1, 0
          %4 = va_arg ptr %0, %3
          %5 = call %2 (...) @g(%0 %3, %3 %4, %3 zeroinitializer, %2 { i8 1 }, [2 x %2] undef)
          %6 = call %2 %0(%2 %5, %3 poison)
          %7 = call %2 @g(%2 %6) [ "tag"(%3 %4) ]
          ret %2 %7
        }""",
    "callee_numbered_like_a_struct": """
        %0 = type { i32 }
        %1 = type { i8 }
        %2 = type { %0, %1 }
        define void @f(ptr %p) personality ptr null {
          %1 = load ptr, ptr %p
          %2 = call %1 %1(%2 poison)
          resume %2 zeroinitializer
        }""",
    "quoted_names": r"""
        %"a type" = type { i32 }
        define i32 @"f (x) {"(i32 %"a, b", %"a type" %"1") {
        "first: block":
          %"x = \22y\22; !dbg !0" = add i32 %"a, b", 1
          %"\C3\A9\FF" = extractvalue %"a type" %"1", 0
          br label %"2"
        "2":
          %-$.x = sub i32 %"x = \22y\22; !dbg !0", %"\C3\A9\FF"
          ret i32 %-$.x
        }""",
    "constant_expressions": """
        @g = global [4 x i32] zeroinitializer
        define i64 @f(ptr %0, <2 x i64> %1) {
          store ptr getelementptr inbounds inrange(0, 4) (i8, ptr @g, i64 4), ptr %0
          store <2 x ptr> <ptr @g, ptr dso_local_equivalent @f>, ptr %0
          store <2 x ptr> splat (ptr no_cfi @f), ptr %0
          store ptr addrspace(1) addrspacecast (ptr @g to ptr addrspace(1)), ptr %0
          %3 = extractelement <2 x i64> %1, i64 ptrtoint (ptr @g to i64)
          %4 = extractelement <2 x i32> bitcast (i64 ptrtoint (ptr @g to i64) to <2 x i32>), i64 1
          %5 = sitofp i64 sub (i64 ptrtoint (ptr @g to i64), i64 1) to float
          store i32 %4, ptr %0
          store float %5, ptr %0
          ret i64 %3
        }""",
    "scalable_vectors": """
        define i32 @f(<vscale x 2 x i32> %0, ptr %1) {
          %3 = insertelement <vscale x 2 x i32> %0, i32 1, i32 9
          %4 = shufflevector <vscale x 2 x i32> %3, <vscale x 2 x i32> poison,
                             <vscale x 2 x i32> zeroinitializer
          %5 = icmp eq <vscale x 2 x i32> %4, splat (i32 3)
          %6 = select <vscale x 2 x i1> %5, <vscale x 2 x i32> %4, <vscale x 2 x i32> %0
          %7 = getelementptr i8, ptr %1, <vscale x 2 x i32> %6
          store <vscale x 2 x ptr> %7, ptr %1
          %8 = extractelement <vscale x 2 x i32> %6, i32 5
          ret i32 %8
        }""",
    "varargs": """
        declare i32 @print(ptr, ...)
        define i32 @f(ptr %0, ...) {
          %2 = va_arg ptr %0, i32
          %3 = tail call i32 (ptr, ...) @print(ptr noundef %0, i32 signext %2)
          %4 = musttail call i32 (ptr, ...) @print(ptr %0, ...)
          ret i32 %4
        }""",
    "inline_asm": r"""
        module asm "define void @not_a_function() {"
        define i32 @f(i32 %0) {
          %2 = call i32 asm sideeffect "mov %0, (%1) ; \22x\22\0A", "=v,v,~{memory}"(i32 %0)
          ret i32 %2
        }""",
    "attributes": """
        declare float @g(ptr, i32)
        define noundef range(i32 0, 9) i32 @f(ptr align 8 captures(none) %0, i32 "k"="v" %1)
            section "%1" prefix i32 1 {
          %3 = notail call fast fastcc nofpclass(nan) addrspace(0) float @g(
              ptr align 4 dereferenceable(4) "a"="b" %0, i32 range(i32 0, 4) %1) nounwind
          %4 = fcmp nnan true float %3, %3
          %5 = zext nneg i1 %4 to i32
          ret i32 %5
        }""",
    "metadata_operands": """
        define float @f(float %0) strictfp {
          %2 = call float @llvm.experimental.constrained.sqrt.f32(
              float %0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
          ret float %2, !odd\\20kind !{}
        }""",
    "nan_payloads": """
        define void @f(ptr %0) {
          store float 0x7FF0000020000000, ptr %0
          store float 0xFFFFFFFFE0000000, ptr %0
          store double 0x7FF0000000000001, ptr %0
          store <2 x half> <half 0xH7C01, half 0xH8001>, ptr %0
          store float 0x36A0000000000000, ptr %0
          ret void
        }""",
    "unusual_types": """
        define fp128 @f(ptr %0, fp128 %1, target("spirv.Image", i8, 1) %2) {
          store x86_fp80 0xK3FFF8000000000000000, ptr %0
          store ppc_fp128 0xM3FF00000000000000000000000000000, ptr %0
          store <2 x bfloat> <bfloat 0xR3F80, bfloat 0xR0000>, ptr %0
          store <2 x bfloat> zeroinitializer, ptr %0
          store i129 -340282366920938463463374607431768211456, ptr %0
          store [3 x i8] c"a,\\00", ptr %0
          store <{ i8, { ptr } }> <{ i8 1, { ptr } { ptr @f } }>, ptr %0
          %4 = fadd fp128 %1, 0xL00000000000000003FFF000000000000
          ret fp128 %4
        }""",
    "unreachable_cycles": """
        define void @f(ptr %0) {
          ret void
        2:
          %3 = insertelement <2 x float> %3, float %4, i32 0
          %4 = extractelement <2 x float> %3, i32 0
          %5 = shufflevector <2 x float> %5, <2 x float> %3, <2 x i32> <i32 1, i32 0>
          %6 = bitcast i32 %6 to i32
          br label %2
        }""",
}
each_module = pytest.mark.parametrize("text", MODULES.values(), ids=MODULES)


def canonical(text):
    return llvm.load(Source("test.ll", text.encode()), TRIPLE)


def reprinted(module):
    return llvm.reprint(write_module(module), "test.ll")


def combined(text):
    module = read_module(text := canonical(text))
    run_instcombine(module, text, Target(TRIPLE, "gfx1010"), Observer())
    return reprinted(module)


@each_module
def test_round_trip_changes_nothing(text):
    assert reprinted(read_module(canonical(text))) == canonical(text)


@each_module
def test_instcombine_changes_nothing(text):
    assert combined(text) == canonical(text)


@each_module
def test_every_use_follows_a_renamed_value(text):
    module = read_module(canonical(text))
    (function,) = module.functions
    numbered = [v for v in (*function.blocks, *function) if not v.name]
    for count, local in enumerate(numbered):
        local.name = f"renamed{count}"
    renamed = read_module(reprinted(module))
    for local in (*renamed.functions[0].blocks, *renamed.functions[0]):
        if local.name.startswith("renamed"):
            local.name = ""
    assert reprinted(renamed) == canonical(text)


def test_debug_records_follow_or_lose_their_value():
    output = combined(
        """
        define half @f(<8 x i32> %image, i32 %x) !dbg !3 {
          %texel = call <4 x float> @llvm.amdgcn.image.load.1d(
              i32 15, i32 %x, <8 x i32> %image, i32 0, i32 0), !dbg !5
            #dbg_value(<4 x float> %texel, !4, !DIExpression(), !5)
          %red = extractelement <4 x float> %texel, i32 0, !dbg !5
          %narrow = fptrunc float %red to half, !dbg !5
            #dbg_value(half %narrow, !4, !DIExpression(), !5)
          ret half %narrow
        }"""
        + DEBUG_INFO
    )
    (call,) = (line for line in output.splitlines() if "%texel = call half" in line)
    assert "!dbg" in call
    assert "#dbg_value(<4 x float> poison" in output
    assert "#dbg_value(half %texel" in output


def test_reachable_value_with_a_user_in_an_unreachable_cycle():
    output = combined("""
        define float @f(<2 x float> %v, float %a) {
          %with = insertelement <2 x float> %v, float %a, i32 0
          %lane = extractelement <2 x float> %with, i32 0
          ret float %lane
        dead:
          %cycle = shufflevector <2 x float> %cycle, <2 x float> %with, <2 x i32> <i32 0, i32 2>
          br label %dead
        }""")
    assert "ret float %a" in output


def test_block_address_in_another_function_is_not_a_local():
    output = combined("""
        define void @f(i32 %x, ptr %callee) {
          %1 = add i32 %x, 1
          call void %callee(ptr blockaddress(@g, %1))
          ret void
        }
        define void @g() {
          br label %1
        1:
          ret void
        }""")
    assert "add i32" not in output
    assert "blockaddress(@g, %1)" in output


def test_scalable_comparison_defined_below_its_use():
    output = combined("""
        define <vscale x 2 x i4> @f(<vscale x 8 x i32> %v) {
          br label %define
        use:
          %bytes = bitcast <vscale x 8 x i1> %zero to <vscale x 1 x i8>
          %nibbles = bitcast <vscale x 1 x i8> %bytes to <vscale x 2 x i4>
          ret <vscale x 2 x i4> %nibbles
        define:
          %zero = icmp eq <vscale x 8 x i32> %v, zeroinitializer
          br label %use
        }""")
    assert "bitcast <vscale x 8 x i1> %zero to <vscale x 2 x i4>" in output


def test_users_that_fork_and_rejoin_are_walked_once(monkeypatch):
    steps, demanded_by = [], demanded._Walk._demanded_by

    def counted(walk, *step):
        steps.append(step)
        return demanded_by(walk, *step)

    monkeypatch.setattr(demanded._Walk, "_demanded_by", counted)
    # Each value of a layer uses all three of the one before, so 3^8 paths lead to the extract.
    layers = "\n".join(
        f"%{name}{n + 1} = call <4 x float> @llvm.fma("
        f"<4 x float> %a{n}, <4 x float> %b{n}, <4 x float> %c{n})"
        for n in range(9)
        for name in "abc"
    )
    output = combined(f"""
        define float @f(<4 x float> %v, <4 x float> %b0, <4 x float> %c0, float %x) {{
          %a0 = insertelement <4 x float> %v, float %x, i64 3
          {layers}
          %lane = extractelement <4 x float> %a9, i64 0
          ret float %lane
        }}""")
    assert "insertelement" not in output
    assert 0 < len(steps) < 100


def test_the_walk_gives_up_on_a_long_chain_of_users():
    chain = "\n".join(f"%v{n + 1} = fadd <4 x float> %v{n}, %v{n}" for n in range(2000))
    output = combined(f"""
        define float @f(<4 x float> %v, float %a) {{
          %v0 = insertelement <4 x float> %v, float %a, i64 3
          {chain}
          %lane = extractelement <4 x float> %v2000, i64 0
          ret float %lane
        }}""")
    assert "insertelement" in output and output.count("fadd") == 2000
