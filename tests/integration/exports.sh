#!/bin/sh
# The shared libraries export the names in exports.txt and no others, and depend on no more than
# they must. A released name may never leave that list.
# shellcheck source=tests/lib/tap.sh
. "$(dirname "$0")/../lib/tap.sh"
need shared nm readelf

# Sanitizers and some linkers add names of their own.
exported() {
    nm -D --defined-only "$IOT_BUILD/.libs/$1.so" | awk '{ print $NF }' |
        grep -Ev '^(_init|_fini|_end|_edata|__bss_start)$|^__(odr_asan|gcov|start_|stop_)' | sort
}

listed() {
    awk -v library="$1" '$1 == library { print $2 }' "$IOT_SRC/tests/integration/exports.txt" | sort
}

# With the library's own name, since a compiled-out one needs nothing.
needed() {
    readelf -d "$IOT_BUILD/.libs/$1.so" | grep -E 'NEEDED|SONAME'
}

# same_names LIBRARY
same_names() {
    exported "$1" >exported.txt
    listed "$1" >listed.txt
    ok "$1 exports its public names (<) and no others (>)" alike listed.txt exported.txt
}

if have tracer; then
    same_names libiotimes
    have mpi && same_names libiotimes-mpi
else
    is "compiled out, libiotimes has only its version" "$(exported libiotimes)" iotimes_version
fi
have hdf5 && same_names libiotimes-openpmd
if [ -f "$IOT_BUILD/.libs/libiotimes-pmpi.so" ] && have tracer; then
    is "libiotimes-pmpi exports only MPI's names" "$(exported libiotimes-pmpi | sed 's/^[Mm][Pp][Ii]_.*/MPI/' | sort -u)" MPI
elif [ -f "$IOT_BUILD/.libs/libiotimes-pmpi.so" ]; then
    is "compiled out, libiotimes-pmpi exports nothing" "$(exported libiotimes-pmpi | wc -l)" 0
fi
if have fortran; then
    is "libiotimes-fortran exports only its module" "$(exported libiotimes-fortran | sed 's/.*iotimes.*/iotimes/' | sort -u)" iotimes
fi

unlike "the core needs no MPI, HDF5, CUDA or other language's library" "$(needed libiotimes)" \
    'libmpi|libhdf5|libcu|libnv|libstdc|libgfortran'
if have tracer && ! have sanitizer; then
    imports=$(nm -D --undefined-only "$IOT_BUILD/.libs/libiotimes.so" |
        sed 's/.* _*//; s/@.*//; s/_chk$//; s/64$//')
    is "the core maps its memory, and calls nothing that is known to take it from malloc" \
        "$(echo "$imports" | grep -Ex -e mmap -e '(m|c|re|v|pv|aligned_)alloc|reallocarray|.*memalign' \
            -e 'free|strn?dup|qsort(_r)?|v?asprintf|v?dprintf|f(d|re|mem)?open|open_memstream' \
            -e 'get(line|delim)|(fd)?opendir|scandir|glob|n?ftw|.etmntent.*|(set|put)env|realpath' \
            -e '(local|gm|mk|strf)time(_r)?|tzset|get(pw|gr)(nam|uid|gid)(_r)?|getaddrinfo|strerror(_r)?')" mmap
fi
have mpi && unlike "libiotimes-mpi needs no HDF5" "$(needed libiotimes-mpi)" libhdf5
done_testing
