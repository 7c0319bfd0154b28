# shellcheck shell=sh disable=SC2154 # .ci/run sets top and work, stages.sh jobs
# The stages that do what a newcomer would: install it, and start from a bare system.

# as_user COMMAND... runs without root, and without our environment.
as_user() {
    set -- env -i PATH=/usr/bin:/bin HOME="$PWD" "$@"
    if [ "$(id -u)" -eq 0 ]; then
        chown -R nobody .
        set -- setpriv --reuid nobody --regid nogroup --clear-groups "$@"
    fi
    "$@"
}

# install_and_use SOURCE PREFIX MPICC builds in the source folder, installs by way of DESTDIR,
# deletes the source, and tests what is left.
install_and_use() (
    cd "$1" || return
    # The first Python on the path may lie where another user cannot reach it.
    ./configure -q --enable-io-times=4 --prefix="$2" MPICC="$3" PYTHON=/usr/bin/python3
    make -s -j"$jobs" all tests/lib/yield.so
    make -s install DESTDIR="$1.staged" >/dev/null
    cp -a "$1.staged$2" "$2"
    make -s uninstall DESTDIR="$1.staged" >/dev/null
    left=$(find "$1.staged" ! -type d -o -name '*iotimes*' -path "$1.staged$2/*")
    [ -z "$left" ] || die "make uninstall left $left"

    mkdir -p "$2.user/tests"
    cp -R tests/lib tests/install "$2.user/tests"
    cd "$2.user" || return
    rm -rf "$1"
    echo "IOT_SRC='$PWD' IOT_ORIGIN='$1'" >>tests/lib/facts.sh
    as_user sh "$PWD/tests/install/installed.sh" "$2"
)

stage_install() {
    # Another user may be unable to reach the checkout.
    place=$(mktemp -d)
    trap 'rm -rf "$place"' EXIT
    chmod 755 "$place"

    git clone -q "file://$top" "$place/clone"
    (cd "$place/clone" && autoreconf -i 2>/dev/null && ./configure -q && make -s dist && make -s distclean)
    tar -C "$place" -xzf "$place"/clone/iotimes-*.tar.gz

    # Much of each half runs on one core. One of the two MPIs is not the system's default, and so
    # not the one that CMake would find by itself.
    install_and_use "$place/clone" "$place/from-clone" mpicc.openmpi >from-clone.log 2>&1 &
    from_clone=$!
    from_tarball "$place" >from-tarball.log 2>&1 &
    status=0
    wait $! || status=1
    wait "$from_clone" || status=1
    tail -n +1 from-clone.log from-tarball.log
    return $status
}

# from_tarball PLACE is install_and_use with every one of the Autotools broken.
from_tarball() {
    mkdir no-autotools
    for name in aclocal autoconf autoheader automake autoreconf libtoolize \
        "aclocal-$(automake_series)" "automake-$(automake_series)"; do
        ln -s /bin/false "no-autotools/$name"
    done
    PATH=$PWD/no-autotools:$PATH
    install_and_use "$(echo "$1"/iotimes-*)" "$1/from-tarball" mpicc.mpich
}

automake_series() {
    automake --version | sed -n '1s/.* \([0-9]*\.[0-9]*\).*/\1/p'
}

# Each of the README's commands, on a fresh clone in a minimal Debian of its own. It needs root.
stage_bare() {
    # shellcheck disable=SC2016 # apt's own notation
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
    # shellcheck source=/dev/null
    debootstrap --variant=minbase "$(. /etc/os-release && echo "$VERSION_CODENAME")" base "$mirror"
    cp /etc/hosts base/etc/
    for command in quickstart run-tests; do
        cp -a base "$command"
        git clone -q "file://$top" "$command/iotimes"
        # The mounts end with the namespace.
        # shellcheck disable=SC2016
        unshare --mount sh -ec 'for each in dev proc sys; do mount --rbind /$each "$1/$each"; done
            chroot "$1" env PATH=/usr/sbin:/usr/bin "/iotimes/tools/$1"' sh "$command"
        rm -rf --one-file-system "$command"
    done
}
