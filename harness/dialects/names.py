"""The FileCheck variable for each IR value: the one that it had before, or else its own name."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count

# A line with a hole for each variable, and what goes in the holes.
Template = tuple[str, Sequence[str]]
HOLE = "\0"

_VARIABLE = re.compile(r"%?\[\[(\w+)(?::%?\.\*(:)?)?\]\]")
_GLOBAL = re.compile(r"\[\[(\w+?\d+):!?\[0-9\]\+\]\]")


def shape(text: str) -> str:
    return " ".join(text.split())


def read_templates(patterns: Sequence[str]) -> list[Template]:
    """The lines of an earlier block of checks."""
    templates: list[Template] = []
    for pattern in patterns:
        pattern = _GLOBAL.sub(r"[[\1]]", pattern)
        holes = _VARIABLE.sub(lambda found: HOLE + (found[2] or ""), pattern)
        templates.append((shape(holes), [name for name, _ in _VARIABLE.findall(pattern)]))
    return templates


def assign_names(
    lines: Sequence[Template], old: Sequence[Template], natural: Mapping[str, str], fixed: set[str]
) -> dict[str, str]:
    """`natural` has a distinct name for each value, which those in `fixed` must keep.

    Nothing in the checks defines the fixed ones, so only their names show when they change places.
    """
    pinned = {value: natural[value] for value in fixed}
    names = dict(pinned)
    if [text for text, _ in lines] == [text for text, _ in old] and all(
        _bind(names, values, variables) for (_, values), (_, variables) in zip(lines, old)
    ):
        return names

    # A value that has a name of its own is the same value as before; numbers shift.
    known = {variable for _, variables in old for variable in variables}
    names = pinned | {v: n for v, n in natural.items() if n in known and not v[1:].isdigit()}
    places = defaultdict(list)
    for index, (text, _) in enumerate(old):
        places[text].append(index)
    last = -1
    for text, values in lines:
        for index in sorted(places[text], key=lambda other: (other < last, other)):
            if _bind(names, values, old[index][1]):
                places[text].remove(last := index)
                break

    taken = set(names.values())
    for value, name in natural.items():
        if value not in names:
            names[value] = unused_name(name, taken) if name in taken else name
            taken.add(names[value])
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
