"""Files in, results out: runs the pipeline over pages and batches, so that each fails alone."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import TypeVar

from pydantic import BaseModel

from unchart.figures.finding import figures_of_picture, figures_of_vector
from unchart.intake import Document, Source, open_document
from unchart.models import providers_used
from unchart.pipeline import read_page
from unchart.schema.errors import InvalidOptions, NoChartFound, UnchartError
from unchart.schema.options import GivenOptions, Options, in_process, parse
from unchart.schema.result import Chart, ImageInfo, PageInfo, Result
from unchart.schema.trend import Trend
from unchart.specimen import specimens
from unchart.stopwatch import Stopwatch
from unchart.threads import in_order
from unchart.vector.lines import join_runs
from unchart.vision.picture import of_picture

Value = TypeVar("Value")


class Part(BaseModel):
    """Some pages of a file, their charts, and where they were worked out."""

    pages: list[PageInfo]
    charts: list[Chart]
    backend: str = "cpu"
    provider: str = "cpu"

    @staticmethod
    def joined(parts: Iterable["Part"]) -> "Part":
        ordered = sorted(parts, key=lambda part: part.pages[0].page)
        return Part(
            pages=[page for part in ordered for page in part.pages],
            charts=[chart for part in ordered for chart in part.charts],
            backend=_beyond_cpu(part.backend for part in ordered),
            provider=_beyond_cpu(part.provider for part in ordered),
        )


def extract(source: Source, options: GivenOptions = None) -> Result:
    """Read the charts in a path, bytes, a Pillow image or an array. Raises `UnchartError`."""
    [outcome] = extract_batch([(source, in_process(parse(Options, options)))])
    if isinstance(outcome, UnchartError):
        raise outcome
    return outcome


def extract_many(sources: Iterable[Source], options: GivenOptions = None) -> Iterator[Result | UnchartError]:
    """Yield a result or an error for each source, in order. After `use_backend`, they share the GPU's batches."""
    checked = in_process(parse(Options, options))
    return in_order(lambda source: _attempt(_read, source, checked, Stopwatch()), sources)


def extract_batch(
    jobs: Sequence[tuple[Source, Options]], stopwatch: Stopwatch | None = None
) -> list[Result | UnchartError]:
    """A result or an error for each file, under its own options."""
    timed = stopwatch or Stopwatch()
    return list(in_order(lambda job: _attempt(_read, *job, timed), jobs))


def trend_of(source: Source, options: GivenOptions = None) -> Trend:
    """The trend of an image's largest chart."""

    def area(chart: Chart) -> float:
        return (chart.bbox[2] - chart.bbox[0]) * (chart.bbox[3] - chart.bbox[1])

    return max(extract(source, options).charts, key=area).trend


def warm_up() -> None:
    """Load the models and compile the kernels, so that the first job does not wait for them."""
    pictures = list(specimens())
    extract_batch([(picture, Options()) for picture in pictures])
    of_picture(pictures[0])


def _attempt(step: Callable[..., Value], *arguments: object) -> Value | UnchartError:
    try:
        return step(*arguments)
    except UnchartError as error:
        return error
    except MemoryError:
        raise
    except Exception as fault:
        logging.getLogger("unchart").exception("The engine failed on an image")
        failure = UnchartError(f"The engine failed on this image ({type(fault).__name__}). Please report it.")
        failure.__cause__ = fault
        return failure


def _read(source: Source, options: Options, timed: Stopwatch) -> Result:
    with timed("intake"):
        document = open_document(source)
    return result_of(document, read_pages(document, pages_wanted(document, options), options, timed))


def pages_wanted(document: Document, options: Options) -> list[int]:
    """The numbers of the pages to read, in order. Raises if the options do not fit the file."""
    if options.cluster.weights and len(options.cluster.weights) != 3:
        raise InvalidOptions("cluster.weights takes three numbers for an image: red, green and blue.")
    numbers = sorted(set(options.pages or range(1, document.count + 1)))
    if numbers[-1] > document.count:
        raise InvalidOptions(f"There is no page {numbers[-1]}: the last page is {document.count}. Correct `pages`.")
    return numbers


def read_pages(document: Document, numbers: Sequence[int], options: Options, timed: Stopwatch) -> Part:
    """A page of a paged file fails alone, and one with no chart is no error."""

    def read(number: int) -> Part:
        info = PageInfo(page=number, width=None, height=None)
        with providers_used() as providers:
            charts = _attempt(_read_page, document, info, options, timed)
        if isinstance(charts, UnchartError):
            if not document.paged:
                raise charts
            info.error, charts = None if isinstance(charts, NoChartFound) else charts.problem(), []
        backend = _beyond_cpu(chart.backend for chart in charts)
        return Part(pages=[info], charts=charts, backend=backend, provider=_beyond_cpu(providers))

    return Part.joined(in_order(read, numbers))


def result_of(document: Document, whole: Part) -> Result:
    """Raises if there is no chart: the first failed page's error, or else `NoChartFound`."""
    if not whole.charts:
        if problem := next((page.error for page in whole.pages if page.error), None):
            kinds = (kind for kind in UnchartError.__subclasses__() if kind.code == problem.code)
            raise next(kinds, UnchartError)(problem.detail)
        raise NoChartFound(f"None of the {len(whole.pages)} pages read holds a chart.")
    width, height = next((page.width, page.height) for page in whole.pages if page.width and page.height)
    return Result(
        backend=whole.backend,
        provider=whole.provider,
        image=ImageInfo(width=width, height=height, sha256=document.sha256),
        pages=whole.pages if document.paged else None,
        charts=whole.charts,
    )


def _beyond_cpu(names: Iterable[str]) -> str:
    return next((name for name in names if name != "cpu"), "cpu")


def _read_page(document: Document, info: PageInfo, options: Options, timed: Stopwatch) -> list[Chart]:
    """Also fills in the page's size."""
    with document.vector_page(info.page) as source:
        if source:
            (info.width, info.height), info.dpi = source.size, source.dpi
            figures = figures_of_vector(source, options, timed)
            return read_page(
                figures, lambda: [line.text for line in join_runs(source.runs)], not document.paged, options, timed
            )
    with timed("intake"):
        page = document.page(info.page)
    (info.width, info.height), info.dpi = page.size, page.dpi
    full = cache(partial(document.page, info.page, reduce=False))
    reduced = page.frame.area < page.size[0] * page.size[1]
    enlarge = (lambda box, zoom: full().cut(box).scaled(min(zoom, 1))) if reduced else None
    return read_page(figures_of_picture(page, enlarge, options, timed), list, True, options, timed)
