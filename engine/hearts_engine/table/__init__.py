"""A table: who sits where, the hands in turn, the clock and the score sheet."""
