#!/bin/sh
# Types, the shapes of dumps, failures, and what stays as it was.
# shellcheck source=tests/adios2/lib.sh
. "$(dirname "$0")/lib.sh"
need cxx
need_adios2

clean() {
    rm -rf ./*.bp full
}

try() {
    clean
    traced timeout 60 ./program "$1" "$engine"
}

# held prints the sums of the files. The index and the profile hold times, so only their names count.
held() {
    (cd out.bp && cksum data.* ./*md.0 && ls)
}

# untraced CASE sets $expected to what the program does by itself.
untraced() {
    clean
    run timeout 60 ./program "$1" "$engine"
    expected="$status $stdout"
}

sizes="vchar 10 vdouble 80 vfloat 40 vint16_t 20 vint32_t 40 vint64_t 80 vint8_t 10 vlong double 160 \
vsingle 4 vstd::complex<double> 160 vstd::complex<float> 80 vtext 40 vuint16_t 20 vuint32_t 40 \
vuint64_t 80 vuint8_t 10"

check_dumps() {
    try types
    is "$title: every type has its bytes" "$(told) $(variables flush)" "0 $sizes"
    is "$title: also when it is read" "$(variables read)" "$sizes"
    try selections
    is "$title: a get has the bytes of its selection" "$(told) $(variables read)" "0 u 400000"
    try renames
    is "$title: a variable at a removed one's address has its own name" "$(told) $(variables flush)" \
        "0 a 160000 b 160000 c 160000"

    for shape in "steps 5 800000" "files 6 960000" "appends 3 480000" "domains 3 960000"; do
        try "${shape%% *}"
        is "$title: ${shape%% *} without a pause are dumps" "$(told) $(figures dumps bytes)" "0 ${shape#* }"
    done
    slowly try stepless
    is "$title: a file without steps is one" "$(told) $(figures dumps bytes)" "0 1 160000"
    at_least "$title: and its variable has the writing in Close" "$(spent flush u)" 99
}

check_failures() {
    untraced mistakes
    try mistakes
    like "$title: exceptions reach the program" "$stdout" "get of a later step throws"
    is "$title: the same ones as without iotimes" "$(told) $stdout" "$expected"
    is "$title: and tracing goes on" "$(figures dumps failed_dumps bytes read_bytes)" "2 0 320000 160000"
    untraced uncaught
    try uncaught
    is "$title: one that is not caught ends it as before" "$status $stdout" "$expected"
    slowly try full
    is "$title: a step that cannot be written is a failed dump" \
        "$(told) $stdout $(figures dumps failed_dumps bytes)" "0 dump throws 1 1 160000"
    try unclosed
    is "$title: so is one that is never ended" "$(told) $(figures dumps failed_dumps bytes)" "0 1 1 160000"
    IOTIMES_FLUSH_MS=0 try killed
    is "$title: a killed job has its whole steps" "$status $(figure dumps)" "137 2"
}

for installation in $IOT_ADIOS2_PREFIXES; do
    use "$installation"
    build "$IOT_CXX" cases.cpp -std=c++17 "-l$cxx"
    for engine in BP4 BP5; do
        title="$version $engine"
        check_dumps
        check_failures
        untraced steps
        before=$(held)
        try steps
        is "$title: the files are the same as without iotimes" "$(held)" "$before"
    done
    like "$version is in run.json" "$(cat "$latest/run.json")" "\"adios2\": \"$version\""
done

clean
traced --apis posix,stdio ./program steps BP5
is "left out by --apis, ADIOS2 is seen as files" "$(told) $(moved flush | grep data)" \
    "0 out.bp/data.# 800000"
clean
traced ./program stepless HDF5
is "its HDF5 engine is seen as HDF5" "$(told) $(sums api '.*' 'adios2.*' calls) $(figure bytes)" "0 none 160000"

mkdir next
cp "$prefix/lib/libadios2_core.so" next/libadios2_core.so.2.99.0
ln -s libadios2_core.so.2.99.0 "next/$(readelf -d next/*.0 | sed -n 's/.*soname: .\(.*\).$/\1/p')"
build "$IOT_CXX" cases.cpp -std=c++17 "-l$cxx" -Wl,--no-as-needed,--disable-new-dtags \
    next/libadios2_core.so.2.99.0 "-Wl,-rpath,$PWD/next"
engine=BP5
try mistakes
is "a version that has not been tested gets one note" "$(told)" \
    "0 the program's ADIOS2 2.99.0 has not been tested with this iotimes, and is seen only as plain files"
is "and is seen as files" "$(moved flush | grep data) $(sums dataset '.*' '.*' calls)" \
    "out.bp/data.# 320000 none"

is "the module brings no runtime of C++ into a process" \
    "$(readelf -d "$IOT_BUILD/.libs/libiotimes-preload-hdf5.so" | grep -cE 'NEEDED.*(libiotimes|libgcc|libstdc)')" 1
done_testing
