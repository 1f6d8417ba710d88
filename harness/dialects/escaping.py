"""Keeps a program's output from being read as syntax, and turns what varies into patterns."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

# Until a line is escaped, these stand around the parts of it that are regular expressions.
_OPEN, _CLOSE = "\ue000", "\ue001"
PATTERN = f"{_OPEN}[^{_CLOSE}]*{_CLOSE}"

_PARTS = re.compile(f"({PATTERN})")
_BRACKETS = re.compile(r"[{\[]*(?:\{\{|\[\[)[{\[]*")
_CONTROL = re.compile(r"[\0-\x08\x0a-\x1f]")
# MLIR's tools read these in a test, and C continues a comment after a backslash.
_FOREIGN_SYNTAX = r"// -----|expected-(?:error|warning|remark|note)|\\$"
_CLASSES = {"d": "0-9", "w": "A-Za-z0-9_", "s": "[:space:]"}
_NOT_POSIX = re.compile(r"\(\?|[*+?}]\?|\\[A-Za-z0-9]|\[[^]]*\\|[\^$](?![^[]*\])")


def pattern(regex: str) -> str:
    return _OPEN + regex + _CLOSE


def _as_posix(regex: str) -> str:
    """A regular expression of Python's as FileCheck needs it, or else one for anything."""

    def spelled_out(found: re.Match[str]) -> str:
        if found[0][0] == "[":
            return re.sub(r"\\([dws])", lambda inner: _CLASSES[inner[1]], found[0])
        return f"[{_CLASSES[found[0][1]]}]" if found[0][1] in _CLASSES else found[0]

    regex = re.sub(r"\\.|\[(?:\\.|[^]])+\]", spelled_out, regex)
    if _NOT_POSIX.search(regex) or "}}" in regex:
        return ".*"
    return f"({regex})" if regex.endswith("}") else regex


def _with_groups_kept(found: re.Match[str]) -> str:
    groups = iter(found.groups(""))
    regex = re.sub(r"(?<!\\)\([^()?]*\)", lambda _: re.escape(next(groups, "")), found.re.pattern)
    return pattern(_as_posix(regex))


class Escaper:
    def __init__(
        self,
        prefixes: Collection[str],
        lit_keywords: Collection[str],
        folders: Collection[str] = (),
        scrubs: Sequence[str] = (),
        renamings: Sequence[str] = (),
    ) -> None:
        """What a group of a renaming matches stays as it is; `scrubs` keep nothing."""
        # lit finds its keywords anywhere in a line, even at the end of a longer word.
        keywords = "|".join([*lit_keywords, "UTC_ARGS"])
        names = "|".join(map(re.escape, [*prefixes, "COM"]))
        self._keyword = re.compile(
            rf"(?:{keywords}|(?<![\w-])(?:{names})(?:[-_][A-Z]+)?)(?=:)|END(?=\.\s*$)"
            rf"|{_FOREIGN_SYNTAX}"
        )
        paths = "|".join(map(re.escape, sorted(folders, key=len, reverse=True))) or "(?!)"
        self._folder = re.compile(rf"(?:{paths})(?![\w.-])")
        self._scrubs, self._renamings = scrubs, renamings

    def scrubbed(self, line: str) -> str:
        line = self._folder.sub(pattern(".*"), _CONTROL.sub(pattern("."), line))
        for regex in (*self._scrubs, *self._renamings):

            def replacement(found: re.Match[str], regex: str = regex) -> str:
                if regex in self._renamings and found[0]:
                    return _with_groups_kept(found)
                return found[0] and pattern(_as_posix(regex))

            parts = _PARTS.split(line)
            parts[::2] = (re.sub(regex, replacement, part) for part in parts[::2])
            line = "".join(parts)
        return line

    def literal(self, text: str) -> str:
        parts = _PARTS.split(text)
        for index, part in enumerate(parts):
            if index % 2:
                parts[index] = f"{{{{{part[1:-1]}}}}}"
                continue
            is_last = index == len(parts) - 1
            # A brace would run together with those of the pattern beside it.
            start = "{{[}]}}" if index and part.startswith("}") else ""
            body = part[1:] if start else part
            kept = body if is_last else body.rstrip("{")
            parts[index] = start + self._escaped(kept) + "{{[{]}}" * (len(body) - len(kept))
        return "".join(parts)

    def _escaped(self, text: str) -> str:
        def broken(word: re.Match[str]) -> str:
            last = "[\\]" if word[0] == "\\" else word[0][-1]
            return f"{word[0][:-1]}{{{{{last}}}}}"

        text = _BRACKETS.sub(lambda run: "{{\\" + "\\".join(run[0]) + "}}", text)
        return self._keyword.sub(broken, text)

    def variable(self, name: str) -> str:
        """The colon of its definition would make a variable called RUN a RUN line."""
        return f"{name}_VALUE" if self._keyword.search(f"{name}:") else name
