"""The tables of the wiki."""
