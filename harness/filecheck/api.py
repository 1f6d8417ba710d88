"""FileCheck for Python programs: text in, a result out. Nothing is printed, and nothing exits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from harness.filecheck.diff import diff
from harness.filecheck.lint import read_with_lint
from harness.filecheck.run import MISMATCH, PASSED, CheckFile, status_of
from harness.filecheck.settings import Settings
from harness.filecheck.source import CheckError, Message, as_text
from harness.files import encode


@dataclass(frozen=True)
class Diagnostic:
    """One message. Lines and columns count from 1, and are 0 if it is about no place."""

    severity: str  # "error" or "note"
    message: str
    file: str
    line: int
    column: int


@dataclass(frozen=True)
class Result:
    """True if the text passed."""

    status: int  # the command's exit status: 0, 1 for a mismatch, 2 for faulty checks
    diagnostics: tuple[Diagnostic, ...]
    report: str  # the diagnostics as the command prints them
    diff: str  # expected against actual; empty unless the text mismatched

    def __bool__(self) -> bool:
        return self.status == PASSED


def check(
    checks: str | bytes,
    text: str | bytes,
    *,
    check_prefixes: Sequence[str] = (),
    comment_prefixes: Sequence[str] = (),
    defines: Mapping[str, str] | None = None,
    implicit_check_not: Sequence[str] = (),
    allow_empty: bool = False,
    allow_unused_prefixes: bool = False,
    enable_var_scope: bool = False,
    ignore_case: bool = False,
    match_full_lines: bool = False,
    strict_whitespace: bool = False,
    lint: bool = False,
    checks_name: str = "<checks>",
    text_name: str = "<input>",
) -> Result:
    """Check `text` against the directives in `checks`. The keywords are the command's options."""
    settings = Settings()
    settings.check_prefixes = _all_as_bytes(check_prefixes)
    settings.comment_prefixes = _all_as_bytes(comment_prefixes)
    settings.defines = _all_as_bytes([f"{name}={value}" for name, value in (defines or {}).items()])
    settings.implicit_check_not = _all_as_bytes(implicit_check_not)
    settings.allow_unused_prefixes = allow_unused_prefixes
    settings.enable_var_scope = enable_var_scope
    settings.ignore_case = ignore_case
    settings.match_full_lines = match_full_lines
    settings.strict_whitespace = strict_whitespace
    try:
        read = read_with_lint if lint else CheckFile
        check_file = read(_as_bytes(checks_name), _as_bytes(checks), settings)
        if not text and not allow_empty:
            raise CheckError(Message("error", f"'{_as_bytes(text_name)}' is empty"))
    except CheckError as error:
        return _result(status_of(error), error.messages)
    matcher = check_file.match(_as_bytes(text_name), _as_bytes(text))
    if not matcher.failures:
        return _result(PASSED, [])
    return _result(MISMATCH, matcher.report.messages, diff(matcher, check_file.source.name))


def _result(status: int, messages: Sequence[Message], difference: str = "") -> Result:
    diagnostics = tuple(
        Diagnostic(
            message.severity or "error",
            as_text(message.text),
            as_text(message.source.name) if message.source else "",
            *(message.source.position(message.start) if message.source else (0, 0)),
        )
        for message in messages
    )
    report = "".join(message.render() for message in messages)
    return Result(status, diagnostics, as_text(report), as_text(difference))


def _as_bytes(text: str | bytes) -> str:
    return (encode(text) if isinstance(text, str) else text).decode("latin-1")


def _all_as_bytes(texts: Sequence[str]) -> list[str]:
    if isinstance(texts, str):
        raise TypeError(f"expected a list of strings, not the string {texts!r}")
    return list(map(_as_bytes, texts))
