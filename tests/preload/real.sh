#!/bin/sh
# Programs that others built: WarpX, h5py, mpi4py, and a job on another MPI than this build's.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/lib.sh"
need_modules
have sanitizer && skip_all "these programs have no sanitizer"

reader=
for python in $IOT_H5PY_PYTHONS; do
    if ! version=$("$python" -c 'import h5py; print(h5py.version.hdf5_version)' 2>/dev/null); then
        skip "h5py is traced" "needs h5py in $python"
        continue
    fi
    reader=$python
    traced "$python" -B "$IOT_SRC/tests/preload/write.py"
    is "h5py on HDF5 $version: every dataset has its name and bytes" "$(told) $(moved flush)" "0 (unnamed) 24
/copy 800
/texts 8
/x/y 840
/z 80
E 1600
e 160"
    is "also in its openPMD iteration" "$(written | grep -E 'field|species')" "100 field E x 800
100 species e id 80
200 field E x 800
200 species e id 80"
    is "and what it reads" "$(moved read)" "/texts 3"
    is "every file that it writes is closed" "$(events | grep -c '^Closing file')" 4
    like "by h5py's own HDF5" "$(cat $latest/run.json)" "\"hdf5\": \"$version\""
done

if have "$IOT_WARPX" && have samples && [ -n "$reader" ]; then
    OMP_NUM_THREADS=1 traced "$IOT_WARPX" "$IOT_SAMPLES/warpx-3d.inputs"
    is "WarpX dumps iterations 0, 2 and 4" "$(told) $(dumps iteration)" "0 0,2,4"
    is "of E, B, rho and electrons, beside two plain files" "$(moved flush | cut -d ' ' -f 1 | xargs)" \
        "B E diags/d/paraview.pmd electrons rho warpx_used_inputs"
    {
        "$reader" -B "$IOT_SRC/tests/preload/held.py" diags/d/*.h5
        stat -c '0 file %n 0 %s' warpx_used_inputs
        # Each dump makes this anew.
        for round in 0 1 2; do stat -c "$round file %n 0 %s" diags/d/paraview.pmd; done
    } | sort >held
    is "each component has the bytes that the files hold" "$(written)" "$(cat held)"
    like "and so has the run" "$(cat $latest/run.json)" \
        "\"bytes\": $(awk '{ bytes += $5 } END { print bytes }' held),"
else
    skip "WarpX is traced" "needs WarpX, its input and h5py"
fi

# Debian installs the two families side by side.
if [ "$IOT_MPI_FAMILY" = openmpi ]; then other=mpich; else other=openmpi; fi
# shellcheck disable=SC2046 # a list of flags
if have mpi && have "mpiexec.$other" && have "mpicc.$other" && pkg-config --exists "hdf5-$other" &&
    "mpicc.$other" -o parallel "$IOT_SRC/tests/preload/parallel.c" $(pkg-config --cflags --libs "hdf5-$other"); then
    IOT_MPIEXEC=mpiexec.$other traced_job 2 sh -c './parallel; true'
    is "a job on $other has one run, with every rank's MPI time" \
        "$(told) $(runs) $(total run,,total ranks) $(total mpi,total,total ranks)" "0 1 2 2"
    is "and its HDF5 trace" "$(events | grep -c 'flush: 80 bytes') $(events | grep -c '^Not collective: type')" "2 2"
    [ "$IOT_N" = 1 ] || is "from every rank" "$(events 1 | grep -c 'flush: 80 bytes')" 2
else
    skip "a job on another MPI gets the HDF5 trace" "needs $other and its HDF5"
fi

script='from mpi4py import MPI
assert MPI.COMM_WORLD.allreduce(1) == 2
MPI.COMM_WORLD.Barrier()
print("ours" if "libiotimes-mpi" in open("/proc/self/maps").read() else "other")'
for python in $IOT_H5PY_PYTHONS; do
    vendor=$("$python" -c 'import mpi4py; mpi4py.rc.initialize = False
from mpi4py import MPI; print(MPI.get_vendor()[0].lower().replace(" ", ""))' 2>/dev/null) || continue
    if ! have mpi || ! have "mpiexec.$vendor"; then continue; fi
    IOT_MPIEXEC=mpiexec.$vendor traced_job 2 "$python" -c "$script"
    if [ "$vendor" = "$IOT_MPI_FAMILY" ]; then
        is "mpi4py on this MPI is timed" "$(told) $(total mpi,barrier,total calls ranks)" "0 2 2"
    else
        is "mpi4py on another MPI runs, without ours being loaded" "$status $(echo "$stdout" | tr -d '\n')" "0 otherother"
    fi
done
done_testing
