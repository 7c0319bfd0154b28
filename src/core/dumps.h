/* What is kept of each dump, or of each round of writes that may turn out to be one, in a list of
 * bounded length. A full list adds up those whose numbers are close. Times are nanoseconds. */
#ifndef IOT_DUMPS_H
#define IOT_DUMPS_H

#include "core/meeting.h"

enum { IOT_DUMP_CAP = 1024 };

/* A gap this long is a pause. A busy node's scheduler holds a thread back for less. */
#define IOT_PAUSE_NS (40 * IOT_NS_PER_MS)

enum {
    IOT_DUMP_NAMED = 1, /* the program gave it its number */
    IOT_DUMP_UNFINISHED = 2,
    IOT_DUMP_REFUSED = 4,  /* a write failed */
    IOT_DUMP_APART = 8,    /* the process read back its output just before */
    IOT_DUMP_PLAIN = 16,   /* it is a round of plain files */
    IOT_DUMP_NUMBERED = 32 /* their names have numbers */
};

/* Plain data, so that ranks can send it. */
struct iot_dump {
    uint64_t pattern; /* the hash of its files' pattern; 0 for the API's */
    uint64_t file;    /* for those, the same of the file that the program named, or 0 */
    uint64_t number;
    uint64_t latest;  /* the number of the last that was added to it */
    uint64_t counter; /* one more than the number in its file's name that counts rounds, or 0 */
    uint64_t start;
    uint64_t end;    /* of its writing */
    uint64_t last;   /* the end of its last call, which may come much later */
    uint64_t closed; /* when a file that held this dump alone was closed, or 0 */
    uint64_t held;   /* instead, if it stands for several: how long their files were open */
    uint64_t busy;   /* summed over threads and ranks */
    uint64_t slowest;
    uint64_t bytes;
    uint64_t writes;
    uint64_t names; /* a bit for each, and for each `file`, by its hash */
    uint64_t count; /* how many dumps it stands for; 0 if it continues an earlier one */
    uint64_t failed;
    struct iot_meeting meeting;
    uint32_t repeat; /* how many earlier ones had its number */
    uint32_t source; /* tells apart the threads or ranks whose lists are being merged */
    uint32_t ranks;
    int32_t slowest_rank;
    uint16_t flags;
    uint16_t blur;   /* 0, or one more than the number of low bits that `number` has lost */
    uint32_t stream; /* until streams are known, its place among the rounds of its pattern */
};

/* Starts as {0}. */
struct iot_dumps {
    struct iot_dump *list;
    size_t count;
    size_t capacity;
    uint16_t blur;
};

/* Equal for the dumps that a list with that blur adds up. */
IOT_INLINE uint64_t iot_dump_key(const struct iot_dump *dump, unsigned blur)
{
    return blur > 64 ? 0 : dump->number >> (blur ? blur - 1 : 0);
}

/* Those must have this in common too. */
IOT_INLINE uint64_t iot_dump_file(const struct iot_dump *dump, unsigned blur)
{
    return blur > 64 ? 0 : dump->file;
}

/* Adds a dump that the same threads made at another time. */
void iot_dump_append(struct iot_dump *sum, const struct iot_dump *more);

/* Adds what others did of the same dump. */
void iot_dump_join(struct iot_dump *sum, const struct iot_dump *more);

/* Sets the dump's `latest`, and keeps errno. */
void iot_dumps_add(struct iot_dumps *dumps, struct iot_dump *dump);

#endif
