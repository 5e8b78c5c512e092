"""Speed as ratios to two peers, in one run: python -m benchmarks.speed FOLDER. All are CPU time on one thread."""

import argparse
import json
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np
import pypdfium2

from benchmarks.charts import find_charts, one_thread
from unchart.extraction import extract_batch
from unchart.intake import open_document
from unchart.schema.options import Options
from unchart.stopwatch import Stopwatch
from unchart_workers.engine import start_engine

DPI = 200


def cpu_time(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def stock_ocr() -> Callable[[Path], float]:
    """The time of one stock RapidOCR call, on a picture that is decoded already."""
    from rapidocr import RapidOCR

    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    engine = RapidOCR(params={**threads, "Global.log_level": "error"})
    engine(np.full((64, 64, 3), 255, np.uint8))
    return lambda image: cpu_time(engine, open_document(image).page(1, reduce=False).rgb[..., ::-1])


def pdfium(path: Path) -> float:
    """The time to open a file and draw its first page."""

    def draw() -> None:
        with closing(pypdfium2.PdfDocument(path)) as document:
            document[0].render(DPI / 72)

    return cpu_time(draw)


def compare(name: str, paths: list[Path], peer: Callable[[Path], float], every: int = 1) -> tuple[float, float]:
    """Prints our times. Returns our mean and the peer's over every so many files, each timed next to the other."""
    stopwatch, ours, theirs = Stopwatch(), [], []
    for index, path in enumerate(paths):
        ours.append(1000 * cpu_time(extract_batch, [(path, Options())], stopwatch))
        if index % every == 0:
            theirs.append(1000 * peer(path))
    print(f"{len(paths)} {name}, ms: mean {np.mean(ours):.0f}, median {np.median(ours):.0f}", end=", ")
    print(f"99th percentile {np.percentile(ours, 99):.0f}")
    print("  " + ", ".join(f"{stage} {1000 * spent / len(paths):.1f}" for stage, spent in stopwatch.seconds.items()))
    return float(np.mean(ours[::every])), float(np.mean(theirs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--charts", nargs="*", default=["statista", "news", "rendered"], help="sets of single charts")
    parser.add_argument("--pages", nargs="*", default=["documents"], help="sets of PDF pages")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth chart")
    parser.add_argument("--peer", type=int, default=10, metavar="N", help="time RapidOCR on every Nth of those")
    args = parser.parse_args()
    one_thread()
    start_engine(warm=True)
    if charts := args.charts and find_charts(args.folder, args.charts, args.every):
        ours, theirs = compare("charts", charts, stock_ocr(), args.peer)
        print(f"  {theirs / ours:.1f} times as fast as stock RapidOCR ({ours:.0f} against {theirs:.0f} ms)")
    pages = [path for path in args.pages and find_charts(args.folder, args.pages) if path.suffix == ".pdf"]
    empty = [path for path in pages if json.loads(path.with_suffix(".json").read_bytes())["kind"] == "none"]
    for name, paths in {"with charts": [path for path in pages if path not in empty], "with none": empty}.items():
        if paths:
            ours, theirs = compare(f"pages {name}", paths, pdfium)
            print(f"  {ours / theirs:.1f} times PDFium's drawing at {DPI} dpi ({theirs:.0f} ms)")


if __name__ == "__main__":
    main()
