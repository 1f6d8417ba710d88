"""The interpreter against an oracle that we did not write: LLVM's code for this machine."""

import ctypes
from itertools import product

import llvmlite.binding as binding
import numpy as np
import pytest
from verifying import environments

from harness.verify.compare.differences import of_values
from harness.verify.interpreter.entry import interpret
from harness.verify.interpreter.state import State
from harness.verify.model.choices import POISON, UNKNOWN, Choices, Seen
from harness.verify.model.chooser import Chooser
from harness.verify.model.inputs import Draw, Inputs, Sample
from harness.verify.model.places import Places
from harness.verify.model.world import World
from harness.verify.targets.amdgpu.platform import GpuPlatform

INTEGERS = ("i8", "i16", "i24", "i32", "i64")
FLOATS = ("half", "float", "double")
FLOAT_PREDICATES = "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno".split()


def call(name, type_, count, *more):
    arguments = [f"{type_} %{letter}" for letter in "abc"[:count]]
    return f"%r = call {type_} @llvm.{name}({', '.join([*arguments, *more])})"


def integer_cases(t):
    binary = "add sub mul and or xor shl lshr ashr udiv urem sdiv srem".split()
    for op in (*binary, "add nsw", "mul nuw", "shl nsw", "lshr exact"):
        yield t, t, f"%r = {op} {t} %a, %b"
    for predicate in "eq ne ugt uge ult ule sgt sge slt sle".split():
        yield t, "i1", f"%r = icmp {predicate} {t} %a, %b"
    for name in "smin smax umin umax uadd.sat usub.sat sadd.sat ssub.sat".split():
        yield t, t, call(name, t, 2)
    yield from ((t, t, call(name, t, 2)) for name in ("ushl.sat", "sshl.sat"))
    yield from ((t, t, call(f"{sign}mul.fix.sat", t, 2, "i32 3")) for sign in "us")
    yield from ((t, "i8", call(name, t, 2).replace(t, "i8", 1)) for name in ("scmp", "ucmp"))
    yield from ((t, t, call(name, t, 1)) for name in ("ctpop", "bitreverse"))
    yield from ((t, t, call(name, t, 1, "i1 false")) for name in ("ctlz", "cttz", "abs"))
    yield from ((t, t, call(name, t, 3)) for name in ("fshl", "fshr"))
    for name in ("uadd", "ssub", "umul", "smul"):
        pair = f"%p = call {{{t}, i1}} @llvm.{name}.with.overflow({t} %a, {t} %b)"
        yield t, "i1", f"{pair}\n%r = extractvalue {{{t}, i1}} %p, 1"
    for other in INTEGERS[: INTEGERS.index(t)]:
        yield t, other, f"%r = trunc {t} %a to {other}"
        yield from ((other, t, f"%r = {op} {other} %a to {t}") for op in ("zext", "sext"))


def float_cases(t):
    yield from ((t, t, f"%r = {op} {t} %a, %b") for op in "fadd fsub fmul fdiv frem".split())
    yield t, t, f"%r = fneg {t} %a"
    yield from ((t, "i1", f"%r = fcmp {predicate} {t} %a, %b") for predicate in FLOAT_PREDICATES)
    for name in "fabs sqrt trunc floor ceil rint nearbyint round roundeven sin cos".split():
        yield t, t, call(name, t, 1)
    yield from ((t, t, call(name, t, 2)) for name in ("copysign", "minimum", "maximum"))
    for name in ("minnum", "maxnum"):  # x86 does not order the zeros
        yield t, t, call(name, t, 2).replace("call", "call nsz")
    yield from ((t, t, call(name, t, 3)) for name in ("fma", "fmuladd"))
    yield from ((t, "i1", f"%r = call i1 @llvm.is.fpclass({t} %a, i32 {n})") for n in (3, 360, 660))
    for other in FLOATS[: FLOATS.index(t)]:
        yield t, other, f"%r = fptrunc {t} %a to {other}"
        yield other, t, f"%r = fpext {other} %a to {t}"
    for whole, sign in product(("i8", "i32", "i64"), "us"):
        yield t, whole, f"%r = fpto{sign}i {t} %a to {whole}"
        yield t, whole, f"%r = call {whole} @llvm.fpto{sign}i.sat({t} %a)"
        yield whole, t, f"%r = {sign}itofp {whole} %a to {t}"


COMPOUND = {
    "lanes": """%v = bitcast i32 %a to <4 x i8>
        %w = bitcast i32 %b to <4 x i8>
        %s = shufflevector <4 x i8> %v, <4 x i8> %w, <4 x i32> <i32 5, i32 0, i32 3, i32 6>
        %n = and i32 %c, 3
        %e = extractelement <4 x i8> %w, i32 %n
        %i = insertelement <4 x i8> %s, i8 %e, i32 %n
        %m = icmp slt <4 x i8> %i, %v
        %x = select <4 x i1> %m, <4 x i8> %i, <4 x i8> %w
        %r = bitcast <4 x i8> %x to i32""",
    "euclid": """br label %test
      test:
        %x = phi i32 [%a, %0], [%y, %step]
        %y = phi i32 [%b, %0], [%rest, %step]
        %done = icmp eq i32 %y, 0
        br i1 %done, label %end, label %step
      step:
        %rest = urem i32 %x, %y
        br label %test
      end:
        %r = add i32 %x, %c""",
    "swapping_phis": """br label %loop
      loop:
        %x = phi i32 [%a, %0], [%y, %loop]
        %y = phi i32 [%b, %0], [%x, %loop]
        %n = phi i32 [%c, %0], [%half, %loop]
        %half = lshr i32 %n, 1
        switch i32 %half, label %loop [i32 0, label %end  i32 5, label %end]
      end:
        %r = sub i32 %x, %y""",
}
COMPOUND["wide"] = """%x = sext i32 %a to i200
    %y = zext i32 %b to i200
    %s = shl i200 %x, 150
    %m = mul i200 %s, %y
    %o = or i200 %y, 3
    %d = sdiv i200 %m, %o
    %p = call i200 @llvm.ctpop(i200 %d)
    %h = ashr i200 %d, 140
    %t = add i200 %h, %p
    %r = trunc i200 %t to i32"""
COMPOUND["memory"] = """%p = alloca {i32, <8 x i1>, [3 x i16]}
    store i32 %a, ptr %p
    %q = getelementptr i8, ptr %p, i32 4
    %byte = trunc i32 %b to i8
    call void @llvm.memset(ptr %q, i8 %byte, i32 8, i1 false)
    %u = getelementptr i8, ptr %p, i32 1
    call void @llvm.memmove(ptr %u, ptr %p, i32 5, i1 false)
    %old = atomicrmw uinc_wrap ptr %q, i32 %c monotonic
    %bits = load <8 x i1>, ptr %u, align 1
    %bit = extractelement <8 x i1> %bits, i32 2
    %w = getelementptr i8, ptr %p, i32 3
    %new = load i32, ptr %w, align 1
    %r = select i1 %bit, i32 %old, i32 %new"""
GROUPS = {t: list(integer_cases(t)) for t in INTEGERS} | {t: list(float_cases(t)) for t in FLOATS}
GROUPS |= {name: [("i32", "i32", body)] for name, body in COMPOUND.items()}


def wrapper(number, source, result):
    """Calls @fN on the first three words of a row, and puts its result in the fourth."""
    loads = "".join(
        f"%p{n} = getelementptr i64, ptr %row, i32 {n}\n%x{n} = load {source}, ptr %p{n}\n"
        for n in range(4)
    )
    return f"""define void @row{number}(ptr %row) {{ {loads}
        %r = call {result} @f{number}({source} %x0, {source} %x1, {source} %x2)
        store {result} %r, ptr %p3
        ret void }}\n"""


def compiled_for_host(ir):
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    binding.load_library_permanently("libgcc_s.so.1")  # for conversions of half
    machine = binding.Target.from_default_triple().create_target_machine(
        binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten(), opt=0
    )
    engine = binding.create_mcjit_compiler(binding.parse_assembly(ir), machine)
    engine.finalize_object()
    return engine


@pytest.mark.parametrize("group", GROUPS)
@np.errstate(all="ignore")
def test_the_host_computes_what_the_interpreter_allows(group, fuzz_scale):
    cases = GROUPS[group]
    functions = "".join(
        f"define {result} @f{n}({t} %a, {t} %b, {t} %c) {{\n{body}\nret {result} %r }}\n"
        for n, (t, result, body) in enumerate(cases)
    )
    engine = compiled_for_host(functions + "".join(wrapper(n, *c[:2]) for n, c in enumerate(cases)))
    for number, environment in enumerate(environments(functions, "-mtriple=x86_64").values()):
        inputs = Inputs([environment.function], Sample(1000 * fuzz_scale, [0], Draw.CONCRETE))
        world = World(inputs, Places(inputs), [environment])
        behaviour = interpret(
            State(environment, world, GpuPlatform(environment, world), Chooser(inputs))
        )
        (expected,) = behaviour.results
        is_defined = behaviour.judged & ~expected.value.has(POISON | UNKNOWN)
        assert is_defined.sum() > 50, cases[number]

        rows = np.zeros((inputs.count, 4), np.uint64)
        rows[:, :3] = np.transpose(
            [world.argument(environment.function, n)[0].bits for n in range(3)]
        )
        run = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(engine.get_function_address(f"row{number}"))
        for index in np.flatnonzero(is_defined).tolist():
            run(rows.ctypes.data + 32 * index)
        actual = rows[:, 3] & 1 if expected.type.text == "i1" else rows[:, 3]
        host = Seen("host", expected.type, Choices.exactly(actual))
        assert not list(of_values("", expected, host, is_defined, world.places)), cases[number]
