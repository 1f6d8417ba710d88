"""A review as text, as Markdown and as JSON. Each leads with the counts."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence

from harness.dialects.dialect import unnumbered
from harness.markup import GITHUB_LIMIT, code_block, code_span, printable
from harness.messages import counted, listed
from harness.review.changes import NOT_CHECKED, UNEXPLAINED, Change, Concern, Kind, Review, Variant

FORMAT_VERSION = 1
_MEASURED = (Kind.BETTER, Kind.WORSE, Kind.SAME_SIZE)
_UNITS = ("instructions", "bytes of stack", "registers")
_SHOWN_LINES, _SHOWN_CHARACTERS = 60, 300  # of a detail in Markdown, and of a line of that
_LAST_WORDS = 200  # bytes


def headline(review: Review) -> str:
    counts, wrong = review.counts, sum(each.opinion.is_miscompile for each in review.changes)
    doubtful = sum(each.opinion.verdict == UNEXPLAINED for each in review.changes)
    parts = [f"{wrong} miscompiled"] if wrong else []
    parts += [f"{doubtful} perhaps miscompiled"] if doubtful else []
    if any(counts[kind] for kind in _MEASURED):
        parts.append(", ".join(f"{counts[kind]} {kind.value}" for kind in _MEASURED))
    kinds = (kind for kind in Kind if counts[kind] and kind not in (*_MEASURED, Kind.UNCHANGED))
    if others := [f"{counts[kind]} {kind.value}" for kind in kinds]:
        parts.append(", ".join(others))
    changed, tests = len({each.path for each in review.changes}), counted(review.tests, "test")
    text = (
        f"{'; '.join(parts)}, in {changed} of {tests}"
        if parts
        else f"No function changed in {tests}"
    )
    return f"{text}; {len(review.concerns)} more to look at" if review.concerns else text


def summary(review: Review) -> list[str]:
    """A line for each group of functions and for each concern."""
    lines = [headline(review)]
    for title, rows in _sections(review):
        lines += ["", f"{title}:", *(f"  {row}" for row in rows)]
    return [" ".join(printable(line).split("\n")) for line in lines]


def text(review: Review) -> str:
    """The summary, and then the details in the same order."""
    blocks = ["\n".join(summary(review)), *(f"{t}\n{body}" for t, body in _details(review))]
    return printable("\n\n".join(block.rstrip("\n") for block in blocks)) + "\n"


def row(group: Sequence[Change]) -> str:
    first, *others = group
    opinion, variant = first.opinion, first.variants[0]
    subject = f"{_name(first)}{_where(variant)}"
    if others:
        subject += f" and {len(others)} more{'' if first.kind.is_set_apart else ' like it'}"
    verdict = opinion.verdict + (f": {opinion.reason}" if opinion.is_mismatch else "")
    return (
        f"{first.path}:{first.line}: {subject}: {_sizes(variant)}{f' [{verdict}]' * bool(verdict)}"
    )


def detail(group: Sequence[Change]) -> str:
    """The diffs of its first function, and of the others if those are not the same."""
    first, *others = group
    pieces = [first.opinion.report, f"{first.note}\n" if first.note else ""]
    for variant in first.variants:
        if len(first.variants) > 1:
            pieces.append(
                f"Under{_where(variant).replace('(', '').rstrip(')')}: {_sizes(variant)}\n"
            )
        pieces.append(variant.diff)
    for each in others:
        pieces.append(f"Likewise: {each.path}:{each.line}: {_name(each)}\n")
        pieces += [detail([each])] if each.kind.is_set_apart else []
    return "".join(pieces)


def markdown(review: Review) -> str:
    """As much as GitHub takes, in the order of `text`."""
    pieces = [f"## Review: {headline(review)}\n"]
    for title, rows in _sections(review):
        pieces += [f"\n### {title}\n\n", *(f"- {code_span(_cut(each))}\n" for each in rows)]
    for title, body in _details(review):
        lines = list(map(_cut, body.splitlines()))
        rest = [f"... {len(lines) - _SHOWN_LINES} more lines"] if lines[_SHOWN_LINES:] else []
        block = code_block("\n".join([*lines[:_SHOWN_LINES], *rest]), "diff")
        pieces.append(f"\n#### {code_span(_cut(title))}\n{block}\n")
    kept, room = [], GITHUB_LIMIT - _LAST_WORDS
    for piece in map(printable, pieces):
        if (room := room - len(piece.encode())) < 0:
            kept.append("\nThe rest does not fit here. The job's log and `--json` have it all.\n")
            break
        kept.append(piece)
    return "".join(kept)


def as_json(review: Review) -> str:
    functions = [
        {
            "path": change.path,
            "line": change.line,
            "function": change.function,
            "kind": change.kind.value,
            "verdict": change.opinion.verdict,
            "reason": change.opinion.reason,
            "note": change.note,
            "group": number,
            "variants": list(map(_variant, change.variants)),
        }
        for number, group in enumerate(review.groups)
        for change in group
    ]
    counts = {"miscompiled": len(review.changes) - review.counts.total()}
    counts |= {kind.value: review.counts[kind] for kind in Kind if kind is not Kind.UNCHANGED}
    whole = {
        "format_version": FORMAT_VERSION,
        "counts": counts,
        "tests": review.tests,
        "functions": functions,
        "concerns": [each._asdict() for each in review.concerns],
        "left_out": review.left_out,
    }
    return json.dumps(whole, indent=1) + "\n"


def _variant(variant: Variant) -> dict[str, object]:
    return {
        "run_lines": variant.run_lines,
        "kind": variant.kind.value,
        "before": variant.before and variant.before._asdict(),
        "after": variant.after and variant.after._asdict(),
        "diff": variant.diff,
    }


def _sections(review: Review) -> Iterator[tuple[str, list[str]]]:
    sections = dict[str, list[str]]()
    for title, item in _in_order(review):
        sections.setdefault(title, []).append(_heading(item))
    yield from sections.items()
    reasons = [c.opinion.reason for c in review.changes if c.opinion.verdict == NOT_CHECKED]
    if reasons:
        commonest = sorted(dict.fromkeys(reasons), key=reasons.count, reverse=True)
        yield "Not checked by the judge", [f"{reasons.count(each)}: {each}" for each in commonest]
    if review.left_out:
        yield "Left out", [f"{why}: {listed(paths)}" for why, paths in review.left_out.items()]


def _details(review: Review) -> Iterator[tuple[str, str]]:
    for _, item in _in_order(review):
        if body := item.detail if isinstance(item, Concern) else detail(item):
            yield _heading(item), body


def _in_order(review: Review) -> Iterator[tuple[str, Sequence[Change] | Concern]]:
    """Each with the title of its section. Only a mismatch stands above the concerns."""
    groups = review.groups
    for group in (each for each in groups if each[0].opinion.is_mismatch):
        yield "Miscompiled" if group[0].opinion.is_miscompile else "Perhaps miscompiled", group
    yield from (("To look at", concern) for concern in review.concerns)
    for group in (each for each in groups if not each[0].opinion.is_mismatch):
        yield group[0].kind.value.capitalize(), group


def _heading(item: Sequence[Change] | Concern) -> str:
    if isinstance(item, Concern):
        return f"{item.path}{f':{item.line}' * bool(item.line)}: {item.message}"
    return row(item)


def _name(change: Change) -> str:
    return f"@{change.function}" if unnumbered(change.function) else "outside the functions"


def _where(variant: Variant) -> str:
    if not (lines := variant.run_lines):
        return ""
    numbers = ", ".join([*map(str, lines), *filter(None, [variant.stage])])
    return f" (RUN line{'s' * (len(lines) > 1)} {numbers})"


def _sizes(variant: Variant) -> str:
    before, after = variant.before, variant.after
    if variant.kind is Kind.NEW and after:
        return f"new, {counted(after.instructions, 'instruction')}"
    if variant.kind is Kind.UNCHANGED:
        return "the same code as before"
    if variant.kind is Kind.UNMEASURED:
        signs = [line[0] for line in variant.diff.splitlines() if line]
        return f"{counted(signs.count('-'), 'line')} removed, {signs.count('+')} added"
    if not (before and after) or variant.kind.is_set_apart:
        return str(variant.kind.value)
    figures = zip(before, after, _UNITS)
    return ", ".join(f"{a} -> {b} {unit}" for a, b, unit in figures if a != b or unit == _UNITS[0])


def _cut(line: str) -> str:
    return line if len(line) <= _SHOWN_CHARACTERS else f"{line[:_SHOWN_CHARACTERS]}..."
