"""Finds the directives in a check file, and groups them into steps."""

from __future__ import annotations

import re
from collections.abc import Iterator

from harness.filecheck import wildcards
from harness.filecheck.pattern import Pattern
from harness.filecheck.settings import Settings
from harness.filecheck.source import Buffer, CheckError, Message, Span
from harness.filecheck.variables import Variables

SUFFIXES = ("NEXT", "SAME", "EMPTY", "NOT", "DAG", "LABEL")
# For those who look for directives in a test. Its group is the suffix, without the dash.
ANY_SUFFIX = rf"(?:-({'|'.join(SUFFIXES)}|COUNT-\d+))?(?:\{{LITERAL\}})?"
_SUFFIX = re.compile(
    rf"""(?: (?P<separator>[-_]) (?: (?P<kind>{"|".join(SUFFIXES)}) | COUNT-(?P<count>[0-9]+) ) )?
    (?P<modifiers> \{{ \s*LITERAL\s* (?: , \s*LITERAL\s* )* \}} )? :""",
    re.VERBOSE | re.ASCII,
)
_WITH_NOT = "(?:DAG|NEXT|SAME|EMPTY)"
_BAD_SUFFIX = re.compile(
    rf"[-_] (?: (?P<combination>{_WITH_NOT}-NOT: | NOT-{_WITH_NOT}:) | COUNT-(?:-?[0-9]+)? )",
    re.VERBOSE,
)
_PREFIX = re.compile(r"[\w-]+", re.ASCII)
_MAX_COUNT = 2**31 - 1


class Directive:
    """`kind` is a suffix, "PLAIN" (also with a count), or "EOF" for the end of the input."""

    count = 1
    is_literal = False
    ordinal = 0  # which --implicit-check-not it is, from 1 on

    def __init__(
        self, prefix: str, kind: str, span: Span, line: int | None, settings: Settings
    ) -> None:
        self.prefix = prefix
        self.kind = kind
        self.span = span
        self.line = line
        self.settings = settings
        self.shortcut: list[str] | None = None  # the pieces, if `wildcards` can match it
        self._pattern: Pattern | None = None

    @property
    def pattern(self) -> Pattern:
        """With a shortcut, only a report needs this."""
        if self._pattern is None:
            self._pattern = Pattern(self.span, self.line, self.settings)
            if self.shortcut and len(self.shortcut) > 1:
                self._pattern.parse(Variables(), False, self.settings.strict_whitespace)
        return self._pattern

    @property
    def description(self) -> str:
        if self.kind == "EOF":
            return "implicit EOF"
        suffix = "-COUNT" if self.count > 1 else "" if self.kind == "PLAIN" else f"-{self.kind}"
        return self.prefix + suffix + "{LITERAL}" * self.is_literal

    def message(self, severity: str, text: str) -> Message:
        return Message(severity, text, self.span.source, self.span.start)


class Step:
    """A directive that moves through the input, with the DAGs and NOTs that come before it."""

    def __init__(self, directive: Directive, preceding: list[Directive]) -> None:
        self.directive = directive
        self.preceding = preceding


def check_prefixes_are_valid(settings: Settings) -> None:
    seen = {*(() if settings.check_prefixes else settings.checks)}
    seen |= {*(() if settings.comment_prefixes else settings.comments)}
    for kind, prefixes in (
        ("check", settings.check_prefixes),
        ("comment", settings.comment_prefixes),
    ):
        for prefix in prefixes:
            if not prefix:
                rule = "not be the empty string"
            elif not _PREFIX.fullmatch(prefix):
                rule = "start with a letter and contain only alphanumeric characters, hyphens, "
                rule += f"and underscores: '{prefix}'"
            elif prefix in seen:
                rule = f"be unique among check and comment prefixes: '{prefix}'"
            else:
                seen.add(prefix)
                continue
            raise CheckError(Message("error", f"supplied {kind} prefix must {rule}"))


def read_steps(source: Buffer, settings: Settings, variables: Variables) -> list[Step]:
    implicit = [_implicit_not(text, settings, variables) for text in settings.implicit_check_not]
    for ordinal, directive in enumerate(implicit, 1):
        directive.ordinal = ordinal
    steps: list[Step] = []
    preceding, unused = list(implicit), set(settings.checks)
    for directive, at in _directives(source, settings, variables):
        if directive.kind == "EOF":
            steps += [Step(directive, preceding)] if preceding else []
            break
        unused.discard(directive.prefix)
        if directive.kind == "LABEL" or not steps:
            _check_placement(directive, bool(steps), at)
        if directive.kind in ("DAG", "NOT"):
            preceding.append(directive)
        else:
            steps.append(Step(directive, preceding))
            preceding = list(implicit)

    matters = len(unused) == len(settings.checks) or (unused and not settings.allow_unused_prefixes)
    if matters and (settings.check_prefixes or not implicit):
        names = ", ".join(f"'{prefix}:'" for prefix in sorted(unused))
        plural = "es" * (len(unused) > 1)
        raise CheckError(Message("error", f"no check strings found with prefix{plural} {names}"))
    return steps


def _check_placement(directive: Directive, follows_a_match: bool, at: int) -> None:
    name, complaint = f"{directive.prefix}-{directive.kind}", ""
    if directive.kind == "LABEL" and "[[" in directive.span.text:
        if directive.pattern.substitutions or directive.pattern.string_groups:
            complaint = f"found '{name}:' with variable definition or use"
    elif directive.kind in ("NEXT", "SAME", "EMPTY") and not follows_a_match:
        complaint = f"found '{name}' without previous '{directive.prefix}: line"
    if complaint:
        raise CheckError(Message("error", complaint, directive.span.source, at))


def _prefix_pattern(settings: Settings) -> re.Pattern[str]:
    """Finds any prefix at the start of a word, the longest first."""
    prefixes = sorted((*settings.checks, *settings.comments), key=len, reverse=True)
    # Testing what came before only afterwards lets the search skip ahead by the first letter.
    return re.compile("|".join(f"{prefix}(?<![\\w-]{prefix})" for prefix in prefixes), re.ASCII)


def _directives(
    source: Buffer, settings: Settings, variables: Variables
) -> Iterator[tuple[Directive, int]]:
    """Each directive, with the offset of its prefix, and lastly the one for the input's end."""
    text, prefixes, comments = source.text, _prefix_pattern(settings), settings.comments
    position = counted = 0
    line = 1
    while found := prefixes.search(text, position):
        prefix, position = found[0], found.end()
        if prefix in comments and text.startswith(":", position):
            position = source.line_end(position)
            continue
        suffix = None if prefix in comments else _suffix(source, found)
        if suffix is None:
            position = word.end() if (word := _PREFIX.match(text, position)) else position
            continue
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        # At the very end of a file, LLVM takes the suffix itself for the pattern.
        start = suffix.end() if suffix.end() < len(text) else position
        position = source.line_end(start)
        span = Span(source, start, position)
        directive = Directive(prefix, suffix["kind"] or "PLAIN", span, line, settings)
        if suffix["count"] or suffix["modifiers"]:
            directive.count = int(suffix["count"] or 1)
            directive.is_literal = bool(suffix["modifiers"])
        if not (settings.strict_whitespace and settings.match_full_lines):
            span.skip_blanks()
        _parse_pattern(directive, settings, variables)
        yield directive, found.start()
    end = Span(source, position, position)
    yield Directive(settings.checks[0], "EOF", end, None, settings), position


def _suffix(source: Buffer, prefix: re.Match[str]) -> re.Match[str] | None:
    """What makes a directive of the prefix, or None if it is only a word."""
    text, start = source.text, prefix.end()
    suffix = _SUFFIX.match(text, start)
    is_valid = suffix is not None and 0 < int(suffix["count"] or 1) <= _MAX_COUNT
    if is_valid and suffix and suffix["separator"] != "_":
        return suffix
    found = suffix if is_valid else _BAD_SUFFIX.match(text, start)
    if found is None:
        return None
    if not is_valid and text.startswith("{", found.end()) and found[0][-1].isdigit():
        count = int(found[0].partition("COUNT-")[2])
        if 0 < count <= _MAX_COUNT:
            return None  # only the modifiers are wrong
    if found[0][0] == "_":
        name = prefix[0] + ("" if not is_valid and found["combination"] else found[0])
        complaint, at = f"misspelled directive '{name}'", prefix.start()
    elif found["combination"]:
        complaint, at = f"unsupported -NOT combo on prefix '{prefix[0]}'", start + 1
    else:
        complaint, at = (
            f"invalid count in -COUNT specification on prefix '{prefix[0]}'",
            found.end(),
        )
    raise CheckError(Message("error", complaint, source, at))


def _parse_pattern(directive: Directive, settings: Settings, variables: Variables) -> None:
    span, prefix = directive.span, directive.prefix
    if not (settings.strict_whitespace and settings.match_full_lines):
        span.drop_trailing_blanks()
    if directive.kind == "EMPTY":
        if span:
            complaint = f"found non-empty check string for empty check with prefix '{prefix}:'"
            raise span.error(complaint)
    elif not span:
        raise span.error(f"found empty check string with prefix '{prefix}:'")
    elif not directive.is_literal:
        whole_line = settings.match_full_lines and directive.kind != "NOT"
        # The shortcut keeps no record of its captures, which reports of a match show.
        is_reported = settings.verbosity or directive.kind == "NOT"
        if not (whole_line or settings.ignore_case or is_reported):
            directive.shortcut = wildcards.split(span.text, variables)
        if not directive.shortcut:
            directive.pattern.parse(variables, whole_line, settings.strict_whitespace)


def _implicit_not(text: str, settings: Settings, variables: Variables) -> Directive:
    option = "-implicit-check-not='"
    source = Buffer("command line", f"{option}{text}'")
    span = Span(source, len(option), len(option) + len(text))
    directive = Directive("IMPLICIT-CHECK", "NOT", span, None, settings)
    _parse_pattern(directive, settings, variables)
    return directive
