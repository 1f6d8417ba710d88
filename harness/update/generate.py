"""The new text of a test, from what its RUN lines print."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.errors import Error
from harness.suite.listing import Listing, listings
from harness.suite.testfile import RunLine, TestFile
from harness.update import prefixes
from harness.update.asm_checks import asm_block
from harness.update.escaping import Escaper
from harness.update.header import Header
from harness.update.ir_checks import IRChecks, referenced_metadata
from harness.update.skeleton import METADATA_RULE, UNUSED_NOTE, Skeleton

_METADATA = "the metadata"


@dataclass(frozen=True)
class Compilation:
    run: RunLine
    compiler: str
    output: str


class Conflict(Error):
    """RUN lines that share all their prefixes print different things."""

    def __init__(self, message: str, location: str, excerpt: str, added: dict[int, str]) -> None:
        super().__init__(message, location, excerpt)
        self.added = added


class Generator:
    def __init__(
        self,
        test: TestFile,
        compilations: Sequence[Compilation],
        header: Header,
        only: str,
        force: bool,
    ) -> None:
        self.test = test
        self.compilations = compilations
        self.header = header
        self.runs = [compilation.run for compilation in compilations]
        self.lists = [run.prefixes for run in self.runs]
        self.prefixes = {prefix for names in self.lists for prefix in names}
        self.skeleton = Skeleton(test, self.prefixes, only, force)
        self.checks_metadata = header.has_metadata and not only
        self.escaper = Escaper({prefix for run in test.run_lines for prefix in run.prefixes})
        self.ir = IRChecks(header, self.escaper)
        self.used = set(self.skeleton.kept_prefixes)
        self.globals_defined: list[set[str]] = [set() for _ in self.runs]

    def text(self) -> str:
        outputs = self._outputs()
        chosen = {name: prefixes.choose(self.lists, each) for name, each in outputs.items()}
        if conflicts := [name for name, choice in chosen.items() if choice is None]:
            raise self._conflict(conflicts, outputs)
        checks = {name: self._checks(name, chosen[name] or [], outputs[name]) for name in outputs}
        footer = checks.pop(_METADATA, [])
        if unused := sorted(self.prefixes - self.used):
            footer += [UNUSED_NOTE, *(f"; {prefix}: {{{{.*}}}}" for prefix in unused)]
        return self.skeleton.filled(self.header.line(self.compilations[0].compiler), checks, footer)

    def _outputs(self) -> dict[str, list[Listing | None]]:
        """For each function, and lastly for the metadata, what each RUN line printed."""
        outputs: dict[str, list[Listing | None]] = {name: [] for name in self.skeleton.slots}
        metadata: list[Listing | None] = []
        for compilation in self.compilations:
            is_ir = compilation.compiler == "opt"
            functions = listings(compilation.compiler, compilation.output)
            if not functions:
                hint = "; does it lack -S?" if is_ir else ""
                place = self.test.place(compilation.run.lines[0])
                raise Error(f"this RUN line prints no function{hint}", place)
            for name, each in outputs.items():
                listing = functions.get(name)
                if listing and is_ir and not self.header.has_signatures:
                    listing = replace(listing, header=f"define @{_as_written(listing.header)}(")
                each.append(listing)
            checked = [each[-1] for each in outputs.values() if each[-1]]
            lines = referenced_metadata(compilation.output, checked) if is_ir else ()
            metadata.append(Listing("", lines) if lines else None)
        return outputs | ({_METADATA: metadata} if self.checks_metadata else {})

    def _checks(self, name: str, chosen: list[str], outputs: list[Listing | None]) -> list[str]:
        lines: list[str] = []
        self.used.update(chosen)
        for prefix in chosen:
            runs = prefixes.users(prefix, self.lists)
            listing = outputs[runs[0]]
            assert listing
            if self.compilations[runs[0]].compiler == "llc":
                lines += [";"] * (bool(lines) and lines[-1] != ";")
                lines += asm_block(prefix, listing, self.escaper)
                continue
            defined = set.intersection(*(self.globals_defined[run] for run in runs))
            if name == _METADATA:
                lines += [METADATA_RULE] * (not lines)
                lines += [*self.ir.metadata(prefix, listing.lines, defined), METADATA_RULE]
            else:
                lines += [*self.ir.function(prefix, listing, self._old(name, prefix), defined), ";"]
            for run in runs:
                # With this option, FileCheck forgets them at the next label.
                if self.runs[run].commands[-1].option("enable-var-scope") is None:
                    self.globals_defined[run] |= defined
        return lines

    def _old(self, name: str, prefix: str) -> list[str]:
        """The function's earlier checks, under this prefix or one of a RUN line that has it."""
        related = [prefix, *(other for names in self.lists if prefix in names for other in names)]
        return next(filter(None, (self.skeleton.old_checks[name, other] for other in related)), [])

    def _conflict(self, names: list[str], outputs: dict[str, list[Listing | None]]) -> Conflict:
        first = names[0]
        lines = [
            str(self.runs[run].lines[0]) for run in prefixes.unchecked(self.lists, outputs[first])
        ]
        subject = first if first == _METADATA else f"@{first}"
        message = f"{subject} would have no checks on the RUN line{'s' * (len(lines) > 1)} at "
        message += f"{', '.join(lines)}: RUN lines that share a prefix print different things"
        added = prefixes.additions(self.test, self.runs, list(outputs.values()))
        notes = [f"likewise: {', '.join(names[1:])}"] if names[1:] else []
        notes.append("these prefixes would do, and --fix-prefixes writes them:")
        notes += (
            f"  line {self.runs[run].lines[0]}: --check-prefixes={','.join(self.lists[run])},{new}"
            for run, new in added.items()
        )
        place = self.test.place(self.test.functions.get(first, 1))
        return Conflict(message, place, "\n".join(notes), added)


def _as_written(header: str) -> str:
    """The function's name, with its quotes if it has any."""
    name = header.partition("@")[2]
    return name[: name.index('"', 1) + 1] if name.startswith('"') else name.partition("(")[0]
