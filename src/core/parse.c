/* The parsers of settings' values. */
#include "core/parse.h"

#include <limits.h>
#include <string.h>

#include "core/kinds.h"

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

int iot_parse_digits(const char **text)
{
    if (!is_digit(**text))
        return -1;
    int number = 0;
    for (; is_digit(**text); (*text)++) {
        int digit = **text - '0';
        if (number > (INT_MAX - digit) / 10)
            return -1;
        number = number * 10 + digit;
    }
    return number;
}

/* strncasecmp follows the locale, where I need not be the capital of i. */
static bool is_word(const char *value, const char *word, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (value[i] != word[i] && !(word[i] >= 'a' && value[i] == word[i] - 'a' + 'A'))
            return false;
    return value[length] == '\0';
}

/* The index of `value` among words split by ", ", or -1. */
static int find_word(const char *words, const char *value)
{
    for (int index = 0; *words; index++) {
        size_t length = strcspn(words, ",");
        if (is_word(value, words, length))
            return index;
        words += length + strspn(words + length, ", ");
    }
    return -1;
}

static bool store(void *field, int value)
{
    if (value >= 0)
        *(int *)field = value;
    return value >= 0;
}

bool iot_parse_choice(const struct iot_setting *setting, const char *value, void *field)
{
    return store(field, find_word(setting->accepted, value));
}

bool iot_parse_apis(const struct iot_setting *setting, const char *value, void *field)
{
#define X(constant, label) label ", "
    static const char words[] = IOT_API_TABLE(X) "all";
#undef X
    (void)setting;
    int apis = 0;
    for (size_t length = 0; *value; value += length + strspn(value + length, ", ")) {
        char word[16] = "";
        length = strcspn(value, ", ");
        int api = find_word(words, memcpy(word, value, iot_min(length, sizeof word - 1)));
        if (api < 0 || api == IOT_API_MPI)
            return false;
        apis |= api == IOT_APIS ? (1 << IOT_APIS) - 1 : 1 << api;
    }
    return apis && store(field, apis);
}

bool iot_parse_switch(const struct iot_setting *setting, const char *value, void *field)
{
    (void)setting;
    return store(field, find_word("0, 1, no, yes, off, on, false, true", value) % 2);
}

bool iot_parse_count(const struct iot_setting *setting, const char *value, void *field)
{
    (void)setting;
    int number = iot_parse_digits(&value);
    return !*value && store(field, number);
}

bool iot_parse_cap(const struct iot_setting *setting, const char *value, void *field)
{
    int cap = 0;
    return iot_parse_count(setting, value, &cap) && cap <= *(int *)field && store(field, cap);
}

bool iot_parse_seconds(const struct iot_setting *setting, const char *value, void *field)
{
    (void)setting;
    if (find_word("off", value) == 0)
        return store(field, 0);
    int seconds = value[0] == '.' && is_digit(value[1]) ? 0 : iot_parse_digits(&value);
    if (seconds < 0 || seconds >= INT_MAX / 1000)
        return false;
    int ms = seconds * 1000;
    bool remainder = false;
    if (*value == '.') {
        value++;
        for (int weight = 100; is_digit(*value); value++, weight /= 10) {
            ms += weight * (*value - '0');
            remainder |= weight == 0 && *value != '0';
        }
    }
    return !*value && store(field, ms + remainder);
}

static bool parse_list(const char *value, struct iot_rank_choice *choice)
{
    while (choice->range_count < IOT_RANK_RANGES) {
        value += strspn(value, " ");
        int first = iot_parse_digits(&value);
        int last = first;
        if (*value == '-') {
            value++;
            last = iot_parse_digits(&value);
        }
        if (first < 0 || last < first)
            return false;
        choice->ranges[choice->range_count].first = first;
        choice->ranges[choice->range_count++].last = last;
        value += strspn(value, " ");
        if (*value != ',')
            return !*value;
        value++;
    }
    return false;
}

bool iot_parse_ranks(const struct iot_setting *setting, const char *value, void *field)
{
    struct iot_rank_choice choice = {.rule = find_word(setting->accepted, value)};
    if (choice.rule < 0 || choice.rule >= IOT_RANKS_LIST) {
        choice.rule = IOT_RANKS_LIST;
        if (!parse_list(value, &choice))
            return false;
    }
    *(struct iot_rank_choice *)field = choice;
    return true;
}

bool iot_parse_folder(const struct iot_setting *setting, const char *value, void *field)
{
    (void)setting;
    size_t size = strlen(value) + 1;
    if (size > IOT_FOLDER_SIZE)
        return false;
    memcpy(field, value, size);
    return true;
}

bool iot_parse_run_id(const struct iot_setting *setting, const char *value, void *field)
{
    (void)setting;
    size_t length = strspn(value, IOT_RUN_ID_CHARACTERS);
    if (value[length] || length > 100 || strchr(".-", value[0]) || strcmp(value, "latest") == 0)
        return false;
    memcpy(field, value, length + 1);
    return true;
}
