"""The first format's tables of keys and the audit log."""


def create() -> None:
    pass
