import sys

from harness.cli import script

sys.exit(script())
