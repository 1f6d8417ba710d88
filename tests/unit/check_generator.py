"""Seeded check files and inputs. Patterns are derived from the input, so that many match.

It stays clear of the two kinds of regex that docs/filecheck.md lists as LLVM's mistakes.
"""

import random
import re
from typing import NamedTuple

WORDS = "v1 v10 v2 s[0:1] add mov Add a b ab aab 0 7 10 11 -3 0x1f ff 007 x,y f(x) * \\ é".split()
BLANKS = [" "] * 8 + ["  ", "\t", ", "]
ATOMS = [
    *"a b v 1 0 . . \\. \\[ \\d \\w x , ^ $".split(),
    *"[0-9] [a-z] [^,] [^0-9] []a] [a-] [\\d] [[:digit:]] [[:alpha:]_] [[:space:]]".split(),
    *"([[:<:]].) (.[[:>:]].) [[.comma.]] [[=a=]] [[:upper:]] ()".split(),
    " ",
]
ANCHOR = re.compile(r"(?<!\[)\^|\$")
REPEATS = ["", "", "", "*", "*", "+", "?", "{2}", "{0,2}", "{1,}", "{1,3}"]
GENERAL = [".*", ".+", "[^ ]+", "[^ ]*", "[[:graph:]]+", "(.|..)+", "[a-z]*[^ ]*"]
FORMATS = ["", "", "", "%d,", "%u,", "%x,", "%X,", "%#x,", "%.2u,", "%.3,", "%.2d ,"]
NOISE = [*"{ } [ ] ( ) * + ? | \\ : # @ $ % , - . = _ 0 N".split(), " ", "[[", "]]", "{{", "}}"]
SWITCHES = [
    "--strict-whitespace",
    "--match-full-lines",
    "--ignore-case",
    "--enable-var-scope",
    "--allow-deprecated-dag-overlap",
    "--allow-empty",
    "-v",
    "-vv",
    "--dump-input=always",
    "--dump-input=never",
    "--dump-input-context=1",
    "--dump-input-filter=annotation",
    "--dump-input-filter=annotation-full",
]


class Case(NamedTuple):
    options: list[str]
    checks: bytes
    text: bytes


class Regex(NamedTuple):
    text: str
    may_be_empty: bool


class Generator(random.Random):
    def case(self):
        self.strings, self.numbers = {}, {}
        options = [switch for switch in SWITCHES if self.random() < 0.1]
        self.whole_lines = "--match-full-lines" in options
        self.prefixes = self.choice([["CHECK"]] * 4 + [["A", "A-B"], ["GCN", "SI", "GCN-N"]])
        if self.prefixes != ["CHECK"]:
            options.append("--check-prefixes=" + ",".join(self.prefixes))
            options += ["--allow-unused-prefixes"] * (self.random() < 0.9)
        if self.random() < 0.2:
            self.strings["D"], self.numbers["K"] = self.choice(WORDS), self.randrange(12)
            options += [
                f"-DD={self.strings['D']}",
                f"-D#{self.choice(FORMATS)}K={self.numbers['K']}",
            ]
        if self.random() < 0.1:
            options.append("--implicit-check-not=" + self.choice(["zz", "mov", "{{v1$}}", "[[D]]"]))
        lines = [self.line() for _ in range(self.randint(1, 9))]
        directives = self.directives(lines)
        if self.random() < 0.2:
            index = self.randrange(len(directives))
            directives[index] = self.damaged(directives[index])
        if self.random() < 0.2:
            lines.insert(self.randrange(len(lines)), lines.pop() if self.random() < 0.5 else "x")
        return Case(options, self.saved(directives), self.saved(lines))

    def line(self):
        words = self.choices(WORDS[: self.choice([4, 11, 30, 30])], k=self.choice([0, 1, 2, 3, 4]))
        return self.choice(["", "", " ", "\t"]) * bool(words) + self.choice(BLANKS).join(words)

    def saved(self, lines):
        ending = self.choice(["\n"] * 30 + ["\r\n"] * 3 + ["\r"])
        text = ending.join(lines) + ending * (self.random() < 0.9)
        return text.encode(self.choice(["utf-8"] * 30 + ["utf-8-sig"])).replace(b"\xc3", b"\xe9")

    def damaged(self, line):
        at = self.randint(0, len(line))
        return line[:at] + self.choice(["", *NOISE]) + line[at + self.choice([0, 1]) :]

    def directives(self, lines):
        directives, follows = [], False
        for line in lines:
            if self.random() < 0.2:
                follows = False
                continue
            if not line:
                directives += [self.directive("-EMPTY", "")] * follows
                continue
            if self.random() < 0.15:
                directives.append(
                    self.directive("-NOT", self.pattern(self.choice(WORDS + ["zz"] * 9)))
                )
            if self.random() < 0.05:
                directives.append("; COM: " + self.directive("", "hidden"))
            kinds = ["", "", "-DAG", "-DAG", "-LABEL", "-COUNT-1"] + ["-NEXT"] * 6 * follows
            kind = (
                self.choice(kinds) if self.random() < 0.93 else self.choice(["-COUNT-2", "-NEXT"])
            )
            first, _, second = line.strip().partition(" ")
            if self.random() < 0.05:
                directives.append(self.directive(kind + "{LITERAL}", line))
            elif kind == "-LABEL":
                directives.append(
                    self.directive(kind, self.choice([line, "{{^ *}}" + line.strip()]))
                )
            elif second.strip() and not self.whole_lines and self.random() < 0.25:
                directives.append(self.directive(kind, self.pattern(first)))
                directives.append(self.directive("-SAME", self.pattern(second)))
            else:
                directives.append(self.directive(kind, self.pattern(line)))
            if kind == "-DAG" and len(directives) > 1 and "-DAG" in directives[-2]:
                directives[-2:] = directives[:-3:-1]
            follows = kind != "-DAG"
        return directives or [self.directive("", self.pattern(self.choice(WORDS)))]

    def directive(self, suffix, pattern):
        return f"{self.choice(['', '; ', '// '])}{self.choice(self.prefixes)}{suffix}: {pattern}"

    def pattern(self, line):
        return re.sub(r"[^\s,]+", lambda word: self.block(word[0]), line.strip())

    def block(self, word):
        roll = self.random()
        if re.fullmatch(r"-?[0-9]+|0x1f|ff", word) and roll < 0.7:
            return self.numeric_block(word)
        known = [name for name, value in self.strings.items() if value == word]
        if known and roll < 0.7:
            return f"[[{self.choice(known)}]]"
        if roll < 0.5:
            return word
        if roll < 0.53:
            return f"[[{self.choice(['X', 'Y', '@LINE', '@LINE+1', '#@LINE-1'])}]]"
        general = self.choice(GENERAL)
        chosen = Regex(general, general.endswith("*")) if self.random() < 0.6 else self.regex(2)
        regex = self.either([chosen] + [Regex(re.escape(word), False)] * self.choice([0, 1])).text
        if roll < 0.75:
            return "{{(" + regex + ")}}" if regex.endswith("}") else "{{" + regex + "}}"
        name = self.choice(["X", "Y", "Z", "$G"])
        self.strings[name] = word
        return f"[[{name}:{regex}]]" + self.choice(["", "", "", "{{.*}}"])

    def regex(self, depth):
        branches = []
        for _ in range(self.choice([1, 1, 2, 3])):
            texts, empty = zip(*(self.piece(depth) for _ in range(self.randint(1, 3))))
            branches.append(Regex("".join(texts), all(empty)))
        return self.either(branches)

    def piece(self, depth):
        if depth and self.random() < 0.25:
            inner = self.regex(depth - 1)
            atom, may_be_empty = f"({inner.text})", inner.may_be_empty
        else:
            atom = self.choice(ATOMS)
            may_be_empty = atom == "()" or bool(ANCHOR.search(atom))
        repeat = "" if ANCHOR.search(atom) else self.choice(REPEATS)
        return Regex(atom + repeat, may_be_empty or repeat in ("*", "?", "{0,2}"))

    def either(self, branches):
        """In any order, except that only the last may match the empty string."""
        self.shuffle(branches)
        empty = [branch for branch in branches if branch.may_be_empty][:1]
        kept = [branch for branch in branches if not branch.may_be_empty] + empty
        return Regex("|".join(branch.text for branch in kept), bool(empty))

    def numeric_block(self, word):
        value = int(word, 16 if "f" in word else 10)
        fitting = {"0x1f": "%#x,", "ff": "%x,", "007": "%.3u,", "-3": "%d,"}.get(word, "%u,")
        format_ = fitting if self.random() < 0.7 else self.choice(FORMATS)
        expression = self.expression(value, 2) if self.random() < 0.5 else ""
        if expression and self.random() < 0.7:
            return f"[[#{format_}{self.choice(['', '== '])}{expression}]]"
        name = self.choice(["N", "M", "$P"]) + re.sub(r"\W", "", format_)
        self.numbers[name] = value
        return f"[[#{format_}{name}:{expression}]]"

    def expression(self, value, depth):
        """An expression that has the value, if its variables were captured as intended."""
        if not depth or self.random() < 0.3:
            if self.numbers and self.random() < 0.7:
                name = self.choice(list(self.numbers))
                return f"{name}{value - self.numbers[name]:+}"
            return self.choice([str(value), hex(value), str(value + (self.random() < 0.1))])
        other = self.choice([0, 1, 2, 5, 2**64])
        template, left = self.choice(
            [
                ("{} + ({})", value - other),
                ("({}) - ({})", value + other),
                ("add({}, {})", value - other),
                ("sub({},{})", value + other),
                ("div({}, {})", value * other),
                ("mul({}, {})", value // (other or 1)),
                ("min({}, {})", value),
                ("max( {} , {} )", value),
            ]
        )
        return template.format(self.expression(left, depth - 1), self.expression(other, depth - 1))


def generate(seed):
    return Generator(seed).case()
