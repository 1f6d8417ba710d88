"""As a formula, no operation lets the source do more than the interpreter, or the output less.

Integers are narrow, so that all inputs are tried, poison among them. Floats are halves, whose
inputs are drawn; with HARNESS_FUZZ_SCALE=400, an operation on one half gets them all.
"""

import random
from itertools import product

import numpy as np
import pytest
from verifying import environments

from harness.verify.encoding.calls import encode_call
from harness.verify.encoding.givens import Givens, Taint
from harness.verify.encoding.run import Run
from harness.verify.encoding.values import Scalar
from harness.verify.model import samples, scalars
from harness.verify.model.choices import POISON, Choices
from harness.verify.model.chooser import Chooser
from harness.verify.model.ieee import format_of
from harness.verify.model.inputs import Draw, Sample
from harness.verify.model.world import Globals
from harness.verify.smt.rules import SIMPLIFICATIONS
from harness.verify.smt.solver import Solver
from harness.verify.smt.terms import all_of, any_of, equal, truth, unknown, workspace
from harness.verify.targets.amdgpu.intrinsics.formulas import GpuMachine
from harness.verify.targets.amdgpu.platform import GpuPlatform
from harness.verify.targets.ir.case import IRCase

AT_ONCE = 200


def instruction(result, text, *parameters, attributes=""):
    arguments = ", ".join(f"{type_} %{name}" for type_, name in zip(parameters, "abc"))
    return f"define {result} @f({arguments}) {attributes} {{\n%r = {text}\nret {result} %r\n}}"


def call(result, name, *parameters, more="", flags="", attributes=""):
    arguments = ", ".join(f"{type_} %{name}" for type_, name in zip(parameters, "abc"))
    text = f"call {flags} {result} @llvm.{name}({arguments}{more})"
    return instruction(result, text, *parameters, attributes=attributes)


def integers():
    wrapping = ["", "nuw", "nsw", "nuw nsw"]
    flags = dict.fromkeys(("add", "sub", "mul", "shl"), wrapping)
    flags |= {op: ["", "exact"] for op in ("udiv", "sdiv", "lshr", "ashr")}
    flags |= {"or": ["", "disjoint"]} | {op: [""] for op in ("and", "xor", "urem", "srem")}
    names = [
        f"{sign}{op}" for sign in "us" for op in ("min", "max", "add.sat", "sub.sat", "shl.sat")
    ]
    for t in ("i1", "i3"):
        for op, own in flags.items():
            yield from (instruction(t, f"{op} {flag} {t} %a, %b", t, t) for flag in own)
        for flag, predicate in product(
            ["", "samesign"], "eq ne ugt uge ult ule sgt sge slt sle".split()
        ):
            yield instruction("i1", f"icmp {flag} {predicate} {t} %a, %b", t, t)
        yield from (call(t, name, t, t) for name in names)
        yield from (call("i2", name, t, t) for name in ("scmp", "ucmp"))
        for sign, op in product("us", ("add", "sub", "mul")):
            yield call(f"{{ {t}, i1 }}", f"{sign}{op}.with.overflow", t, t)
        for name, edge in product(("ctlz", "cttz", "abs"), ("true", "false")):
            yield call(t, name, t, more=f", i1 {edge}")
        yield from (call(t, name, t) for name in ("ctpop", "bitreverse"))
        yield from (call(t, name, t, t, t) for name in ("fshl", "fshr"))
        yield from (
            instruction("i5", f"{op} {t} %a to i5", t) for op in ("zext", "zext nneg", "sext")
        )
        yield from (instruction(t, f"trunc {flag} i5 %a to {t}", "i5") for flag in wrapping)
    yield call("i16", "bswap", "i16")
    yield call("i4", "fshl", "i4", "i4", "i4")
    yield instruction("i3", "select i1 %a, i3 %b, i3 %c", "i1", "i3", "i3")
    yield instruction("i3", "add i3 %a, 0", "i3 range(i3 -2, 1)")
    yield instruction("i3", "add i3 %a, 0", "i3 noundef range(i3 1, 3)")


def vectors():
    pair, three = "<2 x i2>", "<3 x i2>"
    yield instruction("i2", f"extractelement {three} %a, i2 %b", three, "i2")
    yield instruction("i2", f"extractelement {three} %a, i1 %b", three, "i1")
    yield instruction(pair, f"insertelement {pair} %a, i2 %b, i2 %c", pair, "i2", "i2")
    mask = "<3 x i32> <i32 3, i32 poison, i32 0>"
    yield instruction(three, f"shufflevector {pair} %a, {pair} %b, {mask}", pair, pair)
    yield instruction(pair, f"select i1 %a, {pair} %b, {pair} <i2 1, i2 poison>", "i1", pair)
    for layout in ("", 'target datalayout = "E"\n'):
        yield layout + instruction("<2 x i3>", f"bitcast {three} %a to <2 x i3>", three)
        yield layout + instruction(three, f"bitcast i6 %a to {three}", "i6")
    for name in "add mul and or xor smin smax umin umax".split():
        yield call("i2", f"vector.reduce.{name}", three)
    yield call(three, "vector.reverse", three)


def floats():
    h = "half"
    unary = "sqrt trunc floor ceil round rint nearbyint roundeven fabs canonicalize".split()
    binary = "minnum maxnum minimum maximum minimumnum maximumnum copysign".split()
    modes = ("preserve-sign", "positive-zero", "preserve-sign,ieee", "ieee,preserve-sign")
    for flag in ("", "nnan", "ninf", "nsz"):
        yield from (
            instruction(h, f"f{op} {flag} half %a, %b", h, h) for op in ("add", "sub", "mul", "div")
        )
        yield from (
            call(h, name, h, flags=flag) for name in (unary if not flag else ["fabs", "sqrt"])
        )
        yield from (
            call(h, name, h, h, flags=flag)
            for name in (binary if not flag else ["minnum", "copysign"])
        )
        yield from (call(h, name, h, h, h, flags=flag) for name in ("fma", "fmuladd"))
        yield instruction(h, f"fneg {flag} half %a", h)
        yield instruction(h, f"select {flag} i1 %a, half %b, half %c", "i1", h, h)
        yield instruction("i1", f"fcmp {flag} ult half %a, %b", h, h)
        yield instruction("float", f"fpext {flag} half %a to float", h)
        yield instruction(h, f"fptrunc {flag} double %a to half", "double")
    for mode in modes:
        attributes = f'"denormal-fp-math"="{mode}"'
        yield instruction(h, "fmul half %a, %b", h, h, attributes=attributes)
        yield instruction("i1", "fcmp oeq half %a, %b", h, h, attributes=attributes)
        yield instruction("float", "fpext half %a to float", h, attributes=attributes)
        yield call(h, "canonicalize", h, attributes=attributes)
    for predicate in "false oeq ogt oge olt ole one ord ueq ugt uge ule une uno true".split():
        yield instruction("i1", f"fcmp {predicate} half %a, %b", h, h)
    for sign, t in product("us", ("i1", "i5", "i16", "i32")):
        yield instruction(t, f"fpto{sign}i half %a to {t}", h)
        yield call(t, f"fpto{sign}i.sat", h)
        yield instruction(h, f"{sign}itofp {t} %a to half", t)
    yield instruction(h, "uitofp nneg i5 %a to half", "i5")
    yield from (call("i1", "is.fpclass", h, more=f", i32 {1 << n}") for n in range(10))
    yield instruction(h, "fneg half %a", "half nofpclass(snan nzero pinf)")


def of_amdgpu():
    for name in ("ubfe", "sbfe", "alignbyte", "perm"):
        yield call("i32", f"amdgcn.{name}", *["i32"] * 3)
    yield from (
        call("i32", f"amdgcn.{op}.{s}24", "i32", "i32") for op in ("mul", "mulhi") for s in "ui"
    )
    yield call("i32", "amdgcn.sffbh", "i32")
    yield call("i1", "amdgcn.class", "half", "i32")
    yield call("half", "amdgcn.fract", "half")
    yield call("half", "amdgcn.fmed3", *["half"] * 3)
    yield call("float", "amdgcn.fmul.legacy", *["float"] * 2)
    yield call("float", "amdgcn.fma.legacy", *["float"] * 3)
    yield call("<2 x half>", "amdgcn.cvt.pkrtz", *["float"] * 2)


def inputs_for(types, count):
    """A tuple for each, in which None is poison."""
    if sum(each.bits for each in types) <= 9 or 1 << sum(each.bits for each in types) <= count:
        return list(product(*([*range(1 << each.bits), None] for each in types)))
    chance, tables = random.Random(0), []
    for each in types:
        format_ = format_of(each)
        tables.append(samples.float_table(format_) if format_ else samples.integer_table(each.bits))
    themes = chance.choices(range(len(samples.Theme)), k=count)
    return [tuple(int(chance.choice(table[theme])) for table in tables) for theme in themes]


def interpreted(environment, inputs):
    case = IRCase(environment, environment, GpuPlatform, Globals())
    world = case.world(Sample(len(inputs), [0], Draw.CONCRETE, 0))
    columns = iter(zip(*inputs))
    for number, argument in enumerate(environment.function.arguments):
        world.fix_argument(
            number, [as_choices(next(columns)) for _ in range(argument.type.scalars)]
        )
    with np.errstate(all="ignore"):
        return case.run_source(world, Chooser(world.inputs), case.live(world)).observer.behaviour


def as_choices(column):
    bits = np.array([each or 0 for each in column], np.uint64)
    return Choices.exactly(bits).marked(POISON, np.array([each is None for each in column]))


def encoded(environment, is_output, number, values):
    """That the arguments have those values, whether it is undefined, and its results."""
    run = Run(Givens([environment] * 2, {}, Taint.NONE), is_output, GpuMachine(environment), 0)
    columns, arguments, given = iter(enumerate(values)), [], []
    for argument in environment.function.arguments:
        arguments.append([])
        for scalar in scalars.scalar_types(argument.type):
            place, bits = next(columns)
            term = unknown(f"{number} {place}", scalar.bits)  # or it would all be folded
            arguments[-1].append(Scalar(term, truth(bits is None)))
            given.append(equal(term, bits or 0))
    results = [  # each with choices of its own
        each.choosing({c: unknown(f"{number} {n} {c.serial}", c.width) for c in each.choices})
        for n, each in enumerate(encode_call(run, arguments))
    ]
    return all_of(given), any_of(run.undefined), results


def compare(environment, inputs):
    behaviour, given, is_more, is_each = interpreted(environment, inputs), [], [], {}
    for number, values in enumerate(inputs):
        holds, is_undefined, results = encoded(environment, False, number, values)
        _, is_also_undefined, outputs = encoded(environment, True, number, values)
        given.append(holds)
        is_more += (
            each ^ truth(behaviour.undefined[number]) for each in (is_undefined, is_also_undefined)
        )
        for seen, result, output in (
            zip(behaviour.results, results, outputs) if behaviour.returned[number] else ()
        ):
            if seen.value.has(POISON)[number]:
                is_each.setdefault(0, []).append(output.poison)
                continue
            rows = seen.value.rows(seen.value.owner == number)
            rows = list(zip(rows.bits.tolist(), rows.loose.tolist()))
            is_listed = any_of(equal(result.bits & ~loose, bits) for bits, loose in rows)
            is_more.append(result.poison | ~is_listed)
            for place, (bits, loose) in enumerate(rows):
                some = bits | loose & random.Random(number).getrandbits(64)
                is_each.setdefault(place, []).append(equal(output.bits, some))
    solver, given = Solver(10**8), all_of(given)
    assert not solver.can_hold(given & any_of(is_more)), "the source may do more"
    for own in is_each.values():
        assert solver.can_hold(given & all_of(own)), "the output may do less"
    return len(is_each)


@pytest.mark.parametrize("family", [integers, vectors, floats, of_amdgpu])
def test_the_formula_allows_what_the_interpreter_does(family, fuzz_scale):
    failures = []
    for ir in family():
        environment = environments(ir)["f"]
        types = [
            t for each in environment.function.arguments for t in scalars.scalar_types(each.type)
        ]
        is_lone_half = [each.bits for each in types] == [16]
        inputs = inputs_for(
            types, 1 << 16 if is_lone_half and fuzz_scale >= 400 else 50 * min(fuzz_scale, 40)
        )
        try:
            compared = 0
            for start in range(0, len(inputs), AT_ONCE):
                with workspace(10**8, SIMPLIFICATIONS):
                    compared += compare(environment, inputs[start : start + AT_ONCE])
            assert compared, "it has no result"
        except AssertionError as error:
            failures.append(f"{ir}: {str(error).splitlines()[0]}")
    assert not failures, "\n".join(failures)
