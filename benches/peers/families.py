#!/usr/bin/env python3
"""Times life-cli against bgolly under the other rule families, and prints a table."""

import sys
from pathlib import Path

import programs

BOSCO, WIDE = "R5,C0,M1,S34..58,B34..45,NM", "R10,C0,M1,S123..212,B123..170,NM"
TRIES = 3


def random_start(size: str, rule: str) -> Path:
    file = programs.WORK / "family.rle"
    programs.life_cli("convert", "--random", size, "--rule", rule, "-o", file).check_returncode()
    return file


def row(name: str, file: Path, generations: int, algorithm: str) -> None:
    ours = min((programs.ours(file, generations) for _ in range(TRIES)), key=lambda run: run.seconds)
    theirs = min((programs.bgolly(file, generations, algorithm) for _ in range(TRIES)), key=lambda run: run.seconds)
    if ours.population != theirs.population:
        sys.exit(f"{name}: {ours.population} against {theirs.population}")
    lead = theirs.seconds / ours.seconds
    print(f"| {name} | {generations:,} | {ours.seconds:.3f} | {theirs.seconds:.3f} | {lead:.1f}x |", flush=True)


def main() -> None:
    programs.prepare()
    print("| Start | Generations | Ours (s) | bgolly | Lead |\n|---|--:|--:|--:|--:|")
    row("`345/2/4`, 512x512 on the plane", random_start("512x512", "345/2/4:P0,0"), 300, "Generations")
    for rule in BOSCO, WIDE:
        start = random_start("1024x1024", f"{rule}:T1024,1024")
        row(f"`{rule}`, 1024x1024 torus", start, 300, "Larger than Life")
    for name, generations in ("WireWorld/primes.mc", 2**20), ("Loops/Langtons-Loops.rle", 10_000):
        row(name, programs.PATTERNS / name, generations, "RuleLoader")
    row("Loops/Evoloop.rle", programs.PATTERNS / "Loops/Evoloop.rle", 5000, "RuleLoader")


if __name__ == "__main__":
    main()
