#!/bin/sh
# More than 2 GiB on one rank. It takes a while and 7 GiB of disk, so it runs only on request.
# shellcheck source=tests/openpmd/lib.sh
. "$(dirname "$0")/lib.sh"
need IOT_LARGE

IOT_TIMEOUT=${IOT_TIMEOUT:-900}
relay large 2 large
done_testing
