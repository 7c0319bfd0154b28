# Users' text, made safe for terminals, JSON and spreadsheets.
#
# Names are kept as raw bytes, and escaped once, on the way out.
#
# Globals
#   Bytewise   false where awk itself decodes UTF-8: gawk, when run by hand in such a locale
#   Code       byte -> its value
#   Character  value -> its byte
#   Escaped    the letter after a backslash -> what it stands for

function text_init(    i) {
    Bytewise = length("\303\251") == 2
    for (i = 1; i < (Bytewise ? 256 : 128); i++) {
        Character[i] = sprintf("%c", i)
        Code[Character[i]] = i
    }
    Escaped["\\"] = "\\"
    Escaped["t"] = "\t"
    Escaped["n"] = "\n"
    Escaped["r"] = "\r"
}

function byte_at(text, i,    c) {
    c = substr(text, i, 1)
    return c in Code ? Code[c] : Bytewise || c == "" || c ~ /[[:cntrl:]]/ ? 0 : 256
}

# Undoes the escapes of a trace. A backslash that starts none stays as it is.
function unescape(text,    out, at, c, code) {
    while ((at = index(text, "\\"))) {
        out = out substr(text, 1, at - 1)
        c = substr(text, at + 1, 1)
        code = c == "x" ? hex_byte(substr(text, at + 2, 2)) : 0
        out = out (c in Escaped ? Escaped[c] : code in Character ? Character[code] : "\\")
        text = substr(text, at + (c in Escaped ? 2 : code in Character ? 4 : 1))
    }
    return out text
}

function hex_byte(digits) {
    if (digits !~ /^[0-9a-fA-F][0-9a-fA-F]$/)
        return 0
    digits = tolower(digits)
    return 16 * index("123456789abcdef", substr(digits, 1, 1)) + \
           index("123456789abcdef", substr(digits, 2, 1))
}

# The bytes in the character at i, or 0 if it is invalid, a control, or reorders the text around it.
function character_size(text, i,    lead, size, point, k, byte) {
    lead = byte_at(text, i)
    if (lead < 128 || lead == 256)
        return lead >= 32 && lead != 127
    if (lead < 194 || lead > 244)
        return 0
    size = lead < 224 ? 2 : lead < 240 ? 3 : 4
    # Debian's busybox has no power operator.
    point = lead % (size == 2 ? 32 : size == 3 ? 16 : 8)
    for (k = 1; k < size; k++) {
        byte = byte_at(text, i + k)
        if (byte < 128 || byte > 191)
            return 0
        point = point * 64 + byte - 128
    }
    if (point < (size == 2 ? 160 : size == 3 ? 2048 : 65536) || point > 1114111)
        return 0
    if (point >= 55296 && point <= 57343)
        return 0
    return (point >= 8232 && point <= 8238) || (point >= 8294 && point <= 8297) ? 0 : size
}

# The text with each unsafe byte as an escape, except those listed in `keep`.
function printable(text, keep,    out, i, size, c) {
    if (text !~ /[^ -~]/)
        return text
    for (i = 1; i <= length(text); i += max(size, 1)) {
        c = substr(text, i, 1)
        if ((size = character_size(text, i)))
            out = out substr(text, i, size)
        else if (byte_at(c, 1) && index(keep, c))
            out = out c
        else if (c == "\t" || c == "\n" || c == "\r")
            out = out (c == "\t" ? "\\t" : c == "\n" ? "\\n" : "\\r")
        else
            out = out sprintf("\\x%02x", byte_at(c, 1))
    }
    return out
}

# "<" is escaped too, so that the result may stand inside an HTML script element.
function json_string(text) {
    text = printable(text, "\t\n\r")
    gsub(/\\/, "&&", text)
    gsub(/"/, "\\\"", text)
    gsub(/\t/, "\\t", text)
    gsub(/\n/, "\\n", text)
    gsub(/\r/, "\\r", text)
    gsub(/</, "\\u003c", text)
    return "\"" text "\""
}

function csv_string(text) {
    text = printable(text, "\t\n\r")
    if (text ~ /^[-=+@'\t\r]/)
        text = "'" text
    if (text !~ /[",\n\r]/)
        return text
    gsub(/"/, "\"\"", text)
    return "\"" text "\""
}

# The columns that the byte at i adds. East Asian scripts and emoji take two.
function byte_width(text, i,    byte) {
    byte = byte_at(text, i)
    if (byte >= 128 && byte < 192)
        return 0
    return (byte >= 227 && byte <= 237) || byte == 239 || byte == 240 ? 2 : 1
}

function width_of(text,    i, columns) {
    if (text !~ /[^ -~]/)
        return length(text)
    for (i = 1; i <= length(text); i++)
        columns += byte_width(text, i)
    return columns
}

# The longest start of a printable text that fits.
function head_of(text, columns,    i) {
    for (i = 1; i <= length(text); i++)
        if ((columns -= byte_width(text, i)) < 0)
            break
    return substr(text, 1, i - 1)
}

# Cuts out the middle, since paths differ at either end.
function shorten(text, columns,    head, i) {
    if (width_of(text) <= columns)
        return text
    head = head_of(text, int((columns - 3) / 3))
    columns -= width_of(head) + 3
    for (i = length(text); (columns -= byte_width(text, i)) >= 0; i--)
        continue
    for (i++; !byte_width(text, i); i++)
        continue
    return head "..." substr(text, i)
}

function repeat(text, times,    out) {
    while (times-- > 0)
        out = out text
    return out ""
}
