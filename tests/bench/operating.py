#!/usr/bin/env python3
"""Measure what it costs a runner to be watched, and print Markdown tables.

Usage: tests/bench/operating.py build/static/cronx

It takes about two minutes and wants a quiet machine. It needs cc.
"""

import argparse
import json
import random
import socket
import statistics
import subprocess
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from runner import DORMANT, SAMPLES, Bench, Child, lateness_row, print_table, wait_until

PERIOD = 3
JOBS = 10_000
ROUNDS = 30


class Monitor(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


def start_monitor() -> str:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Monitor)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/check"


def port_of(runner: Child) -> int:
    wait_until(lambda: runner.logged("schedule") > 0)
    return int(json.loads(runner.err.read_text().partition("\n")[0])["address"].rpartition(":")[2])


def scrape(port: int) -> int:
    """Return the size of the page."""
    buffer = bytearray(1 << 20)
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(b"GET /metrics HTTP/1.1\r\n\r\n")
        return sum(iter(lambda: connection.recv_into(buffer), 0))


def keep_scraping(port: int, stop: threading.Event) -> None:
    """Scrape ten times a second, at moments that have nothing to do with the jobs' times."""
    due = time.monotonic()
    while not stop.wait(max(0, due - time.monotonic())):
        scrape(port)
        due += random.uniform(0.05, 0.15)


def timing_row(name: str, action: Callable[[], object]) -> list[str]:
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        action()
        times.append((time.perf_counter() - start) * 1000)
    return [name, f"{statistics.median(times):.1f}", f"{max(times):.1f}"]


def measure(bench: Bench) -> None:
    stamp, bare = bench.build("stamp.c"), bench.build("bare_loop.c")
    (bench.folder / "env").write_text("TOKEN=secret\n")
    everything: list[str | Path] = ["--json", "--raw", "--listen", "0", "--ping", start_monitor(), "--ping-output"]
    everything += ["--cwd", bench.folder, "--env-file", bench.folder / "env", "--on-failure", "true"]
    crontab = bench.folder / "crontab"
    # With the stamp as its shell, a crontab's job starts one program, as the others do.
    crontab.write_text(f"{DORMANT} true\n" * (JOBS - 1) + f"SHELL={stamp}\n2/{PERIOD} * * * * * stamp\n")

    idle = bench.run(DORMANT, "--now", *everything, "--", stamp)
    large = bench.run("-f", crontab, *everything)
    small = bench.run(f"1/{PERIOD} * * * * *", *everything, "--", stamp)
    contenders = {
        "bare timerfd and posix_spawn": bench.start(bare, str(PERIOD), "0", stamp),
        "cronx, one job": small,
        f"cronx, {JOBS:,} jobs": large,
    }

    def list_jobs(runner: Child, *flags: str) -> None:
        subprocess.run([bench.cronx, "jobs", "--pid", str(runner.pid), *flags], stdout=subprocess.DEVNULL, check=True)

    scrape(port_of(idle))
    list_jobs(idle)
    stop = threading.Event()
    scrapers = [threading.Thread(target=keep_scraping, args=(port_of(each), stop)) for each in (small, large)]
    for scraper in scrapers:
        scraper.start()
    time.sleep(1)
    before = idle.wake_ups()
    time.sleep(PERIOD * SAMPLES)
    stop.set()
    for scraper in scrapers:
        scraper.join()

    print_table(
        ["lateness while scraped ten times a second, ms", "median", "10th percentile", "90th", "runs"],
        [lateness_row(name, child) for name, child in contenders.items()],
    )
    print_table(
        [f"idle for {PERIOD * SAMPLES} s, after a run, a scrape and a listing", "wake-ups", "resident, MB", "threads"],
        [["cronx", str(idle.wake_ups() - before), f"{idle.resident_mb():.2f}", str(len(idle.tasks()))]],
    )
    port = port_of(large)
    print_table(
        [f"{JOBS:,} jobs, ms", "median", "slowest"],
        [
            timing_row("cronx jobs", lambda: list_jobs(large)),
            timing_row("cronx jobs --json", lambda: list_jobs(large, "--json")),
            timing_row(f"a scrape, of {scrape(port) / 1e6:.1f} MB", lambda: scrape(port)),
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cronx", type=Path, help="an optimised build")
    with Bench(parser.parse_args().cronx.resolve()) as bench:
        measure(bench)


if __name__ == "__main__":
    main()
