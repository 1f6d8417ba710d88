"""Globals, linkage and constructors, and what a pass that sees the whole module may do."""

import pytest
from verifying import AGREES, DIFFERS, in_modules, side

from harness.verify import reports

UNEXPLAINED = "unexplained"
READS = "define i32 @f() {%v = load i32, ptr @g; ret i32 %v}"
PASSES = "declare void @takes(ptr); define void @f() {call void @takes(ptr «@s|@t»); ret void}"
CONSTRUCTORS = "@llvm.global_ctors = appending global "
ONE_CONSTRUCTOR = CONSTRUCTORS + "[1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @c, ptr null}]"


def strings(first, second):
    kind = "private unnamed_addr constant [2 x i8]"
    return f'«@s = {kind} c"{first}\\00"|@t = {kind} c"{second}\\00"»; {PASSES}'


def flag(read_as):
    """A variable with two values becomes an i1."""
    return f"""@g = internal global «i32 0|i1 false»
        define void @set() {{store «i32 5|i1 true», ptr @g; ret void}}
        define i32 @f() {{«%v = load i32, ptr @g|%b = load i1, ptr @g; %v = select i1 %b, i32 {read_as}, i32 0»; ret i32 %v}}"""


def constructed(value):
    return f"""@g = global i32 «0|{value}»
        «{ONE_CONSTRUCTOR}; define internal void @c() {{store i32 3, ptr @g; ret void}}|»; {READS}"""


def inlined(op):
    return f"""«define internal i32 @h(i32 %x) {{%r = add i32 %x, 1; ret i32 %r}}|»
        define i32 @f(i32 %x) {{%r = «call i32 @h(i32 %x)|{op} i32 %x, 1»; ret i32 %r}}"""


def fitted(constant):
    return f"""define internal «|fastcc» i32 @h(«i32 %x|») {{ret i32 «%x|{constant}»}}
        define i32 @f() {{%r = call «|fastcc» i32 @h(«i32 4|»); ret i32 %r}}"""


def counter(step):
    return f"""@g = internal global i32 0
        define i32 @f() {{%v = load i32, ptr @g; %w = «add i32 %v, 1|{step}»; store i32 %w, ptr @g; ret i32 %v}}"""


def escaping(name):
    return f"""declare void @takes(ptr)
        define internal void @shows() {{%p = alloca i32; %q = alloca i32; store i32 1, ptr %p; store i32 2, ptr %q; call void @takes(ptr %p); ret void}}
        define void @f() {{«call void @shows()|%p = alloca i32; %q = alloca i32; store i32 1, ptr %p; store i32 2, ptr %q; call void @takes(ptr {name})»; ret void}}"""


def around_a_call(result):
    return f"""@g = internal global i8 0; declare void @any(); define void @set() {{store i8 2, ptr @g; ret void}}
        define i8 @f() {{store i8 0, ptr @g; call void @any(); %v = load i8, ptr @g; ret i8 {result}}}"""


def split(second):
    return f"""«@g = internal global [2 x i32] [i32 1, i32 2]|@g.0 = internal global i32 1; @g.1 = internal global i32 2»
        define void @set(i32 %x) {{store i32 %x, ptr «getelementptr (i8, ptr @g, i64 4)|{second}»; ret void}}
        define i32 @f() {{%v = load i32, ptr «getelementptr (i8, ptr @g, i64 4)|@g.1»; ret i32 %v}}"""


CASES = {
    AGREES: {
        "range_of_its_constants": around_a_call("%v").replace(
            "define i8", "define «|noundef range(i8 0, 3)» i8"
        ),
        "split": split("@g.1"),
        "literal_merged_into_an_array": f"«@s = private unnamed_addr constant i8 1|»; @t = constant i8 1; {PASSES}",
        "same_bytes_in_another_type": f"@g = global «i32 1|[4 x i8] [i8 1, i8 0, i8 0, i8 0]», align 4; {READS}",
        "definition_aligned_further": f"@g = global i32 1, align «4|16»; {READS}",
        "string_renamed": strings("a", "a"),
        "never_written": "@g = internal global i32 5; define i32 @f() {%v = load i32, ptr @g; ret i32 «%v|5»}",
        "never_read": "«@g = internal global i32 5|»; define void @f(i32 %x) {«store i32 %x, ptr @g|»; ret void}",
        "made_constant": f"@g = internal «global|constant» i32 5; {READS}",
        "shrunk": flag(5),
        "counter": counter("sub i32 %v, -1"),
        "constructor_run_early": constructed(3),
        "inlined": inlined("add"),
        "inlined_with_its_alloca": escaping("%p"),
        "fitted": fitted(4),
        "no_argument_points_to_it": "@g = internal global i32 0; define i32 @f(ptr %p, i32 %x) {store i32 %x, ptr @g; store i32 2, ptr %p; %v = load i32, ptr @g; ret i32 «%v|%x»}",
    },
    DIFFERS: {
        "set_by_a_call_back": around_a_call("«%v|0»"),
        "split": split("@g.0"),
        "shrunk_and_shared_among_threads": flag(5).replace("internal", "internal «thread_local|»"),
        "externally_initialized": "@g = internal externally_initialized global i32 5; define i32 @f() {%v = load i32, ptr @g; ret i32 «%v|5»}",
        "equal_constants_lie_apart": "@a = internal constant i8 0; @b = internal constant i8 0; define i1 @f() {%r = icmp ne ptr @a, @b; ret i1 «%r|false»}",
        "body_is_lost": "«define internal void @h() {ret void}|declare void @h()»; define ptr @f() {ret ptr @h}",
        "constructor_sets_one_threads": constructed(3).replace("= global", "= thread_local global"),
        "initial_value": f"@g = global i32 «5|6»; {READS}",
        "initial_value_that_nothing_reads": "@g = global i32 «5|6»; define void @f() {ret void}",
        "last_of_many_bytes": "@g = global {[999 x i8], i8} {[999 x i8] zeroinitializer, i8 «1|2»}; define void @f() {ret void}",
        "what_a_table_points_to": "@a = private constant i8 «1|2»; @g = constant ptr @a; define ptr @f() {ret ptr @g}",
        "other_string": strings("a", "b"),
        "function_made_internal": "define «|internal» void @f() {ret void}",
        "variable_made_internal": f"@g = «|internal» global i32 5; {READS}",
        "variable_made_constant": f"@g = «global|constant» i32 5; {READS}",
        "variable_is_lost": "«@g = global i32 5|»; define void @f() {ret void}",
        "thread_local": f"@g = «thread_local|» global i32 5; {READS}",
        "never_written": "@g = internal global i32 5; define i32 @f() {%v = load i32, ptr @g; ret i32 «%v|6»}",
        "shrunk": flag(6),
        "right_only_the_first_time": counter("or i32 %v, 1"),
        "counter_is_lost": "«@g = internal global i32 0|»; define i32 @f() {«%v = load i32, ptr @g; %w = add i32 %v, 1; store i32 %w, ptr @g|»; ret i32 «%v|0»}",
        "constructor_is_lost": constructed(0),
        "new_constructor": f"@g = global i32 0; «|{ONE_CONSTRUCTOR}; define internal void @c() {{store i32 3, ptr @g; ret void}}»; {READS}",
        "inlined": inlined("sub"),
        "inlined_with_another_alloca": escaping("%q"),
        "fitted": fitted(5),
        "an_argument_may_point_to_it": "@g = internal global i32 0; @e = global ptr @g; define i32 @f(ptr %p, i32 %x) {store i32 %x, ptr @g; store i32 2, ptr %p; %v = load i32, ptr @g; ret i32 «%v|%x»}",
    },
    UNEXPLAINED: {
        "weak": "define «|weak» void @f() {ret void}",
        "hidden": f"@g = «|hidden» global i32 5; {READS}",
        "section": 'define void @f() «section ".boot"|» {ret void}',
        "declaration_aligned_further": f"@g = external global i32, align «4|16»; {READS}",
        "no_longer_kept_alive": '@g = internal global i32 0; «@llvm.used = appending global [1 x ptr] [ptr @g], section "llvm.metadata"|»; define void @f() {ret void}',
        "constructor_runs_later": f"{ONE_CONSTRUCTOR.replace('i32 1', 'i32 «1|2»')}; define void @c() {{ret void}}; define void @f() {{ret void}}",
        "exports_a_name_of_the_library": "«|@stderr = global i8 0»; define void @f() {ret void}",
        "personality": "declare void @a(); declare void @b(); define void @f() personality ptr «@a|@b» {ret void}",
        "module_asm": '«module asm ".globl x"|»; define void @f() {ret void}',
        "module_flag": 'define void @f() {ret void}; !llvm.module.flags = !{!0}; !0 = !{i32 1, !"wchar_size", i32 «4|2»}',
        "wrong_after_many_calls": counter("call i32 @h(i32 %v)")
        + "; define internal i32 @h(i32 %v) {%w = add i32 %v, 1; %r = and i32 %w, 255; ret i32 %r}",
    },
}


def judged(case, *options):
    return in_modules(side(case, 1), side(case, 2), *options)


@pytest.mark.parametrize(
    ("verdict", "case"),
    [
        pytest.param(verdict, case, id=f"{name} {verdict}")
        for verdict, cases in CASES.items()
        for name, case in cases.items()
    ],
)
def test_verdict(verdict, case):
    judgement = judged(case)["f"]
    found = judgement.reason or judgement.verdict
    assert found.value == verdict, reports.described(judgement)


@pytest.mark.parametrize("case", [inlined("add"), fitted(4), constructed(3)])
def test_what_is_judged_through_its_callers_is_no_cell(case):
    assert list(judged(case)) == ["f"]


def test_a_function_pass_knows_neither_callers_nor_initial_values():
    unused = "define internal i32 @h(i32 %x) {ret i32 «%x|4»}; define i32 @f() {%r = call i32 @h(i32 4); ret i32 %r}"
    assert judged(unused, "-passes=instcombine")["h"].verdict.value == DIFFERS
    assert list(judged(unused, "-passes=ipsccp")) == ["f"]
    assert judged(CASES[AGREES]["never_written"], "-passes=gvn")["f"].verdict.value == DIFFERS


def test_an_internal_function_whose_address_escapes_is_a_cell():
    case = "define internal i32 @h(i32 %x) {ret i32 «%x|4»}; define ptr @f() {ret ptr @h}"
    assert judged(case, "-O2")["h"].verdict.value == DIFFERS


def test_a_fault_in_a_variable_is_that_of_the_functions_that_use_it():
    cells = judged(f"@g = global i32 «5|6»; {READS}; define void @other() {{ret void}}")
    assert {name: each.verdict.value for name, each in cells.items()} == {
        "f": DIFFERS,
        "other": AGREES,
    }


def test_a_module_without_a_function_is_a_cell_if_it_is_wrong():
    assert judged("@g = global i32 «5|6»")["*"].verdict.value == DIFFERS
    assert not judged("@g = global i32 5")


def test_a_counterexample_names_the_calls():
    assert "with these calls: @set, @f" in reports.described(judged(flag(6))["f"])
