#!/bin/sh
# Runs scale.c, which prints its own results. Make would start a compiled test last, and it is long.
# shellcheck source=tests/faults/lib.sh
. "$(dirname "$0")/lib.sh"
need IOT_LARGE

with IOT_TIMEOUT=600 start scale
