#!/usr/bin/env python3
"""Times life-cli against bgolly and lifelib on the unbounded plane, and checks the populations.

Times are whole processes on one thread. Each peer runs the engines that can finish a row in
reasonable time, and its best counts. Name parts of file names to run only those rows.
"""

import argparse
import gzip
import statistics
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


def find(name: str) -> Path:
    """A file that every program reads: lifelib takes neither gzip nor a position."""
    if name.startswith("random"):
        return programs.random_start("B3/S23")
    file = next(programs.PATTERNS.rglob(name))
    if file.suffix != ".gz":
        return file
    plain = programs.WORK / name.removesuffix(".gz")
    plain.write_bytes(gzip.decompress(file.read_bytes()))
    return plain


def fastest(contenders: list[Callable[[], Run]], repeats: int) -> Run:
    """Only an engine that is near the lead is run again."""
    runs = [contender() for contender in contenders]
    lead = min(run.seconds for run in runs)
    near = [contender for contender, run in zip(contenders, runs, strict=True) if run.seconds < 1.5 * lead]
    runs += [contender() for contender in near for _ in range(repeats - 1)]
    if len({run.population for run in runs}) != 1:
        sys.exit(f"one program's engines disagree: {runs}")
    return min(runs, key=lambda run: run.seconds)


def race(name: str, generations: int, kinds: tuple[bool, bool], repeats: int) -> float:
    """Prints a row, and returns how many times faster we are than the better peer."""
    file = find(name)

    def best(program: Callable[[Path, int, str], Run], engines: tuple[str, str]) -> Run:
        tried = [engine for engine, wanted in zip(engines, kinds, strict=True) if wanted]
        return fastest([partial(program, file, generations, engine) for engine in tried], repeats)

    auto = fastest([partial(programs.ours, file, generations)], repeats)
    chosen = best(programs.ours, ("tiled", "hashlife"))
    golly = best(programs.bgolly, ("QuickLife", "HashLife"))
    lifelib = best(programs.lifelib, ("tiles", "hashlife"))
    population = auto.population
    if (chosen.population, golly.population, lifelib.population) != (
        population,
        population,
        population % programs.LIFELIB_MODULUS,
    ):
        sys.exit(f"{name}: the populations differ: {auto} {chosen} {golly} {lifelib}")
    ratio = min(golly.seconds, lifelib.seconds) / auto.seconds
    shown = f"2^{generations.bit_length() - 1}" if generations.bit_count() == 1 else f"{generations:,}"
    print(
        f"| {name.split('.')[0]} | {shown} | {auto.seconds:.3f} | {golly.seconds:.3f} | {lifelib.seconds:.3f} "
        f"| {ratio:.1f}x | {auto.seconds / chosen.seconds:.2f} | {auto.megabytes:.0f} / {golly.megabytes:.0f} |",
        flush=True,
    )
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--repeats", type=int, default=3, help="the best of this many runs counts")
    arguments = parser.parse_args()
    programs.prepare()
    programs.build_lifelib()
    print("| Pattern | Generations | Ours (s) | bgolly | lifelib | Lead | auto / our best | MB, ours / bgolly |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    ratios = [
        race(name, generations, (plain, hashed), arguments.repeats)
        for name, generations, plain, hashed in ROWS
        if not arguments.names or any(part in name for part in arguments.names)
    ]
    print(f"\nGeometric mean of the lead: {statistics.geometric_mean(ratios):.1f}x")


if __name__ == "__main__":
    main()
