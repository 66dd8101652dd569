"""`ryzykanci doctor`"""


def doctor() -> None:
    """Say which toolchains and which limits work in the sandbox on this machine."""
