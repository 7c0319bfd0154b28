# shellcheck shell=sh
# Checks the programs of docs/examples, however they were built.

# check_example DESCRIPTION IOTIMES BYTES COMMAND...
# shellcheck disable=SC2154 # run sets status and stderr
check_example() {
    description=$1 tool=$2 bytes=$3
    shift 3
    rm -rf iotimes-out
    run "$@"
    is "$description runs without a warning" "$status $stderr" "0 "
    if have tracer; then
        ok "$description has a report" answer "$tool" report
        is "$description traces every byte of rank 0" "$("$tool" export --format csv |
            awk -F, '$1 == "0" { sum += $9 } END { print sum }')" "$bytes"
    else
        is "$description records nothing" "$status $(existing iotimes-out)" "0 none"
    fi
}

# check_examples HOW FOLDER IOTIMES runs the examples in FOLDER that this build allows.
check_examples() {
    # ThreadSanitizer does not see how an OpenMP library that was built without it synchronises.
    case $IOT_CFLAGS in *-fsanitize=thread*) OMP_NUM_THREADS=1 ;; *) OMP_NUM_THREADS=3 ;; esac
    export OMP_NUM_THREADS

    if have mpi; then
        check_example "C, by $1," "$3" 2880000 mpi_run 2 "$2/fields"
    else
        skip "C, by $1" "needs mpi"
    fi
    if have cxx && have mpi; then
        check_example "C++, by $1," "$3" 1048576 mpi_run 1 "$2/particles"
    elif have cxx; then
        check_example "C++, by $1," "$3" 1048576 "$2/particles"
    else
        skip "C++, by $1" "needs cxx"
    fi
    if have cxx && have tracer; then
        like "C++, by $1, times its region on all threads" \
            "$(cat iotimes-out/latest/summary.csv)" '^region,move,total,640,'
    fi
    if have mpi_fortran; then
        check_example "Fortran, by $1," "$3" 800000 mpi_run 2 "$2/heat"
    else
        skip "Fortran, by $1" "needs mpi_fortran"
    fi
}
