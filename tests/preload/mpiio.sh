#!/bin/sh
# MPI-IO gives files, bytes, dumps, hints and aggregators, under the build's MPI and any other that
# is installed beside it.
# shellcheck source=tests/preload/lib.sh
. "$(dirname "$0")/lib.sh"
need mpi tracer
need_modules

independent='plain at shared i i_at i_shared'
collective='all at_all ordered split_all split_at_all split_ordered'

# job ARGUMENT... runs mpiio.c on two ranks.
job() {
    rm -f ./*.bin
    traced_job 2 "$program" "$@"
}

# rows KIND PHASE prints the name, calls and bytes of the .bin files' rows.
rows() {
    awk -F , -v kind="$1" -v phase="$2" '$1 == kind && $2 ~ /\.bin$/ && $3 == phase { print $2, $4, $5 }' \
        "$latest/summary.csv" | sort
}

# each FIGURES FORM... prints what `rows` should.
each() {
    each_figures=$1
    shift
    printf "%s.bin $each_figures\n" "$@" | sort
}

# facts PREFIX prints the rows of the dumps' pattern that start with that, or "none".
facts() {
    tr -d '"' <"$latest/summary.csv" | sed -n "s/^files,dump\.#\.bin,\($1.*=[^,]*\(,[1-9][0-9]*\)*\),.*/\1/p" |
        sort | paste -s -d ' ' - | sed 's/^$/none/'
}

# layers NAME prints the name's rows of MPI's two APIs, with their calls.
layers() {
    awk -F , -v name="$1" '$1 == "api" && $2 == name && $3 ~ /^mpi/ { print $3, $4 }' "$latest/summary.csv" |
        sort | paste -s -d , -
}

# shellcheck disable=SC2086 # lists of forms
check_forms() {
    shared=$collective
    # Open MPI's ROMIO lacks these two, and crashes.
    [ "$io" = romio ] || shared="$shared i_all i_at_all"
    alone=$independent
    if [ "$(mpi_run 1 "$program" version)" -ge 4 ]; then
        alone="$alone $(printf '%s_c ' $alone)"
        shared="$shared $(printf '%s_c ' $shared)"
    fi
    job forms $alone $shared
    is "$io: every form works as before" "$(told)" 0
    is "$io: each write has its file and bytes" "$(rows file flush)" "$(each '2 40000' $alone $shared)"
    is "$io: and so has each read" "$(rows file read)" "$(each '2 40000' $alone $shared)"
    is "$io: the collective forms are told apart" "$(rows files collective)" "$(each '4 80000' $shared)"
    is "$io: a rank that stores its own is no aggregator" "$(told) $(grep -c '^files,ordered.bin,.*aggregators' $latest/summary.csv)" "0 0"

    job short
    is "$io: a read ends with its file" "$(told) $(rows file read)" "0 short.bin 4 2008"

    # Past the file's end OMPIO never finishes, and Open MPI's ROMIO reports all that was asked for.
    size=200 read=200
    [ "$io" != mpich ] || size=2000 read=1002
    job endings $size
    is "$io: every wait and test ends a read, with statuses or without" "$(told) $(rows file read | xargs)" \
        "0 one.bin 32 3200 other.bin 32 $((32 * read))"
}

check_dumps() {
    # ROMIO grants one aggregator for each node. OMPIO's own choice for two ranks aggregates nothing.
    if [ "$io" = ompio ]; then
        OMPI_MCA_fcoll=vulcan job dumps 1
    else
        job dumps 2 ufs:
    fi
    is "$io: each file is a dump" "$(told) $(dumps bytes)" "0 40000,40000,40000"
    is "$io: what was stored is what was written" "$(total 'api,dump.#.bin,posix write' bytes)" 120000
    is "$io: each call is one layer" "$(layers 'dump.#.bin')" \
        "mpi-io close 6,mpi-io define 6,mpi-io meta 1,mpi-io open 6,mpi-io sync 6,mpi-io write 6"
    is "$io: and counts once as MPI time" "$(total mpi,file,total calls) $(total mpi-in-flush,file,total calls)" "31 6"
    is "$io: MPI's own files are left out" \
        "$(awk -F , '$1 == "files" && $3 == "output" && $5 > 0 { print $2 }' "$latest/summary.csv")" 'dump.#.bin'
    like "$io: the trace has a write's bytes from its start" "$(events | grep -A 1 'flush: ' | xargs)" \
        '^(Component 0 flush: 20000 bytes Back in the program( -- )?){3}$'
    is "$io: one rank has aggregated" "$(facts aggregators)" aggregators=0
    if [ "$io" = mpich ]; then
        is "$io: the hints are those in force" "$(facts hint: | sed 's/hint://g; s/_type=[A-Z]\{1,\}$/_type/; s/romio_//g')" \
            "cb_buffer_size=1048576 cb_nodes=1 cb_read=automatic cb_write=automatic ds_read=automatic ds_write=disable filesystem_type"
    else
        is "$io: hints that are only repeated are not shown" "$(facts hint:)" none
    fi

    [ "$io" != ompio ] || return
    job gaps
    is "$io: sieving stores more than a rank's own, and makes no aggregator" \
        "$(told) $(total 'api,gaps.bin,posix write' bytes) $(grep -c aggregators $latest/summary.csv)" "0 79992 0"
}

check_failures() {
    job mistakes
    is "$io: bad arguments are MPI's to refuse, and move nothing" \
        "$(told) $(total file,mistakes.bin,flush bytes) $(events | grep -c '^Failed')" "0 40000 4"
    job failures
    is "$io: a file that cannot be made and a write without room have failed" \
        "$(told) $(total job,,output bytes) $(events | grep -c '^Failed')" "0 0 2"
}

check_fortran() {
    traced_job 2 "$fortran"
    is "$io: Fortran's three bindings give their bytes" "$(told) $(rows file flush; rows file read)" \
        "0 $(each '4 80000' header module modern; each '2 800' header module modern)"
    is "$io: and count once" \
        "$(total mpi,file,total calls) $(total mpi,wait,total calls) $(total mpi-in-flush,total,total calls)" "30 6 18"
    is "$io: as one layer" "$(layers header.bin; layers module.bin; layers modern.bin)" \
        "$(printf 'mpi-io close 2,mpi-io open 2,mpi-io read 2,mpi-io write 4\n%.0s' 1 2 3)"
}

# Only MPICH's nonblocking collective write waits for the other ranks.
check_waits() {
    job waits
    is "a request's bytes count once" "$(told) $(rows file flush | xargs)" "0 late.bin 2 40000 mixed.bin 2 40000"
    at_least "the wait for it is its file's time" "$(total file,late.bin,flush max_s)" 0.2
    is "but not a wait that is for a message too" \
        "$(total mpi,wait,total calls) $(total mpi-in-flush,wait,total calls)" "4 2"
    job polls
    is "a request may be tested until it ends" "$(told) $(rows files collective)" "0 polled.bin 2 40000"
    below "and that does not fill the trace" "$(events | grep -c .)" 400
}

# check FAMILY runs $program and $fortran under each of that MPI's implementations.
check() {
    case $1 in
    openmpi) implementations='ompio romio' ;;
    *) implementations=mpich ;;
    esac
    for io in $implementations; do
        export OMPI_MCA_io=ompio
        [ "$io" != romio ] || OMPI_MCA_io=^ompio
        check_forms
        check_dumps
        check_failures
        [ "$io" != mpich ] || check_waits
        if [ -x "$fortran" ]; then
            check_fortran
        else
            skip "$io: Fortran" "needs MPI's Fortran modules"
        fi
    done
    unset OMPI_MCA_io
}

program=$programs/mpiio
fortran=$programs/mpiio-fortran
case $IOT_MPI_FAMILY in
mpich | openmpi) check "$IOT_MPI_FAMILY" ;;
*) skip_all "needs MPICH or Open MPI" ;;
esac

job uncounted
is "MPI_Pcontrol stops MPI time, and not the file's" \
    "$(told) $(total mpi,file,total calls) $(rows file flush)" "0 4 quiet.bin 2 40000"
traced_job 2 --apis posix "$program" dumps 1
is "without mpi-io among the APIs, POSIX has the bytes and MPI its time" \
    "$(told) $(total 'file,dump.#.bin,flush' bytes) $(total mpi,file,total calls) $(grep -c ',mpi-io ' $latest/summary.csv)" \
    "0 120000 31 0"

if have hdf5; then
    traced_job 3 "$programs/parallel"
    is "beneath HDF5 the bytes are the dataset's" \
        "$(told) $(total job,,output bytes) $(total 'api,/exact,mpi-io write' bytes) $(total 'api,/exact,posix write' bytes)" \
        "0 720 480 480"
    like "and the file's collective calls are known" "$(cat $latest/summary.csv)" '^files,.*\.h5,collective,[1-9]'
fi

if have sanitizer; then
    done_testing
    exit
fi

# shellcheck disable=SC2086 # a list of flags
compile tool.so mpiio-tool.c -shared -fPIC $IOT_MPI_CFLAGS
LD_PRELOAD=$PWD/tool.so job forms at
is "another tool sees a write, which counts once" \
    "$(told) $(echo "$stdout" | grep -c 'tool: write') $(total 'api,at.bin,mpi-io write' calls bytes)" "0 2 2 40000"

compile libstrange.so mpiio-strange.c -shared -fPIC -DLIBRARY
compile strange mpiio-strange.c -L. -lstrange "-Wl,-rpath,$PWD"
traced ./strange
is "an unknown MPI is only timed, and its file is seen beneath it" \
    "$(told) $(total mpi,file,total calls) $(rows file flush) $(grep -c ',mpi-io ' $latest/summary.csv)" \
    "0 3 strange.bin 1 100000 0"

for family in mpich openmpi; do
    [ $family != "$IOT_MPI_FAMILY" ] || continue
    program=$PWD/c-$family
    fortran=$PWD/fortran-$family
    if have "mpiexec.$family" && IOT_CC=mpicc.$family compile "$program" mpiio.c; then
        "mpif90.$family" -o "$fortran" "$IOT_SRC/tests/preload/mpiio-fortran.f90" >compile.log 2>&1
        IOT_MPIEXEC=mpiexec.$family
        check $family
    else
        skip "the same build serves $family" "needs mpicc.$family"
    fi
done
done_testing
