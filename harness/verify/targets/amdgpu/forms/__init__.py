"""The forms of instructions that we know an assembler to take. Any other is not checked."""
