"""Turns what the matcher finds into messages, and into the annotations of the input dump."""

from __future__ import annotations

from harness.filecheck.directives import Directive
from harness.filecheck.pattern import Match
from harness.filecheck.settings import Settings
from harness.filecheck.source import Buffer, CheckError, Message
from harness.filecheck.variables import Variables

_ESCAPES = {"\\": "\\\\", "\t": "\\t", "\n": "\\n", '"': '\\"'}


class Annotation:
    """An outcome, such as "found" or "missing", of a directive on a stretch of the input."""

    def __init__(self, directive: Directive, outcome: str, start: int, end: int, note: str) -> None:
        self.directive = directive
        self.outcome = outcome
        self.start = start
        self.end = end
        self.note = note


class Report:
    def __init__(self, source: Buffer, settings: Settings, variables: Variables) -> None:
        self.source = source
        self.settings = settings
        self.variables = variables
        self.messages: list[Message] = []
        self.annotations: list[Annotation] = []

    def found(self, directive: Directive, match: Match, number: int = 1) -> None:
        is_error = directive.kind == "NOT"
        if not is_error and self.settings.verbosity < (2 if directive.kind == "EOF" else 1):
            return
        outcome = "excluded" if is_error else "found"
        notes = [(match.start, match.start, note) for note in self._values(directive)]
        notes += [
            (start, end, f'captured var "{name}"') for start, end, name in sorted(match.captures)
        ]
        for start, end, note in [(match.start, match.end, ""), *notes]:
            self._annotate(directive, outcome, start, end, note)
        if is_error or not self.settings.dumps_input:
            self._headline(directive, is_error, "found", number)
            for start, end, note in [(match.start, match.end, "found here"), *notes]:
                self._note(note, start, end)

    def not_found(self, directive: Directive, start: int, end: int, number: int = 1) -> None:
        is_error = directive.kind != "NOT"
        if not is_error and self.settings.verbosity < 2:
            return
        outcome = "missing" if is_error else "absent"
        self._annotate(directive, outcome, start, end)
        is_printed = is_error or not self.settings.dumps_input
        if is_printed:
            self._headline(directive, is_error, "not found", number)
            self._note("scanning from here", start)
        self._explain(directive, outcome, start, end, is_printed)

    def unusable(self, directive: Directive, start: int, end: int, error: CheckError) -> None:
        """The pattern could not be filled in."""
        self.messages += error.messages
        self._annotate(directive, "unusable", start, end)
        for message in error.messages:
            self._annotate(directive, "unusable", start, start, message.text)
        self._explain(directive, "unusable", start, end, is_printed=True)

    def wrong_line(
        self, directive: Directive, previous_end: int, match: Match, next_line: int | None
    ) -> None:
        if directive.kind == "SAME":
            complaint = "is not on the same line as the previous match"
        elif next_line is None:
            complaint = "is on the same line as previous match"
        else:
            complaint = "is not on the line after the previous match"
        heading = f"{directive.prefix}-{directive.kind}: {complaint}"
        self.messages.append(directive.message("error", heading))
        self._note("'next' match was here", match.start)
        self._note("previous match ended here", previous_end)
        if directive.kind != "SAME" and next_line is not None:
            self._note("non-matching line after previous match is here", next_line)
        if self.settings.verbosity:
            self._revise(directive, "wrong line")
        else:
            self._annotate(directive, "wrong line", match.start, match.end)

    def discarded(self, directive: Directive, earlier: Match) -> None:
        self._revise(directive, "discarded")
        if not self.settings.dumps_input:
            self._note(
                "match discarded, overlaps earlier DAG match here", earlier.start, earlier.end
            )

    def _explain(
        self, directive: Directive, outcome: str, start: int, end: int, is_printed: bool
    ) -> None:
        """What the substitutions stood for, and the line that comes closest."""
        for note in self._values(directive):
            self._annotate(directive, outcome, start, start, note)
            if is_printed:
                self._note(note, start)
        if directive.kind == "NOT":
            return
        from harness.filecheck.nearest import nearest_offset

        pattern = directive.pattern
        example = "(\n$)" if directive.kind == "EMPTY" else pattern.as_regex
        example = example if pattern.parts or directive.kind == "EMPTY" else pattern.span.text
        if offset := nearest_offset(example, self.source.text, start, end):
            self._annotate(directive, "nearest", start + offset, start + offset)
            self._note("possible intended match here", start + offset)

    def _values(self, directive: Directive) -> list[str]:
        notes = []
        for substitution in directive.pattern.substitutions:
            try:
                value = substitution.value(self.variables)
            except CheckError:
                continue  # that has its own message
            shown = f'"{value}"'
            if not all(" " <= character <= "~" and character != '"' for character in value):
                shown = f'"{_escaped(value)}" (escaped value)'
            notes.append(f'with "{_escaped(substitution.span.text)}" equal to {shown}')
        return notes

    def _headline(self, directive: Directive, is_error: bool, result: str, number: int) -> None:
        wanted = "excluded" if directive.kind == "NOT" else "expected"
        text = f"{directive.description}: {wanted} string {result} in input"
        text += f" ({number} out of {directive.count})" if directive.count > 1 else ""
        self.messages.append(directive.message("error" if is_error else "remark", text))

    def _note(self, text: str, start: int, end: int = 0) -> None:
        self.messages.append(Message("note", text, self.source, start, end))

    def _annotate(
        self, directive: Directive, outcome: str, start: int, end: int, note: str = ""
    ) -> None:
        self.annotations.append(Annotation(directive, outcome, start, end, note))

    def _revise(self, directive: Directive, outcome: str) -> None:
        """A match that was reported as good turned out not to be."""
        for annotation in reversed(self.annotations):
            if annotation.directive is not directive:
                break
            annotation.outcome = outcome


def _escaped(text: str) -> str:
    return "".join(_ESCAPES.get(c) or (c if " " <= c <= "~" else f"\\{ord(c):03o}") for c in text)
