"""A test with the new checks of some functions, and with all its other lines as they are."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from harness.errors import Error
from harness.review.recorded import Reader, Recorded
from harness.runner.testfile import TestFile
from harness.update import header
from harness.update.generate import merged_order

_VARIABLE = re.compile(r"\[\[(\$?\w+)(:(?:\[[^]]*\]|[^]])*)?\]\]")


class Line(NamedTuple):
    text: str
    owner: str | None = None  # the function that it is a check of; None for any other line
    prefix: str = ""


def spliced(old: Recorded, new: Recorded, accepted: Collection[str]) -> str:
    """`new` is what `harness update` makes of `old`, so they differ only in what that writes."""
    (old_rest, old_gaps), (new_rest, new_gaps) = _apart(old), _apart(new)
    if len(old_rest) != len(new_rest):
        raise Error("cannot take only some of its changes; accept all or none", old.file.place(1))
    gaps = [
        _in_order(_mixed(before, after, accepted), [after, before], new.readers)
        for before, after in zip(old_gaps, new_gaps)
    ]
    added = (new.prefixes - old.prefixes) & {line.prefix for gap in gaps for line in gap}
    for span, new_span in zip(old.parts, new.parts):
        own = gaps[bisect_left([*old_rest], span.start) : bisect_left([*old_rest], span.stop) + 1]
        wanted = _prefixes(old, span) | added & _prefixes(new, new_span)
        unused = sorted(wanted - {line.prefix for gap in own for line in gap})
        own[-1] += map(Line, _footer(old, span, unused) if _lists_unused(new, new_span) else [])
    lines = list(gaps[0])
    for before, after, gap in zip(old_rest.values(), new_rest.values(), gaps[1:]):
        # A RUN line gains a prefix only with a directive for that, which FileCheck insists on.
        gains = before != after and not added.isdisjoint(re.findall(r"[\w-]+", after))
        lines += [Line(after if gains else before), *gap]
    texts = list(_with_definitions(lines, new, accepted))
    newline = "\r\n" if old.file.lines[0].endswith("\r\n") else "\n"
    ended = [text if text.endswith("\n") else text + newline for text in texts[:-1]]
    whole = TestFile(old.file.path, "".join([*ended, *texts[-1:]]))
    return header.with_note(whole, header.script_of(new.file.text), header.read_format(new.file))


def _apart(test: Recorded) -> tuple[dict[int, str], list[list[Line]]]:
    """The lines that are no checks, and the checks before, between and after those."""
    rest, gaps = dict[int, str](), [list[Line]()]
    for number, text in enumerate(test.file.lines, 1):
        directive = test.directives.get(number)
        is_after_code = directive and re.search(r"\w", text[: text.index(directive.prefix)])
        if number in test.owners and not is_after_code:
            gaps[-1].append(Line(text, test.owners[number], directive.prefix if directive else ""))
        elif header.is_note(text):
            gaps[-1].append(Line(text))
        elif number not in test.footer:
            rest[number] = text
            gaps.append([])
    return rest, gaps


def _mixed(old: Sequence[Line], new: Sequence[Line], accepted: Collection[str]) -> list[Line]:
    """Where several functions have their checks in one place, these keep their order."""
    before, after = _blocks(old), _blocks(new)
    keys, new_keys = (
        [(block[0].owner, block[0].prefix) for block in side] for side in (before, after)
    )
    lines = list[Line]()
    for _, start, end, first, last in SequenceMatcher(
        None, keys, new_keys, autojunk=False
    ).get_opcodes():
        kept = [(n, b) for n, b in enumerate(before[start:end]) if b[0].owner not in accepted]
        taken = [(n, b) for n, b in enumerate(after[first:last]) if b[0].owner in accepted]
        lines += (line for _, block in sorted(kept + taken, key=lambda e: e[0]) for line in block)
    return lines


def _blocks(lines: Sequence[Line]) -> list[list[Line]]:
    return [list(own) for _, own in groupby(lines, lambda line: line.owner)]


def _in_order(
    lines: list[Line], models: Sequence[Sequence[Line]], readers: Sequence[Reader]
) -> list[Line]:
    """Checks may be grouped by prefix or by function. Only the second way fits any mix."""

    def seen(some: Sequence[Line]) -> list[list[str]]:
        owners = ((e.owner for e in some if e.owner and e.prefix in r.prefixes) for r in readers)
        return [list(dict.fromkeys(each)) for each in owners]

    orders = [order for model in models for order in seen(model)]
    ranks = {name: rank for rank, name in enumerate(merged_order(orders))}
    blocks = _blocks(lines)
    if all(order == sorted(order, key=ranks.__getitem__) for order in seen(lines)):
        return lines
    own = [block for block in blocks if block[0].owner in ranks]
    moved = iter(sorted(own, key=lambda block: ranks[block[0].owner or ""]))
    return [line for b in blocks for line in (next(moved) if b[0].owner in ranks else b)]


def _with_definitions(
    lines: Sequence[Line], new: Recorded, accepted: Collection[str]
) -> Iterator[str]:
    """An accepted block defines each variable that it would get from one that was not."""
    definitions = {
        found[1]: found[0]
        for each in new.directives.values()
        for found in _VARIABLE.finditer(each.pattern)
        if found[2]
    }
    before = new.written()
    defined = [set[str]() for _ in new.readers]  # for each RUN line
    for line in lines:
        sets = [own for own, each in zip(defined, new.readers) if line.prefix in each.prefixes]
        is_new = line.owner in accepted or line.text.rstrip() in before.get(line.owner or "", ())

        def definite(found: re.Match[str], sets: list[set[str]] = sets) -> str:
            is_known = found[2] or all(found[1] in own for own in sets)
            for own in sets:
                own.add(found[1])
            return found[0] if is_known else definitions.get(found[1], found[0])

        text = _VARIABLE.sub(definite, line.text) if is_new and sets else line.text
        yield text if line.owner in accepted else line.text


def _prefixes(test: Recorded, span: range) -> set[str]:
    return {prefix for each in test.readers if each.span == span for prefix in each.prefixes}


def _lists_unused(test: Recorded, span: range) -> bool:
    used = {each.prefix for number, each in test.directives.items() if number in span}
    return _prefixes(test, span) <= used or any(number in span for number in test.footer)


def _footer(old: Recorded, span: range, unused: list[str]) -> list[str]:
    """The list of the prefixes that no directive has now."""
    listed = [old.file.lines[number - 1] for number in sorted(old.footer) if number in span]
    if unused == sorted(re.findall(r"([\w-]+): \{\{", "".join(listed))):
        return listed
    lines = header.footer(old.parts[span].comment_marker, unused) if unused else []
    return [line + ("\r\n" if old.file.lines[0].endswith("\r\n") else "\n") for line in lines]
