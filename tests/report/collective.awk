# Writes the traces of a job with collective flushes into the folder `to`. One rank is late, or hangs.
# Variables: ranks, dumps, pause (ms between dumps); the `late` rank, the dump `at` which, by how many
# `ms` or else for ever, and `where`: "step", "prepare" for field B, or "other" after field E.

function line(rank, text) {
    Text[rank] = Text[rank] sprintf("%.0f\t0\t%s\n", Now[rank], text)
}

function lose(rank, dump, place) {
    if (rank != late || dump != at || place != where)
        return
    Now[rank] += ms
    Hung[rank] = Stuck = ms == ""
}

# Every rank that still runs writes the line, and takes up to so long.
function step(text, takes, dump, place,    rank) {
    for (rank = 0; rank < ranks; rank++) {
        if (Hung[rank])
            continue
        if (text != "")
            line(rank, text)
        Seed = (Seed * 75 + 74) % 65537
        Now[rank] += takes - (takes > 2 ? Seed % 3 : 0)
        lose(rank, dump, place)
    }
}

function meet(takes,    rank, last) {
    if (Stuck)
        exit
    for (rank = 0; rank < ranks; rank++)
        last = Now[rank] > last ? Now[rank] : last
    for (rank = 0; rank < ranks; rank++)
        Now[rank] = last + takes
}

function field(name, dump,    part) {
    step("Begin write field " name ": 3000000 bytes for 250000 cells", 2)
    for (part = 0; part < 3; part++) {
        step("\tComponent " part " prepare", 6, dump, name part == "B0" ? "prepare" : "")
        step("\tComponent " part " flush", 0)
        meet(25)
        step("\tComponent " part " end", 1, dump, name part == "E2" ? "other" : "")
    }
}

BEGIN {
    for (rank = 0; rank < ranks; rank++)
        Now[rank] = 1716472984000
    for (dump = 0; dump < dumps; dump++) {
        step("", pause, dump, "step")
        step("Beginning iteration " dump, 0)
        meet(10)
        field("E", dump)
        field("B", dump)
        step("Closing iteration " dump, 0)
        meet(8)
        step("Done.", 0)
    }
    exit
}

END {
    for (rank = 0; rank < ranks; rank++) {
        file = to "/trace." rank ".txt"
        printf "# iotimes format=1 run=collective rank=%d size=%d host=n clock_offset_us=0\n%s%s", rank, ranks,
               Text[rank], (Stuck ? "" : "# end events=0 dropped=0\n") >file
        close(file)
    }
}
