"""Score cleaning on pairs of dirty and clean pages, against dividing by a closing, and time a 40-megapixel scan.

python -m benchmarks.clean PAGES_FOLDER      (which holds dirty/ and clean/)
"""

import argparse
import io
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from benchmarks.cluster import seconds
from unchart.arrays import Rgb
from unchart.intake import open_document
from unchart.page import Page
from unchart.restore import clean, restore

SCAN = (7300, 5480)


def by_closing(page: Page) -> Rgb:
    paper = cv2.morphologyEx(page.rgb, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    return np.asarray(cv2.divide(page.rgb, paper, scale=255), np.uint8)


METHODS: dict[str, Callable[[Page], Rgb]] = {
    "untouched": lambda page: page.rgb,
    "divided by a 5x5 closing": by_closing,
    "unchart": lambda page: clean(page).rgb,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path)
    folder = parser.parse_args().pages
    cv2.setNumThreads(1)
    names = sorted(path.name for path in (folder / "dirty").iterdir())
    dirty, wanted = ([open_document(folder / part / name).page(1) for name in names] for part in ("dirty", "clean"))
    megapixels = sum(page.rgb.size for page in dirty) / 3e6
    clean(dirty[0])
    for name, method in METHODS.items():
        start = time.process_time()
        cleaned = [method(page) for page in dirty]
        taken = time.process_time() - start
        errors = np.concatenate([(a / 255 - b.rgb / 255).ravel() for a, b in zip(cleaned, wanted, strict=True)])
        print(f"{name:26} RMSE {np.sqrt(np.mean(errors**2)):.4f}  {taken / megapixels * 1000:5.0f} ms a megapixel")
    Image.fromarray(dirty[0].rgb).resize(SCAN).save(file := io.BytesIO(), "JPEG", quality=85)
    peer = seconds(lambda: Image.open(io.BytesIO(file.getvalue())).load(), 1)
    ours = seconds(lambda: restore(open_document(file.getvalue()).page(1), "on"), 1)
    print(f"A 40-megapixel JPEG, decoded and restored: {ours:.2f} s, {ours / peer:.1f} times Pillow's full decode.")


if __name__ == "__main__":
    main()
