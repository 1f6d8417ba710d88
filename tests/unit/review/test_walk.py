"""`harness review` on a terminal writes what was accepted, and nothing else."""

import json
import re
from functools import partial
from pathlib import Path
from random import Random

import pytest
from projects import edit
from reviewed import RUN, function, prints, reviewed, start, walk

NAMES = [f"f{n}" for n in range(6)]
TWO_LINES = "".join(
    f"; RUN: opt -S -{x} < %s | FileCheck %s --check-prefixes=CHECK,{x.upper()}\n" for x in "ab"
)
LAYOUTS = {
    "plain": (RUN,),
    "prefixes": (TWO_LINES,),
    "prefixes to add": (re.sub(" --check.*", "", TWO_LINES),),
    "at the end": (TWO_LINES, "--include-generated-funcs"),
    "at the end, regrouped": (TWO_LINES, "--include-generated-funcs"),
    "crlf": (TWO_LINES,),
}
TEST = Path("tests/t.ll")


def module(steps):
    """All share one set of attributes, whose variable the first function's checks define."""
    functions = (function(n, *steps(n), attributes=" #0") for n in NAMES)
    return "".join(functions) + "attributes #0 = { nounwind }\n"


def change(harness, layout, chance):
    start(harness, module(lambda _: [4]), *LAYOUTS[layout])
    if layout == "at the end, regrouped":  # by prefix at first, and then by function
        prints(module(lambda _: [3, 1]), "-b")
        harness("update", "tests")
    if layout == "crlf":
        TEST.write_bytes(TEST.read_bytes().replace(b"\n", b"\r\n"))
    ways = [[4], [2, 2], [1, 3], [1, 1, 2]]
    first = {name: chance.choice(ways[name == "f0" :]) for name in NAMES}
    prints(module(first.get))
    prints(module(first.get), "-a")
    prints(module(lambda name: chance.choice([first[name], *ways])), "-b")


def accepting(functions, shown):
    return "a\n" if re.search(r": @(\w+)", shown)[1] in functions else "s\n"


def failing(harness):
    """The functions that FileCheck does not accept, under either RUN line."""
    problems, text = [], TEST.read_bytes()
    swapped = re.sub(rb"(; RUN: .*\n)(; RUN: .*\n)", rb"\2\1", text)
    for each in dict.fromkeys([text, swapped]):  # lit stops at the first line that fails
        TEST.write_bytes(each)
        harness("gate", "--json=report.json")
        problems += json.loads(Path("report.json").read_text())["problems"]
    assert {each["name"] for each in problems} == {"mismatch"}, problems
    return {each["message"].split()[0].lstrip("@") for each in problems}


def without(functions, text):
    """The lines that accepting these has no business with."""
    for name in functions:
        text = re.sub(rf"(?ms)^define i32 @{name}\(.*?^}}", "", text)
        text = re.sub(
            rf"; [-\w]+-LABEL: define i32 @{name}\(\r?\n(; [-\w]+-(SAME|NEXT).*\n)*;\r?\n", "", text
        )
    text = re.sub(r";; NOTE: These.*\n|; [-\w]+: \{\{\.\*\}\}\r?\n| --check-prefixes=\S+", "", text)
    return [line for line in text.splitlines(keepends=True) if line.strip() != ";"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_mix_of_answers(harness, layout, fuzz_scale):
    chance = Random(f"{layout} {fuzz_scale}")
    change(harness, layout, chance)
    before, changed = TEST.read_bytes(), set(reviewed(harness).kinds)
    for _ in range(2 * fuzz_scale):
        TEST.write_bytes(before)
        accepted = set(chance.sample(sorted(changed), chance.randrange(1, len(changed))))
        status, _ = walk(partial(accepting, accepted))
        assert status == 1
        kept, earlier = (without(accepted, each.decode()) for each in (TEST.read_bytes(), before))
        # Blocks have to move when their grouping changes.
        assert sorted(kept) == sorted(earlier) if "regrouped" in layout else kept == earlier
        left = reviewed(harness).kinds
        assert {name for name in left if left[name] != "only restated"} == changed - accepted
        assert failing(harness) == changed - accepted


@pytest.mark.parametrize("layout", LAYOUTS)
def test_accepting_all_equals_update(harness, layout):
    change(harness, layout, Random(1))
    before = TEST.read_bytes()
    status, shown = walk(lambda _: "A\n")
    walked = TEST.read_bytes()
    TEST.write_bytes(before)
    assert harness("update", "--fix-prefixes", "tests").returncode == status == 0
    assert walked == TEST.read_bytes() != before
    assert "\x1b[32m+" in shown and "0 left" in shown


def test_a_miscompile_cannot_be_accepted(harness):
    start(harness, function("wrong", 2) + function("right", 2))
    prints(function("wrong", 3) + function("right", 1, 1))
    status, shown = walk(lambda _: "A\n")
    assert status == 1 and "a miscompile is never recorded" in shown
    assert set(reviewed(harness).kinds) == {"wrong"} and ", 3" not in TEST.read_text()


@pytest.mark.parametrize("key, status", [("\x03", 130), ("q\n", 1), ("\x04", 1)])
def test_leaving_keeps_the_answers_so_far(harness, key, status):
    start(harness, function("f", 3) + function("g", 2))
    prints(function("f", 1, 1, 1) + function("g", 1, 1))
    answers = iter(["what?\n", "a\n", key])
    assert walk(lambda _: next(answers))[0] == status
    assert set(reviewed(harness).kinds) == {"g"}


def test_an_edit_during_the_walk_is_not_overwritten(harness):
    start(harness, function("f", 2))
    prints(function("f", 1, 1))

    def answer(_):
        edit(TEST, "define i32 @f(i32", "; mine\ndefine i32 @f(i32")
        return "a\n"

    status, shown = walk(answer)
    assert status == 1 and "has changed since" in shown and "; mine" in TEST.read_text()


def test_the_check_of_attributes_goes_with_the_function_after_it(harness):
    def both(remark, step):
        return function("f", 2) + f"; Function Attrs: {remark}\n" + function("g", step)

    start(harness, both("cold", 1), RUN, "--include-generated-funcs", "--check-attributes")
    prints(both("hot", 2))
    assert set(reviewed(harness).kinds) == {"g"}


def test_a_name_with_a_hash_has_its_own_verdict(harness):
    start(harness, function("f", 2) + function('"f#x"', 2))
    prints(function("f", 1, 1) + function('"f#x"', 3))
    walk(lambda _: "A\n")
    assert set(reviewed(harness).kinds) == {"f#x"} and ", 3" not in TEST.read_text()


def test_a_file_that_runs_twice_is_not_written(harness):
    start(harness, function("f", 2))
    Path("tests/link.ll").symlink_to("t.ll")
    prints(function("f", 1, 1))
    before = TEST.read_text()
    assert "one at a time" in walk(lambda _: "A\n")[1] and TEST.read_text() == before


def test_each_part_keeps_its_list_of_unused_prefixes(harness):
    run = "; RUN: opt -S -{0} < %t/{0}.ll | FileCheck %t/{0}.ll --check-prefixes=CHECK,SPARE\n"
    runs = "; RUN: split-file %s %t\n" + run.format("a") + run.format("b")
    start(harness, function("f", 2))
    TEST.write_text(f"{runs};--- a.ll\n{function('f', 2)};--- b.ll\n{function('g', 2)}")
    prints(function("f", 2), "-a")
    prints(function("g", 2), "-b")
    assert harness("update", "tests").returncode == 0
    prints(function("f", 1, 1), "-a")
    prints(function("g", 1, 1), "-b")
    walk(partial(accepting, {"f"}))
    assert TEST.read_text().count("SPARE: {{.*}}") == 2 and set(reviewed(harness).kinds) == {"g"}
