#!/usr/bin/env python3
"""Spreads a life-cli soup search over a Dask cluster.

Each task runs one range of soups, and its results are merged into --out as they arrive.
The same command resumes a search that was stopped. Flags after `--` go to `life-cli soup`.
"""

# Before Dask 2025.11, `Future[str]` cannot be evaluated.
from __future__ import annotations

import argparse
import json
import logging
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path

from distributed import Client, Future, KilledWorker, LocalCluster, as_completed
from distributed.comm import CommClosedError

RETRIES = 2
# Enough to keep every worker busy, without filling the scheduler with a long search's tasks.
TASKS_IN_FLIGHT = 4096
# The lines of search.txt that are no settings.
RESULT_LINES = ("range ", "longest ", "shortest ", "object ", "grows ", "unknown ")


def life_cli(program: str, *arguments: str | Path) -> str:
    try:
        ran = subprocess.run([program, *arguments], capture_output=True, text=True, check=False)
    except OSError as error:
        raise RuntimeError(f"error: cannot run {program}: {error.strerror}; see --life-cli") from None
    if ran.returncode != 0:
        raise RuntimeError(ran.stderr.strip() or f"error: {program} ended with code {ran.returncode}")
    return ran.stdout


def run_part(program: str, settings: Sequence[str], blank: str, start: int, count: int) -> str:
    """Runs on a worker. The results travel as text, so no file system needs to be shared.

    It goes on from `blank`, the search with no results, and so counts as that search's version does.
    """
    with tempfile.TemporaryDirectory(prefix="life-soup-") as folder:
        (Path(folder) / "search.txt").write_text(blank, encoding="utf-8")
        life_cli(program, "soup", *settings, f"--start={start}", f"--count={count}", "--threads=1", "--out", folder)
        return (Path(folder) / "search.txt").read_text(encoding="utf-8")


def parts(wanted: range, done: Sequence[Sequence[int]], size: int) -> Iterator[tuple[int, int]]:
    """The start and count of each task. `done` holds the first and last soup of each finished range."""
    position = wanted.start
    for first, last in [*done, (wanted.stop, wanted.stop)]:
        end = min(first, wanted.stop)
        yield from ((start, min(size, end - start)) for start in range(position, end, size))
        position = max(position, last + 1)


@contextmanager
def connect(scheduler: str | None, workers: int | None) -> Iterator[Client]:
    # Dask logs a traceback for each attempt to reach a scheduler that has gone.
    for handler in logging.getLogger("distributed").handlers:
        handler.addFilter(lambda record: record.exc_info is None)
    with ExitStack() as stack:
        # Without a host, Dask probes a public address to learn its own.
        cluster = scheduler or stack.enter_context(
            LocalCluster(host="127.0.0.1", n_workers=workers, threads_per_worker=1, dashboard_address=None)
        )
        client: Client = stack.enter_context(Client(cluster))
        try:
            yield client
        except Exception as error:
            # What is raised depends on the call that was under way, and on Dask's version.
            if isinstance(error, CancelledError | CommClosedError) or client.status != "running":
                raise RuntimeError(
                    "error: the scheduler was lost; the same command goes on from what is saved"
                ) from None
            raise


def search(options: argparse.Namespace) -> None:
    program, out, settings = options.life_cli, options.out, [f"--seed={options.seed}", *options.settings]
    if options.symmetry:
        settings.append(f"--symmetry={options.symmetry}")
    # An empty run checks the settings, also against those of the results that are there.
    saved = json.loads(life_cli(program, "soup", *settings, "--count=0", "--json", "--out", out))
    lines = (out / "search.txt").read_text(encoding="utf-8").splitlines(keepends=True)
    blank = "".join(line for line in lines if not line.startswith(RESULT_LINES))
    tasks = parts(range(options.start, options.start + options.count), saved["ranges"], options.chunk)
    with ExitStack() as stack:
        client = stack.enter_context(connect(options.scheduler, options.workers))
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="life-soup-")))

        def submit(most: int) -> list[Future[str]]:
            chosen = islice(tasks, most)
            return [client.submit(run_part, program, settings, blank, *task, retries=RETRIES) for task in chosen]

        running = as_completed(submit(TASKS_IN_FLIGHT))
        for finished in running.batches():
            files = [scratch / f"{index}.txt" for index in range(len(finished))]
            for file, future in zip(files, finished, strict=True):
                file.write_text(future.result(), encoding="utf-8")
                future.release()
            merged = json.loads(life_cli(program, "merge", "--json", "--out", out, "--", out, *files))
            print(f"{merged['soups']} soups are saved", file=sys.stderr)
            running.update(submit(len(finished)))


def whole_number(text: str) -> int:
    mantissa, _, exponent = text.lower().replace(",", "").partition("e")
    if "-" in text:
        raise ValueError(text)
    return int(int(mantissa) * 10 ** int(exponent or 0))


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", required=True, metavar="ROOT", help="the root that the soups are made from")
    parser.add_argument("--count", required=True, type=whole_number, metavar="N", help="how many soups to run")
    parser.add_argument("--symmetry", metavar="NAME", help="Catagolue's name for it, such as D8_1 (default: C1)")
    parser.add_argument("--start", default=0, type=whole_number, metavar="I", help="the first soup (default: 0)")
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler (default: a local cluster)")
    parser.add_argument("--workers", type=whole_number, metavar="N", help="local workers (default: one a core)")
    parser.add_argument("--chunk", default=50_000, type=whole_number, metavar="N", help="soups a task (default: 50000)")
    parser.add_argument("--life-cli", default="life-cli", metavar="PATH", help="the program, here and on the workers")
    parser.add_argument("--json", action="store_true", help="print the results as a JSON object")
    parser.add_argument("settings", nargs="*", metavar="-- FLAG", help="such as: -- --rule B36/S23")
    options = parser.parse_args(arguments)
    if 0 in (options.chunk, options.workers):
        parser.error("--chunk and --workers are at least 1")
    return options


def main(arguments: Sequence[str]) -> int:
    options = parse(arguments)
    try:
        search(options)
        print(life_cli(options.life_cli, "merge", *["--json"] * options.json, "--", options.out), end="")
    except RuntimeError as error:
        print(error, file=sys.stderr)
        return 1
    except (OSError, KilledWorker) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("interrupted; the same command goes on from what is saved", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
