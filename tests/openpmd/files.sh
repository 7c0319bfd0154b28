#!/bin/sh
# What becomes of the files that a dump finds: partial ones of other jobs, and the one it replaces.
# shellcheck source=tests/openpmd/lib.sh
. "$(dirname "$0")/lib.sh"

umask 022
name=simData_000000.h5

small_dump() {
    run mpi_run 2 "$dump" --cells 2x2x2 --particles 1 --iterations 1 --verify --output "$@"
}

listing() {
    echo "$status $(find "$1" -mindepth 1 | sort | xargs)"
}

small_dump modes
is "a new file follows the umask" "$status $(stat -c %a modes/$name)" "0 644"
for mode in 600 664; do
    chmod $mode modes/$name
    small_dump modes
    is "a replaced file keeps the mode $mode" "$status $(stat -c %a modes/$name)" "0 $mode"
done
if chown 1:1 modes/$name 2>/dev/null; then
    small_dump modes
    is "and its owner and group" "$status $(stat -c %u:%g modes/$name)" "0 1:1"
else
    skip "and its owner and group" "needs root"
fi
if have setfacl && setfacl -m u:2:rw,g::- modes/$name 2>/dev/null; then
    before=$(getfacl modes/$name)
    small_dump modes
    is "and its access list" "$status $(getfacl modes/$name)" "0 $before"
else
    skip "and its access list" "needs setfacl"
fi

mkdir links far
ln -s ../far/hop links/$name
ln -s "$PWD/far/real.h5" far/hop
small_dump links
is "links that lead to no file yet are written through" \
    "$status $(stat -c %F links/$name far/hop far/real.h5 | xargs)" \
    "0 symbolic link symbolic link regular file"
echo old >far/real.h5
chmod 640 far/real.h5
small_dump links
is "the file behind them is replaced, with its mode" \
    "$(listing far) $(stat -c %a far/real.h5) $(head -c 4 far/real.h5 | tail -c 3)" \
    "0 far/hop far/real.h5 640 HDF"
mkfifo far/pipe
ln -sf ../far/pipe links/$name
small_dump links
like "only a regular file is replaced" "$(complaint)" '^1 .*far/pipe: not a regular file$'
ln -sf $name links/$name
small_dump links
like "a loop is an error" "$(complaint)" '^1 .*Too many levels of symbolic links$'

# A job that takes minutes over its dump, stopped once it has begun on the particles.
mkdir out
echo old >out/$name
chmod 600 out/$name
mpi_run 1 sh -c 'echo $$ >pid && exec "$@"' sh "$dump" --cells 2x2x2 --particles 1000000 --slice 1 \
    --iterations 1 --output out >/dev/null 2>&1 &
partial=
while [ -z "$partial" ] && kill -0 $! 2>/dev/null; do
    sleep 0.1
    partial=$(find out -name "$name.partial-??????" -size +1000)
done
kill -STOP "$(cat pid)"
is "what replaces a private file is private from the start" "$(stat -c %a "$partial")" 600

# no_room dumps under a file-size limit, which MPI's own files stay below.
no_room() {
    run mpi_run 1 sh -c 'ulimit -f 40000 && exec "$@"' sh "$dump" --cells 2x2x2 \
        --particles 2000000 --output out
}

small_dump out
is "a live job's partial file stays" "$status $(existing "$partial")" "0 $partial"
no_room
like "a lack of space names it" "$(complaint)" "^1 .* not known to be dead: $partial \([0-9]+ bytes\)$"
kill -KILL "$(cat pid)"
wait

# To another host, the lock is not there to be seen.
lock=$(echo out/.iotimes-*)
elsewhere=out/.iotimes-other-host-${partial##*-}
mv "$lock" "$elsewhere"
touch out/1.h5.partial-v1_0_0
small_dump out
is "so does one from another host, and one without a lock" \
    "$status $(existing "$partial") $(existing out/1.h5.partial-v1_0_0)" \
    "0 $partial out/1.h5.partial-v1_0_0"
no_room
like "a lack of space names the one" "$(complaint)" "^1 .* $partial "
like "and the other" "$(complaint)" "^1 .* out/1.h5.partial-v1_0_0 "
rm out/1.h5.partial-v1_0_0
mv "$elsewhere" "$lock"
small_dump out
is "a dead job's files are removed" "$(listing out)" "0 out/$name"
done_testing
