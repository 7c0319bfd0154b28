# shellcheck shell=sh
# What the tests of the Python module share with those of an installation.

# A library with a sanitizer cannot be loaded into a Python without one.
have_module() {
    have python && ! have sanitizer
}

# reach_module IOTIMES does what its `info` says.
reach_module() {
    eval "$("$1" info | grep '^ *export PYTHONPATH=')"
    export PYTHONDONTWRITEBYTECODE=1 PYTHONIOENCODING=utf-8 PYTHONUTF8=1
}

# find_python MODULES sets $python to one that has those and mpi4py, $mpi4py to the path of that, and
# $launcher to the launcher of its MPI.
find_python() {
    for python in $IOT_H5PY_PYTHONS "$IOT_PYTHON" /usr/bin/python3; do
        found=$("$python" -c "import mpi4py; mpi4py.rc.initialize = False; import $1
from mpi4py import MPI; print(MPI.get_vendor()[0].lower().replace(' ', ''), MPI.__file__)" 2>/dev/null) || continue
        mpi4py=${found#* }
        launcher=$IOT_MPIEXEC
        shares_mpi && return
        for launcher in "mpiexec.${found%% *}" "${python%/*}/mpiexec"; do
            case $python:$launcher in /usr/bin/*:mpiexec.* | *:/*) have "$launcher" && return ;; esac
        done
    done
    false
}

mpi_library_of() {
    ldd "$1" 2>/dev/null | awk '$1 ~ /^libmpi/ { print $1; exit }'
}

# Whether that mpi4py has this build's MPI.
shares_mpi() {
    have mpi && [ "$(mpi_library_of "$mpi4py")" = "$(mpi_library_of "$IOT_BUILD/.libs/libiotimes-mpi.so")" ]
}

# reported EXPRESSION [PATH] prints it, with `report` for that of the latest run.
reported() {
    "$IOT_PYTHON" -c "import iotimes, sys; report = iotimes.report(*sys.argv[1:]); print($1)" ${2:+"$2"}
}

# check_python_example EXAMPLE IOTIMES
# shellcheck disable=SC2154 # run sets status and stderr
check_python_example() {
    if ! have_module || ! find_python h5py; then
        skip "the Python example" "needs a Python with mpi4py and h5py, and no sanitizer"
        return
    fi
    reach_module "$2"
    rm -rf iotimes-out
    IOT_MPIEXEC=$launcher run mpi_run 2 "$python" "$1"
    is "the Python example runs without a warning" "$status $stderr" "0 "
    if ! have tracer; then
        is "and records nothing" "$(existing état.1.h5) $(existing iotimes-out)" "état.1.h5 none"
        return
    fi
    figures='report["summary_ranks"], report["dumps"], report["read_bytes"],
        *sorted("%s=%d" % (row["name"], row["bytes"]) for row in report["names"] if row["kind"] == "field")'
    is "its names and sizes arrive whole" "$(reported "$figures")" "2 5 0 ε=10737418240 ρ=6400000"
    is "its files are apart" "$(reported '*sorted(row["pattern"] for row in report["files"])')" \
        "milieu.#.h5 plot.#.#.h5 état.#.h5"
    IOT_MPIEXEC=$launcher run mpi_run 2 "$2" run --apis hdf5 "$python" "$1"
    # A build without MPI rightly says so.
    if have mpi; then told=0; else told=1; fi
    is "under iotimes run it restarts, and nothing counts twice" "$status $(warnings) $(reported "$figures")" \
        "0 $told 2 4 1600000 ρ=6400000"
    like "and HDF5's calls lie beneath its phases" "$(cat iotimes-out/latest/summary.csv)" '^api,ρ,hdf5 write,8,6400000,2,'
}
