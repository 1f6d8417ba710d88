"""The cache of verdicts: it never changes one, whatever befalls the tests, the code or itself."""

import multiprocessing
import os
import re
import shutil
from pathlib import Path

import pytest
from unsound_rules import LLC, OPT

from harness import cache as cache_module
from harness.cache import Cache
from harness.sources import SourceFile
from harness.verify.suite import cells

NEGATED = """
define float @negated(float %a, float %b) #0 {
  %sum = fadd nsz float %a, %b
  %r = fneg float %sum
  ret float %r
}
"""
LANES = """
@limit = constant i32 7

define i32 @lane(<2 x i32> %v, i32 %a) {
  %with = insertelement <2 x i32> %v, i32 %a, i32 0
  %r = extractelement <2 x i32> %with, i32 1
  ret i32 %r
}
"""
ATTRIBUTES = "attributes #0 = { nounwind }\n"


def summary(result):
    lines = [line.strip() for line in result.stdout.splitlines() if not line.endswith(" sampled")]
    return lines[-2:]


@pytest.fixture
def verify(harness):
    Path("t.ll").write_text(LLC + NEGATED + LANES + ATTRIBUTES)
    return lambda *words: summary(harness("verify", "t.ll", *words))


def entries(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text, f"{path} has no '{old}'"
    Path(path).write_text(text.replace(old, new, 1))


AGREE = "2 agree, 0 differ, 0 not checked"


def test_only_an_edited_function_is_judged_again(verify):
    assert verify() == [AGREE]
    assert verify() == ["2 of 2 from the cache", AGREE]
    edit("t.ll", "fadd", "fsub")
    assert verify() == ["1 of 2 from the cache", AGREE]


@pytest.mark.parametrize("option", ["--seed=1", "--inputs=10", "--no-cache"])
def test_other_trials_are_another_verdict(verify, option):
    verify()
    assert verify(option) == [AGREE]


def test_no_cache_keeps_nothing(verify, cache_folder):
    assert verify("--no-cache") == [AGREE] and not entries(cache_folder)


CALLS = """
@k = constant i32 7
define internal i32 @callee() { ret i32 7 }
define i32 @loads() { %r = load i32, ptr @k\n ret i32 %r }
define i32 @calls() { %r = call i32 @callee()\n ret i32 %r }
define i32 @promises(i32 %a) #0 { ret i32 7 }
attributes #0 = { noreturn }
"""


@pytest.mark.parametrize(
    ("function", "old", "new"),
    [
        ("loads", "constant i32 7", "constant i32 8"),
        ("calls", "@callee() { ret i32 7", "@callee() { ret i32 8"),
        ("promises", "{ noreturn }", "{ nounwind }"),
    ],
)
def test_what_a_function_refers_to_is_part_of_it(harness, function, old, new):
    folded = CALLS.replace("load i32, ptr @k", "add i32 7, 0")
    folded = folded.replace("call i32 @callee()", "add i32 7, 0")
    Path("after.ll").write_text(folded.replace("#0 { ret i32 7", "#0 { ret i32 %a"))
    Path("before.ll").write_text(CALLS)
    assert "0 differ" in harness("verify", "before.ll", "--ir=after.ll").stdout
    edit("before.ll", old, new)
    edit("after.ll", old, new)
    assert f"differs: @{function}" in harness("verify", "before.ll", "--ir=after.ll").stdout


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: data.replace(b"agrees", b"differs").replace(b"inputs", b"others"),
        lambda data: b"\xff" * 99,
    ],
    ids=["empty", "cut", "altered", "noise"],
)
def test_a_damaged_entry_is_a_miss_and_is_replaced(verify, cache_folder, damage):
    verify()
    for path in entries(cache_folder):
        path.write_bytes(damage(path.read_bytes()))
    assert verify() == [AGREE]
    assert verify()[0] == "2 of 2 from the cache"


def test_an_entry_does_not_serve_another_key(cache_folder):
    cache = Cache(cache_folder)
    cache.put({cache.key(1): "one", cache.key(2): "two"})
    shutil.copy(*entries(cache_folder))
    assert {cache.get(cache.key(1)), cache.get(cache.key(2))} in ({"one", None}, {"two", None})


def test_a_file_in_the_place_of_the_folder_is_no_error(verify, monkeypatch):
    monkeypatch.setenv("HARNESS_CACHE_DIR", "t.ll")
    assert verify() == verify() == [AGREE]


def test_what_was_used_longest_ago_makes_room(cache_folder, monkeypatch):
    monkeypatch.setattr(cache_module, "_SUBFOLDER_BYTES", 3 * 4096)
    cache, keys = Cache(cache_folder), [f"{number:064}" for number in range(4)]
    cache.put(dict.fromkeys(keys[:3], True))
    for path in entries(cache_folder):
        os.utime(path, (int(path.name), int(path.name)))
    (foreign := cache_folder / "00" / "notes.txt").write_text("not ours")
    assert cache.get(keys[0])
    cache.put({keys[3]: True})
    assert list(map(cache.get, keys)) == [True, None, True, True] and foreign.exists()


def test_writers_may_race_and_be_killed(cache_folder):
    cache = Cache(cache_folder)
    key, values = cache.key("shared"), [letter * 200_000 for letter in "ab"]

    def write_for_ever(value):
        while True:
            cache.put({key: value})

    cache.put({key: values[0]})
    fork = multiprocessing.get_context("fork")
    writers, seen = [fork.Process(target=write_for_ever, args=[v]) for v in values], set()
    for writer in writers:
        writer.start()
    try:
        for _ in range(2000):
            seen.add(cache.get(key))
    finally:
        for writer in writers:
            writer.kill()
            writer.join()
    assert {*seen, cache.get(key)} <= set(values)


def test_nothing_is_kept_once_the_code_has_changed(cache_folder, tmp_path):
    (code := tmp_path / "judge.py").write_text("")
    os.utime(code, (0, 0))  # as when a backup is put in its place
    cache = Cache(cache_folder).watching([SourceFile(code, b"")])
    cache.put({cache.key(1): True})
    assert not entries(cache_folder)


def test_the_cores_share_a_big_file_and_keep_its_order(harness, monkeypatch):
    def counting(work, items, *rest):
        shares.extend(items)
        return in_parallel(work, items, *rest)

    shares, in_parallel, names = [], cells.in_parallel, [f"f{n}" for n in range(40)]
    monkeypatch.setattr(cells, "in_parallel", counting)
    functions = (f"define i1 @{name}(i1 %a) {{ ret i1 %a }}\n" for name in names)
    Path("t.ll").write_text(OPT + "".join(functions))
    assert re.findall(r"agrees: @(\w+)", harness("verify", "-v", "t.ll").stdout) == names
    assert len(shares) == 3
