"""How many cells a second `harness verify` judges, compilation included.

usage: python benchmarks/verify.py [ARGUMENT OF harness verify...]
"""

import re
import subprocess
import sys
import time
from pathlib import Path


def main(arguments: list[str]) -> None:
    command = [sys.executable, "-m", "harness", "verify", "-j2", "--inputs=1000", *arguments]
    start = time.perf_counter()
    summary = subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout.splitlines()[-1]
    seconds = time.perf_counter() - start
    cells = sum(map(int, re.findall(r"\d+", summary)[:3]))
    print(f"{summary}\n{cells} cells in {seconds:.1f} s: {cells / seconds:.0f} a second")


if __name__ == "__main__":
    main(sys.argv[1:] or [str(Path(__file__).parents[1] / "tests")])
