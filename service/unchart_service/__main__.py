"""`python -m unchart_service` is the `unchart` command."""

from unchart_service.cli import main

if __name__ == "__main__":
    main(prog_name="unchart")
