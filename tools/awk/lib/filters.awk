# The filters --rank, --iteration and --name.
#
# Globals
#   Filtered   true if any filter is set
#   Ranges     option -> how many ranges it has; Range has the "low" and "high" end of (option, i)
#   Offered    (option, i) -> the different ranks or iterations that the run has; of the option
#              itself, their "count", and "matched" once it has let something pass

function filters_init() {
    read_ranges("rank")
    read_ranges("iteration")
    Filtered = Patterns || Ranges["rank"] || Ranges["iteration"]
}

function read_ranges(option,    range, bound, i, low, high) {
    Ranges[option] = split(Option[option], range, ",")
    for (i = 1; i <= Ranges[option]; i++) {
        split(range[i], bound, "-")
        low = Range[option, i, "low"] = padded(bound[1] "")
        high = range[i] ~ /-$/ ? repeat("9", 20) : range[i] ~ /-/ ? padded(bound[2] "") : low
        Range[option, i, "high"] = high
        if (range[i] !~ /^[0-9]+(-[0-9]*)?$/ || high < low)
            usage_error("--" option " cannot be '" Option[option] "': give numbers and " \
                        "rising ranges, such as 0,16-19,100-")
    }
}

# Iterations go up to 2^64, beyond what awk's numbers tell apart, so they are compared as text.
function padded(digits) {
    return substr("00000000000000000000", length(digits) + 1) digits
}

function in_ranges(option, digits,    i) {
    if (!Ranges[option])
        return 1
    if (digits == "")
        return 0
    digits = padded(digits)
    for (i = 1; i <= Ranges[option]; i++)
        if (digits >= Range[option, i, "low"] && digits <= Range[option, i, "high"])
            return 1
    return 0
}

function name_wanted(name,    i) {
    for (i = 1; i <= Patterns; i++)
        if (name != "" && name_matches(Pattern[i], name))
            return 1
    return !Patterns
}

# "*" stands for any text, and "#" for a number too, as it does in a folded name.
function name_matches(pattern, name) {
    return glob_matches(pattern, name) || (index(pattern, "#") && name ~ folded_expression(pattern))
}

function glob_matches(pattern, text,    piece, n, i, at) {
    n = split(pattern, piece, /\*/)
    if (n < 2)
        return pattern == text
    if (!starts_with(text, piece[1] ""))
        return 0
    text = substr(text, length(piece[1]) + 1)
    for (i = 2; i < n; i++) {
        if (piece[i] == "")
            continue
        if (!(at = index(text, piece[i])))
            return 0
        text = substr(text, at + length(piece[i]))
    }
    at = length(text) - length(piece[n])
    return at >= 0 && substr(text, at + 1) == piece[n] ""
}

function folded_expression(pattern,    i, c, out) {
    for (i = 1; i <= length(pattern); i++) {
        c = substr(pattern, i, 1)
        out = out (c == "*" ? ".*" : c == "#" ? "([0-9]+|#)" : index("\\^[]", c) ? "\\" c : \
                   index(".$+?(){}|", c) ? "[" c "]" : c)
    }
    return "^" out "$"
}

# Like in_ranges(), and remembers what there was to choose from until something passes.
function offer(option, digits) {
    if (in_ranges(option, digits))
        return Offered[option, "matched"] = 1
    if (digits != "" && !Offered[option, "matched"] && !Offered[option, "seen", digits]++)
        Offered[option, ++Offered[option, "count"]] = digits
    return 0
}
