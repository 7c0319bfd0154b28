#!/bin/sh
# Work that uses every corner of libc goes under `iotimes run` as without it: this
# project's build, and parts of Python's own test suite.
# shellcheck source=tests/files/lib.sh
. "$(dirname "$0")/lib.sh"
need IOT_LARGE
have sanitizer && skip_all "these programs have no sanitizer"

# verdicts prints those of Python's tests that have not passed, or "none". Some must have run.
verdicts() {
    echo "$stdout" | grep -Eq '^Ran [1-9][0-9]* tests' || return
    echo "$stdout" | grep -E '^(FAIL|ERROR): |^Fatal|^Tests result: [^S]' | sort | grep . || echo none
}

# The suite takes the lowest free number for a bad descriptor, which any second thread may open.
suite='from test.libregrtest import main
from test.support import os_helper
os_helper.make_bad_fd = lambda: 900
main()'

# python_suite BYTES ARGUMENT... writes so much at least. Only if a test fails does it have to run
# without iotimes too.
python_suite() {
    bytes=$1
    shift
    TMPDIR=$PWD traced /usr/bin/python3 -B -c "$suite" -v "$@" </dev/null
    got="$status $(verdicts)" expected="0 none"
    diag "$(echo "$stdout" | awk '/^Ran [0-9]+ tests/ { n += $2 } END { print n + 0 }') tests ran"
    if [ "$got" != "$expected" ]; then
        TMPDIR=$PWD run /usr/bin/python3 -B -c "$suite" -v "$@" </dev/null
        expected="$status $(answer verdicts || echo 'a suite that runs')"
    fi
    is "Python's $1 and what follows it go as without iotimes" "$got" "$expected"
    at_least "and their files are seen" "$(total job,,output bytes)" "$bytes"
}

if /usr/bin/python3 -B -c 'import test.test_fileio' 2>/dev/null; then
    # What is left out mostly sleeps.
    python_suite 1000000 test_io test_fileio test_os test_posix test_shutil test_tempfile test_mmap test_fcntl \
        test_pty --ignore '*SignalsTest*' --ignore '*daemon_threads*'
    python_suite 100 test_subprocess --match POSIXProcessTestCase --ignore '*_dead' --ignore '*kill*' \
        --ignore '*terminate*' --ignore '*send_signal*'
else
    skip "Python's tests go as without it" "needs the test suite of /usr/bin/python3"
fi

# configure refuses a source tree that is configured itself, so it gets a view without the signs.
afresh
mkdir source
for file in "$IOT_SRC"/*; do
    case $file in */config.status | */config.cache) ;; *) ln -s "$file" source/ ;; esac
done
unset MAKEFLAGS MAKELEVEL MFLAGS
export CONFIG_SHELL=/bin/sh CCACHE_DISABLE=1

mkdir build
cd build || exit 1
traced ../source/configure -q CC="$IOT_CC" CFLAGS=-O0 --enable-io-times --disable-static \
    --disable-fortran --without-mpi --without-cuda --without-nvtx
is "configure runs" "$(told) $(runs)" "0 1"
set -- src/core/version.lo tools/iotimes.awk tools/info
traced make -s -j2 "$@"
is "and so does make" "$(told) $(runs)" "0 1"
at_least "whose files are seen" "$(total job,,output bytes)" "$(size tools/info)"
built=$(cksum "$@")
make -s clean >/dev/null
run make -s -j2 "$@"
is "and are the same as without it" "$status $(cksum "$@")" "0 $built"

traced make -s -j2
is "the whole build runs" "$(told) $(runs)" "0 1"
rm -rf iotimes-out
run tools/iotimes run "$programs/dumps" numbered
is "and what it has built works" "$(told) $(total job,,output calls bytes)" "0 4 400000"
done_testing
