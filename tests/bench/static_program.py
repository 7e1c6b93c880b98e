#!/usr/bin/env python3
"""Time the static program beside snooze and an empty static program, measure its memory, and print Markdown tables.

    ./setup.sh dist && tests/bench/static_program.py build

It needs cc, and Debian's snooze.
"""
import argparse
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from speed import NEW_YORK, figure, process, race, table

ROUNDS = 2000


def resident_megabytes(cronx: Path, expression: str, seconds: float) -> float:
    with subprocess.Popen([cronx, "run", expression, "--tz", NEW_YORK, "--", "true"], stderr=subprocess.DEVNULL) as runner:
        time.sleep(seconds)
        status = Path(f"/proc/{runner.pid}/status").read_text()
        runner.terminate()
    return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=Path)
    build = parser.parse_args().build.resolve()
    programs = {"cronx": build / "static/cronx", "the dynamic cronx": build / "cronx"}
    os.environ["TZ"] = NEW_YORK  # snooze has no option for a zone.

    with tempfile.TemporaryDirectory() as scratch:
        empty = Path(scratch) / "empty"
        subprocess.run(["cc", "-O2", "-static", "-x", "c", "-o", empty, "-"], input=b"int main(void) {}", check=True)
        floor = {"empty static program": process(empty)}
        table("whole process, ms")
        listing = {name: process(path, "next", "0 6 * * *", "--tz", NEW_YORK) for name, path in programs.items()}
        race("`next --tz`", listing | {"snooze": process("snooze", "-n", "-H6", "-M0")} | floor, ROUNDS)
        race("`explain`", {name: process(path, "explain", "*/10 * * * *") for name, path in programs.items()} | floor, ROUNDS)

    print("\n| MB | file | resident before the first run | after several runs |\n|---|--:|--:|--:|")
    for name, path in programs.items():
        sizes = [path.stat().st_size / 1e6, resident_megabytes(path, "0 0 29 2 *", 2), resident_megabytes(path, "*/2 * * * * *", 9)]
        print(f"| {name} | {' | '.join(map(figure, sizes))} |")


if __name__ == "__main__":
    main()
