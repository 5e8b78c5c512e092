"""One JSON object a line on standard error."""

import logging

from pythonjsonlogger.json import JsonFormatter

log = logging.getLogger("unchart")


def use_json_logs() -> None:
    handler = logging.StreamHandler()
    names = {"levelname": "level", "name": "logger"}
    handler.setFormatter(
        JsonFormatter(["levelname", "name", "process", "message"], rename_fields=names, timestamp=True)
    )
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)
