"""The `unchart` command."""

from unchart_service.cli.commands import main

__all__ = ["main"]
