#!/usr/bin/env python3
"""Times life-cli against bgolly and lifelib on the unbounded plane, and checks the populations.

Times are whole processes. Each peer runs the engines that can finish a row in reasonable time, on
its one thread, and its best counts. Name parts of file names to run only those rows.
"""

import argparse
import gzip
import math
import statistics
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import programs
from programs import Run

# The file, the generations, and whether engines without hashing and with it are worth trying.
ROWS = [
    ("lidka-predecessor.rle", 30_000, True, True),
    ("iwona.rle", 30_000, True, True),
    ("random-1024.rle", 20_000, True, False),
    ("rake-breeder.rle", 10_000, True, True),
    ("Turing-Machine-3-state.rle", 20_000, True, True),
    ("metapixel-galaxy.mc.gz", 2**20, False, True),
    ("metacatacryst.mc", 2**28, False, True),
    ("gotts-dots.mc", 2**36, False, True),
    ("hexadecimal.mc.gz", 2**20, False, True),
    ("demonoid-c512-hashlife-friendly.mc.gz", 2**20, False, True),
]
# The generations for some well-known machines, if they are in the folder.
MACHINES = {
    "gemini": [2**14, 2**18],
    "caterpillar": [2**8],
    "waterbear": [2**12],
    "pi": [2**32],
    "0hd-demonoid-p438852": [2**16, 2**19],
}
TOO_SLOW = Run(math.inf, math.nan, -1)


def stem(file: Path) -> str:
    return file.name.split(".")[0]


def readable(file: Path) -> Path:
    """A file that every program reads: lifelib takes neither gzip nor a position."""
    if file.suffix != ".gz":
        return file
    plain = programs.WORK / file.stem
    plain.write_bytes(gzip.decompress(file.read_bytes()))
    return plain


def find(name: str) -> Path:
    return programs.random_start("B3/S23") if name.startswith("random") else next(programs.PATTERNS.rglob(name))


def attempt(contender: Callable[[], Run]) -> Run:
    try:
        return contender()
    except subprocess.CalledProcessError as error:
        if not programs.was_killed(error):
            raise
        return TOO_SLOW


def fastest(contenders: list[Callable[[], Run]], repeats: int) -> Run:
    """Only an engine that is near the lead is run again."""
    runs = [attempt(contender) for contender in contenders]
    lead = min(run.seconds for run in runs)
    near = [contender for contender, run in zip(contenders, runs, strict=True) if run.seconds < 1.5 * lead]
    runs += [attempt(contender) for contender in near for _ in range(repeats - 1)]
    if len({run.population for run in runs if run is not TOO_SLOW}) > 1:
        sys.exit(f"one program's engines disagree: {runs}")
    return min(runs, key=lambda run: run.seconds)


def race(file: Path, generations: int, kinds: tuple[bool, bool, bool], options: argparse.Namespace) -> float:
    """Prints a row, and returns how many times faster we are than the best peer."""
    file = readable(file)

    def best(program: Callable[..., Run], engines: list[str], **choices: int) -> Run:
        tried = [engine for engine, wanted in zip(engines, kinds, strict=False) if wanted]
        contenders = [partial(program, file, generations, engine, limit=options.limit, **choices) for engine in tried]
        return fastest(list(contenders), options.repeats)

    auto = fastest([partial(programs.ours, file, generations, threads=options.threads)], options.repeats)
    chosen = best(programs.ours, ["tiled", "hashlife", "streamlife"], threads=options.threads)
    golly = best(programs.bgolly, ["QuickLife", "HashLife"])
    lifelib = best(programs.lifelib, ["tiles", "hashlife", "streamlife"])
    expected = [(chosen, auto.population), (golly, auto.population)]
    expected.append((lifelib, auto.population % programs.LIFELIB_MODULUS))
    if any(run is not TOO_SLOW and run.population != population for run, population in expected):
        sys.exit(f"{file.name}: the populations differ: {auto} {chosen} {golly} {lifelib}")
    ratio = min(golly.seconds, lifelib.seconds, options.limit) / auto.seconds
    shown = f"2^{generations.bit_length() - 1}" if generations.bit_count() == 1 else f"{generations:,}"
    times = [f"over {options.limit:g}" if run is TOO_SLOW else f"{run.seconds:.3f}" for run in (auto, golly, lifelib)]
    print(
        f"| {stem(file)} | {shown} | {' | '.join(times)} | {ratio:.1f}x "
        f"| {auto.seconds / chosen.seconds:.2f} | {auto.megabytes:.0f} / {golly.megabytes:.0f} |",
        flush=True,
    )
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--repeats", type=int, default=3, help="the best of this many runs counts")
    parser.add_argument("--folder", type=Path, help="run this folder's B3/S23 patterns, also on StreamLife")
    parser.add_argument("--generations", type=int, default=2**14, help="for its patterns that have no number here")
    parser.add_argument("--threads", type=int, default=1, help="ours; 0 is one for each core")
    parser.add_argument("--limit", type=float, default=60, help="the most seconds for an engine's run")
    options = parser.parse_args()
    programs.prepare()
    programs.build_lifelib()
    if options.folder:
        rows = [
            (file, generations, (False, True, True))
            for file in sorted(options.folder.iterdir())
            if file.suffix in programs.SUFFIXES
            for generations in MACHINES.get(stem(file), [options.generations])
        ]
    else:
        rows = [(find(name), generations, (plain, hashed, False)) for name, generations, plain, hashed in ROWS]
    print("| Pattern | Generations | Ours (s) | bgolly | lifelib | Lead | auto / our best | MB, ours / bgolly |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    ratios = [
        race(file, generations, kinds, options)
        for file, generations, kinds in rows
        if any(part in file.name for part in options.names or [""])
    ]
    print(f"\nGeometric mean of the lead: {statistics.geometric_mean(ratios):.1f}x")


if __name__ == "__main__":
    main()
