"""The first format's tables of what is proposed for a shared vault, and what was shared."""


def create() -> None:
    pass
