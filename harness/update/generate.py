"""The new text of a test, from what its RUN lines print."""

from __future__ import annotations

from collections.abc import Sequence

from harness.dialects import LLVM_IR, WRITTEN_BY, Listing, llvm_ir
from harness.dialects.assembly import asm_block
from harness.dialects.escaping import Escaper
from harness.dialects.ir_checks import IRChecks, referenced_metadata
from harness.errors import Error
from harness.files import decode
from harness.runner import flow
from harness.runner.lit_adapter import KEYWORDS
from harness.runner.script import Script
from harness.runner.testfile import TestFile
from harness.update import prefixes
from harness.update.header import Header
from harness.update.prefixes import Checked
from harness.update.skeleton import METADATA_RULE, UNUSED_NOTE, Skeleton

_METADATA = "the metadata"


class Conflict(Error):
    """RUN lines that share all their prefixes print different things."""

    def __init__(self, message: str, location: str, excerpt: str, added: dict[int, str]) -> None:
        super().__init__(message, location, excerpt)
        self.added = added


class Generator:
    def __init__(
        self,
        script: Script,
        test: TestFile,
        runs: Sequence[Checked],
        header: Header,
        only: str,
        force: bool,
    ) -> None:
        """`test` is the part of the script's file that the checkers read."""
        self.script = script
        self.test = test
        self.header = header
        self.runs = runs
        self.lists = [run.prefixes for run in self.runs]
        self.prefixes = {prefix for names in self.lists for prefix in names}
        self.skeleton = Skeleton(test, script.keyword_lines, self.prefixes, only, force)
        self.checks_metadata = header.has_metadata and not only
        others = (prefix for check in flow.checks(script) for prefix in check.checker.prefixes)
        self.escaper = Escaper({*self.prefixes, *others}, KEYWORDS)
        self.ir = IRChecks(header.version, header.has_signatures, self.escaper)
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
        return self.skeleton.filled(checks, footer)

    def _outputs(self) -> dict[str, list[Listing | None]]:
        """For each function, and lastly for the metadata, what each RUN line printed."""
        outputs: dict[str, list[Listing | None]] = {name: [] for name in self.skeleton.slots}
        metadata: list[Listing | None] = []
        for run in self.runs:
            dialect, output = WRITTEN_BY[run.compiler], decode(run.call.input or b"")
            functions, is_ir = dialect.listings(output), dialect is LLVM_IR
            if not functions:
                hint = "; does it lack -S?" if is_ir else ""
                place = self.test.place(run.run.number)
                raise Error(f"this RUN line prints no function{hint}", place)
            for name, each in outputs.items():
                listing = functions.get(name)
                if listing and is_ir and not self.header.has_signatures:
                    listing = llvm_ir.without_signature(listing)
                each.append(listing)
            checked = [each[-1] for each in outputs.values() if each[-1]]
            lines = referenced_metadata(output, checked) if is_ir else ()
            metadata.append(Listing("", lines) if lines else None)
        return outputs | ({_METADATA: metadata} if self.checks_metadata else {})

    def _checks(self, name: str, chosen: list[str], outputs: list[Listing | None]) -> list[str]:
        lines: list[str] = []
        self.used.update(chosen)
        for prefix in chosen:
            runs = prefixes.users(prefix, self.lists)
            listing = outputs[runs[0]]
            assert listing
            if WRITTEN_BY[self.runs[runs[0]].compiler] is not LLVM_IR:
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
                if self.runs[run].call.command.option("enable-var-scope") is None:
                    self.globals_defined[run] |= defined
        return lines

    def _old(self, name: str, prefix: str) -> list[str]:
        """The function's earlier checks, under this prefix or one of a RUN line that has it."""
        related = [prefix, *(other for names in self.lists if prefix in names for other in names)]
        return next(filter(None, (self.skeleton.old_checks[name, other] for other in related)), [])

    def _conflict(self, names: list[str], outputs: dict[str, list[Listing | None]]) -> Conflict:
        first = names[0]
        lines = [
            str(self.runs[run].run.number) for run in prefixes.unchecked(self.lists, outputs[first])
        ]
        subject = first if first == _METADATA else f"@{first}"
        message = f"{subject} would have no checks on the RUN line{'s' * (len(lines) > 1)} at "
        message += f"{', '.join(lines)}: RUN lines that share a prefix print different things"
        added = prefixes.additions(self.script.file, self.runs, list(outputs.values()))
        notes = [f"likewise: {', '.join(names[1:])}"] if names[1:] else []
        notes.append("these prefixes would do, and --fix-prefixes writes them:")
        for run, new in added.items():
            line, wanted = self.runs[run].run.number, ",".join([*self.lists[run], new])
            notes.append(f"  line {line}: --check-prefixes={wanted}")
        place = self.test.place(self.test.functions.get(first, 1))
        return Conflict(message, place, "\n".join(notes), added)
