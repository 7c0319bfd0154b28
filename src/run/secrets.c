/* Finds secrets in an argument by the name before them, by their place in a URL, or by their shape.
 * The argument may be a whole shell script, so its quotes are followed. */
#include "run/secrets.h"

#include <string.h>

#define DIGITS "0123456789"
#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define NAME LOWER UPPER DIGITS "_.-"
#define BLANKS " \t\r\n"
#define QUOTES "\"'"
#define MASK "***"

enum { NAME_SIZE = 100, URL_SIZE = 2048, TOKEN_TAIL = 16, RANDOM_STRETCH = 20 };

/* Parts of names, as spell_name() writes them. */
static const char harmless_parts[] = "_no_ _ask_ _max_ _sort_key_ _primary_key_ _public_key_";
static const char harmless_ends[] = "_file_ _path_ _dir_ _name_ _type_ _mode_ _method_ _length_ "
                                    "_size_ _count_ _limit_ _stdin_ _env_ _url_";
static const char secret_parts[] =
    "password_ passwd_ passphrase_ secret_ token_ credential_ credentials_ authorization_ _cookie_ "
    "apikey_ _api_key_ accesskey_ secretkey_ privatekey_";
static const char doubtful_ends[] = "_key_ _pass_ _pwd_ _pw_ _auth_ _sig_ _signature_";

/* How well-known tokens begin. File names may begin like those of the second list. */
static const char token_starts[] = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxa- xoxb- xoxp- "
                                   "xapp- sk-ant- sk-proj- sk_live_ sk_test_ pypi-AgE AIza ya29.";
static const char doubtful_starts[] = "sk- hf_ npm_ AKIA ASIA eyJ";

/* What a name says of its value: nothing; it is secret; it is unless it is a small number; its part
 * after a colon is. */
enum kind { PLAIN, SECRET, DOUBTFUL, LOGIN };

struct scan {
    struct iot_text *out;
    const char *copied; /* all before this is in `out` */
    char quote;         /* the one that is open */
    bool first;         /* no blank has come since the argument or that quote began */
};

static bool is_in(char character, const char *set)
{
    return character && strchr(set, character);
}

enum place { START, INSIDE, END };

/* The length of the first word of `list` that `text` has in that place, or 0. */
static size_t find_listed(const char *text, size_t length, const char *list, enum place place)
{
    for (size_t size = 0; *list; list += size + (list[size] == ' ')) {
        size = strcspn(list, " ");
        if (size <= length &&
            (place == INSIDE ? memmem(text, length, list, size) != NULL
                             : memcmp(place == END ? text + length - size : text, list, size) == 0))
            return size;
    }
    return 0;
}

/* Writes --apiKey2 as _api_key_, in at most 2 * length + 2 bytes. */
static size_t spell_name(char *to, const char *name, size_t length)
{
    size_t size = 0;
    to[size++] = '_';
    for (size_t i = 0; i <= length; i++) {
        bool upper = i < length && is_in(name[i], UPPER);
        bool letter = upper || (i < length && is_in(name[i], LOWER));
        if (to[size - 1] != '_' && (!letter || (upper && is_in(name[i - 1], LOWER))))
            to[size++] = '_';
        if (letter)
            to[size++] = (char)(upper ? name[i] - 'A' + 'a' : name[i]);
    }
    return size;
}

static bool is_word(const char *name, size_t length, const char *list)
{
    return length > 0 && find_listed(name, length, list, START) == length;
}

static enum kind classify(const char *name, size_t length)
{
    if (is_word(name, length, "--user -u"))
        return LOGIN;
    if (length > NAME_SIZE)
        return PLAIN;
    char spelt[2 * NAME_SIZE + 2];
    size_t size = spell_name(spelt, name, length);
    if (find_listed(spelt, size, harmless_parts, INSIDE) ||
        find_listed(spelt, size, harmless_ends, END))
        return PLAIN;
    if (find_listed(spelt, size, secret_parts, INSIDE))
        return SECRET;
    return find_listed(spelt, size, doubtful_ends, END) ? DOUBTFUL : PLAIN;
}

/* The same for a name that only blanks part from what follows. */
static enum kind classify_option(const char *name, size_t length)
{
    if (is_word(name, length, "Bearer bearer"))
        return SECRET;
    return name[0] == '-' ? classify(name, length) : PLAIN;
}

static bool is_option(const char *text)
{
    return text[0] == '-' && (text[1] == '-' || strcspn(text, BLANKS) == 2);
}

static bool is_token(const char *name, size_t length)
{
    size_t start = find_listed(name, length, token_starts, START);
    if (start)
        return length >= start + TOKEN_TAIL;
    if (!find_listed(name, length, doubtful_starts, START))
        return false;
    for (size_t at = 0; at < length; at++)
        if (strspn(name + at, LOWER UPPER DIGITS) >= RANDOM_STRETCH)
            return true;
    return false;
}

static const char *hide(struct scan *scan, const char *start, const char *end)
{
    iot_text_add(scan->out, scan->copied, (size_t)(start - scan->copied));
    iot_text_put(scan->out, MASK);
    scan->copied = end;
    return end;
}

static const char *hide_value(struct scan *scan, enum kind kind, const char *start, const char *end)
{
    size_t length = (size_t)(end - start);
    if (kind == DOUBTFUL && length <= 3 && strspn(start, DIGITS) >= length)
        return end;
    if (kind == LOGIN) {
        const char *colon = memchr(start, ':', length);
        if (!colon || colon[1] == '/')
            return start;
        start = colon + 1;
    }
    return start < end ? hide(scan, start, end) : end;
}

/* Where a value ends. If its name came first, as in `--password=a b`, blanks do not end it. */
static const char *find_end(const struct scan *scan, const char *at)
{
    static const char closers[] = ",})]";
    if (strncmp(at, MASK, strlen(MASK)) == 0 && is_in(at[strlen(MASK)], closers))
        return at + strlen(MASK);
    for (char inner = 0; *at; at++) {
        if (*at == '\\' && at[1]) {
            at++;
        } else if (inner) {
            if (*at == inner && is_in(at[1], closers))
                return at + 1;
            if (*at == inner)
                inner = 0;
        } else if (*at == scan->quote || (!scan->first && is_in(*at, BLANKS ";&|"))) {
            break;
        } else if (is_in(*at, QUOTES)) {
            inner = *at;
        }
    }
    return at;
}

static void pass_quote(struct scan *scan, char quote)
{
    if (scan->quote && scan->quote != quote)
        return;
    scan->first = !scan->quote;
    scan->quote = (char)(scan->quote ? 0 : quote);
}

/* Takes NAME=VALUE, "NAME": VALUE and --NAME VALUE. Returns where to go on. */
static const char *take_name(struct scan *scan, const char *name, size_t length)
{
    const char *after = name + length;
    if (is_token(name, length))
        return hide(scan, name, after);
    if (is_word(name, length, "-----BEGIN"))
        return hide(scan, name, strchr(name, '\0'));
    const char *sign = after + strspn(after, "\\" QUOTES);
    sign += strspn(sign, BLANKS);
    bool assigned = is_in(*sign, "=:") && strncmp(sign, "://", 3) != 0;
    enum kind kind = PLAIN;
    if (assigned)
        kind = classify(name, length);
    else if (is_in(*after, BLANKS) && !is_option(sign))
        kind = classify_option(name, length);
    if (kind == PLAIN)
        return after;

    if (is_in(*after, QUOTES) && *after == scan->quote)
        pass_quote(scan, *after);
    const char *value = sign + assigned;
    /* In a shell, `NAME= command` sets nothing. */
    if (*after != '=' || scan->first)
        value += strspn(value, BLANKS);
    size_t scheme = strspn(value, NAME);
    if (value[scheme] == ' ' && is_word(value, scheme, "Bearer bearer Basic Token token"))
        value += scheme + 1;
    return hide_value(scan, kind, value, find_end(scan, value));
}

/* `user` follows a URL's "://". A password may hold / and @, but a port is none. */
static const char *take_login(struct scan *scan, const char *user)
{
    const char *colon = user + strcspn(user, ":/" BLANKS);
    if (*colon != ':')
        return user;
    const char *password = colon + 1;
    size_t digits = strspn(password, DIGITS);
    if (digits > 0 && password[digits] == '/')
        return user;
    const char *end = NULL;
    for (const char *at = password; *at && !is_in(*at, BLANKS) && at < user + URL_SIZE; at++)
        if (*at == '@')
            end = at;
    return end ? hide_value(scan, SECRET, password, end) : user;
}

static const char *take(struct scan *scan, const char *at)
{
    size_t length = strspn(at, NAME);
    if (length > 0)
        return take_name(scan, at, length);
    if (strncmp(at, "://", 3) == 0)
        return take_login(scan, at + 3);
    if (*at == '\\' && is_in(at[1], QUOTES))
        return at + 2;
    if (is_in(*at, QUOTES))
        pass_quote(scan, *at);
    else if (is_in(*at, BLANKS))
        scan->first = false;
    return at + 1;
}

void iot_secrets_mask(struct iot_text *out, const char *word, const char *before)
{
    size_t length = strlen(before);
    bool script = before[0] == '-' && length <= 4 && before[length - 1] == 'c';
    struct scan scan = {.out = out, .copied = word, .first = !script};
    enum kind kind = strspn(before, NAME) == length ? classify_option(before, length) : PLAIN;
    const char *at = word;
    if (kind != PLAIN && !is_option(word))
        at = hide_value(&scan, kind, word, strchr(word, '\0'));
    while (*at)
        at = take(&scan, at);
    iot_text_put(out, scan.copied);
}
