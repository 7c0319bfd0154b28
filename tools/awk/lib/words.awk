# Figures, sizes and lists of ranks, as sentences have them.

function grouped(x, places,    text, at) {
    text = fixed(x, places + 0)
    at = places ? index(text, ".") - 1 : length(text)
    for (at -= 3; at > (x < 0); at -= 3)
        text = substr(text, 1, at) "," substr(text, at + 1)
    return text
}

# Three digits at least, unless the number is whole.
function figure(x) {
    if (abs(x) >= 99.95 || abs(x - fixed(x, 0)) < 1e-7)
        return grouped(x)
    return grouped(x, abs(x) >= 9.995 ? 1 : abs(x) >= 0.0995 ? 2 : 3)
}

function duration(ms) {
    if (ms < 999.5)
        return figure(ms) " ms"
    if (ms < 600000)
        return figure(ms / 1000) " s"
    if (ms < 7200000)
        return figure(ms / 60000) " min"
    return ms < 172800000 ? figure(ms / 3600000) " h" : figure(ms / 86400000) " days"
}

function size_text(bytes,    unit, i) {
    if (bytes < 1000)
        return counted(bytes, "byte")
    split("kB MB GB TB PB", unit, " ")
    for (i = 1; i < 5 && bytes >= 999500; i++)
        bytes /= 1000
    return figure(bytes / 1000) " " unit[i]
}

function percent(part, whole) {
    return fixed(100 * ratio(part, whole), 0) "%"
}

function counted(n, noun) {
    return grouped(n) " " noun (grouped(n) == "1" ? "" : "s")
}

# Adds a rank to a list such as "0-3,7". Ranks have to come in rising order to be joined.
function with_rank(list, rank) {
    if (list == "")
        return rank ""
    match(list, /[0-9]+$/)
    if (substr(list, RSTART) + 1 != rank)
        return list "," rank
    return (substr(list, RSTART - 1, 1) == "-" ? substr(list, 1, RSTART - 1) : list "-") rank
}

# The list of rank[1..n], in any order.
function rank_list(rank, n,    order, i, list) {
    sort_indexes(rank, n, order)
    for (i = 1; i <= n; i++)
        list = with_rank(list, rank[order[i]])
    return list
}

function ranks_text(list) {
    if (length(list) > 48) {
        list = substr(list, 1, 45)
        sub(/[^,]*$/, "...", list)
    }
    return (list ~ /[-,]/ ? "ranks " : "rank ") list
}

function and_others(n) {
    return n > 0 ? " and " counted(n, "other") : ""
}
