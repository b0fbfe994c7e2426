"""Bringing a file into a vault, and taking a vault out."""


def import_file() -> None:
    """Import messages, or the output of export."""


def export() -> None:
    """Write a vault as JSON Lines."""
