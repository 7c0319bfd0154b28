"""Times the page of the traces in this folder, for page.sh. The argument is the iotimes command."""

import os
import subprocess
import sys
import time

from browser import Browser


def row(what, work, rounds, limit_ms):
    """Other work on the machine only ever adds time, so the quickest round counts."""
    times = []
    for _ in range(rounds):
        start = time.monotonic()
        work()
        times.append(1000 * (time.monotonic() - start))
    met = min(times) <= limit_ms
    print(f"{what:34} {min(times):6.0f} ms  (at most {limit_ms:5}) {'ok' if met else 'MISSED'}", flush=True)
    return met


results = [
    row(
        "making the page",
        lambda: subprocess.run([sys.argv[1], "timeline", ".", "-o", "page.html"], check=True),
        1,
        30000,
    )
]
with Browser() as page:
    results.append(row("opening it", lambda: page.open("page.html"), 3, 3000))
    results.append(row("a frame of the whole run", lambda: page.value("draw()"), 10, 100))
    page.press("n")
    results.append(row("a frame of one dump", lambda: page.value("draw()"), 10, 16))
    intervals = page.value("run.count")
print(f"{intervals:,} intervals in {os.path.getsize('page.html') / 1e6:.1f} MB")
sys.exit(0 if all(results) and intervals > 900000 and not page.errors else 1)
