# Messages on standard error, and the exit status that goes with them.
#
# Globals
#   Warnings  how many warnings there have been

function fail(message) {
    print "iotimes: " printable(message) > "/dev/stderr"
    exit 1
}

function usage_error(message) {
    print "iotimes: " printable(message) > "/dev/stderr"
    exit 2
}

function warn(message) {
    if (++Warnings <= 10)
        print "iotimes: warning: " printable(message) > "/dev/stderr"
    else if (Warnings == 11)
        print "iotimes: further warnings are not shown" > "/dev/stderr"
}
