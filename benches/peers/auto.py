#!/usr/bin/env python3
"""Times `auto` against each of our engines on all of Golly's patterns, and checks the populations.

It prints the patterns on which `auto` is furthest behind. Name parts of paths to run only those.
"""

import argparse
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import programs
from programs import Run

ENGINES = ["tiled", "hashlife", "streamlife", "dense", "sparse"]
# A shorter run says more about the start of a process than about an engine.
LEAST_SECONDS = 0.05


@dataclass(frozen=True)
class Row:
    name: str
    auto: float
    engine: str
    best: float

    @property
    def ratio(self) -> float:
        return self.auto / self.best


def attempt(file: Path, engine: str, limit: float, options: argparse.Namespace) -> Run | None:
    """None if the engine cannot run the file, or takes more seconds than the limit."""
    try:
        return programs.ours(file, options.generations, engine, options.threads, limit)
    except subprocess.CalledProcessError:
        return None


def measure(file: Path, options: argparse.Namespace) -> Row | None:
    auto = attempt(file, "auto", options.limit, options)
    if auto is not None and auto.seconds < LEAST_SECONDS:
        return None
    seconds, populations = {"auto": options.limit}, set()
    for engine in ["auto", *ENGINES]:
        for _ in range(options.repeats):
            lead = min(seconds.values()) if engine != "auto" else options.limit
            run = attempt(file, engine, min(1.5 * lead, options.limit), options)
            if run is None:
                break
            seconds[engine] = min(run.seconds, seconds.get(engine, run.seconds))
            populations.add(run.population)
    if len(populations) > 1:
        sys.exit(f"{file}: the populations differ: {populations}")
    engine = min(seconds, key=lambda engine: seconds[engine])
    return Row(file.name, seconds["auto"], engine, seconds[engine]) if populations else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--generations", type=int, default=30_000)
    parser.add_argument("--threads", type=int, default=0, help="0 is one for each core")
    parser.add_argument("--repeats", type=int, default=2, help="the best of this many runs counts")
    parser.add_argument("--limit", type=float, default=3, help="the most seconds for a run")
    parser.add_argument("--rows", type=int, default=15, help="how many to print")
    options = parser.parse_args()
    programs.prepare()
    files = [
        file
        for file in sorted(programs.PATTERNS.rglob("*"))
        if file.suffix in programs.SUFFIXES and any(part in str(file) for part in options.names or [""])
    ]
    rows = sorted(filter(None, (measure(file, options) for file in files)), key=lambda row: -row.ratio)
    print("| Pattern | auto (s) | Best engine | Its time | Ratio |\n|---|--:|---|--:|--:|")
    for row in rows[: options.rows]:
        print(f"| {row.name} | {row.auto:.3f} | {row.engine} | {row.best:.3f} | {row.ratio:.2f} |")
    mean = statistics.geometric_mean(row.ratio for row in rows)
    print(f"\n{len(rows)} of {len(files)} patterns take over {LEAST_SECONDS} s. The geometric mean is {mean:.2f}.")


if __name__ == "__main__":
    main()
