"""How well charts that score 0.95 survive JPEG and reduction: python -m benchmarks.steadiness FOLDER."""

import argparse
import io
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

import unchart
from benchmarks import score
from benchmarks.charts import find_charts, load_scorer, one_thread
from unchart.intake import open_document

GOOD = 0.95


def saved(picture: Image.Image, form: str, **settings: int) -> bytes:
    picture.save(file := io.BytesIO(), form, **settings)
    return file.getvalue()


CHANGES: dict[str, Callable[[Image.Image], bytes]] = {
    "as a JPEG of quality 75": lambda picture: saved(picture, "JPEG", quality=75),
    "at three quarters of their size": lambda picture: saved(
        picture.resize([round(0.75 * side) for side in picture.size], Image.Resampling.LANCZOS), "PNG", compress_level=1
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sets", nargs="+", help="only these subfolders")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth chart")
    parser.add_argument("--scorer", type=load_scorer, default=score, help="a collection's own, as a Python file")
    args, rows = parser.parse_args(), []
    one_thread()

    def scored(source: Path | bytes, truth: Path) -> float:
        [outcome] = unchart.extract_many([source])
        answer = outcome.model_dump(mode="json") if isinstance(outcome, unchart.Result) else {}
        return args.scorer.score_image(truth, answer).score or 0.0

    for path in find_charts(args.folder, args.sets, args.every):
        truth = path.with_suffix(".json")
        by_pixel = json.loads(truth.read_bytes()).get("x", {}).get("scale") == "pixel"
        if not by_pixel and scored(path, truth) >= GOOD:
            picture = Image.fromarray(open_document(path).page(1, reduce=False).rgb)
            rows.append([scored(change(picture), truth) for change in CHANGES.values()])
    for name, mean in zip(CHANGES, np.mean(rows, axis=0), strict=True):
        print(f"{len(rows)} charts {name}: {mean:.3f}")


if __name__ == "__main__":
    main()
