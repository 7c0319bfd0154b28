#!/bin/sh
# tools/quickstart and tools/run-tests install only what is missing, and name what they cannot.
# They run here on a made-up system, whose configure, make and apt-get only keep a record.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"

# program NAME BODY
program() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

# new_system UID HAVE_MPI HAVE_HDF5 FAMILY makes a machine that has the tools, and apt-get.
new_system() {
    rm -rf bin tree apt.log
    mkdir -p bin tree/tools
    cp "$IOT_SRC/tools/quickstart" "$IOT_SRC/tools/run-tests" "$IOT_SRC/tools/set-up.sh" tree/tools
    for name in awk basename cat dirname env grep mkdir mktemp rm sed tail; do
        ln -s "$(command -v "$name")" bin/
    done
    program bin/id "echo $1"
    program bin/cc :
    program bin/make "echo \"make \$*\""
    program bin/apt-get "echo \"\$*\" >>'$PWD/apt.log'"
    launcher=
    [ "$2" = no ] || launcher=mpiexec
    program tree/configure "mkdir -p tests/lib
        echo IOT_HAVE_MPI=$2 IOT_HAVE_HDF5=$3 IOT_MPI_FAMILY=$4 IOT_MPIEXEC=$launcher \
            >tests/lib/facts.sh"
}

script() {
    name=$1
    shift
    run env -u BUILD_DIR -u CC PATH="$PWD/bin" "tree/tools/$name" "$@"
    installed=$(sed -n 's/^install .*=300 //p' apt.log 2>/dev/null)
}

new_system 1000 yes yes mpich
script run-tests
is "with everything there, a user needs no root" "$status" 0
is "and apt-get is not run" "$status $(existing apt.log)" "0 none"
like "and the tests are" "$stdout" '^make .*check$'

new_system 0 no no ''
script run-tests
is "root gets MPI and HDF5" "$installed" "libmpich-dev mpich libhdf5-mpich-dev"
like "and is told" "$stdout" 'installing libmpich-dev'

new_system 0 yes no openmpi
script run-tests
is "HDF5 is installed for the MPI that is there" "$installed" libhdf5-openmpi-dev

new_system 0 no no ''
script run-tests --without-mpi
is "nothing is installed that the options leave out" "$status $installed" "0 "

new_system 1000 yes no mpich
script quickstart
like "a user is told what to ask for" "$status $stderr" '^1 .*apt-get install libhdf5-mpich-dev'
is "and apt-get is not run" "$status $(existing apt.log)" "1 none"

new_system 0 yes yes mpich
rm bin/apt-get bin/make tree/configure
script quickstart
like "another system's missing tools are named" "$status $stderr" \
    '^1 .*no apt-get.*make autoconf automake libtool'

new_system 1000 yes yes mpich
program bin/make "case \$* in *check) exit 2 ;; esac"
script run-tests
like "failing tests fail the script" "$status $stderr" '^1 .*test-suite.log'
done_testing
