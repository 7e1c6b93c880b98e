#!/usr/bin/env python3
"""Measure `cronx run` beside a bare timerfd loop and robfig/cron, and print Markdown tables.

Usage: tests/bench/runner.py build/cronx

It takes about three minutes and wants a quiet machine. It needs cc, redis-server, and Debian's golang-go and
golang-github-robfig-cron-dev.
"""

import argparse
import os
import signal
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

PEERS = Path(__file__).parent / "peers"
# The contenders take turns, a second each, so that they share the machine's moods and never compete.
PERIOD = 5
SAMPLES = 21
DORMANT = "0 0 0 29 2 *"


@dataclass(frozen=True)
class Child:
    """A running process, as /proc shows it."""

    pid: int
    out: Path
    err: Path

    def status(self, key: str, task: Path | None = None) -> int:
        lines = ((task or Path(f"/proc/{self.pid}")) / "status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(key + ":"))

    def tasks(self) -> list[Path]:
        return list(Path(f"/proc/{self.pid}/task").iterdir())

    def resident_mb(self) -> float:
        return self.status("VmRSS") * 1024 / 1e6

    def private_mb(self) -> float:
        """The part of resident memory that is not code or data mapped from files, which processes share."""
        return self.status("RssAnon") * 1024 / 1e6

    def wake_ups(self) -> int:
        return sum(self.status("voluntary_ctxt_switches", task) for task in self.tasks())

    def cpu_microseconds(self) -> float:
        return sum(int((task / "schedstat").read_text().split()[0]) for task in self.tasks()) / 1000

    def descriptors(self) -> int:
        return len(os.listdir(f"/proc/{self.pid}/fd"))

    def has_exited(self) -> bool:
        return os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None

    def logged(self, event: str) -> int:
        return self.err.read_text().count(f'"event":"{event}"')


class Bench(ExitStack):
    """A temporary folder, and processes that end with it."""

    def __init__(self, cronx: Path) -> None:
        super().__init__()
        self.cronx = cronx
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="cronx-bench-")))
        self.started = 0

    def start(self, *command: str | Path) -> Child:
        self.started += 1
        out, err = self.folder / f"{self.started}.out", self.folder / f"{self.started}.err"
        with out.open("w") as stdout, err.open("w") as stderr:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr)
        self.callback(process.wait)
        self.callback(process.terminate)
        return Child(process.pid, out, err)

    def run(self, *arguments: str | Path) -> Child:
        return self.start(self.cronx, "run", *arguments)

    def start_redis(self) -> Path:
        """Start a server, and return its socket."""
        socket = self.folder / "redis.sock"
        self.start("redis-server", "--port", "0", "--unixsocket", socket, "--save", "", "--dir", self.folder)
        wait_until(socket.exists)
        return socket

    def run_crontab(self, busy: int, dormant: int) -> Child:
        """Start a crontab in which `busy` jobs fire every second, and wait until it is loaded."""
        crontab = self.folder / f"crontab-{busy}-{dormant}"
        lines = [f"* * * * * * echo {n}\n" for n in range(busy)] + [f"{DORMANT} echo {n}\n" for n in range(dormant)]
        crontab.write_text("".join(lines))
        runner = self.run("--json", "-f", crontab)
        wait_until(lambda: runner.logged("schedule") == busy + dormant)
        return runner

    def build(self, source: str) -> Path:
        program = self.folder / Path(source).stem
        compiler = ["go", "build"] if source.endswith(".go") else ["cc", "-O2"]
        environment = {**os.environ, "GOPATH": "/usr/share/gocode", "GO111MODULE": "off"}
        subprocess.run([*compiler, "-o", str(program), str(PEERS / source)], check=True, env=environment)
        return program


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 30
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("a process did not get ready")
        time.sleep(0.1)


def sleep_until_lull() -> None:
    """Return near the end of a second, when that second's jobs are over."""
    time.sleep(1 - (time.time() + 0.05) % 1)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in (header, ["---"] + ["--:"] * (len(header) - 1), *rows):
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def lateness_row(name: str, child: Child) -> list[str]:
    delays = [int(line) / 1000 for line in child.out.read_text().split()]
    if len(delays) < SAMPLES - 1:
        raise RuntimeError(f"{name} ran only {len(delays)} times:\n{child.err.read_text()}")
    deciles = statistics.quantiles(delays, n=10, method="inclusive")
    return [name, f"{statistics.median(delays):.2f}", f"{deciles[0]:.2f}", f"{deciles[-1]:.2f}", str(len(delays))]


def lateness_and_idling(bench: Bench) -> None:
    stamp, bare, robfig = (bench.build(source) for source in ("stamp.c", "bare_loop.c", "robfig_runner.go"))
    socket = bench.start_redis()

    idle = {
        "cronx, one job": bench.run(DORMANT, "--", stamp),
        "cronx, one locked job": bench.run(DORMANT, "--store", f"unix://{socket}", "--", stamp),
        "cronx, 10,000 jobs": bench.run_crontab(busy=0, dormant=10_000),
        "robfig/cron, one job": bench.start(robfig, DORMANT, stamp),
    }
    turns = [f"{offset}/{PERIOD} * * * * *" for offset in range(PERIOD)]
    contenders = {
        "bare timerfd and posix_spawn": bench.start(bare, str(PERIOD), "0", stamp),
        "cronx": bench.run(turns[1], "--", stamp),
        "robfig/cron": bench.start(robfig, turns[2], stamp),
        "cronx, claiming in Redis": bench.run(turns[3], "--store", f"unix://{socket}", "--", stamp),
        "cronx, claiming in a directory": bench.run(turns[4], "--store", bench.folder / "store", "--", stamp),
    }
    time.sleep(1)
    before = {name: child.wake_ups() for name, child in idle.items()}
    time.sleep(PERIOD * SAMPLES)

    print_table(
        ["from the due second to the job's `main`, ms", "median", "10th percentile", "90th", "runs"],
        [lateness_row(name, child) for name, child in contenders.items()],
    )
    print_table(
        [f"idle for {PERIOD * SAMPLES} s", "wake-ups", "resident, MB", "of that private", "threads"],
        [
            [
                name,
                str(child.wake_ups() - before[name]),
                f"{child.resident_mb():.2f}",
                f"{child.private_mb():.2f}",
                str(len(child.tasks())),
            ]
            for name, child in idle.items()
        ],
    )


def growth(bench: Bench) -> None:
    runner = bench.run_crontab(busy=400, dormant=0)
    rows = []
    for runs in (1_000, 11_000):
        sleep_until_lull()
        while runner.logged("end") < runs:
            sleep_until_lull()
        # Paused, so that the pipes of jobs that are running are not counted.
        os.kill(runner.pid, signal.SIGUSR1)
        wait_until(lambda: runner.logged("pause") > len(rows) and runner.logged("start") == runner.logged("end"))
        rows.append([f"{runner.logged('end'):,}", f"{runner.resident_mb():.2f}", str(runner.descriptors())])
        os.kill(runner.pid, signal.SIGUSR1)
    print_table(["runs of a 400-job crontab", "resident, MB", "descriptors"], rows)


def firing_cost(bench: Bench, jobs: int) -> list[str]:
    runner = bench.run_crontab(busy=100, dormant=jobs - 100)
    time.sleep(1)
    sleep_until_lull()
    cpu, runs = runner.cpu_microseconds(), runner.logged("end")
    time.sleep(6)
    sleep_until_lull()
    return [f"{jobs:,}", f"{(runner.cpu_microseconds() - cpu) / (runner.logged('end') - runs):.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cronx", type=Path, help="an optimised build")
    cronx = parser.parse_args().cronx.resolve()

    for measure in (lateness_and_idling, growth):
        with Bench(cronx) as bench:
            measure(bench)
    rows = []
    for jobs in (100, 10_000, 100_000):
        with Bench(cronx) as bench:
            rows.append(firing_cost(bench, jobs))
    print_table(["jobs, of which 100 fire each second", "runner's CPU for each firing, µs"], rows)


if __name__ == "__main__":
    main()
