#!/usr/bin/env python3
"""Measure what locking costs a burst of jobs and a runner's start, and print Markdown tables.

Usage: tests/bench/bursts.py build/cronx

It takes about four minutes and wants a quiet machine. It needs redis-server. The directory store is
made in TMPDIR, so that decides which disk is measured.
"""

import argparse
import asyncio
import json
import statistics
import threading
import time
from datetime import datetime
from pathlib import Path

from runner import DORMANT, Bench, Child, print_table, wait_until

ROUND_TRIP = 0.05


class DistantRedis:
    """A Redis server behind a proxy that delays each direction, and counts round trips."""

    def __init__(self, bench: Bench) -> None:
        self.server = bench.start_redis()
        self.socket = bench.folder / "distant.sock"
        self.url = f"unix://{self.socket}"
        self.round_trips = 0
        self.awaits_reply = False
        threading.Thread(target=lambda: asyncio.run(self.serve()), daemon=True).start()
        wait_until(self.socket.exists)

    async def serve(self) -> None:
        async with await asyncio.start_unix_server(self.connect, self.socket) as proxy:
            await proxy.serve_forever()

    async def connect(self, from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        from_server, to_server = await asyncio.open_unix_connection(self.server)
        await asyncio.gather(
            self.forward(from_client, to_server, is_request=True),
            self.forward(from_server, to_client, is_request=False),
            return_exceptions=True,
        )

    async def forward(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter, is_request: bool) -> None:
        loop = asyncio.get_running_loop()
        while data := await source.read(1 << 20):
            self.round_trips += is_request and not self.awaits_reply
            self.awaits_reply = is_request
            loop.call_later(ROUND_TRIP / 2, sink.write, data)
        loop.call_later(ROUND_TRIP, sink.close)


def start_jobs(bench: Bench, schedule: str, jobs: int, *options: str | Path) -> Child:
    crontab = bench.folder / "crontab"
    crontab.write_text("".join(f"# cronx: name=job{n}\n{schedule} true\n" for n in range(jobs)))
    runner = bench.run("--json", "--tz", "UTC", "-f", crontab, *options)
    wait_until(lambda: runner.logged("schedule") == jobs)
    return runner


def last_start(bench: Bench, jobs: int, *options: str | Path) -> float:
    """Seconds from the time that all the jobs share until the last of them has started."""
    due = int(time.time()) + 6 + jobs // 2000
    runner = start_jobs(bench, time.strftime("%S %M %H %d %m * %Y", time.gmtime(due)), jobs, *options)
    time.sleep(max(due + jobs / 1500 - time.time(), 0))
    wait_until(runner.has_exited)
    events = [json.loads(line) for line in runner.err.read_text().splitlines()]
    starts = [datetime.fromisoformat(each["time"]).timestamp() for each in events if each["event"] == "start"]
    if len(starts) != jobs:
        raise RuntimeError(f"{len(starts)} of {jobs} jobs ran")
    return max(starts) - due


def burst_row(bench: Bench, label: str, jobs: int, store: str | Path, rounds: int) -> list[str]:
    """The two take turns, and the ratio and the difference are the medians of the rounds' own."""
    pairs = [(last_start(bench, jobs), last_start(bench, jobs, "--store", store)) for _ in range(rounds)]
    columns = zip(*((free, locked, locked - free, locked / free) for free, locked in pairs))
    return [f"{jobs:,} jobs, {label}", *(f"{statistics.median(column):.2f}" for column in columns)]


def start_up_row(bench: Bench, redis: DistantRedis, others: int) -> list[str]:
    start_jobs(bench, DORMANT, others, "--store", f"unix://{redis.server}")
    redis.round_trips = 0
    began = time.time()
    runner = bench.run("--json", DORMANT, "--name", "one", "--store", redis.url, "--", "true")
    wait_until(lambda: runner.logged("schedule") == 1)
    until_ready = redis.round_trips
    ready = datetime.fromisoformat(json.loads(runner.err.read_text().splitlines()[0])["time"]).timestamp()
    time.sleep(2)
    return [f"{others:,}", f"{ready - began:.2f}", str(until_ready), str(redis.round_trips)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cronx", type=Path, help="an optimised build")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()

    with Bench(arguments.cronx.resolve()) as bench:
        redis = DistantRedis(bench)
        print_table(
            ["seconds until the last has started", "unlocked", "locked", "difference", "ratio"],
            [
                burst_row(bench, "Redis 50 ms away", 2_000, redis.url, arguments.rounds),
                burst_row(bench, "a directory", 10_000, bench.folder / "store", arguments.rounds),
            ],
        )
        print_table(
            ["other records", "seconds until ready", "round trips until then", "in all"],
            [start_up_row(bench, redis, 10_000)],
        )


if __name__ == "__main__":
    main()
