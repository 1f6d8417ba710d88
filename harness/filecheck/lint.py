"""--lint: lines that were meant as directives, and that every FileCheck passes over in silence."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from harness.filecheck.directives import SUFFIXES, Step
from harness.filecheck.nearest import EditDistance
from harness.filecheck.run import CheckFile
from harness.filecheck.settings import Settings
from harness.filecheck.source import Buffer, CheckError, Message, canonical

# A word at the start of a line, or of the comment that the line consists of or ends in.
_CANDIDATE = re.compile(
    rf"""(?P<leader> ^[^\w\n]* | (?:;|//|\#)[ \t]* )
    (?P<word> [A-Za-z][\w-]* (?:[ \t.](?:{"|".join(SUFFIXES)})(?=:))? ) (?P<modifiers>\{{\w*\}})?
    (?P<gap> [ \t]* ) (?P<colon> :? ) (?=(?P<rest> .* ))""",
    re.MULTILINE | re.VERBOSE | re.ASCII,
)
_DECLARED = re.compile(r"-(?:check|comment)-prefix(?:es)?[= ]\s*['\"]?([\w,-]+)")
_COUNT = re.compile(r"COUNT-[0-9]+")
_COMBINATION = re.compile(r"-NOT-(DAG|NEXT|SAME|EMPTY)|-(DAG|NEXT|SAME|EMPTY)-NOT")
_WORDS = re.compile(r"(?:[A-Za-z']+[,.]?(?: |$)){4}")
# As in "BE layout: high first".
_CAPTION = re.compile(r"(?:[A-Za-z]+ ){0,2}[A-Za-z]+: +[A-Za-z0-9]")
_SMALL_WORDS = frozenset(
    """a all also an and are as but by can cannot directive directives do does for has have if in
    is it line lines may must needs no of on only or prefix prefixes should that the these
    this to uses was when which will with would""".split()
)
_PERL_CLASSES = {"d": "0-9", "s": "[:space:]", "w": "[:alnum:]_"}
_REGEX_TOKEN = re.compile(r"\\(.)|\[\^?\]?(?:\[:\w+:\]|[^]])*\]")


class Slip(NamedTuple):
    name: str  # of its kind, which does not change between releases
    problem: str
    fix: str
    wrong: str = ""  # the text to replace, if the fix has one reading
    right: str = ""


class PerlClass(NamedTuple):
    start: int
    letter: str
    is_in_brackets: bool

    @property
    def posix(self) -> str:
        members = "^" * self.letter.isupper() + _PERL_CLASSES[self.letter.lower()]
        return members if self.is_in_brackets else f"[{members}]"

    @property
    def has_equal(self) -> bool:
        return not (self.is_in_brackets and self.letter.isupper())

    @property
    def problem(self) -> str:
        return f"in a POSIX regex '\\{self.letter}' matches the letter {self.letter}"

    @property
    def fix(self) -> str:
        return f"write '{self.posix}'" + (" in the brackets" if self.is_in_brackets else "")


class Finding(Message):
    def __init__(self, slip: Slip, source: Buffer, start: int, end: int) -> None:
        super().__init__("error", f"{slip.problem}; {slip.fix} [{slip.name}]", source, start, end)
        self.slip = slip


def read_with_lint(name: str, text: str, settings: Settings) -> CheckFile:
    """Like `CheckFile`, but any finding is a fault too."""
    # Unlike LLVM's diagnostics, these have the columns of the file as it was written.
    findings = list(lost_directives(Buffer(name, canonical(text, True)), settings))
    try:
        checks = CheckFile(name, text, settings)
    except CheckError as error:
        # A lost directive is often the cause of the error.
        raise CheckError(*findings, *error.messages) if findings else error from None
    findings += perl_classes(checks.steps)
    if findings:
        raise CheckError(*findings)
    return checks


def declared_prefixes(text: str) -> set[str]:
    """Those that any option in the text names."""
    return {name for names in _DECLARED.findall(text) for name in names.split(",")}


def lost_directives(source: Buffer, settings: Settings) -> Iterator[Finding]:
    # `GCN-SAFE:` is no misspelling of `GCN-SAME:` if another RUN line has that prefix.
    known = {*declared_prefixes(source.text), *settings.checks, *settings.comments, "CHECK"}
    prefixes = sorted(settings.checks, key=len, reverse=True)
    taken_until = 0
    for found in _CANDIDATE.finditer(source.text):
        word, start = found["word"], found.start("word")
        if start < taken_until:
            continue
        owners = [prefix for prefix in known if _is_directive(word, prefix)]
        if (
            owners
            and found["colon"]
            and not found["gap"]
            and found["modifiers"] in (None, "{LITERAL}")
        ):
            taken_until = found.end("rest")  # a proper directive or comment, whatever it says
            continue
        if any(prefix in settings.checks for prefix in owners):
            slip = _punctuation(found, is_bare=word in settings.checks)
        else:
            slip = None if owners else _spelling(found, prefixes, known)
        if slip:
            yield Finding(slip, source, start, found.end("word"))


def _is_directive(word: str, prefix: str) -> bool:
    suffix = word.removeprefix(f"{prefix}-")
    return word == prefix or (
        suffix != word and (suffix in SUFFIXES or bool(_COUNT.fullmatch(suffix)))
    )


def _punctuation(found: re.Match[str], is_bare: bool) -> Slip | None:
    word, rest, modifiers = found["word"], found["rest"], found["modifiers"] or ""
    head = found.string[found.start("word") : found.end("colon")]
    if found["colon"] and found["gap"]:
        problem, right = "a space before the colon hides this directive", f"{word}{modifiers}:"
        return Slip("space-before-colon", problem, f"write '{right}'", head, right)
    if found["colon"]:
        problem, right = f"'{modifiers}' is no modifier", f"{word}{{LITERAL}}:"
        return Slip("misspelt-directive", problem, f"write '{right}'", head, right)
    if not found["gap"] and rest[:1] not in ("", ";"):
        return None
    is_heading = is_bare and (re.fullmatch("[A-Z ]*", rest) or _CAPTION.match(rest))
    if is_heading or is_prose(rest):
        return None
    word += modifiers
    wrong = f"{word};" if not found["gap"] and rest else word
    # A bare prefix may yet be the first word of a remark.
    is_certain = wrong != word or (
        bool(rest) or "-EMPTY" in word if not is_bare else _has_code(rest)
    )
    problem = f"'{word}' has no colon, so it is no directive"
    return Slip(
        "missing-colon", problem, f"write '{word}:'", wrong if is_certain else "", f"{word}:"
    )


def _has_code(text: str) -> bool:
    return bool(re.search(r"[%@=_\[{<]", text))


def is_prose(text: str) -> bool:
    first, _, more = text.partition(" ")
    return bool(more and first in _SMALL_WORDS) or bool(_WORDS.match(text))


def _spelling(found: re.Match[str], prefixes: list[str], known: set[str]) -> Slip | None:
    word, rest = found["word"], found["rest"].strip()
    if not found["colon"] or found["gap"]:
        return None
    near = []
    for prefix in prefixes:
        # LLVM's FileCheck refuses these itself, but the `filecheck` package passes them over.
        if word.startswith(prefix) and _COMBINATION.fullmatch(word, len(prefix)):
            return Slip(
                "misspelt-directive", f"'{word}' is no directive", "NOT goes with no other suffix"
            )
        spellings = [prefix, *(f"{prefix}-{suffix}" for suffix in SUFFIXES)]
        spellings += [f"{prefix}-COUNT-{count}" for count in re.findall(r"[0-9]+$", word) or ["N"]]
        for spelling in spellings:
            # A label in the test's own code, or a remark, can be called `check:` too.
            is_remark = spelling == prefix and (rest[:1] in ("", ";") or is_prose(rest))
            if word.upper() == spelling.upper() and not is_remark:
                problem = f"'{word}' is in the wrong case"
                return Slip("wrong-case", problem, f"write '{spelling}:'", word, spelling)
        # A letter is sooner left out than replaced: NXT is NEXT, and not NOT.
        ranked = [
            (typing_distance(word, s), not set(word.upper()) <= set(s.upper()), s)
            for s in spellings
        ]
        best = min(ranked)
        if _is_slip(word, prefix, best[2], best[0]):
            near += ranked
    if not near:
        return None
    best, *others = sorted(set(near))
    is_certain = best[:2] != others[0][:2] and not best[2].endswith("COUNT-N")
    problem, fix = f"'{word}' is no directive", f"did you mean '{best[2]}:'?"
    # Where there is a GCN-SAFE, GCN-NSZ-SAFE is sooner that than GCN-NSZ-SAME.
    if kin := sorted(p for p in known if "-" in p and word.endswith(p[p.rindex("-") :])):
        return Slip("misspelt-directive", problem, f"did you mean '{kin[0]}:'?")
    return Slip("misspelt-directive", problem, fix, word if is_certain else "", best[2])


def typing_distance(word: str, right: str) -> int:
    """The edit distance, in which two letters that changed places count as one slip."""
    swaps = (word[:n] + word[n + 1] + word[n] + word[n + 2 :] for n in range(len(word) - 1))
    return 1 if right in swaps else EditDistance(right)(word.upper() if right.isupper() else word)


def _is_slip(word: str, prefix: str, spelling: str, distance: int) -> bool:
    if word.startswith(prefix) and spelling != prefix:
        # Two slips in a short suffix make another word, such as a prefix that has been retired.
        return distance <= (2 if len(spelling) - len(prefix) > len("-NEXT") else 1)
    # Prefixes such as GFX9 and GFX8, or SI and CI, are one slip apart by design.
    is_word = prefix.isalpha() and len(prefix) >= len("CHECK")
    return is_word and word.isupper() and distance == 1 and not re.search(r"[0-9]", word)


def perl_classes(steps: list[Step]) -> Iterator[Finding]:
    directives = dict.fromkeys(d for step in steps for d in (*step.preceding, step.directive))
    for regex in (regex for directive in directives for regex in directive.pattern.regexes):
        for each in perl_classes_in(regex.source.text[regex.start : regex.end]):
            start = regex.start + each.start
            yield Finding(
                Slip("perl-class", each.problem, each.fix), regex.source, start, start + 2
            )


def perl_classes_in(regex: str) -> Iterator[PerlClass]:
    for token in _REGEX_TOKEN.finditer(regex):
        # In brackets a backslash is itself, and `[\\d]` may well mean that.
        for escape in re.finditer(r"\\\\|\\([dswDSW])", token[0]):
            if escape[1]:
                yield PerlClass(token.start() + escape.start(), escape[1], not token[1])
