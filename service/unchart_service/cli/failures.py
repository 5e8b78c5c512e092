"""What a command says on standard error of a file or a page that failed."""

from unchart.schema.errors import Problem
from unchart.schema.result import Result


def failed_pages(result: Result) -> dict[int, Problem]:
    return {page.page: page.error for page in result.pages or () if page.error}


def complaints(name: str, failure: Problem | dict[int, Problem]) -> list[str]:
    """A line for the file that failed, or one for each of its failed pages."""
    if isinstance(failure, Problem):
        return [f"{name!r}: {failure.model_dump_json()}"]
    return [f"{name!r}, page {page}: {problem.model_dump_json()}" for page, problem in failure.items()]
