"""Pairs of a function and what a pass might make of it. `«old|new»` is where they differ."""

import pytest
from mlir_cases import judged
from verifying import side

from harness.verify import reports

LOOP = (
    "%c0 = arith.constant 0 : index; %c1 = arith.constant 1 : index; %c3 = arith.constant 3 : index"
)
FOUR = "memref<4xi32>"
CASES = {
    "a poison argument": (
        "(%c: i1, %x: i1) -> i1 {; %no = arith.constant false"
        "; %r = «arith.select %c, %x, %no|arith.andi %c, %x» : i1; return %r : i1",
        "differs: the result is wrong",
    ),
    "no argument is undef": (
        "(%x: i8) -> i8 {; %two = arith.constant 2 : i8"
        "; %r = «arith.muli %x, %two|arith.addi %x, %x» : i8; return %r : i8",
        "agrees: proved",
    ),
    "a new flag": (
        "(%x: i8) -> i8 {; %r = arith.addi %x, %x «|overflow<nsw>» : i8; return %r : i8",
        "differs: the result is wrong",
    ),
    "either zero": (
        "(%x: f32, %y: f32) -> f32 {; %r = arith.maxnumf «%x, %y|%y, %x» : f32; return %r : f32",
        "agrees",
    ),
    "an infinity": (
        "(%x: f16) -> i1 {; «%r = math.isinf %x|%top = arith.constant 0x7C00 : f16"
        "; %a = math.absf %x : f16; %r = arith.cmpf oeq, %a, %top» : f16; return %r : i1",
        "agrees",
    ),
    "a normal number": (
        "(%x: f16) -> i1 {; %r = math.«isnormal|isfinite» %x : f16; return %r : i1",
        "differs: the result is wrong",
    ),
    "another memory space": (
        f"(%m: {FOUR}) -> i32 {{; «%n = memref.memory_space_cast %m : {FOUR} to memref<4xi32, 1>"
        f"; %r = affine.load %n[1] : memref<4xi32, 1>|%r = affine.load %m[1] : {FOUR}»"
        "; return %r : i32",
        "agrees",
    ),
    "a fused product": (
        "(%x: vector<2xf32>) -> vector<2xf32> {; «%r = vector.fma %x, %x, %x|"
        "%p = arith.mulf %x, %x : vector<2xf32>; %r = arith.addf %p, %x» : vector<2xf32>"
        "; return %r : vector<2xf32>",
        "differs: the result[0] is wrong",
    ),
    "an unknown function of another operand": (
        "(%x: f32, %y: f32) -> f32 {; %r = math.exp «%x|%y» : f32; return %r : f32",
        "not checked: it is wrong, unless it relies on what math.exp computes",
    ),
    "an approximation": (
        "(%x: f32) -> f32 {; %r = «math.tanh|math.absf» %x : f32; return %r : f32",
        "not checked: cannot tell how well it must approximate math.tanh",
    ),
    "another order of a sum": (
        "(%v: vector<3xf32>) -> f32 {; %w = vector.shuffle %v, %v «[0, 1, 2]|[2, 1, 0]»"
        " : vector<3xf32>, vector<3xf32>; %r = vector.reduction <add>, %w : vector<3xf32> into f32"
        "; return %r : f32",
        "not checked: it is right on sums that are exact",
    ),
    "another term of a sum": (
        "(%v: vector<3xf32>) -> f32 {; %w = vector.shuffle %v, %v «[0, 1, 2]|[2, 1, 1]»"
        " : vector<3xf32>, vector<3xf32>; %r = vector.reduction <add>, %w : vector<3xf32> into f32"
        "; return %r : f32",
        "differs: the result is wrong",
    ),
    "a loop that is not parallel": (
        f"(%m: {FOUR}) {{; «affine.for %i = 0 to 3|affine.parallel (%i) = (0) to (3)» {{"
        f"; %v = affine.load %m[%i] : {FOUR}; affine.store %v, %m[%i + 1] : {FOUR}; }}; return",
        "differs: memory has the wrong value",
    ),
    "iterations that race": (
        f"(%m: {FOUR}) {{; {LOOP}; «scf.parallel (%i) = (%c0) to (%c3) step (%c1) {{"
        f"; %v = arith.index_cast %i : index to i32; memref.store %v, %m[%c0] : {FOUR}; }}|"
        f"%v = arith.constant 0 : i32; memref.store %v, %m[%c0] : {FOUR}»; return",
        "not checked: it depends on the order of parallel iterations",
    ),
    "memrefs may overlap": (
        f"(%a: {FOUR}, %b: {FOUR}, %x: i32) -> i32 {{; «|%r = affine.load %b[0] : {FOUR}»"
        f"; affine.store %x, %a[1] : {FOUR}; «%r = affine.load %b[0] : {FOUR}|»; return %r : i32",
        "differs: the result is wrong",
    ),
    "a load within the bounds": (
        f"(%m: {FOUR}) {{; «|%v = affine.load %m[3] : {FOUR}»; return",
        "agrees",
    ),
    "a load beyond them": (
        f"(%m: {FOUR}) {{; «|%v = affine.load %m[4] : {FOUR}»; return",
        "differs: the output has undefined behaviour: '%v = affine.load %m[4] : memref<4xi32>' "
        "(line 2 of the output) is out of bounds",
    ),
    "a new alignment": (
        f"(%m: {FOUR}) {{; %n = memref.assume_alignment %m, «4|64» : {FOUR}"
        f"; %v = affine.load %n[0] : {FOUR}; return",
        "differs: the output has undefined behaviour",
    ),
    "an alignment that nothing relies on": (
        f"(%m: {FOUR}) {{; «|%n = memref.assume_alignment %m, 64 : {FOUR}»; return",
        "agrees",
    ),
    "an alignment that is dropped": (
        f"() -> {FOUR} {{; %m = memref.alloc() «{{alignment = 64}}|» : {FOUR}; return %m : {FOUR}",
        "not checked: cannot tell whether a memref.alloc may have less alignment",
    ),
    "a sum that iterations share": (
        f"(%m: {FOUR}) {{; «affine.for %i = 0 to 3|affine.parallel (%i) = (0) to (3)» {{"
        f"; %v = affine.load %m[0] : {FOUR}; %w = arith.addi %v, %v : i32"
        f"; affine.store %w, %m[0] : {FOUR}; }}; return",
        "differs: the output has undefined behaviour: 'affine.store %w",
    ),
    "iterations that share nothing": (
        f"(%m: {FOUR}, %x: i32) {{; affine.for %j = 0 to 2 {{"
        "; «affine.for %i = 0 to 3|affine.parallel (%i) = (0) to (3)» {"
        f"; affine.store %x, %m[%i] : {FOUR}; }}; }}; return",
        "agrees",
    ),
    "the stack after its scope": (
        f"(%x: i32) {{; «%m = memref.alloca() : {FOUR}|%m = memref.alloca_scope -> {FOUR} {{"
        f"; %n = memref.alloca() : {FOUR}; memref.alloca_scope.return %n : {FOUR}; }}»"
        f"; affine.store %x, %m[0] : {FOUR}; return",
        "differs: the output has undefined behaviour",
    ),
    "a new promise": (
        f"(%m: {FOUR} «|{{llvm.noalias}}») {{; return",
        "not checked: cannot tell whether the new llvm.noalias of @f holds",
    ),
    "a narrower exponent": (
        "(%x: f32, %n: i64) -> f32 {; «%r = math.fpowi %x, %n : f32, i64|"
        "%t = arith.trunci %n : i64 to i32; %r = math.fpowi %x, %t : f32, i32»; return %r : f32",
        "not checked: it is wrong",
    ),
    "new memory": (
        f"(%x: i32) -> {FOUR} {{; %m = memref.alloc() : {FOUR}; affine.store %x, %m[«1|2»] : {FOUR}"
        f"; return %m : {FOUR}",
        "differs: memory has the wrong value",
    ),
    "memory that is gone": (
        f"(%x: i32) -> i32 {{; %m = memref.alloc() : {FOUR}; affine.store %x, %m[0] : {FOUR}"
        f"; «|memref.dealloc %m : {FOUR}»; %r = affine.load %m[0] : {FOUR}; return %r : i32",
        "differs: the output has undefined behaviour",
    ),
    "an assertion": (
        '(%c: i1) {; «cf.assert %c, "holds"|»; return',
        "differs: 'cf.assert %c, \"holds\"' (line 2) does not happen",
    ),
    "a branch that is never taken": (
        "(%c: i1, %x: i8) -> i8 {; «cf.cond_br %c, ^a, ^b; ^a:; ub.unreachable; ^b:|»"
        "; return %x : i8",
        "agrees",
    ),
    "another signature": (
        "(%x: «i4|i8») -> «i4|i8» {; return %x : «i4|i8»",
        "not checked: the pass changes its signature",
    ),
    "another dialect": (
        "(%x: i8) -> i8 {; %r = «arith.addi|llvm.add» %x, %x : i8; return %r : i8",
        "not checked: cannot model llvm.add",
    ),
    "a tensor": (
        "(%x: tensor<2xi8>) -> tensor<2xi8> {; return %x : tensor<2xi8>",
        "not checked: cannot model the type tensor",
    ),
    "an attribute that we do not know": (
        "(%x: f32) -> f16 {; %r = arith.truncf %x «|downward» : f32 to f16; return %r : f16",
        "not checked: cannot model arith.truncf with another rounding",
    ),
}


def said(case, *options):
    found = judged(side(case, 1), side(case, 2), *options)
    return {
        name: f"{each.verdict.value}: {reports.described(each)}" for name, each in found.items()
    }


@pytest.mark.parametrize(("case", "verdict"), CASES.values(), ids=CASES)
def test_verdict(case, verdict, mlir_opt):
    assert said(f"func.func @f{case}; }}")["f"].startswith(verdict)


def test_a_counterexample_has_the_names_of_the_test(mlir_opt):
    case = """func.func @f(%rows: memref<?xi8>, %at: index) -> (i8, i8) {
        %item = memref.load %rows[%at] : memref<?xi8>
        %twice = «arith.addi|arith.muli» %item, %item : i8
        return %item, %twice : i8, i8 }"""
    headline, *rows = said(case)["f"].split("\n")
    assert headline == "differs: the result 1 is wrong"
    names = [row.partition(" =")[0].strip() for row in rows]
    assert names[:4] == ["%rows", "size 0 of %rows", "%at", "%item (line 2)"]


@pytest.mark.parametrize(("bits", "verdict"), [(32, "agrees"), (64, "differs")])
def test_a_module_gives_the_width_of_an_index(bits, verdict, mlir_opt):
    case = f"""module attributes {{dlti.dl_spec = #dlti.dl_spec<index = {bits}>}} {{
        func.func @f(%x: index) -> index {{
        «%n = index.casts %x : index to i32; %r = index.casts %n : i32 to index
        return %r|return %x» : index }} }}"""
    assert said(case)["f"].startswith(verdict)


def test_functions_of_one_name_in_parts_and_in_nested_modules(mlir_opt):
    function = "func.func @f(%x: i8) -> i8 {{; %r = arith.{} %x, %x : i8; return %r : i8; }}"
    right, wrong = function.format("addi"), function.format("«addi|muli»")
    case = f"{right};// -----;module @a {{; {wrong}; }}; module {{; {right}; }}"
    verdicts = {name: text[:6] for name, text in said(case, "--split-input-file").items()}
    assert verdicts == {"f": "agrees", "f#2": "differ", "f#3": "agrees"}


def test_a_private_function_is_judged_through_its_callers_if_the_pass_knows_them(mlir_opt):
    case = """func.func private @g(%x: i8) -> i8 {
        «return %x|%c = arith.constant 1 : i8; return %c» : i8; }
        func.func @f() -> i8 {; %c = arith.constant 1 : i8
        %r = call @g(%c) : (i8) -> i8; return %r : i8; }"""
    assert [text[:6] for text in said(case, "--sccp").values()] == ["agrees"]
    assert [text[:6] for text in said(case, "--cse").values()] == ["differ", "agrees"]


def test_a_private_function_is_counted_if_no_caller_can_stand_for_it(mlir_opt):
    case = """func.func private @g(%x: i8) -> i8 {
        %r = arith.«addi|muli» %x, %x : i8; return %r : i8; }
        func.func @f(%x: i8) {; %r = call @g(%x) : (i8) -> i8; vector.print %r : i8; return; }"""
    assert [text[:11] for text in said(case, "--inline").values()] == ["not checked"] * 2


def test_a_function_within_a_function_is_not_passed_over(mlir_opt):
    function = "func.func @g(%x: i8) -> i8 {{; %r = arith.{} %x, %x : i8; return %r : i8; }}"
    nested = f"builtin.module {{; {function.format('«addi|muli»')}; }}"
    found = said(f"func.func @f() {{; {nested}; {nested}; return; }}; {function.format('addi')}")
    assert [text[:6] for text in found.values()] == ["not ch"] * 3 + ["agrees"]
    assert found["f::@g"] == "not checked: cannot model a function within a function"
    assert found["g"].startswith("agrees")
