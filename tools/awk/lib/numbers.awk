# Numbers and sorting, written to behave alike in every awk and locale.
#
# Globals
#   Comma     true where this awk reads and prints decimals with a comma
#   Octal     true where it reads "010" as 8

function numbers_init() {
    Comma = index(sprintf("%.1f", 1 / 2), ",")
    Octal = "010" + 0 != 10
}

function clear(array) {
    split("", array)
}

# Keeps array[1..used], adds zeros up to `room`, and returns that. It is only for speed: mawk holds what
# split() makes in a vector, but any other array in hash chains a dozen long. gawk has no such need.
function widen(array, used, room,    zeros, copy, i) {
    if (used < 1024 || "version" in PROCINFO)
        return room
    for (zeros = "0 "; length(zeros) < 2 * room; zeros = zeros zeros)
        continue
    split(substr(zeros, 1, 2 * used), copy, " ")
    for (i = 1; i <= used; i++)
        copy[i] = array[i]
    split(substr(zeros, 1, 2 * room), array, " ")
    for (i = 1; i <= used; i++)
        array[i] = copy[i]
    return room
}

function starts_with(text, prefix) {
    return substr(text, 1, length(prefix)) == prefix
}

function min(a, b) {
    return a < b ? a : b
}

function max(a, b) {
    return a > b ? a : b
}

function abs(x) {
    return x < 0 ? -x : x
}

function ratio(a, b) {
    return b > 0 ? a / b : 0
}

# Awks disagree about "nan", "0x10" and overflow, so numbers are checked before they are used.
function is_number(text) {
    return length(text) < 40 && text ~ /^-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9][0-9]?)?$/
}

function is_count(text) {
    return length(text) <= 20 && text ~ /^[0-9]+$/
}

# Ranks serve as subscripts, which mawk keeps apart only below 2^31.
function is_rank(text) {
    return length(text) <= 9 && text ~ /^[0-9]+$/
}

# busybox reads a leading zero as octal.
function number(text) {
    if (text ~ /^-/)
        return -number(substr(text, 2))
    while (text ~ /^0[0-9]/)
        text = substr(text, 2)
    if (Comma)
        sub(/\./, ",", text)
    return text + 0
}

function fixed(x, places,    text) {
    text = sprintf("%." places "f", x)
    if (Comma)
        sub(/,/, ".", text)
    return text ~ /^-[0.]*$/ ? substr(text, 2) : text
}

# A number for other programs: at most `places` decimals, no exponent, no trailing zeros.
function decimal(x, places,    text) {
    if (x == int(x))
        return x ? sprintf("%.0f", x) : "0"
    text = fixed(x, places)
    if (places)
        sub(/\.?0*$/, "", text)
    return text
}

# To the nanosecond, so that the rounding errors of a sum do not decide an order.
function rounded(ms) {
    return fixed(ms * 1e6, 0) / 1e6
}

# Fills order[1..n] with the indexes of key[1..n], lowest key first. Equal keys keep their order.
function sort_indexes(key, n, order,    width, low, i) {
    clear(order)
    for (i = 1; i <= n; i++)
        order[i] = i
    for (width = 1; width < n; width *= 2)
        for (low = 1; low + width <= n; low += 2 * width)
            merge_runs(key, order, low, low + width, min(low + 2 * width, n + 1))
}

function merge_runs(key, order, low, middle, high,    left, i, j, k) {
    if (key[order[middle - 1]] <= key[order[middle]])
        return
    for (i = low; i < middle; i++)
        left[i] = order[i]
    j = middle
    for (i = k = low; i < middle; k++)
        order[k] = j < high && key[order[j]] < key[left[i]] ? order[j++] : left[i++]
}

# The lower median of value[1..n], which it reorders. Linear time, for runs of very many dumps.
function median(value, n,    low, high, k, pivot, i, j, swapped) {
    low = 1
    high = n
    k = int((n + 1) / 2)
    while (low < high) {
        pivot = value[k]
        i = low
        j = high
        while (i <= j) {
            while (value[i] < pivot)
                i++
            while (value[j] > pivot)
                j--
            if (i <= j) {
                swapped = value[i]
                value[i++] = value[j]
                value[j--] = swapped
            }
        }
        if (j < k)
            low = i
        if (k < i)
            high = j
    }
    return value[k]
}

# MB per second, or "".
function rate(bytes, ms) {
    return ms > 0 && bytes > 0 ? bytes / ms / 1000 : ""
}

# "2024-05-23T14:03:04" as UNIX milliseconds. Years start in March here, so leap days come last.
function civil_ms(stamp,    year, month, days) {
    month = number(substr(stamp, 6, 2))
    year = number(substr(stamp, 1, 4)) - (month < 3)
    days = 365 * year + int(year / 4) - int(year / 100) + int(year / 400) - 719469
    days += int((153 * ((month + 9) % 12) + 2) / 5) + number(substr(stamp, 9, 2))
    return 1000 * (86400 * days + 3600 * number(substr(stamp, 12, 2)) + \
                   60 * number(substr(stamp, 15, 2)) + number(substr(stamp, 18, 2)))
}
