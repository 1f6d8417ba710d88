"""Assembly for CPUs, which QEMU runs. docs/architecture.md has the way of a cell through this."""
