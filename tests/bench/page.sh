#!/bin/sh
# The timeline's page with a million events: making it, opening it, and a frame.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
need chromium python3

for rank in 0 1 2 3; do
    awk -v rank="$rank" -v size=4 -v dumps=5435 -v slices=4 -f "$IOT_SRC/tests/report/generate.awk" >"trace.$rank.txt"
done
PYTHONPATH=$IOT_SRC/tests/report python3 -B "$IOT_SRC/tests/bench/page.py" "${IOT_COMMAND:-$IOT_BUILD/tools/iotimes}"
