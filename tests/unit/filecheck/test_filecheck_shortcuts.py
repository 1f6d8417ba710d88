"""The shortcuts find what the long way round does, which -vv takes."""

import random

import pytest

from harness.filecheck import wildcards
from harness.filecheck.pattern import Pattern, Subject
from harness.filecheck.settings import Settings
from harness.filecheck.source import Buffer, CheckError, Span
from harness.filecheck.variables import Variables

PIECES = ["a", "b", "ab", "%", " ", "[", "]", "{", "}", "|", "{{.*}}", "[[X:.*]]", "[[Y:%.*]]"]
PIECES += ["[[Z:a.*]]", "[[X]]", "[[Y]]", "[[EMPTY]]", "[[LINES]]"]


def variables():
    made = Variables()
    made.strings = {"X": "a", "EMPTY": "", "LINES": "a\nb"}
    return made


def test_wildcards_find_what_the_regex_engine_finds(fuzz_scale):
    chance, matches = random.Random(0), 0
    for _ in range(20_000 * fuzz_scale):
        checks = "".join(chance.choices(PIECES, k=chance.randint(1, 5)))
        text = "".join(chance.choices("aaabb%% \n\r\0[]{}|", k=chance.randint(0, 24)))
        start, end = chance.randint(0, len(text) // 3), chance.randint(len(text) // 2, len(text))
        quick, slow = variables(), variables()
        if not (pieces := wildcards.split(checks, quick)):
            continue
        pattern = Pattern(Span(Buffer("", checks), 0, len(checks)), 1, Settings())
        pattern.parse(slow, whole_line=False, strict_whitespace=False)
        assert quick.string_names == slow.string_names
        found = wildcards.find(pieces, text, start, end, quick.strings)
        try:
            match = pattern.match(Subject(Buffer("", text), False), start, end, slow)
        except CheckError:
            match = None
        if found or "LINES" not in checks:
            assert found == (match and (match.start, match.end)), (checks, text, start, end)
            assert quick.strings == slow.strings
        matches += bool(found)
    assert matches > 2000


@pytest.mark.parametrize("seed", range(4))
def test_equal_dags_take_the_same_matches(harness, tmp_path, seed):
    chance, statuses = random.Random(seed), set()
    for _ in range(60):
        patterns = chance.choices(["a", "ab", "b", "{{a+}}", "{{ab*}}", "{{b|aba}}", "ba"], k=6)
        (tmp_path / "checks").write_text("".join(f"CHECK-DAG: {each}\n" for each in patterns))
        (tmp_path / "input").write_text("".join(chance.choices("aab ", k=22)))
        quick, slow = (
            harness("filecheck", "checks", "--input-file=input", *v) for v in ([], ["-vv"])
        )
        assert quick.returncode == slow.returncode
        statuses.add(quick.returncode)
    assert statuses == {0, 1}
