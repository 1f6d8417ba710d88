"""The FileCheck variable for each value: the one that it had before, or else its own name."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, count, repeat

# A line with a hole for each variable, and what goes in the holes.
Template = tuple[str, Sequence[str]]
HOLE = "\0"
MAX_BACK_REFERENCE = 9  # FileCheck cannot refer to a later variable of the same line

_VARIABLE = re.compile(r"%?\[\[\$?(\w+)(?::.*?(:)?)?\]\]")


def _shape(text: str) -> str:
    return " ".join(text.split())


def read_templates(patterns: Sequence[str]) -> list[Template]:
    """The lines of an earlier block of checks."""
    templates: list[Template] = []
    for pattern in patterns:
        holes = _VARIABLE.sub(lambda found: HOLE + (found[2] or ""), pattern)
        templates.append((holes, [name for name, _ in _VARIABLE.findall(pattern)]))
    return templates


def filled(
    templates: Sequence[Template],
    names: Mapping[str, str],
    form: Callable[[str], tuple[str, str]],
    results: Sequence[Sequence[str]] = (),
) -> Iterator[str]:
    """`form` gives what stands before a value's variable, and the pattern that sets that.

    A variable is set where it first comes, and again on each line that has it in its `results`.
    """
    defined = set[str]()
    for (text, values), own in zip(templates, chain(results, repeat(()))):
        line, *pieces = text.split(HOLE)
        defined.difference_update(own)
        new = [value for value in dict.fromkeys(values) if value not in defined]
        for value, piece in zip(values, pieces):
            sigil, regex = form(value)
            if value not in defined:
                line += f"{sigil}[[{names[value]}:{regex}]]{piece}"
            elif value in new[MAX_BACK_REFERENCE:]:
                line += f"{sigil}{{{{{regex}}}}}{piece}"
            else:
                line += f"{sigil}[[{names[value]}]]{piece}"
            defined.add(value)
        yield line


def assign_names(
    new: Sequence[Template], old: Sequence[Template], natural: Mapping[str, str], fixed: set[str]
) -> dict[str, str]:
    """`natural` has a distinct name for each value, which those in `fixed` must keep.

    Nothing in the checks defines the fixed ones, so only their names show when they change places.
    """
    lines, old = ([(_shape(text), held) for text, held in side if held] for side in (new, old))
    pinned = {value: natural[value] for value in fixed}
    names = dict(pinned)
    if [text for text, _ in lines] == [text for text, _ in old] and all(
        _bind(names, values, variables) for (_, values), (_, variables) in zip(lines, old)
    ):
        return names

    # A value that has a name of its own is the same value as before; numbers shift.
    known = {variable for _, variables in old for variable in variables}
    pinned |= {v: n for v, n in natural.items() if n in known and not v[1:].isdigit()}
    before = Counter((text, *variables) for text, variables in old)

    def unchanged(names: dict[str, str]) -> int:
        after = Counter((text, *(names.get(v, "") for v in values)) for text, values in lines)
        return (before & after).total()

    # Of two lines that look alike, only what uses them can tell which is the new one.
    names = max(
        _matched(lines, old, pinned), _matched(lines[::-1], old[::-1], pinned), key=unchanged
    )
    taken = set(names.values())
    for value, name in natural.items():
        if value not in names:
            names[value] = unused_name(name, taken) if name in taken else name
            taken.add(names[value])
    return names


def _matched(lines: list[Template], old: list[Template], pinned: dict[str, str]) -> dict[str, str]:
    names, places, last = dict(pinned), defaultdict(list), -1
    for index, (text, _) in enumerate(old):
        places[text].append(index)
    for text, values in lines:
        for index in sorted(places[text], key=lambda other: (other < last, other)):
            if _bind(names, values, old[index][1]):
                places[text].remove(last := index)
                break
    return names


def unused_name(name: str, taken: set[str]) -> str:
    stem = name.rstrip("0123456789")
    start = int(name[len(stem) :] or 0) + 1
    return next(f"{stem}{number}" for number in count(start) if f"{stem}{number}" not in taken)


def _bind(names: dict[str, str], values: Sequence[str], variables: Sequence[str]) -> bool:
    """Give the values these variables, unless that contradicts what is already settled."""
    new: dict[str, str] = {}
    for value, variable in zip(values, variables):
        current = names.get(value) or new.get(value)
        if current is None and variable not in names.values() and variable not in new.values():
            new[value] = variable
        elif current != variable:
            return False
    names.update(new)
    return True
