"""usage: harness init FOLDER

Start a test suite: write a lit.cfg.py and a first test that passes. Nothing is overwritten.
"""

import shlex
from pathlib import Path

from harness.errors import Error
from harness.files import encode, write_atomically
from harness.messages import show
from harness.options import parse
from harness.runner.lit_adapter import Lit
from harness.runner.testfile import as_argument
from harness.update.updater import Request, State, propose, write

_CONFIG = """from harness.litconfig import configure

config.name = {name}
# To test a compiler of your own, map the names in RUN lines to it:
# configure(config, lit_config, tools={{"llc": "/path/to/my-llc"}})
configure(config, lit_config)
"""
_TEST = """; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s | FileCheck %s

define float @negated_product(float %a, float %b) {
  %product = fmul float %a, %b
  %result = fneg float %product
  ret float %result
}
"""


def main(words: list[str]) -> int:
    arguments = parse(__doc__, [], words)
    if len(arguments.positional) != 1:
        raise Error("name the one folder for the suite")
    folder = Path(arguments.positional[0])
    config, test = folder / "lit.cfg.py", folder / "first.ll"
    for path in (config, test):
        if path.exists():
            raise Error(f"{path} exists already, so nothing was written")
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(config, encode(_CONFIG.format(name=ascii(folder.resolve().name))))
    write_atomically(test, encode(_TEST))
    outcome = write(propose(Lit().test_for(test), Request()))
    if outcome.state is not State.UPDATED:
        raise Error("could not generate the first test's checks", str(test), outcome.detail)
    show(f"Wrote {config} and {test}. Now run: lit {shlex.quote(as_argument(folder))}\n")
    return 0
