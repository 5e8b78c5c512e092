"""From one input's result to what a command writes for it."""

from dataclasses import dataclass, field
from functools import lru_cache, partial

from unchart.export.formats import Format, Pictures, chosen_charts, export
from unchart.export.grid import Record, table_records
from unchart.schema.errors import Problem, UnchartError
from unchart.schema.result import Result
from unchart_service.cli.failures import failed_pages
from unchart_service.cli.inputs import Input
from unchart_workers.pictures import picture_as_sent


@dataclass(frozen=True)
class Exported:
    files: dict[str, bytes]  # by what each adds to the input's stem: nothing for the first, then such as `.page2`
    failed_pages: dict[int, Problem] = field(default_factory=dict)
    records: list[Record] = field(default_factory=list)  # the rows that it adds to one table of many inputs


Rendered = Exported | Problem


@dataclass(frozen=True)
class Rendering:
    form: Format
    chart: int | None = None
    min_confidence: float | None = None
    to_folder: bool = False
    many: bool = False

    def __call__(self, source: Input, outcome: Result | UnchartError, picture: Pictures | None = None) -> Rendered:
        """The pages come from the input's file unless `picture` gives them."""
        if isinstance(outcome, UnchartError):
            return outcome.problem()
        try:
            if self.form == "table" and self.many and not self.to_folder:
                charts = chosen_charts(outcome, self.chart, self.min_confidence)
                return Exported({}, failed_pages(outcome), list(table_records(charts, source.name)))
            pictures = lru_cache(maxsize=1)(picture or partial(picture_as_sent, source.location))
            return Exported(self._files(source.name, outcome, pictures), failed_pages(outcome))
        except UnchartError as error:
            return error.problem()

    def _files(self, name: str, result: Result, picture: Pictures) -> dict[str, bytes]:
        """In a folder, every chart gets its crop, and every page with charts its overlay or project."""
        write = partial(export, result, self.form, name, picture, min_confidence=self.min_confidence)
        charts = chosen_charts(result, self.chart, self.min_confidence)
        if self.form == "crop" and self.to_folder:
            return {f".chart{n}" if index else "": write(chart=n) for index, n in enumerate(charts)}
        files = {"": write(chart=self.chart)}
        if self.form in ("overlay", "wpd") and self.to_folder:
            _, *later = dict.fromkeys([chart.page for chart in charts.values()] or [1])
            files |= {f".page{page}": write(page=page) for page in later}
        return files
