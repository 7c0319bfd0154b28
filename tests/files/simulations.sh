#!/bin/sh
# Simulations that write no HDF5, as others built them: LAMMPS and WarpX.
# shellcheck source=tests/files/lib.sh
. "$(dirname "$0")/lib.sh"
have sanitizer && skip_all "these programs have no sanitizer"
export OMP_NUM_THREADS=1

# timer COLUMN prints the seconds of LAMMPS's Output timer: 3 on its quickest rank, 7 on its slowest.
timer() {
    awk -v column="$1" '/^Output +\|/ { print $column }' log.lammps
}

# figures WHAT puts the job's figures into the test's log.
figures() {
    diag "$1: dumps, bytes and seconds of output $(total job,,output calls bytes mean_s);\
 program $(total job,,program mean_s); read $(total job,,read bytes mean_s)"
}

lammps() {
    traced_job 2 "$IOT_LAMMPS" -in "$sources/melt.lmp" -var mode "$1" -screen none
    figures "$1, Output timer $(timer 3) to $(timer 7)"
}

# Debian's LAMMPS has Open MPI, whichever MPI this build has.
lammps_launcher() {
    if ldd "$(command -v "$IOT_LAMMPS")" | grep -q 'libmpi\.so\.40'; then
        command -v mpiexec.openmpi
    else
        command -v mpiexec.mpich
    fi
}

if have "$IOT_LAMMPS" && IOT_MPIEXEC=$(lammps_launcher); then
    for mode in text gz mpiio restart; do
        lammps $mode
        is "LAMMPS in mode $mode makes a dump of each file" "$(told) $(dumps name phase)" \
            "0 $(printf "melt.#.$mode whole%.0s\n" melt.*.$mode | paste -s -d , -)"
        within "with the files' bytes" "$(total job,,output bytes)" "$(size melt.*.$mode)" 1
        within "which are stored once" "$(sum api '.*' '(posix|stdio) write' bytes)" "$(size melt.*.$mode)" 1
        unlike "and nothing is amiss" "$(findings)" 'unseen|failed|incomplete'
        case $mode in
        text)
            seconds=$(sum job '' 'output|program' mean_s)
            at_least "output and the program's time inside dumps are most of its Output timer" \
                "$seconds" "$(timer 3 | awk '{ print 0.7 * $1 }')"
            below "and little more" "$seconds" "$(timer 7 | awk '{ print 1.3 * $1 }')"
            ;;
        mpiio)
            within "its bytes are MPI-IO's" "$(sum api 'melt.*' 'mpi-io write' bytes)" "$(size melt.*.mpiio)" 1
            ;;
        esac
    done
    lammps read
    is "its restart makes no dump" "$(told) $(total job,,output calls)" "0 0"
    within "and reads the file" "$(total job,,read bytes)" "$(size melt.20.restart)" 1
    within "under its pattern" "$(sum file 'melt.#.restart' read bytes)" "$(size melt.20.restart)" 1
else
    skip "LAMMPS is traced" "needs LAMMPS and its launcher"
fi

# held PATH... prints the bytes of all files there.
held() {
    find "$@" -type f -exec cat {} + | wc -c
}

if have "$IOT_WARPX"; then
    afresh
    traced "$IOT_WARPX" "$sources/plasma.warpx"
    figures WarpX
    is "WarpX's five plotfiles and two checkpoints are two streams" "$(told) $(dumps stream)" "0 0,0,1,0,0,1,0"
    is "with the files' bytes" "$(total job,,output bytes)" "$(held diags warpx_used_inputs)"
    within "a plotfile has those of its folder" "$(total dump bytes | sed -n 2p)" "$(held diags/plot*2)" 1
    within "and so has a checkpoint" "$(total dump bytes | sed -n 3p)" "$(held diags/save*3)" 1
    unlike "and nothing is amiss" "$(findings)" 'unseen|failed|incomplete'

    mv diags/save*3 saved
    rm -r diags
    traced "$IOT_WARPX" "$sources/plasma.warpx" amr.restart=saved
    figures "its restart"
    within "its restart reads the checkpoint" "$(total job,,read bytes)" "$(held saved)" 1
    is "and writes the last three plotfiles and a checkpoint" "$(told) $(total job,,output calls bytes)" \
        "0 4 $(held diags warpx_used_inputs)"
else
    skip "WarpX is traced" "needs WarpX"
fi
done_testing
