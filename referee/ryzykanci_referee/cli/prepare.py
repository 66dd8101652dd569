"""`ryzykanci prepare`"""


def prepare() -> None:
    """Download what sandboxed builds need, since they have no network."""
