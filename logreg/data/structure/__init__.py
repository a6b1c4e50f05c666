"""What a table's rows are, guessed from its structure: counts, repeated people, copies, time."""
