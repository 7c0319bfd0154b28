# The sizes on a trace's lines: as programs write them, and as people retype them.

# A count of bytes in plain digits, or -1.
function size_in(word) {
    return word ~ /^[1-9][0-9]*$/ && word + 0 < 2e19 ? word + 0 : word == "0" ? 0 : -1
}

# Where the colon stands that parts a field's name from something like a size, or 0. In this
# library's own traces a name may well end in a colon and a number, so there it takes a unit.
function odd_size_at(text) {
    if (match(text, /:[^:]*([ \t0-9][Bb]ytes|[ \t]for[ \t][^:]*[ \t]cells)/))
        return RSTART
    return Session["native"] ? 0 : match(text, /:[ \t]+[-+]?[0-9]/)
}

# The bytes that `text` begins with, or -1 after a warning.
function leading_size(text,    size) {
    size = match(tolower(text), /bytes?([^a-z]|$)/) ? spelled_count(substr(text, 1, RSTART - 1)) : -1
    if (size >= 0)
        return size
    sub(/^[ \t]+/, "", text)
    warn(place() ": the size in '" shorten(printable(text), 60) "' is not counted: write it as " \
         "in '4096 bytes'")
    return -1
}

# A whole number with a sign, separators, decimals or an exponent; else -1.
function spelled_count(text,    count) {
    gsub(/^[ \t]*\+?|[ \t]+$/, "", text)
    # "100.000" may be a hundred, or a hundred thousand.
    if (text ~ /^[0-9][0-9]?[0-9]?\.000$/)
        return -1
    if (text ~ /^[1-9][0-9]?[0-9]?([,. '_][0-9][0-9][0-9])+$/)
        gsub(/[^0-9]/, "", text)
    count = is_number(text) ? number(text) : -1
    return count >= 0 && count < 2e19 && count == int(count) ? count : -1
}
