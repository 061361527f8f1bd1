"""The `capsule` command."""

from dashboard.cli.commands import main

__all__ = ["main"]
