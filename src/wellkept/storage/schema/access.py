"""The tables of keys and the audit log."""
