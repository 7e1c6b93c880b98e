"""Answers questions about croniter. See compare.py for the protocol."""
import sys
from datetime import datetime
from zoneinfo import ZoneInfo

from croniter import CroniterBadDateError, croniter


def answer(question: str) -> str:
    expression, zone, after, count = question.split("\t")
    if not croniter.is_valid(expression):
        return "refused"
    schedule = croniter(expression, datetime.fromtimestamp(int(after), ZoneInfo(zone)))
    times: list[int] = []
    try:
        while len(times) < int(count):
            times.append(int(schedule.get_next(float)))
    except CroniterBadDateError:
        pass  # It raises this when it finds no time within 50 years.
    return " ".join(map(str, times))


for line in sys.stdin:
    print(answer(line))
