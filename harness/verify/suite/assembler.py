"""Asks LLVM's assembler, where the machine has one that fits, whether `llc` printed assembly."""

from __future__ import annotations

import os
import re

from harness.cache import Cache
from harness.dialects import DIALECTS, llvm_ir
from harness.files import decode
from harness.runner.calls import CompilerCall
from harness.runner.launcher import DEFAULT_TIMEOUT, Launcher
from harness.verify.toolchain import ASSEMBLER, Toolchain
from harness.verify.verdicts import Judgement, differs

_ERROR = re.compile(r"^<stdin>:(\d+):\d+: error: (.*)", re.MULTILINE)
_OPENS_ASM = re.compile(r"\s*[;#/@!]+\s*(ASMSTART|APP|InlineAsm Start|Start of file)")
_CLOSES_ASM = re.compile(r"\s*[;#/@!]+\s*(ASMEND|NO_APP|InlineAsm End|End of file)")
_NAMED_PROCESSOR = re.compile(rb'\.amd(?:gcn_target|_amdgpu_isa) "[^"]*?-(gfx[-\w]+)')
# A function may ask for features of its own, of which the assembler is not told.
_LACKS_FEATURE = re.compile(r"requires|not supported|not available|invalid operand|not valid for")
# For these, llvm-mc cannot read what llc rightly prints.
_HAS_NO_SYNTAX = re.compile(r"=(r600|avr)|-(aix|zos)|mips16|asm-variant=[1-9]")
_MODES = ("output-asm-variant", "target-abi", "amdhsa-code-object-version")


def complaints(call: CompilerCall, verdicts: Cache) -> dict[str, Judgement]:
    """The first for each function that does not assemble, and under "" for what is in none."""
    source, output = llvm_ir.as_text(call.input or b""), call.output or b""
    target = _target(call, source)
    has_no_syntax = _HAS_NO_SYNTAX.search(" ".join(target)) or '"mips16"' in source
    if has_no_syntax or not (program := Toolchain.of(call).find(ASSEMBLER)):
        return {}
    words = [program, "--filetype=null", "--no-warn", *target]
    key = verdicts.key("assembles", words, os.stat(program).st_mtime_ns, output)
    if (report := verdicts.get(key)) is None:
        report = decode(Launcher(timeout=DEFAULT_TIMEOUT).run(words, output).stderr)
        verdicts.put({key: report})
    if not (errors := _ERROR.findall(report)):
        return {}
    lines, found = decode(output).split("\n"), dict[str, Judgement]()
    written_by_hand, owners = _inline_asm(lines), DIALECTS["asm"].owners(decode(output))
    has_own_features = '"target-features"' in source or '"target-cpu"' in source
    for number, message in ((int(number), message) for number, message in errors):
        # A wrong target id speaks of the options that we gave, and not of the text.
        is_excused = "target id" in message or (has_own_features and _LACKS_FEATURE.search(message))
        if number not in written_by_hand and not is_excused:
            statement = " ".join("".join(lines[number - 1 : number]).split())
            notes = f"line {number}: {statement}", f"says {program}"
            fault = differs(f"the output does not assemble: {message}", *notes)
            found.setdefault(owners.get(number, ""), fault)
    return found


def _target(call: CompilerCall, source: str) -> list[str]:
    """The options for the same machine. Without any, both of LLVM's tools take the host."""
    options = call.options
    own = "".join(re.findall(r'^\s*target triple\s*=\s*"(.*)"', source, re.MULTILINE)[-1:])
    triple, architecture = options.option("mtriple") or own, options.option("march")
    named = _NAMED_PROCESSOR.search(call.output or b"")
    said = {
        "triple": triple or ("amdgcn" if call.is_ours else ""),
        "arch": architecture,
        "mcpu": decode(named[1]) if named else options.option("mcpu"),
        "mattr": ",".join(options.values("mattr")),
        **{name: options.option(name) for name in _MODES},
    }
    return [f"--{name}={value}" for name, value in said.items() if value]


def _inline_asm(lines: list[str]) -> set[int]:
    """The compiler does not answer for these lines."""
    inside, is_open = set(), False
    for number, line in enumerate(lines, 1):
        is_open = bool(_OPENS_ASM.match(line)) or (is_open and not _CLOSES_ASM.match(line))
        if is_open:
            inside.add(number)
    return inside
