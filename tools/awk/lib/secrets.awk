# Masks passwords, tokens and keys in a command that an older release recorded. It follows
# src/run/secrets.c function by function, which has the reasons.
#
# Globals
#   Scan   the argument's "text", the "out" that stands for all before "copied", the open "quote",
#          and whether no blank has come since the argument or that quote began: "first"

function mask_secrets(word, before,    kind, at, size) {
    Scan["text"] = word
    Scan["out"] = Scan["quote"] = ""
    Scan["copied"] = at = 1
    Scan["first"] = before !~ /^-.?.?c$/
    size = length(word)
    kind = before ~ /^[A-Za-z0-9_.-]+$/ ? secret_option_kind(before) : ""
    if (kind != "" && !scan_is_option(1))
        at = scan_hide_value(kind, 1, size + 1)
    while (at <= size)
        at = scan_take(at)
    return Scan["out"] substr(word, Scan["copied"])
}

function secret_kind(name,    spelt) {
    if (name == "--user" || name == "-u")
        return "login"
    if (length(name) > 100)
        return ""
    for (spelt = "_"; match(name, /[a-z][A-Z]/); name = substr(name, RSTART + 1))
        spelt = spelt substr(name, 1, RSTART) "_"
    spelt = tolower(spelt name "_")
    gsub(/[^a-z]+/, "_", spelt)
    if (spelt ~ /_(no|ask|max|sort_key|primary_key|public_key)_/ ||
        spelt ~ /_(file|path|dir|name|type|mode|method|length|size|count|limit|stdin|env|url)_$/)
        return ""
    if (spelt ~ /(password|passwd|passphrase|secret|token|credentials?|authorization|_cookie)_/ ||
        spelt ~ /(api|_api_|access|secret|private)key_/)
        return "secret"
    return spelt ~ /_(key|pass|pwd|pw|auth|sig|signature)_$/ ? "doubtful" : ""
}

function secret_option_kind(name) {
    return name ~ /^[Bb]earer$/ ? "secret" : name ~ /^-/ ? secret_kind(name) : ""
}

function is_secret_token(name,    part, n) {
    if (match(name, /^(gh[pousr]_|github_pat_|glpat-|xox[abp]-|xapp-|sk-ant-|sk-proj-)/) ||
        match(name, /^(sk_live_|sk_test_|pypi-AgE|AIza|ya29\.)/))
        return length(name) >= RLENGTH + 16
    if (name ~ /^(sk-|hf_|npm_|AKIA|ASIA|eyJ)/)
        for (n = split(name, part, /[_.-]/); n > 0; n--)
            if (length(part[n]) >= 20)
                return 1
    return 0
}

function scan_text(at, size) {
    return substr(Scan["text"], at, size)
}

# The first place from `at` on whose character does not match.
function scan_past(at, pattern) {
    while (scan_text(at, 1) ~ pattern)
        at++
    return at
}

function scan_is_option(at) {
    return scan_text(at, 3) ~ /^-(-|[^ \t\r\n]$|[^ \t\r\n][ \t\r\n])/
}

function scan_hide(start, end) {
    Scan["out"] = Scan["out"] scan_text(Scan["copied"], start - Scan["copied"]) "***"
    return Scan["copied"] = end
}

function scan_hide_value(kind, start, end,    value, colon) {
    value = scan_text(start, end - start)
    if (kind == "doubtful" && value ~ /^[0-9]?[0-9]?[0-9]?$/)
        return end
    if (kind == "login") {
        colon = index(value, ":")
        if (!colon || scan_text(start + colon, 1) == "/")
            return start
        start += colon
    }
    return start < end ? scan_hide(start, end) : end
}

function scan_find_end(at,    c, inner) {
    if (scan_text(at, 4) ~ /^\*\*\*[]),}]/)
        return at + 3
    for (inner = ""; (c = scan_text(at, 1)) != ""; at++) {
        if (c == "\\" && scan_text(at + 1, 1) != "")
            at++
        else if (inner != "") {
            if (c == inner && scan_text(at + 1, 1) ~ /[]),}]/)
                return at + 1
            if (c == inner)
                inner = ""
        } else if (c == Scan["quote"] || (!Scan["first"] && c ~ /[ \t\r\n;&|]/))
            break
        else if (c ~ /["']/)
            inner = c
    }
    return at
}

function scan_pass_quote(quote) {
    if (Scan["quote"] != "" && Scan["quote"] != quote)
        return
    Scan["first"] = Scan["quote"] == ""
    Scan["quote"] = Scan["first"] ? quote : ""
}

function scan_take_name(at, after,    name, next_one, sign, assigned, kind, value) {
    name = scan_text(at, after - at)
    if (is_secret_token(name))
        return scan_hide(at, after)
    if (name == "-----BEGIN")
        return scan_hide(at, length(Scan["text"]) + 1)
    next_one = scan_text(after, 1)
    sign = scan_past(scan_past(after, "[\"'\\\\]"), "[ \t\r\n]")
    assigned = scan_text(sign, 1) ~ /[=:]/ && scan_text(sign, 3) != "://"
    if (assigned)
        kind = secret_kind(name)
    else if (next_one ~ /[ \t\r\n]/ && !scan_is_option(sign))
        kind = secret_option_kind(name)
    if (kind == "")
        return after

    if (next_one == Scan["quote"])
        scan_pass_quote(next_one)
    value = sign + assigned
    if (next_one != "=" || Scan["first"])
        value = scan_past(value, "[ \t\r\n]")
    if (match(scan_text(value, 7), /^([Bb]earer|Basic|[Tt]oken) /))
        value += RLENGTH
    return scan_hide_value(kind, value, scan_find_end(value))
}

function scan_take_login(user,    url, colon) {
    url = scan_text(user, 2048)
    if (!match(url, "^[^:/ \t\r\n]*:"))
        return user
    colon = RLENGTH
    url = substr(url, colon + 1)
    if (url ~ /^[0-9]+\// || !match(url, /^[^ \t\r\n]*@/))
        return user
    return scan_hide_value("secret", user + colon, user + colon + RLENGTH - 1)
}

function scan_take(at,    after, c) {
    if ((after = scan_past(at, "[A-Za-z0-9_.-]")) > at)
        return scan_take_name(at, after)
    if (scan_text(at, 3) == "://")
        return scan_take_login(at + 3)
    c = scan_text(at, 1)
    if (c == "\\" && scan_text(at + 1, 1) ~ /["']/)
        return at + 2
    if (c ~ /["']/)
        scan_pass_quote(c)
    else if (c ~ /[ \t\r\n]/)
        Scan["first"] = 0
    return at + 1
}
