"""A shortcut for the commonest patterns: text and string variables, with `.*` in between.

Each `.*` takes all that it can, so every stretch of text but the first lies as far to the right as
it can. A few string searches then find what the regex engine would.
"""

from __future__ import annotations

import re

from harness.filecheck.variables import Variables

# [[NAME]], [[NAME:lead.*]] or {{.*}}; the groups are the name, the lead, and the last form's mark.
_BLOCK = re.compile(r"\[\[([A-Za-z_]\w*)(?::([%@!#\w]*)\.\*)?\]\]|\{\{()\.\*\}\}", re.ASCII)


def split(pattern: str, variables: Variables) -> list[str] | None:
    """Text, then the three groups of a block, then text, and so on. None if it is not so simple."""
    if "[[" not in pattern and "{{" not in pattern:
        return [pattern]
    pieces = _BLOCK.split(pattern)
    # A brace or a bracket beside a block would shift its start.
    text = "\n".join(pieces[::4]) + " "
    if "[[" in text or "{{" in text or "[\n" in text or "{\n" in text:
        return None
    defined = []
    for name, lead in zip(pieces[1::4], pieces[2::4]):
        if name in defined or name in variables.numbers:
            return None
        if lead is not None:
            defined.append(name)
    variables.string_names.update(defined)
    return pieces


def find(
    pieces: list[str], text: str, start: int, end: int, strings: dict[str, str]
) -> tuple[int, int] | None:
    """The first match, which defines its variables. After None, ask the whole engine why."""
    if len(pieces) == 1:
        found = text.find(pieces[0], start, end)
        return (found, found + len(pieces[0])) if found >= 0 else None
    stretches, gaps, last = [], [], pieces[0]
    for index in range(1, len(pieces), 4):
        name, lead, anonymous, following = pieces[index : index + 4]
        if lead is None and anonymous is None:
            if "\n" in (value := strings.get(name, "\n")):
                return None
            last += value + following
        else:
            stretches.append(last + (lead or ""))
            gaps.append((name, len(lead or "")))
            last = following
    if not gaps:
        return find([last], text, start, end, strings) if last else None
    stretches.append(last)

    needle = max(stretches, key=len)
    while (found := text.find(needle, start, end)) >= 0:
        line_end = text.find("\n", found, end)
        line_end = end if line_end < 0 else line_end
        line_start = text.rfind("\n", start, found) + 1 or start
        if starts := _placed(stretches, text, line_start, line_end):
            for (name, lead_length), stretch, before, after in zip(
                gaps, stretches, starts, starts[1:]
            ):
                if name:
                    strings[name] = text[before + len(stretch) - lead_length : after]
            return starts[0], starts[-1] + len(last)
        start = line_end + 1
    return None


def _placed(stretches: list[str], text: str, start: int, end: int) -> list[int] | None:
    """Where each stretch starts on one line."""
    first = text.find(stretches[0], start, end)
    if first < 0:
        return None
    starts, start = [], first + len(stretches[0])
    for stretch in stretches[:0:-1]:
        end = text.rfind(stretch, start, end)
        if end < 0:
            return None
        starts.append(end)
    return [first, *reversed(starts)]
