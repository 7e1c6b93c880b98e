#!/usr/bin/env python3
"""Measure `cronx scan` beside a text search, and print Markdown tables.

Usage: tests/bench/scan.py build/static/cronx [TREE...]

Each TREE is a real repository. Made-up trees of up to 500,000 files then show how the time grows; they
take 2 GB in TMPDIR. It needs ripgrep.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from runner import print_table

ROUNDS = 7
SIZES = (5_000, 50_000, 500_000)
ENDINGS = ("ts", "py", "java", "json", "yaml", "go", "md", "c", "html", "png")
FILLER = "value = compute(first, second)  # an ordinary line of code\n" * 60
MANIFEST = "apiVersion: batch/v1\nkind: CronJob\nspec:\n  schedule: 0 3 * * *\n"


def seconds(command: list[str | Path]) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def compare(cronx: Path, tree: Path, name: str) -> list[str]:
    scan: list[str | Path] = [cronx, "scan", tree]
    search: list[str | Path] = ["rg", "--hidden", "-il", "cron|schedule", tree]
    files = subprocess.run(["rg", "--hidden", "--files", tree], capture_output=True, check=True).stdout.count(b"\n")
    seconds(search)  # This brings the files into memory.
    rounds = [(seconds(scan), seconds(search)) for _ in range(ROUNDS)]
    ours, theirs = (statistics.median(column) for column in zip(*rounds))
    ratio = statistics.median(peer / own for own, peer in rounds)
    return [name, f"{files:,}", f"{ours * 1000:.0f}", f"{theirs * 1000:.0f}", f"{ratio:.1f}", f"{ours * 1e6 / files:.1f}"]


def add_files(tree: Path, first: int, end: int) -> None:
    """Twenty files go in each folder, and one in a thousand has a schedule."""
    for number in range(first, end):
        folder = tree / str(number // 2000) / str(number // 20)
        folder.mkdir(parents=True, exist_ok=True)
        if number % 1000 == 0:
            (folder / f"{number}.yaml").write_text(MANIFEST)
        else:
            (folder / f"{number}.{ENDINGS[number % len(ENDINGS)]}").write_text(FILLER)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cronx", type=Path, help="an optimised build")
    parser.add_argument("trees", type=Path, nargs="*")
    arguments = parser.parse_args()
    cronx = arguments.cronx.resolve()

    rows = [compare(cronx, tree, tree.name) for tree in arguments.trees]
    with tempfile.TemporaryDirectory(prefix="cronx-bench-") as folder:
        for first, end in zip((0, *SIZES), SIZES):
            add_files(Path(folder), first, end)
            rows.append(compare(cronx, Path(folder), "made up"))
    print_table(["tree", "files", "cronx, ms", "ripgrep, ms", "ratio", "cronx, µs a file"], rows)


if __name__ == "__main__":
    main()
