#!/usr/bin/env python3
"""Checks life-cli's results against bgolly's: on random boards, and on all of Golly's patterns."""

import collections
import gzip
import itertools
import json
import re
import sys
from pathlib import Path

import programs

BOARDS = ["P1,1", "P65,63", "P318,188", "T2,3", "T64,64", "T257,70", "T30+7,20", "T30,20-3"]
BOARDS += ["K30*,21", "K31,20*", "K30*+1,20", "K30,20*+1", "C31,20", "S33", "P0,0"]
RULES = ["B3/S23", "B3678/S34678", "B2/S", "B1/S012V", "B2/S34H", "B3/S2-i34q", "B2ek3-ajny4ajqr5a/S02ack3ackny4aq5y"]
RULES += ["B017/S01", "B0123478/S34678", "B02/S1V", "MAPAAD//w", "MAPFgFoF2gXgH5oF4B+gH4A6A"]
RULES += ["MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAw"]
# What life-cli may refuse, in its own words.
REFUSALS = ["Generations rule", "Larger than Life rule", "unknown rule", "one infinite side", "zip archive", "MCell"]


def runs(text: str) -> str:
    """An RLE file's data."""
    return "".join(line for line in text.splitlines() if not line.startswith(("#", "x")))


def check_random_boards() -> list[str]:
    start, theirs = programs.WORK / "start.rle", programs.WORK / "theirs.rle"
    failures = []
    for seed, (board, rule) in enumerate(itertools.product(BOARDS, RULES)):
        sides = [side if side != "0" else "40" for side in re.findall(r"(?<![-+\d])\d+", board)]
        size = f"{sides[0]}x{sides[-1]}"
        options = ["--random", size, "--seed", str(seed), "--rule", f"{rule}:{board}"]
        programs.life_cli("convert", *options, "-o", start).check_returncode()
        programs.bgolly(start, 37, "QuickLife", "-o", theirs)
        if runs(programs.life_cli("step", start, "-n", "37").stdout) != runs(theirs.read_text()):
            failures.append(f"{rule}:{board}")
    print(f"{len(BOARDS) * len(RULES)} random boards compared cell by cell")
    return failures


def flattened(text: str) -> Path:
    """A LifeHistory file as plain Life, made without life-cli."""
    head, header, data = re.split(r"^(x *=.*)$", text, maxsplit=1, flags=re.MULTILINE)
    data = re.sub(r"^#.*$", "", data, flags=re.MULTILINE).translate(str.maketrans(".ABCDEF", "bobobob"))
    file = programs.WORK / "flattened.rle"
    file.write_text(head + header.replace("LifeHistory", "B3/S23") + data)
    return file


def check_collection() -> list[str]:
    tally: collections.Counter[str] = collections.Counter()
    failures = []
    for file in sorted(programs.PATTERNS.rglob("*")):
        if not file.is_file() or file.suffix in (".lua", ".py", ".txt"):
            continue
        result = programs.life_cli("step", file, "-n", "100", "--json")
        if result.returncode != 0:
            reason = next((reason for reason in REFUSALS if reason in result.stderr), None)
            tally[f"refused: {reason}"] += 1
            if reason is None or result.returncode != 1:
                failures.append(f"{file.name}: {result.stderr}")
            continue
        ours = json.loads(result.stdout)
        data = file.read_bytes()
        text = (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).decode("latin-1")
        is_history = re.search(r"^x *=.*LifeHistory", text, re.MULTILINE) is not None
        algorithm = "HashLife" if text.startswith("[M2]") else "QuickLife"
        source = flattened(text) if is_history else file
        theirs = programs.bgolly(source, int(ours["generation"]), algorithm, "-i", "100")
        tally["LifeHistory" if is_history else "two-state"] += 1
        if int(ours["population"]) != theirs.population:
            failures.append(f"{file.name}: {ours['population']} against {theirs.population}")
    print("Golly's patterns:", ", ".join(f"{count} {kind}" for kind, count in tally.items()))
    return failures


def main() -> None:
    programs.prepare()
    failures = check_random_boards() + check_collection()
    if failures:
        sys.exit("These differ:\n" + "\n".join(failures))


if __name__ == "__main__":
    main()
