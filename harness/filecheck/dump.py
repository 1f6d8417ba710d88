"""--dump-input: the input, with what each directive found marked under it."""

from __future__ import annotations

from collections import Counter, defaultdict

from harness.filecheck.directives import Directive
from harness.filecheck.report import Annotation, Report
from harness.filecheck.source import Buffer, paint

_GREY, _RED, _GREEN, _MAGENTA, _CYAN, _ON_CYAN = 30, 31, 32, 35, 36, 46
# For each outcome: its first mark, its colour, its note, and whether it is an error.
_STYLES = {
    "found": ("^", _GREEN, "", False),
    "absent": ("X", _GREEN, "", False),
    "discarded": ("!", _CYAN, "discard: overlaps earlier match", False),
    "excluded": ("!", _RED, "error: no match expected", True),
    "wrong line": ("!", _RED, "error: match on wrong line", True),
    "missing": ("X", _RED, "error: no match found", True),
    "unusable": ("X", _RED, "error: match failed for invalid pattern", True),
    "nearest": ("?", _MAGENTA, "possible intended match", True),
}
_ELLIPSIS_LINES = 3
_TO_END_OF_LINE = 1 << 62

# LLVM's own tests look for the first line and the start of the last.
HELP = """\
The following description was requested by -dump-input=help.

The dump shows the input, with a line under it for each thing that a directive found there.
-dump-input-filter and -dump-input-context choose the lines; -v adds the matches that were
wanted, and -vv also the discarded ones and the patterns that were rightly absent.

  - 12:        input line 12; a space at its end stands for the newline
  - next:7     the directive on line 7 of the check file, here a CHECK-NEXT
  - next:7'1   its second result, where it has several
  - not:imp2   the second -implicit-check-not
  - ^~~        a wanted match
  - !~~        a match that is excluded, on the wrong line, or overlaps an earlier CHECK-DAG
  - X~~        the range in which the pattern was not found
  - ?          the place that comes closest to it
  - . . .      three dots, one under another, stand for lines that are left out
  - colors     green is good, red an error, magenta a guess, cyan unmatched or discarded
"""


class _Row:
    """The part of an annotation that lies under one input line."""

    def __init__(self, label: str, annotation: Annotation, first: int, end: int) -> None:
        self.label = label
        self.lead, self.colour, self.note, self.is_error = _STYLES[annotation.outcome]
        self.is_match = annotation.outcome == "found"
        self.first_column = first
        self.end_column = max(first + 1, end)
        self.begins_here = True
        if annotation.note:
            self.note = annotation.note
            self.lead = " " if first == end else self.lead

    def render(self, label_width: int, line_width: int) -> str:
        tildes = min(self.end_column - 1, line_width) - self.first_column
        marks = " " * (self.first_column - 1) + self.lead + "~" * tildes
        marks = f"{marks:{line_width}} {self.note}" if self.note else marks
        return f"{self.label:{label_width}}  {marks}\n"


def dump(checks: Buffer, report: Report, selection: str, context: int, colour: bool) -> str:
    source = report.source
    rows = _rows(checks, source, report.annotations)
    lines = [line + " " for line in source.text.split("\n")]
    lines[-1] = lines[-1][:-1]
    count = max(len(lines) - (not lines[-1]), *rows, 0)
    labels = [row.label for under in rows.values() for row in under]
    width = max(map(len, [*labels, str(len(lines) - (not lines[-1]))])) + 3

    shown = bytearray([selection == "all"]) * (count + 2)
    for number, under in rows.items():
        if any(_is_selected(row, selection) for row in under):
            first, last = max(number - context, 1), min(number + context, count)
            shown[first : last + 1] = b"\1" * (last + 1 - first)

    def tinted(text: str, code: int) -> str:
        return paint(text, code) if colour else text

    output, hidden = list[str](), list[str]()
    for number in range(1, count + 2):
        if shown[number] or number > count:
            ellipsis = [tinted(f"{'.':>{width}}\n", _GREY)] * _ELLIPSIS_LINES
            output += ellipsis if len(hidden) > _ELLIPSIS_LINES else hidden
            hidden = []
        if number <= count and (shown[number] or len(hidden) <= _ELLIPSIS_LINES):
            line, under = lines[number - 1], rows.get(number, [])
            text = _shade_unmatched(line, under) if colour and report.settings.verbosity else line
            target = output if shown[number] else hidden
            target.append(f"{tinted(f'{number:{width}}: ', _GREY)}{text}\n")
            target += (tinted(row.render(width, len(line)), row.colour) for row in under)
    return (
        f"\nInput file: {source.name}\nCheck file: {checks.name}\n\n"
        "-dump-input=help explains the following input dump.\n\n"
        f"Input was:\n<<<<<<\n{''.join(output)}>>>>>>\n"
    )


def _is_selected(row: _Row, selection: str) -> bool:
    if selection == "annotation-full":
        return True
    return row.begins_here and (selection == "annotation" or row.is_error)


def _shade_unmatched(line: str, rows: list[_Row]) -> str:
    matches = sorted((row.first_column - 1, row.end_column - 1) for row in rows if row.is_match)
    shaded, done = "", 0
    for start, end in [*matches, (len(line), len(line))]:
        shaded += paint(line[done:start], _ON_CYAN) if start > done else ""
        shaded += line[max(start, done) : end]
        done = max(done, end)
    return shaded


def _rows(checks: Buffer, source: Buffer, annotations: list[Annotation]) -> dict[int, list[_Row]]:
    totals, seen = Counter(annotation.directive for annotation in annotations), Counter[Directive]()
    rows = defaultdict(list)
    for annotation in annotations:
        directive = annotation.directive
        label = _label(directive, checks) + (f"'{seen[directive]}" if totals[directive] > 1 else "")
        seen[directive] += 1
        first_line, first_column = source.position(annotation.start)
        last_line, end_column = source.position(annotation.end)
        end = end_column if first_line == last_line else _TO_END_OF_LINE
        rows[first_line].append(_Row(label, annotation, first_column, end))
        for number in range(first_line + 1, last_line + (end_column > 1)):
            row = _Row(label, annotation, 1, end_column if number == last_line else _TO_END_OF_LINE)
            row.lead, row.note, row.begins_here = "~", "", False
            rows[number].append(row)
    return rows


def _label(directive: Directive, checks: Buffer) -> str:
    if directive.ordinal:
        return f"not:imp{directive.ordinal}"
    kind = "count" if directive.count > 1 else directive.kind.replace("PLAIN", "check").lower()
    return f"{kind}:{checks.position(directive.pattern.span.start)[0]}"
