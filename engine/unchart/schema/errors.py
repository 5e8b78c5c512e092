"""One error tree with stable codes, and its form as an RFC 9457 problem document."""

from typing import ClassVar

from pydantic import BaseModel


class Problem(BaseModel):
    """An RFC 9457 problem document."""

    type: str
    title: str
    status: int
    detail: str
    code: str
    retryable: bool


class UnchartError(Exception):
    """The message names the cause and the remedy."""

    code: ClassVar[str] = "internal_error"
    title: ClassVar[str] = "Internal error"
    status: ClassVar[int] = 500
    retryable: ClassVar[bool] = False

    def problem(self) -> Problem:
        return Problem(
            type=f"urn:unchart:{self.code}",
            title=self.title,
            status=self.status,
            detail=str(self),
            code=self.code,
            retryable=self.retryable,
        )


class UnreadableImage(UnchartError):
    code, title, status = "unreadable_image", "Unreadable image", 422


class TooLarge(UnchartError):
    code, title, status = "too_large", "Too large", 413


class InvalidOptions(UnchartError):
    code, title, status = "invalid_options", "Invalid options", 422


class InvalidInput(UnchartError):
    code, title, status = "invalid_input", "Invalid input", 422


class NoChartFound(UnchartError):
    code, title, status = "no_chart_found", "No chart found", 422


class UnsupportedChart(UnchartError):
    code, title, status = "unsupported_chart", "Unsupported chart", 422


class NotFound(UnchartError):
    code, title, status = "not_found", "Not found", 404


class UnreadableCollection(UnchartError):
    code, title, status = "unreadable_collection", "Unreadable collection", 409
