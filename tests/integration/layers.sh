#!/bin/sh
# Dependencies run one way: a folder uses only those above it in docs/architecture.md, and no files
# form a circle.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

# shellcheck disable=SC2016 # the backquotes are Markdown's
sed -n 's/^| `src\/\([a-z0-9]*\)` .*/\1/p' "$IOT_SRC/docs/architecture.md" >order
is "the manual lists every folder" "$(sort order)" "$(cd "$IOT_SRC/src" && printf '%s\n' */ | tr -d /)"

: >allowed
while read -r folder; do
    echo "$folder" >>allowed
    [ "$folder" != python ] || continue # it has no C
    is "src/$folder includes nothing from further down" \
        "$(find "$IOT_SRC/src/$folder" -name '*.[ch]' -exec cat {} + |
            sed -n -e 's/^#include "\([a-z0-9]*\)\/.*/\1/p' -e "s/^#include.*/$folder/p" |
            sort -u | outside allowed)" none

    # The public headers would let one part of the core call a later one unseen.
    set --
    for source in "$IOT_SRC/src/$folder"/*.c; do
        object=$IOT_BUILD/src/$folder/.libs/libiot_core_la-$(basename "$source" .c).o
        [ ! -f "$object" ] || set -- "$@" "$object"
    done
    if [ $# -eq 0 ] || ! have nm; then continue; fi
    nm --defined-only -g "$@" | awk 'NF == 3 { print $3 }' >>defined
    is "and calls nothing from there" \
        "$(nm -u "$@" | awk '$2 ~ /^iot/ { print $2 }' | sort -u | outside defined)" none
done <order

for path in "$IOT_SRC"/src/preload/*/; do
    folder=$(basename "$path")
    printf '%s\n' bind libc "$folder" >allowed
    # MPI-IO's functions are rows of MPI's table.
    [ "$folder" != mpiio ] || echo mpi >>allowed
    is "src/preload/$folder includes no other back end" \
        "$(cat "$path"*.[ch] | sed -n 's/^#include "preload\/\([a-z0-9]*\)\/.*/\1/p' | outside allowed)" none
done

# circles reads pairs of words, and prints those that lead back to themselves, or "none".
circles() {
    tee "$IOT_SCRATCH/pairs" | tsort 2>&1 >/dev/null | grep . || { [ -s "$IOT_SCRATCH/pairs" ] && echo none; }
}

is "no file includes one that leads back to it or its header" \
    "$(cd "$IOT_SRC/src" && grep -r --include='*.[ch]' '^#include "' -- * |
        sed 's/[.][ch]:#include "/ /; s/[.]h".*//' | circles)" none
for library in libiot_core libiotimes_openpmd libiotimes_preload_hdf5 libiotimes_preload_libc libiotimes_preload_mpi; do
    find "$IOT_BUILD/src" -path "*/.libs/${library}_la-*.o" >objects
    if [ ! -s objects ] || ! have nm; then continue; fi
    xargs nm -gA <objects | awk '$NF ~ /^iot/ { sub(/:.*/, "", $1); print $NF, $1 >($2 == "U" ? "uses" : "defines") }'
    sort -o uses uses && sort -o defines defines
    is "no file of $library calls one that calls it" "$(join uses defines | cut -d ' ' -f 2,3 | circles)" none
done
done_testing
