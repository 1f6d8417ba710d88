"""--diff must show what changed, and nothing else."""

from textwrap import dedent

import pytest

from harness.filecheck import check

CHECKS = """\
CHECK-LABEL: @f(
CHECK-NEXT: [[A:%.*]] = add [[X:%.*]], 1
CHECK-NEXT: [[B:%.*]] = mul [[A]], 2
CHECK-NEXT: ret [[B]]
CHECK-LABEL: @g(
CHECK-NEXT: ret 0
"""
TEXT = "@f(\n%a = add %x, 1\n%b = mul %a, 2\nret %b\n@g(\nret 0\n"


def changes(checks, text):
    return [line for line in check(checks, text).diff.splitlines()[2:] if line[0] in "+-"]


def test_each_failing_block_is_a_hunk_with_its_variables_filled_in():
    text = TEXT.replace("mul", "shl").replace("ret 0", "ret 1")
    assert check(CHECKS, text).diff == dedent("""\
        --- <checks> (expected)
        +++ <input> (actual)
        @@ -1,5 +1,5 @@ @f(
         @f(
         %a = add %x, 1
        -[[B:%.*]] = mul %a, 2
        +%b = shl %a, 2
         ret %b
         @g(
        @@ -3,4 +3,4 @@ @g(
         %b = shl %a, 2
         ret %b
         @g(
        -ret 0
        +ret 1
        """)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("ret %b", "nop\nret %b", ["+nop"]),
        ("%a = add %x, 1\n", "", ["-[[A:%.*]] = add [[X:%.*]], 1"]),
        ("ret %b\n", "", ["-ret %b"]),
        ("ret %b", "ret %a", ["-ret %b", "+ret %a"]),
        ("@g(", "@h(", ["-@g(", "+@h("]),
    ],
)
def test_one_change_is_one_difference(old, new, expected):
    assert changes(CHECKS, TEXT.replace(old, new)) == expected


@pytest.mark.parametrize(
    ("checks", "text", "expected"),
    [
        ("CHECK: a\nCHECK-NOT: spill\nCHECK: b\n", "a\nok\nspill v1\nb\nspill\n", ["+spill v1"]),
        ("CHECK: a\nCHECK-NOT: spill\n", "a\nspill\n", ["+spill"]),
        ("CHECK-DAG: load\nCHECK-DAG: store\n", "load\nret\n", ["-store"]),
        ("CHECK: v_add v0, v1\n", "nop\nv_sub v0, v1\n", ["-v_add v0, v1", "+v_sub v0, v1"]),
        ("CHECK: r[[#N:]]\nCHECK-SAME: r[[#N+1]]\n", "r4 r6\n", ["-r5", "+r4 r6"]),
        ("CHECK-COUNT-3: nop\n", "nop\nnop\n", ["-nop"]),
        ("CHECK: a\nCHECK-EMPTY:\n", "a\nb\n\n", ["+b"]),
    ],
)
def test_other_directives(checks, text, expected):
    assert changes(checks, text) == expected
