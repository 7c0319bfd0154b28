#!/bin/sh
# Usage: installed.sh PREFIX
# An installation works for a user: it exports only public names, refers to no source folder, and
# the examples build against it through pkg-config and CMake. `make installcheck` runs this.
prefix=$1
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
# shellcheck source=tests/lib/examples.sh
. "$IOT_SRC/tests/lib/examples.sh"
# shellcheck source=tests/lib/python.sh
. "$IOT_SRC/tests/lib/python.sh"

libdir=$(dirname "$(find "$prefix"/lib* -name libiotimes.la | head -n 1)")
examples=$prefix/share/doc/iotimes/examples
tool=$prefix/bin/iotimes
PKG_CONFIG_PATH=$libdir/pkgconfig
export PKG_CONFIG_PATH

have_wrappers() {
    have tracer && have shared
}

is "the command gives its version" "$("$tool" --version)" "iotimes $IOT_VERSION"
ok "it has a man page" test -s "$prefix/share/man/man1/iotimes.1"
is "the manual's links lead to installed files" "$(cd "$examples/.." && grep -oh '](\([^):#]*\)[)#]' ./*.md |
    sed 's/^..//; s/.$//' | while read -r link; do [ -e "./$link" ] && echo found || echo "$link"; done |
    sort -u)" found
run "$tool" info
is "it finds its helpers" "$status $stderr" "0 "

# `make distcheck` installs inside its source folder.
case $prefix/ in
"$IOT_SRC"/* | "$IOT_BUILD"/*) skip "nothing names the source or build folder" "the prefix does" ;;
*) is "nothing names the source or build folder" "$(find "$prefix" -type f -path '*iotimes*' \
    -exec grep -HcF -e "${IOT_ORIGIN:-$IOT_SRC}/" -e "$IOT_BUILD" {} + | sed 's/.*:0$/none/' | sort -u)" none ;;
esac

names() {
    nm --defined-only "$@" | awk 'NF == 3 && $3 !~ /^_(init|fini|end|edata|_bss_start)$/ { print $3 }' |
        sort
}

for archive in "$libdir"/libiotimes*.a; do
    shared=${archive%.a}.so
    if [ ! -f "$archive" ] || [ ! -f "$shared" ]; then continue; fi
    name=$(basename "$archive" .a)
    like "$name is versioned" "$(readelf -d "$shared")" "soname: .$name\.so\.[0-9]"
    if ! have tracer && { [ "$name" = libiotimes-mpi ] || [ "$name" = libiotimes-pmpi ]; }; then
        is "compiled out, $name.a and $name.so export nothing" \
            "$({ names -g "$archive" && names -D "$shared"; } 2>&1 | wc -l)" 0
    else
        is "$name.a exports what $name.so does" "$(names -g "$archive")" "$(names -D "$shared")"
    fi
    have pkg-config && ok "$name has a pkg-config file" pkg-config --exists "${name#lib}"
done

# shellcheck disable=SC2086 # the compiler and the flags are lists
[ ! -f "$libdir/libiotimes.a" ] || ok "the static core can be part of a shared library" \
    $IOT_CC $IOT_LDFLAGS -shared -o libwhole.so -Wl,--whole-archive "$libdir/libiotimes.a" \
    -Wl,--no-whole-archive

# build COMPILER SOURCE PROGRAM PACKAGE OPTION...
# shellcheck disable=SC2046,SC2086 # the compiler and the flags are lists
build() {
    compiler=$1 source=$2 output=$3 package=$4
    shift 4
    ok "$output builds with $package" $compiler $IOT_LDFLAGS "$source" \
        $(pkg-config --cflags --libs $package) "$@" -o "$output"
}

# shellcheck disable=SC2086
if have pkg-config; then
    mkdir by-pkg-config
    have mpi && build "$IOT_CC" "$examples/fields.c" by-pkg-config/fields iotimes-mpi
    have cxx && build "$IOT_CXX" "$examples/particles.cpp" by-pkg-config/particles iotimes \
        $IOT_OPENMP_CXXFLAGS
    have mpi_fortran && build "$IOT_FC" "$examples/heat.f90" by-pkg-config/heat iotimes-fortran \
        $IOT_MPI_FCFLAGS $IOT_MPI_FCLIBS
    check_examples pkg-config "$PWD/by-pkg-config" "$tool"
else
    skip "pkg-config" "needs pkg-config"
fi

# MPICH's wrapper is told to use the compiler that built the module, unless it is that compiler.
wrapped_fc=$IOT_FC
if $IOT_FC -show >/dev/null 2>&1; then wrapped_fc=; fi

# cmake_build FOLDER SOURCE OPTION...
cmake_build() {
    folder=$1 source=$2
    shift 2
    CC=$IOT_CC CXX=$IOT_CXX FC=$IOT_FC LDFLAGS=$IOT_LDFLAGS MAKEFLAGS='' MPICH_FC=$wrapped_fc \
        cmake -S "$source" -B "$folder" -Diotimes_DIR="$libdir/cmake/iotimes" "$@" &&
        MAKEFLAGS='' cmake --build "$folder"
}

if have cmake && have cxx; then
    ok "CMake builds the examples" cmake_build by-cmake "$examples"
    check_examples CMake "$PWD/by-cmake" "$tool"
    if [ -f "$libdir/libiotimes.a" ]; then
        ok "CMake links them statically" cmake_build by-cmake "$examples" -Diotimes_USE_STATIC_LIBS=ON
        unlike "so that they load no iotimes" "$(readelf -d by-cmake/particles)" libiotimes
        check_examples "static libraries" "$PWD/by-cmake" "$tool"
    fi
else
    skip "CMake" "needs cmake and cxx"
fi

# The plugin and the MPI wrappers, by both routes.
mkdir -p parts
cp "$IOT_SRC/tests/install/CMakeLists.txt" "$IOT_SRC/tests/install/pmpi.c" "$examples/openpmd.c" parts

# measures DESCRIPTION PART PROGRAM
measures() {
    rm -rf iotimes-out
    ok "$1 runs" mpi_run 2 "./$3"
    case $2 in openpmd) have tracer ;; pmpi) have_wrappers ;; esac || return 0
    like "$1 is measured" "$(cat iotimes-out/latest/summary.csv)" '^(iteration,,open|mpi,barrier),'
}

for part in openpmd pmpi; do
    [ -f "$libdir/libiotimes-$part.la" ] || continue
    if have pkg-config; then
        build "$IOT_CC" "parts/$part.c" "parts/$part" "iotimes-$part"
        measures "$part, by pkg-config," $part "parts/$part"
    fi
    have cmake || continue
    for static in OFF ON; do
        [ $static = OFF ] || [ -f "$libdir/libiotimes.a" ] || continue
        ok "CMake builds with iotimes::$part, static $static" \
            cmake_build parts-build parts -DPART=$part -Diotimes_USE_STATIC_LIBS=$static
        measures "$part, by CMake, static $static," $part "parts-build/$part"
    done
done
if have cmake; then
    run cmake_build parts-build parts -DPART=absent
    like "CMake names a component that is missing" "$stderr" "no component 'absent'"
fi

if have_wrappers; then
    rm -rf iotimes-out
    ok "iotimes run starts a POSIX program" "$tool" run dd if=/dev/zero of=zeros.dat bs=4096 count=100 status=none
    like "and the report has its bytes" "$("$tool" report --format json)" '^  "bytes": 409600,$'
fi
if have pkg-config && have_wrappers && have mpi; then
    build "$IOT_CC" parts/pmpi.c unedited iotimes-mpi -DIOTIMES_DISABLE
    rm -rf iotimes-out
    ok "iotimes run finds its modules" mpi_run 2 "$tool" run ./unedited
    like "and measures an unedited program" "$(cat iotimes-out/latest/summary.csv)" '^mpi,barrier,'
fi
# shellcheck disable=SC2086
if have pkg-config && have_wrappers && have mpi_fortran; then
    build "$IOT_FC" "$examples/heat.f90" wrapped "iotimes-pmpi iotimes-fortran" \
        $IOT_MPI_FCFLAGS $IOT_MPI_FCLIBS
    like "a Fortran program keeps the wrappers, ahead of MPI" \
        "$(readelf -d wrapped | grep 'NEEDED.*\(pmpi\|libmpi\)' | head -n 1)" libiotimes-pmpi
fi

if have_module; then
    check_python_example "$examples/waves.py" "$tool"
    # Only what is ours, since the prefix may be a system's.
    mkdir "moved it's"
    (cd "$prefix" && find bin lib* share -path '*iotimes*' ! -type d ! -name '*.a' | tar cf - -T -) | tar xf - -C "moved it's"
    unset PYTHONPATH
    reach_module "$PWD/moved it's/bin/iotimes"
    run "$IOT_PYTHON" -c 'import iotimes, os
print(os.path.exists(os.path.dirname(iotimes.__file__) + "/py.typed"), iotimes.__file__)
print(*[line for line in open("/proc/self/maps") if "libiotimes" in line], sep="", end="")'
    like "a moved installation tells of its own module, which is typed" "$stdout" "^True .*/moved it's/"
    ! have tracer || is "and that loads the moved library" "$(echo "$stdout" | sed "1d; s|.*/moved it's/.*|moved|" | sort -u)" moved
fi

if have hdf5; then
    ok "iotimes-dump runs" mpi_run 2 "$prefix/bin/iotimes-dump" --cells 8x8x8 --particles 100 \
        --iterations 1 --verify --output data
fi
done_testing
[ "$tap_failures" -eq 0 ]
