"""Draw training charts with real programs: `python -m training.programs`."""

import argparse
import json
from pathlib import Path

from PIL import Image

from training.programs.catalogue import PROGRAMS, drawn
from training.programs.store import FOLDER, save

BATCH = 50  # charts to a run of a program
FIRST_SEED = 3_000_000  # measurements use the seeds below it


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*PROGRAMS, "windows"], help="programs; all by default")
    parser.add_argument("--count", type=int, default=500, help="to add for each program")
    parser.add_argument("--out", type=Path, default=FOLDER)
    parser.add_argument("--bench", action="store_true", help="write plain charts, as pictures with truth files")
    options = parser.parse_args()
    for name in options.names:
        folder, kept = options.out / name, 0
        folder.mkdir(parents=True, exist_ok=True)
        known = [int(file.stem) + 1 for file in folder.glob("*.pickle")]
        first = 0 if options.bench else max([FIRST_SEED, *known])
        for start in range(first, first + options.count, BATCH):
            for seed, stored in drawn(name, range(start, min(start + BATCH, first + options.count)), options.bench):
                kept += 1
                if not options.bench:
                    save(folder / f"{seed}.pickle", stored)
                elif len(stored.chart.labels.areas) == 1:
                    Image.fromarray(stored.chart.image).save(folder / f"{name}-{seed}.png")
                    (folder / f"{name}-{seed}.json").write_text(json.dumps(stored.chart.truth))
        print(f"{name}: {kept} of {options.count}", flush=True)


if __name__ == "__main__":
    main()
