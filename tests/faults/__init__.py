"""The fault harness: many tables are played while the service under them is broken."""
