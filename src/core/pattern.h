/* What one or more ranks did with the files of one pattern. It is plain data, and merges over ranks
 * as totals do. Times are nanoseconds. */
#ifndef IOT_PATTERN_H
#define IOT_PATTERN_H

#include "core/base.h"

/* Of patterns that are written, and of the others. Further ones share one. */
enum { IOT_PATTERN_CAP = 256, IOT_INPUT_PATTERN_CAP = 512 };

#define IOT_OTHER_PATTERNS "(other)"

enum { IOT_FILE_SAMPLE = 32, IOT_AGGREGATORS_LISTED = 16 };

enum iot_traffic_sort {
    IOT_TRAFFIC_OUT,
    IOT_TRAFFIC_IN,
    IOT_TRAFFIC_COLLECTIVE,
    IOT_TRAFFIC_MAPPED,
    IOT_TRAFFICS
};

struct iot_traffic {
    uint64_t calls;
    uint64_t bytes;
    uint64_t time;
    uint64_t slowest;
    uint64_t slowest_rank;
};

enum {
    IOT_PATTERN_WRITTEN = 1,
    IOT_PATTERN_COUNTED = 2 /* its calls are in the job's other figures too */
};

/* The two lists rise, and end with 0 unless they are full. */
struct iot_pattern {
    uint64_t hash;
    uint64_t flags;
    uint64_t ranks;
    uint64_t files;
    uint64_t aggregators;
    uint64_t largest; /* the size of a file when it was opened for reading */
    struct iot_traffic traffic[IOT_TRAFFICS];
    uint32_t sample[IOT_FILE_SAMPLE];                 /* the least hashes of its files' paths */
    uint32_t aggregator_list[IOT_AGGREGATORS_LISTED]; /* each is one more than a rank */
    char facts[384];                                  /* lines of key=value */
    char text[248];                                   /* its end, if it is longer */
};

/* Notes a file, by a hash that is not 0. False if the sample shows that it is known. */
bool iot_pattern_sample(struct iot_pattern *pattern, uint32_t hash);

/* Sets a fact, if there is room. */
void iot_pattern_describe(struct iot_pattern *pattern, const char *key, const char *value);

/* Adds other ranks, or with `same_rank` more of the same one. Files that both have count once, by
 * an estimate if they have many and only some in common. */
void iot_pattern_add(struct iot_pattern *sum, const struct iot_pattern *more, bool same_rank);

#endif
