"""Files in, results out: runs the pipeline over pages and batches, so that each fails alone."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from unchart import trend
from unchart.cluster import Clustering
from unchart.intake import Document, Source, open_document
from unchart.pipeline import Prepared, finish, fit_palettes, prepare
from unchart.schema.errors import InvalidOptions, NoChartFound, UnchartError
from unchart.schema.options import GivenOptions, Options, in_process, parse
from unchart.schema.result import Chart, ImageInfo, PageInfo, Result
from unchart.schema.trend import Trend
from unchart.specimen import specimens
from unchart.stopwatch import Stopwatch

Value = TypeVar("Value")


def extract(source: Source, options: GivenOptions = None) -> Result:
    """Read the charts in a path, bytes, a Pillow image or an array. Raises `UnchartError`."""
    [outcome] = extract_batch([(source, in_process(parse(Options, options)))])
    if isinstance(outcome, UnchartError):
        raise outcome
    return outcome


def extract_many(sources: Iterable[Source], options: GivenOptions = None) -> Iterator[Result | UnchartError]:
    """Yield a result or an error for each source, in order."""
    checked = in_process(parse(Options, options))
    return (extract_batch([(source, checked)])[0] for source in sources)


def extract_batch(
    jobs: Sequence[tuple[Source, Options]], stopwatch: Stopwatch | None = None
) -> list[Result | UnchartError]:
    """Read several images, fitting all their palettes together. Files of many pages go one page at a time."""
    timed = stopwatch or Stopwatch()
    started = [_attempt(_start, source, options, timed) for source, options in jobs]
    fitted = iter(fit_palettes([item[1] for item in started if isinstance(item, tuple)], timed))
    return [_attempt(_complete, *item, next(fitted), timed) if isinstance(item, tuple) else item for item in started]


def trend_of(source: Source, options: GivenOptions = None) -> Trend:
    """The trend of an image's largest chart."""

    def area(chart: Chart) -> float:
        return (chart.bbox[2] - chart.bbox[0]) * (chart.bbox[3] - chart.bbox[1])

    return max(extract(source, options).charts, key=area).trend


def warm_up() -> None:
    """Load the models and compile the kernels, so that the first job does not wait for them."""
    pictures = list(specimens())
    extract_batch([(picture, Options()) for picture in pictures])
    trend.of_picture(pictures[0])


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


def _start(source: Source, options: Options, timed: Stopwatch) -> tuple[Document, Prepared] | Result:
    if options.cluster.weights and len(options.cluster.weights) != 3:
        raise InvalidOptions("cluster.weights takes three numbers for an image: red, green and blue.")
    with timed("intake"):
        document = open_document(source)
    numbers = sorted(set(options.pages or range(1, document.count + 1)))
    if numbers[-1] > document.count:
        raise InvalidOptions(f"There is no page {numbers[-1]}: the last page is {document.count}. Correct `pages`.")
    if document.paged:
        return _read_pages(document, numbers, options, timed)
    return document, _prepare(document, 1, options, timed)


def _prepare(document: Document, number: int, options: Options, timed: Stopwatch) -> Prepared:
    with timed("intake"):
        page = document.page(number)
    return prepare(page, options, timed)


def _complete(document: Document, prepared: Prepared, clusterings: list[Clustering], timed: Stopwatch) -> Result:
    width, height = prepared.page.size
    return Result(
        backend=clusterings[0].backend if clusterings else "cpu",
        image=ImageInfo(width=width, height=height, sha256=document.sha256),
        charts=finish(prepared, clusterings, timed),
    )


def _read_pages(document: Document, numbers: list[int], options: Options, timed: Stopwatch) -> Result:
    """A page with no chart is no error, unless no page has one."""
    pages, results, errors = [], [], []
    for number in numbers:
        info = PageInfo(page=number, width=None, height=None)
        outcome: Prepared | Result | UnchartError = _attempt(_prepare, document, number, options, timed)
        if isinstance(outcome, Prepared):
            (info.width, info.height), info.dpi = outcome.page.size, outcome.page.dpi
            outcome = _attempt(_complete, document, outcome, fit_palettes([outcome], timed)[0], timed)
        if isinstance(outcome, Result):
            results.append(outcome)
        elif isinstance(outcome, UnchartError) and not isinstance(outcome, NoChartFound):
            info.error = outcome.problem()
            errors.append(outcome)
        pages.append(info)
    if not results:
        raise errors[0] if errors else NoChartFound(f"None of the {len(numbers)} pages read holds a chart.")
    width, height = next((page.width, page.height) for page in pages if page.width and page.height)
    return Result(
        backend=results[0].backend,
        image=ImageInfo(width=width, height=height, sha256=document.sha256),
        pages=pages,
        charts=[chart for result in results for chart in result.charts],
    )
