# shellcheck shell=sh
# Installs what the stages need: Debian's packages, and conda-forge's where micromamba is at hand.

environments=${XDG_CACHE_HOME:-$HOME/.cache}/iotimes-ci

debian_packages='
    autoconf automake libtool make ccache cmake git pkg-config
    gcc g++ gfortran clang libclang-rt-dev libomp-dev
    clang-format clang-tidy shellcheck
    mpich libmpich-dev libhdf5-mpich-dev openmpi-bin libopenmpi-dev libhdf5-openmpi-dev
    libhdf5-dev hdf5-helpers hdf5-tools libnetcdf-mpi-dev libpnetcdf-dev
    gawk mawk original-awk busybox chromium locales acl strace time python3-h5py python3-mpi4py
    lammps libfuse3-dev fuse3 libjemalloc2 libpython3.11-testsuite
    gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user debootstrap'

# environment NAME PACKAGE... makes a conda-forge environment, unless it is there.
environment() {
    folder=$environments/$1
    shift
    [ "$(cat "$folder/.packages" 2>/dev/null)" != "$*" ] || return 0
    say "installing $* in $folder"
    rm -rf "$folder"
    logged micromamba micromamba create -q -y -p "$folder" -c conda-forge "$@"
    echo "$*" >"$folder/.packages"
}

provide_environments() {
    if ! has micromamba; then
        say "no micromamba: the tests that need conda-forge's programs are skipped"
        return
    fi
    environment openpmd openpmd-validator openpmd-api h5py 'hdf5>=2'
    environment warpx warpx
    environment netcdf 'libnetcdf=*=mpi_mpich*' 'netcdf-fortran=*=mpi_mpich*' \
        'libpnetcdf=*=mpi_mpich*' netcdf4 xarray
    environment ruff ruff
    environment mypy mypy
    environment nsys nsight-compute
    environment mpich5 'mpich>=5' 'hdf5=2.*=mpi_mpich*'
    environment adios2-old 'adios2=2.9.*=mpi_mpich*'
    environment adios2-new 'adios2=2.12.*=mpi_mpich*'
}

provide_debian_packages() {
    missing=
    for package in $debian_packages; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    # shellcheck disable=SC2086 # a list
    [ -z "$missing" ] || install_packages $missing || die "cannot go on without them"
    if ! locale -a | grep -qi '^de_DE.utf-*8' && find_root; then
        logged localedef ${as_root:+"$as_root"} localedef -i de_DE -f UTF-8 de_DE.UTF-8
    fi
}

provide_packages() {
    provide_environments &
    provide_debian_packages
    wait $! || exit
    PATH=/usr/lib/ccache:$PATH
}

# Tells the tests where the programs are that check our files, or that we trace.
use_outside_programs() {
    export IOT_H5PY_PYTHONS=/usr/bin/python3
    [ -d "$environments/openpmd" ] || return 0
    export IOT_OPENPMD_CHECK="$environments/openpmd/bin/openPMD_check_h5"
    export IOT_OPENPMD_PYTHON="$environments/openpmd/bin/python"
    export IOT_WARPX="$environments/warpx/bin/warpx.3d"
    export IOT_ADIOS2_PREFIXES="$environments/adios2-old $environments/adios2-new"
    export IOT_NETCDF="$environments/netcdf"
    IOT_H5PY_PYTHONS="$IOT_H5PY_PYTHONS $IOT_OPENPMD_PYTHON"
    IOT_NSYS=$(find "$environments/nsys" -path '*/host/target-linux-*' -name nsys | head -n 1)
    export IOT_NSYS
}
