"""What a gateway asks of a worker while its caller waits. An errand runs as a job, but is neither listed nor kept."""

from typing import Literal

from pydantic import BaseModel

from unchart.export.formats import Format
from unchart_workers.errors import EditConflict
from unchart_workers.ledger.values import Entry


class Choice(BaseModel):
    """Which charts an export has."""

    chart: int | None = None
    min_confidence: float | None = None
    page: int | None = None


class Rendering(BaseModel):
    """An export that holds the picture or a table's rows, or one page of the input alone."""

    form: Literal[Format, "page"]
    choice: Choice
    original: bool = False


class Correcting(BaseModel):
    if_match: str | None

    def require_match(self, entry: Entry) -> None:
        tags = [tag.strip().removeprefix("W/") for tag in (self.if_match or "*").split(",")]
        if "*" not in tags and entry.tag not in tags:
            raise EditConflict("The job has changed since it was read. Get it again, and repeat the correction.")


class Listing(BaseModel):
    cursor: str | None
    limit: int


class Removing(BaseModel):
    id: str


class Done(BaseModel):
    """The result of an errand that has none."""
