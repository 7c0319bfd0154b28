# shellcheck shell=sh disable=SC2154 # .ci/run sets top and work
# The stages that lint the tree and test its builds. Each starts in an empty folder, under set -e.

strict='-Wall -Wextra -Wconversion -Werror'
# A compiled-out procedure uses none of its arguments.
strict_fortran='-std=f2008 -Wall -Wextra -Wno-unused-dummy-argument -Werror'
jobs=$(nproc)
# Libtool and configure take a third less time under dash than under bash, which they would choose.
export CONFIG_SHELL=/bin/sh

# sources PATTERN... lists the tree's files, relative to it.
sources() {
    git -C "$top" ls-files --cached --others --exclude-standard "$@"
}

# run_tests OPTION... builds with strict warnings and tests, by the README's command.
run_tests() {
    BUILD_DIR=$PWD "$top/tools/run-tests" WARN_CFLAGS="$strict" WARN_FCFLAGS="$strict_fortran" "$@"
}

# Leaves to the default stage the tests that no compiler, library or option can affect.
skip_build_independent() {
    export IOT_SKIP="${IOT_SKIP-} report/figures.sh report/inputs.sh report/rules.sh report/names.sh
        report/summary.sh report/views.sh report/fuzz.sh report/page.sh report/layers.sh
        report/time.sh report/calls.sh report/releases.sh report/files.sh report/file-totals.sh
        integration/folds.sh files/many.sh files/simulations.sh"
}

# For a stage with the default stage's compiler: these long tests use neither MPI nor HDF5.
skip_library_independent() {
    export IOT_SKIP='files/harm.sh files/posix.sh files/stdio.sh files/dumps.sh files/languages.sh
        faults/interrupted.sh report/secrets.sh'
}

# run_variant OPTION... is run_tests without those.
run_variant() {
    skip_build_independent
    run_tests "$@"
}

stage_format() {
    cd "$top" || return
    sources '*.c' '*.h' '*.cpp' '*.hpp' '*.cu' | nice -n 19 xargs clang-format --dry-run --Werror
}

stage_shell() {
    cd "$top" || return
    sources | while read -r file; do
        if head -n 1 "$file" | grep -Eq '^#!/bin/sh|^# shellcheck shell=sh'; then echo "$file"; fi
    done | nice -n 19 xargs -P "$jobs" -n 8 shellcheck -x
}

stage_python() {
    if [ ! -d "$environments/ruff" ]; then
        echo "SKIP: needs micromamba"
        return
    fi
    cd "$top" || return
    sources '*.py' | xargs "$environments/ruff/bin/ruff" check --no-cache
    "$environments/mypy/bin/mypy" --strict --cache-dir=/dev/null src/python/iotimes
}

stage_tidy() {
    nice -n 19 "$top/configure" -q --enable-io-times=4 --disable-fortran MPICC=mpicc.mpich \
        WARN_CFLAGS="$strict"
    nice -n 19 make -s -k -j"$jobs" tidy
}

# Debian's MPICH and HDF5 1.10, with gcc, and the shell that a user's configure chooses.
stage_default() {
    unset CONFIG_SHELL
    use_outside_programs
    export IOT_LARGE=1
    run_tests MPICC=mpicc.mpich --with-hdf5 --enable-fortran
}

stage_minimal() {
    skip_library_independent
    run_variant --enable-io-times --without-mpi --without-hdf5 --without-cuda --without-nvtx \
        --disable-static
}

stage_openmpi() {
    run_variant CC=clang CXX=clang++ MPICC=mpicc.openmpi --with-hdf5 --disable-static
}

# conda-forge's MPICH 5 and HDF5 2.
stage_mpich5() {
    if [ ! -d "$environments/mpich5" ]; then
        echo "SKIP: needs micromamba"
        return
    fi
    skip_library_independent
    run_variant --enable-io-times=all --with-mpi="$environments/mpich5" \
        --with-hdf5="$environments/mpich5" --disable-static
}

# as_on_a_cray COMMAND... adds compilers that hold MPI themselves, and srun as the launcher.
as_on_a_cray() {
    "$@" CC=mpicc.mpich CXX=mpicxx.mpich FC=mpifort.mpich MPIEXEC="$top/.ci/srun --overcommit" \
        --with-hdf5
}

stage_cray() {
    as_on_a_cray run_variant --prefix="$PWD/prefix"
    make -s install installcheck
}

stage_static() {
    run_variant --disable-shared --prefix="$PWD/prefix" MPICC=mpicc.mpich --with-hdf5
    make -s install installcheck
}

# run_sanitized SANITIZERS OPTION...
run_sanitized() {
    flags="-fsanitize=$1 -fno-sanitize-recover=all"
    shift
    run_variant CFLAGS="-g -O1 $flags" CXXFLAGS="-g -O1 $flags" LDFLAGS="$flags" --disable-static "$@"
}

stage_asan() {
    # MPI loads hwloc's plugins, which leak and are unloaded before they could be suppressed by name.
    export HWLOC_PLUGINS_PATH=/nonexistent
    export UBSAN_OPTIONS=print_stacktrace=1
    as_on_a_cray run_sanitized address,undefined
}

# MPI libraries hook the memory calls that ThreadSanitizer needs for itself.
stage_tsan() {
    run_sanitized thread --without-mpi
}

# The unit tests on another processor, with its own counter and memory order, under emulation.
stage_aarch64() {
    nice -n 19 "$top/configure" -q --host=aarch64-linux-gnu --enable-io-times=4 \
        --disable-shared --without-mpi --without-cuda --without-nvtx --disable-fortran CXX=false \
        WARN_CFLAGS="$strict"
    QEMU_LD_PREFIX=/usr/aarch64-linux-gnu IOT_EMULATOR=qemu-aarch64 \
        nice -n 19 make -s -j"$jobs" check-unit
}

# The default build has no tracer, so `make distcheck` tests that one.
stage_compiled_out() {
    skip_build_independent
    "$top/configure" -q
    make -s -j"$jobs" distcheck DISTCHECK_CONFIGURE_FLAGS="-q MPICC=mpicc.mpich \
        WARN_CFLAGS='$strict' WARN_FCFLAGS='$strict_fortran'"
}
