"""What MLIR lowers an operation to must be one of the things that our translation of it allows."""

import re
import subprocess

import pytest
from mlir_cases import STRUCTURED, opt

from harness.ir.source import Source
from harness.runner.command import Command
from harness.verify import reports
from harness.verify.judge import Judge
from harness.verify.langref.environment import Environment
from harness.verify.langref.modules import read
from harness.verify.languages.mlir import modules, syntax
from harness.verify.languages.mlir.builder import Reading
from harness.verify.languages.mlir.dialects import MEANINGS
from harness.verify.languages.mlir.translation import LAYOUT, ROOT, Translation
from harness.verify.parts import ENGINES, IR
from harness.verify.verdicts import Trials, Verdict

LOWERING = """--convert-vector-to-scf=full-unroll --convert-math-to-funcs --lower-affine
    --test-lower-to-llvm""".split()
# MLIR cannot lower these, or lowers them to what may fail. test_mlir_verdicts.py has them.
TRIED_IN_PAIRS = set(
    """cf.assert math.isinf math.isnormal memref.alloc memref.dealloc memref.memory_space_cast
    memref.assume_alignment ub.unreachable vector.fma""".split()
)
WIDENED = "%x = index.casts %a : i16 to index %y = index.casts %b : i16 to index"
INTEGER_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge".split()
FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split()


def scalar_cases():
    """The types of the operands and the results, and the operation, after any that it needs."""
    for (
        name
    ) in "add sub mul and or xor shl shrs shru divs divu ceildivs ceildivu floordivs".split():
        yield "i8 i8", "i8", f"arith.{name}i %a, %b : i8"
        yield "i16 i16", "index", f"{WIDENED}; index.{name} %x, %y"
    # The lowerings are undefined for the least number and -1, and let a signalling NaN through.
    for type_, name in (("i8", "arith.remsi %a, %y : i8"), ("index", "index.rems %a, %y")):
        even = f"%two = arith.constant -2 : {type_} %y = arith.andi %b, %two : {type_}"
        yield f"{type_} {type_}", type_, f"{even}; {name}"
    for name in ("minnumf", "maxnumf"):
        quotient = "%x = arith.sitofp %a : i4 to f32 %y = arith.sitofp %b : i4 to f32"
        quotient += " %q = arith.divf %x, %y : f32"
        yield "i4 i4", "f32", f"{quotient}; arith.{name} %q, %y : f32"
    for name in "remu maxs maxu mins minu".split():
        yield "i8 i8", "i8", f"arith.{name}i %a, %b : i8"
        yield "index index", "index", f"index.{name} %a, %b"
    for name in "addi subi muli shli".split():
        yield "i8 i8", "i8", f"arith.{name} %a, %b overflow<nsw> : i8"
    for name in "addf subf mulf divf remf minimumf maximumf".split():
        yield "f32 f32", "f32", f"arith.{name} %a, %b : f32"
    for name in "mulsi_extended mului_extended".split():
        yield "i8 i8", "i8 i8", f"arith.{name} %a, %b : i8"
    for predicate in INTEGER_PREDICATES:
        yield "i8 i8", "i1", f"arith.cmpi {predicate}, %a, %b : i8"
        yield "index index", "i1", f"index.cmp {predicate}(%a, %b)"
    for predicate in FLOAT_PREDICATES:
        yield "f16 f16", "i1", f"arith.cmpf {predicate}, %a, %b : f16"
    casts = """arith.extui i8 i32; arith.extsi i8 i32; arith.trunci i32 i8; arith.extf bf16 f32
        ; arith.truncf f64 f16; arith.uitofp i32 f32; arith.sitofp i32 f32; arith.fptoui f32 i8
        ; arith.fptosi f32 i8; arith.bitcast f32 i32; arith.index_cast i8 index
        ; arith.index_castui i8 index; index.casts i8 index; index.castu i8 index"""
    for name, old, new in map(str.split, casts.split(";")):
        yield old, new, f"{name} %a : {old} to {new}"
    yield "f32", "f32", "arith.negf %a : f32"
    for name in "absf ceil floor trunc round roundeven sqrt".split():
        yield "f32", "f32", f"math.{name} %a : f32"
    for name in "isnan isfinite".split():
        yield "f16", "i1", f"math.{name} %a : f16"
    for name in "absi ctlz cttz ctpop".split():
        yield "i8", "i8", f"math.{name} %a : i8"
    yield "f32 f32", "f32", "math.copysign %a, %b : f32"
    yield "f32 f32", "f32", "math.fma %a, %b, %a : f32"
    yield "i8 i8", "i8", "math.ipowi %a, %b : i8"


def scalar_functions():
    for number, (operands, results, text) in enumerate(scalar_cases()):
        parameters = ", ".join(f"%{name}: {own}" for name, own in zip("ab", operands.split()))
        names, types = ", ".join(["%r", "%s"][: len(results.split())]), results.replace(" ", ", ")
        before, _, operation = text.rpartition("; ")
        body = f"{before} {names} = {operation} return {names} : {types}"
        yield f"func.func @f{number}({parameters}) -> ({types}) {{ {body} }}"


def symbols_of(text):
    return modules.symbols(syntax.parse(opt(text, "--mlir-print-op-generic")))


def faults(text, passes=()):
    """Of each public function, unless it agrees."""
    lowered = opt(text, *passes, *LOWERING)
    command = ["mlir-translate-22", "--mlir-to-llvmir"]
    ir = subprocess.run(command, input=lowered.encode(), stdout=subprocess.PIPE, check=True).stdout
    theirs, symbols, found = read(Source("lowered", ir), "", LAYOUT), symbols_of(text), {}
    for path, symbol in symbols.items():
        if not symbol.is_private:
            ours = Translation(symbols, path, Reading()).module
            sides = (ours, ROOT), (theirs, path[-1])
            pair = IR.pair(*(Environment(m.functions[n], Command(("opt",)), m) for m, n in sides))
            judgement = Judge(ENGINES, Trials(300, has_undef=False, proof_budget=0)).unit(pair)
            if judgement.verdict is not Verdict.AGREES:
                found[symbol.op.regions[0][0].operations[-2].name] = reports.described(judgement)
    return found


def test_each_scalar_operation(mlir_opt):
    assert faults("\n".join(scalar_functions())) == {}


@pytest.mark.parametrize("name", STRUCTURED)
def test_each_other_operation(name, mlir_opt):
    text = STRUCTURED[name]
    assert faults(text, re.findall(r"// lower: (\S+)", text)) == {}


def test_no_operation_is_left_out(mlir_opt):
    texts = ["\n".join(scalar_functions()), *STRUCTURED.values()]
    tried = {op.name for text in texts for s in symbols_of(text).values() for op in s.op.walk()}
    unknown_functions = {name for name in MEANINGS if MEANINGS[name] is MEANINGS["math.exp"]}
    assert MEANINGS.keys() - tried - unknown_functions == TRIED_IN_PAIRS
