"""The gate redoes only what an edit can reach, and has the verdict of a run without a cache."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from unsound_rules import LLC, OPT

from harness import sources
from harness.fuzz import plans
from harness.gate.rule_code import compiler_files, rule_code
from harness.sources import SourceFile

RULES = '''
from functools import cache

LIMIT = 4

def _of_first(x):
    return x + 1

def _of_both(x):
    return x + 2

def _of_a_pass(x):
    return x + 3

def _in_a_table(x):
    return x + 4

@cache
def _remembered(x):
    return _behind_a_cache(x)

def _behind_a_cache(x):
    return x + 5

def exported(x):
    return _of_a_pass(x)

TABLE = [_in_a_table]

@combine.on("fneg")
def first(node, b):
    """An identity"""
    return _of_first(_of_both(_of_a_pass(_in_a_table(_remembered(6)))))

@combine.on("fabs")
def second(node, b):
    return _of_both(7)

@combine.on("fadd")
def third(node, b):
    return second(node, 8)
'''
IMPORTER = "from harness.backend.some_rules import (\n    exported,\n)\n"
EVERYTHING = {"first", "second", "third", "no rule"}


def digests(text):
    texts = {"some_rules.py": text, "a_pass.py": IMPORTER}
    files = [SourceFile(Path(name), each.encode()) for name, each in texts.items()]
    code = rule_code(files, ["first", "second", "third"])
    return {name: code.of({name} - {"no rule"}) for name in EVERYTHING}


@pytest.mark.parametrize(
    ("old", "new", "reached"),
    [
        ("(6)", "(60)", {"first"}),
        ('identity"""', 'identity"""\n    assert node', {"first"}),
        ("x + 1", "x + 10", {"first"}),
        ("x + 2", "x + 20", {"first", "second", "third"}),
        ("(7)", "(70)", {"second", "third"}),
        ("node, 8", "node, 80", {"third"}),
        ("x + 3", "x + 30", EVERYTHING),
        ("x + 4", "x + 40", EVERYTHING),
        ("x + 5", "x + 50", EVERYTHING),
        ("LIMIT = 4", "LIMIT = 40", EVERYTHING),
        ('"fabs"', '"fabs", "fsub"', EVERYTHING),
        ("second(node, b)", "second(node, b=1)", EVERYTHING),
        ("    return _of_both(7)", "    global LIMIT\n    return _of_both(7)", EVERYTHING),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_edit_reaches_the_compilations_that_try_these_rules(old, new, reached, line_end):
    assert RULES.count(old) == 1
    texts = (text.replace("\n", line_end) for text in (RULES, RULES.replace(old, new)))
    before, after = map(digests, texts)
    assert {name for name in EVERYTHING if before[name] != after[name]} == reached


def test_a_draft_that_does_not_parse_is_shared_code():
    before, after = digests(f"{RULES}<<<<<<< HEAD"), digests(f"{RULES}>>>>>>> main")
    assert all(before[name] != after[name] for name in EVERYTHING)


def test_a_compiler_that_reads_the_environment_is_always_run_again():
    assert digests(RULES) == digests(RULES)
    assert digests(text := f"{RULES}os.getenv('FAST')").items().isdisjoint(digests(text).items())
    assert rule_code(compiler_files(), []) == rule_code(compiler_files(), [])


@pytest.mark.parametrize(
    ("statement", "file"),
    [
        ("from harness.ir.helper import f", "ir/helper.py"),
        ("from harness.ir import (\n    other,\n    helper as h,\n)", "ir/helper.py"),
        ("def f():\n    import os, harness.ir.helper as h", "ir/helper.py"),
        ("from ..ir import helper", "ir/helper.py"),
        ("from ..ir.helper import f", "ir/helper.py"),
        ("", "backend/tables/costs.json"),
        ("import harness.ir", "ir/names.json"),
    ],
)
def test_all_that_a_file_of_rules_uses_is_the_compilers(tmp_path, monkeypatch, statement, file):
    monkeypatch.setattr(sources, "PACKAGE", package := tmp_path / "harness")
    texts = {"backend/new_rules.py": statement, "ir/__init__.py": "", "ir/unused.py": "", file: ""}
    for name, text in texts.items():
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).write_text(text)
    found = {each.path for each in compiler_files()}
    assert package / file in found and package / "ir/unused.py" not in found


@pytest.mark.parametrize("entry", ["harness.verify.parts", "harness.gate.guards"])
def test_a_key_covers_every_module_that_is_loaded(entry):
    program = (
        f"import sys, {entry}\nfor name, module in sys.modules.items():\n"
        "    if name.partition('.')[0] == 'harness': print(module.__file__)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    left_out = set(map(Path, loaded)) - {each.path for each in sources.needed_by(entry)}
    assert len(loaded) > 50
    assert {path.name for path in left_out} <= {"messages.py", "report.py", "reports.py"}


NEGATED = """
define float @negated(float %a, float %b) #0 {
  %sum = fadd nsz float %a, %b
  %r = fneg float %sum
  ret float %r
}
attributes #0 = { nounwind }
"""
LANES = """
define i32 @lane(<2 x i32> %v, i32 %a) {
  %with = insertelement <2 x i32> %v, i32 %a, i32 0
  %r = extractelement <2 x i32> %with, i32 1
  ret i32 %r
}
"""
FNEG = "harness/backend/amdgpu/graph/combines/fneg.py"
EDITS = {
    "tests": [
        ("tests/llc.ll", "fadd nsz", "fmul nsz"),
        ("tests/llc.ll", "-mcpu=gfx900", "-mcpu=gfx1100"),
        ("tests/llc.ll", "{ nounwind", "{ noreturn"),
        ("tests/llc.ll", "v_sub_f32_e64 v0, -v0, v1", "{{v_[^$]+v0}}"),
        ("tests/opt.ll", "%with, i32 1", "%with, i32 2"),
    ],
    "rules": [
        (FNEG, "(b.negate(x), b.negate(y))", "(b.negate(x), y)"),
        (FNEG, "as source if _ignores_zero_sign(", "as source if slice("),
        ("harness/backend/instcombine/extracts.py", "operands[0], index))", "operands[0], 1))"),
    ],
    # No test shows these, so only the neighbours can.
    "helpers and shared code": [
        (FNEG, 'return "nsz" in source.flags or (', "return True or ("),
        ("harness/backend/amdgpu/graph/lower/arithmetic.py", "& ops.FAST_MATH", "| {'nsz'}"),
    ],
    "judge": [
        ("harness/verify/targets/amdgpu/instructions.txt", " v_sub_f32 ", " v_sub_f33 "),
        ("harness/verify/interpreter/vectors.py", "vector][index.bits]]", "vector][0 * 0]]"),
    ],
}


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text, f"{path} has no '{old}'"
    Path(path).write_text(text.replace(old, new, 1))


def verdict(report):
    """All of a JSON report but what it cost."""
    if isinstance(report, dict):
        return {k: verdict(v) for k, v in report.items() if k not in ("seconds", "cached", "tree")}
    return list(map(verdict, report)) if isinstance(report, list) else report


@pytest.fixture
def gate(harness, root):
    """On two small tests, with a copy of the package. Most rules lack a test, so it is red."""

    def run(*words):
        command = [sys.executable, "-m", "harness", "gate", "--json=out.json", *words]
        environment = os.environ | {"PYTHONPATH": os.getcwd()}
        assert subprocess.run(command, env=environment, capture_output=True).returncode == 1
        return json.loads(Path("out.json").read_text())

    shutil.copytree(root / "harness", "harness")
    edit("harness/fuzz/plans.py", f"_DOZEN = {plans.RULE_BUDGET}", "_DOZEN = 36")
    Path("lit.cfg.py").write_text(
        "from harness.litconfig import configure\nconfigure(config, lit_config, rule_tests='tests')"
    )
    Path("tests").mkdir()
    Path("tests/llc.ll").write_text(LLC + NEGATED)
    Path("tests/opt.ll").write_text(OPT + LANES)
    assert harness("update", "tests").returncode == 0
    return run


def test_only_the_calls_that_ran_edited_code_are_made_again(gate):
    def calls_after(*change):
        edit(*change)
        log.write_text("")
        report = gate()
        assert verdict(report) == verdict(first)
        assert report["fuzzing"]["cached"] == report["fuzzing"]["made"] == 72
        assert report["coverage"]["cached"] == len(report["coverage"]["verified"]) > 1
        assert [test["cached"] for test in report["tests"]] == [1, 1]
        return set(log.read_text().split())

    log = Path("calls.txt").resolve()
    noted = f"    print(words[4], file=open({str(log)!r}, 'a'))\n    global _child\n"
    edit("harness/runner/resident.py", "    global _child\n", noted)
    first = gate()
    assert not first["fuzzing"]["cached"] and not first["fuzzing"]["problems"]
    assert not calls_after("harness/gate/render.py", "The gate is", "This gate is")
    assert not calls_after("harness/verify/reports.py", "no proof:", "not proved:")
    assert calls_after(FNEG, "(b.negate(x), b.negate(y))", "(b.negate(x),  b.negate(y))") == {"llc"}
    assert calls_after("harness/backend/rewrite.py", "= 200", "= 201") == {"llc", "opt"}
    assert not calls_after("tests/llc.ll", "\ndefine", "\ndefine")


def test_random_edits_give_the_verdict_without_a_cache(gate, fuzz_scale):
    first, chance = gate(), Random(1)
    for kind in [*EDITS] * fuzz_scale:
        made = chance.sample(EDITS[kind], chance.choice([1, 1, 2]))
        for each in made:
            edit(*each)
        assert verdict(gate()) == verdict(gate("--no-cache")) != verdict(first), made
        for path, old, new in reversed(made):
            edit(path, new, old)
    assert verdict(gate()) == verdict(first)


def test_a_response_file_decides_whether_a_rule_is_needed(gate):
    run = LLC.replace("FileCheck", "FileCheck @%S/options.rsp")
    Path("tests/llc.ll").write_text(f"{run}; CHECK-LABEL: negated:\n; CHECK: s_setpc{NEGATED}")
    needed = []
    for forbidden in ("v_xor", "v_mul"):
        Path("tests/options.rsp").write_text(f"--implicit-check-not={forbidden}")
        needed.append("fneg_into_fadd" in gate()["coverage"]["needed"])
    assert needed == [True, False]


def test_the_command_of_a_finding_has_the_tests_outside_the_folder_of_the_rules(gate):
    Path("other").mkdir()
    Path("tests/llc.ll").rename("other/llc.ll")
    edit(*EDITS["helpers and shared code"][0])
    commands = [each["command"] for each in gate("tests", "other")["fuzzing"]["problems"]]
    assert commands == ["harness fuzz --rule=fneg_into_fadd tests other/llc.ll"]


@pytest.mark.parametrize(
    ("statement", "name"),
    [("sys.exit('unreachable')", "crash"), ("open('')", "crash"), ("time.sleep(600)", "hang")],
)
def test_a_rule_that_stops_on_a_neighbour_is_a_finding(gate, statement, name):
    edit("harness/fuzz/trial.py", "PATIENCE = 20", "PATIENCE = 1.5")
    edit("harness/fuzz/reduce.py", "_TIMEOUT_OF_A_HANG = 20,", "_TIMEOUT_OF_A_HANG = 0,")
    start = "def _ignores_zero_sign(negation: Inst, source: Inst) -> bool:\n"
    edit(FNEG, start, f"import sys, time\n{start}    'nsz' in source.flags or {statement}\n")
    assert {each["name"] for each in gate()["fuzzing"]["problems"]} == {name}
