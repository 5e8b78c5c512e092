"""The `unchart` command."""

from unchart_service.cli.commands import main
from unchart_service.cli.server import COMMANDS

for command in COMMANDS:
    main.add_command(command)

__all__ = ["main"]
