/* What a setting is, and the parsers of its values. None depends on the locale. */
#ifndef IOT_PARSE_H
#define IOT_PARSE_H

#include "core/base.h"

enum iot_rank_rule {
    IOT_RANKS_FIRST,
    IOT_RANKS_SPREAD,
    IOT_RANKS_NODE,
    IOT_RANKS_SLOWEST,
    IOT_RANKS_NONE,
    IOT_RANKS_LIST
};

enum { IOT_RANK_RANGES = 256, IOT_RUN_ID_SIZE = 128, IOT_FOLDER_SIZE = 4096 };

#define IOT_RUN_ID_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._+-=@"

/* Plain data, so that rank 0 can send it to the others. */
struct iot_rank_choice {
    int rule;
    int range_count;
    struct {
        int first, last;
    } ranges[IOT_RANK_RANGES];
};

struct iot_setting {
    const char *name;
    const char *fallback; /* the default, as a user would write it; NULL when there is none */
    /* Stores the value and returns true, or returns false and stores nothing. */
    bool (*parse)(const struct iot_setting *setting, const char *value, void *field);
    size_t offset;
    const char *accepted; /* for a choice, its words in the enum's order, split by ", " */
    const char *help;
};

/* Reads the digits at `*text` and moves past them. -1 when there are none, or beyond INT_MAX. */
int iot_parse_digits(const char **text);

/* Into an int: the index of one of the accepted words, in any letter case. */
bool iot_parse_choice(const struct iot_setting *setting, const char *value, void *field);
/* Into an int: 0, no, off or false; 1, yes, on or true. */
bool iot_parse_switch(const struct iot_setting *setting, const char *value, void *field);
/* Into an int: a whole number. */
bool iot_parse_count(const struct iot_setting *setting, const char *value, void *field);
/* Into an int: a whole number no greater than the one that is there. */
bool iot_parse_cap(const struct iot_setting *setting, const char *value, void *field);
/* Into an int of milliseconds, rounded up; "off" is 0. */
bool iot_parse_seconds(const struct iot_setting *setting, const char *value, void *field);
/* Into an int: a bit for each API in a list with commas. */
bool iot_parse_apis(const struct iot_setting *setting, const char *value, void *field);
/* Into a struct iot_rank_choice. */
bool iot_parse_ranks(const struct iot_setting *setting, const char *value, void *field);
/* Into the character arrays of struct iot_settings. */
bool iot_parse_folder(const struct iot_setting *setting, const char *value, void *field);
bool iot_parse_run_id(const struct iot_setting *setting, const char *value, void *field);

#endif
