# The file that is being read, line by line.
#
# Globals
#   File, LineNo    the file as messages call it, and the line in it
#   Source, Piped   what getline reads, and whether that is a command
#   Packing         (path, "gzip") if it is compressed; (path, "old Mac") if its lines end in CR alone
#   LINE_LIMIT      the bytes in the longest line that is read

function source_init() {
    LINE_LIMIT = 1000000
}

function open_input(path,    cut) {
    File = path in Label ? Label[path] : path
    LineNo = 0
    cut = (path, "gzip") in Packing || path in LongLines
    Piped = cut || (path, "old Mac") in Packing
    Source = path
    if (!Piped)
        return
    gsub(/'/, "'\"'\"'", Source)
    # awk cannot portably tell how a command ended, so the command says so itself.
    Source = "{ " ((path, "gzip") in Packing ? "gzip -dc" : "cat") " <'" Source "' || " \
             "printf '\\n# damaged\\n'; } 2>/dev/null" \
             ((path, "old Mac") in Packing ? " | tr '\\r' '\\n' 2>/dev/null" : "")
    # mawk takes quadratic time over a long line, and busybox makes a line of every NUL.
    if (cut)
        Source = Source " | tr '\\000' '\\001' 2>/dev/null | cut -b -" (LINE_LIMIT + 1) " 2>/dev/null"
}

# Returns false if that was known.
function note_packing(path, packing) {
    return !Packing[path, packing]++
}

# Reads a line into $0. The short cut in phases.awk has its own copy, for speed.
function next_line(    status) {
    status = Piped ? (Source | getline) : (getline < Source)
    if (status < 0)
        fail(File ": cannot be read")
    LineNo += status
    return status
}

function count_lines(lines) {
    LineNo += lines
}

function too_long_text() {
    return "the line is longer than " grouped(LINE_LIMIT) " bytes"
}

function place() {
    return File ":" decimal(LineNo)
}

function without_marks(line) {
    if (starts_with(line, "\357\273\277"))
        line = substr(line, length("\357\273\277") + 1)
    if (line ~ /[ \t\r]$/)
        sub(/[ \t\r]+$/, "", line)
    return line
}

# Takes out a log's colours, and the no-break spaces of a copy from a browser. This library's own
# traces may have those in names, but then have ordinary spaces too.
function as_typed(line, native) {
    gsub(/\033\[[0-9;]*m/, "", line)
    if (index(line, "\302\240") && !(native && index(line, " ")))
        gsub("\302\240", " ", line)
    return line
}

function words_after(count,    text) {
    text = $0
    if (count == 2)
        return sub(/^[ \t]*[^ \t]+[ \t]+[^ \t]+[ \t]+/, "", text) ? text : ""
    while (count--)
        sub(/^[ \t]*[^ \t]+[ \t]*/, "", text)
    return without_marks(text)
}

function name_after(count,    name) {
    name = NF == count + 1 ? $NF "" : without_marks(words_after(count))
    return unescape(name)
}

# Fills key[] from the words of $0 that read "key=value". The first of each key counts, and
# those of `wanted` that are missing are "".
function read_pairs(key, wanted,    name, i, at) {
    clear(key)
    for (i = split(wanted, name, " "); i > 0; i--)
        key[name[i]] = ""
    for (i = NF; i > 0; i--)
        if ((at = index($i, "=")))
            key[substr($i, 1, at - 1)] = substr($i, at + 1)
}
