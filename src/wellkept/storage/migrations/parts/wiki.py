"""The first format's tables of the wiki."""


def create() -> None:
    pass
