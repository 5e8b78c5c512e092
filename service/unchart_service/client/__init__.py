"""A client for the HTTP API that retries safely."""

from unchart_service.client.api import Client, TaggedJob, outcome_of
from unchart_service.client.connection import ServerError

__all__ = ["Client", "ServerError", "TaggedJob", "outcome_of"]
