"""Machine IR: its types, the opcode table, and what each instruction may be given."""
