#!/usr/bin/env python3
"""Times life-cli against bgolly's QuickLife on other rules, from a random 1024x1024 start on the plane."""

import argparse
import sys

import programs

RULES = ["B36/S23", "B2/S34H", "B3/S2-i34q", "B2-a/S12", "B2n3/S23-q", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"]
RULES += ["B3-jknr4ity5ijk6i8/S23-a4city6c7c", "B2-ak3aj4aeq5aci6cn78/S1e2-a3ejnq4ainty5ceijr6-e78"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", default=RULES)
    parser.add_argument("--generations", type=int, default=1000)
    parser.add_argument("--repeats", type=int, default=9, help="the best of this many runs counts")
    arguments = parser.parse_args()
    programs.prepare()
    print("| Rule | Ours (s) | bgolly | Lead |")
    print("|---|--:|--:|--:|")
    for rule in arguments.rules:
        file = programs.random_start(rule)
        pairs = [
            (programs.ours(file, arguments.generations), programs.bgolly(file, arguments.generations, "QuickLife"))
            for _ in range(arguments.repeats)
        ]
        if len({run.population for pair in pairs for run in pair}) != 1:
            sys.exit(f"{rule}: the populations differ: {pairs[0]}")
        ours, golly = (min(run.seconds for run in runs) for runs in zip(*pairs, strict=True))
        print(f"| {rule} | {ours:.3f} | {golly:.3f} | {golly / ours:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
