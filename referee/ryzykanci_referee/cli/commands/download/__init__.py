"""`ryzykanci download`, from a site or from a ladder on this machine."""

from ryzykanci_referee.cli.commands.download.command import download

__all__ = ["download"]
