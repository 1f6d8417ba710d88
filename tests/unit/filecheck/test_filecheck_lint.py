"""--lint finds the typos that FileCheck ignores, and leaves everything else alone."""

import random
import re

import pytest

from harness.filecheck import check


def findings(line, prefixes=("CHECK",)):
    checks = f"; {prefixes[0]}: a\n{line}\n"
    result = check(checks, "a", check_prefixes=prefixes, allow_unused_prefixes=True, lint=True)
    return [diagnostic for diagnostic in result.diagnostics if result.status == 2]


@pytest.mark.parametrize(
    ("line", "column", "ending"),
    [
        ("; CHECK-NXT: ret", 3, "did you mean 'CHECK-NEXT:'? [misspelt-directive]"),
        ("; CHECK-LABLE: f:", 3, "did you mean 'CHECK-LABEL:'? [misspelt-directive]"),
        ("; CHECKNEXT: ret", 3, "did you mean 'CHECK-NEXT:'? [misspelt-directive]"),
        ("; CHECK NEXT: ret", 3, "did you mean 'CHECK-NEXT:'? [misspelt-directive]"),
        ("; CHECK-COUNT2: ret", 3, "did you mean 'CHECK-COUNT-2:'? [misspelt-directive]"),
        ("; CHEKC-NEXT: ret", 3, "did you mean 'CHECK-NEXT:'? [misspelt-directive]"),
        ("; CHECK{LITRAL}: ret", 3, "write 'CHECK{LITERAL}:' [misspelt-directive]"),
        ("; CHECK-NEXT ret void", 3, "write 'CHECK-NEXT:' [missing-colon]"),
        ("; CHECK-NOT a", 3, "write 'CHECK-NOT:' [missing-colon]"),
        ("// CHECK ret void", 4, "write 'CHECK:' [missing-colon]"),
        ("; CHECK-DAG; v_mov", 3, "write 'CHECK-DAG:' [missing-colon]"),
        ("; CHECK-EMPTY", 3, "write 'CHECK-EMPTY:' [missing-colon]"),
        ("  ret void ; CHECK ret", 14, "write 'CHECK:' [missing-colon]"),
        ("; CHECK : ret", 3, "write 'CHECK:' [space-before-colon]"),
        ("; CHECK-next: ret", 3, "write 'CHECK-NEXT:' [wrong-case]"),
        ("; check: ret", 3, "write 'CHECK:' [wrong-case]"),
        (r"; CHECK-NOT: v{{\d+}}", 17, "write '[0-9]' [perl-class]"),
        (r"; CHECK-NOT: [[R:\S+]]", 18, "write '[^[:space:]]' [perl-class]"),
        (r"; CHECK-NOT: {{[\w.]}}", 17, "write '[:alnum:]_' in the brackets [perl-class]"),
    ],
)
def test_typo_is_found_with_its_place_and_fix(line, column, ending):
    (finding,) = findings(line)
    assert (finding.line, finding.column) == (2, column)
    assert finding.message.endswith(ending)


@pytest.mark.parametrize(
    "line",
    [
        "; CHECK lines follow the function.",
        "; CHECK-NEXT is too strict here.",
        "; Check that the fold fires.",
        "; Check: the result must not be rounded twice.",
        "check:                 ; preds = %entry",
        "  br label %check",
        "; COM: CHECK-NXT: left as a reminder",
        "; CHECK-NOT: ; CHECK ret",
        "; CHECK-GFX9: another configuration",
        "; RUN: FileCheck --check-prefixes=CHECK,CHECK-SAFE\n; CHECK-SAFE: x\n; CHECK-SAFE-DAG: y",
        r"; CHECK-NOT: C:\dir {{\\d}}",
        r"; CHECK-NOT{LITERAL}: {{\d}}",
    ],
)
def test_sound_line_is_left_alone(line):
    assert findings(line) == []


def test_neighbouring_prefixes_are_no_typos():
    assert findings("; CI: x\n; GFX8-NEXT: y\n; SI-NSZ: z", prefixes=("SI", "GFX9")) == []


def test_lint_is_off_by_default():
    assert check("CHECK: a\nCHECK-NXT: b\n", "a")


def test_planted_typos_in_our_own_tests_are_found(root):
    typos = [
        lambda word: word.replace("NEXT", "NXET") + ":",
        lambda word: word.replace("NEXT", "NEX") + ":",
        lambda word: word.replace("NEXT", "NEXTT") + ":",
        lambda word: word.lower() + ":",
        lambda word: word + " :",
        lambda word: word,
    ]
    generator, planted = random.Random(1), 0
    for path in sorted(root.glob("tests/*/*.ll")):
        text = path.read_text()
        directives = list(re.finditer(r"(?m)^; (([\w-]+)-NEXT):", text))
        for typo in typos if directives else ():
            chosen = generator.choice(directives)
            damaged = text[: chosen.start(1)] + typo(chosen[1]) + text[chosen.end() :]
            result = check(damaged, "x", check_prefixes=[chosen[2]], lint=True)
            lines = [diagnostic.line for diagnostic in result.diagnostics]
            assert (result.status, lines) == (2, [text.count("\n", 0, chosen.start()) + 1]), path
            planted += 1
    assert planted > 100
