# Prints a random call script with runs of small calls, of all the shapes that can be folded.
# Globals: seed, given; step, the latest that was named; runs.

function pick(count) {
    return int(rand() * count)
}

function one_call(    name, kind) {
    name = "/" substr("abcde", 1 + pick(5), 1)
    kind = pick(16)
    if (kind < 5)
        return "file " pick(2) "; write " name " " (8 * pick(4))
    if (kind < 7)
        return "file 2; write " step ":" substr(name, 2) (kind == 5 ? "" : ":x%20" pick(2)) " " (16 * pick(3))
    if (kind < 9)
        return "file 3; read " name " 64" (pick(2) ? "" : " 24")
    if (kind < 11)
        return "file 0; write " name "%20b%09 8; independent a%20reason"
    if (kind == 11)
        return "file " (3 * pick(2)) "; open " name
    return "file " pick(2) "; " (kind == 12 ? "attribute" : (kind == 13 ? "define " : kind == 14 ? "read " : "group /g") name)
}

function interruption(    kind) {
    kind = pick(12)
    if (kind < 2)
        return kind ? "+100" : "+15"
    if (kind < 4)
        return "file " pick(2) (kind == 2 ? "; sync" : "; write /a 8 failed")
    if (kind < 6)
        return "file 0; takes 3; write /a " (kind == 4 ? 8 : 1000000)
    if (kind < 8)
        return kind == 6 ? "flush" : "event note"
    if (kind == 8)
        return "file 2; write " (++step) ":a 16"
    if (kind == 9)
        return "file 1; close; create b" pick(1000) ".h5"
    return kind == 10 ? "file 0; write NULL 8; name /named" : "file 0; batch /a 8; batch /b 8; complete 0.5"
}

# Doubles hold these times exactly, so no sum depends on its order.
function run(    cycle, n, calls, i, in_turn) {
    for (n = i = 1 + pick(5); i > 0; i--)
        cycle[i] = one_call()
    in_turn = pick(3)
    for (calls = pick(300); i < calls; i++)
        printf "+%.6f; takes %.6f; %s\n", pick(5) / 64, (1 + pick(9)) / 64, cycle[1 + (in_turn ? i % n : pick(n))]
}

BEGIN {
    srand(seed)
    step = 1
    print "takes 1; file 0; create a.h5; file 1; create b0.h5; file 2; create steps.h5; file 3; input in.h5"
    for (runs = 0; runs < 20; runs++) {
        run()
        if (pick(2))
            print interruption()
    }
    print "file 0; close; file 1; close; file 2; close"
}
