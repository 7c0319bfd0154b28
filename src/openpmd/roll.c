/* Answers the roll call, and on rank 0 counts the answers. */
#include "openpmd/roll.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CALLS_FOR_PROOF = 4, ANSWER_SIZE = PATH_MAX + 16 };

unsigned iot_roll_period(int ranks)
{
    return 3 + (unsigned)ranks / 100;
}

/* Time in the kernel does not count: syncing a file takes plenty. Gives 0 if it is not known. */
static unsigned long long user_ticks(long thread)
{
    enum { FIELDS_FROM_NAME = 12 };
    char text[512];
    snprintf(text, sizeof text, "/proc/self/task/%ld/stat", thread);
    int descriptor = open(text, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    ssize_t length = read(descriptor, text, sizeof text - 1);
    close(descriptor);
    text[length > 0 ? length : 0] = '\0';
    const char *field = strrchr(text, ')');
    for (int i = 0; field && i < FIELDS_FROM_NAME; i++)
        field = strchr(field + 1, ' ');
    return field ? strtoull(field, NULL, 10) : 0;
}

/* One tick is enough, since a rank that yields gets little of a shared processor. */
static bool has_spun(struct iot_roll *roll)
{
    unsigned long long before = roll->ticks;
    roll->ticks = user_ticks(roll->thread);
    return roll->turns++ > 0 && roll->ticks > before;
}

static const char *answer_of(const struct iot_roll *roll, int rank, char path[ANSWER_SIZE])
{
    snprintf(path, ANSWER_SIZE, "%s~%d", roll->path, rank);
    return path;
}

bool iot_roll_turn(struct iot_roll *roll)
{
    char path[ANSWER_SIZE];
    bool spun = roll->spun = has_spun(roll);
    if (roll->rank != 0) {
        bool answers = spun && access(roll->path, F_OK) == 0;
        answer_of(roll, roll->rank, path);
        int answer = answers ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
        if (answer >= 0)
            close(answer);
        /* The dump may have been abandoned, and its files swept, in between. */
        if (answer >= 0 && access(roll->path, F_OK) != 0)
            unlink(path);
        return false;
    }
    /* Every other turn, so that each rank has had one in between. */
    if (spun && roll->turns % 2 != 0)
        return false;
    for (int rank = 1; spun && rank < roll->ranks; rank++)
        spun = unlink(answer_of(roll, rank, path)) == 0;
    roll->unanimous = spun ? roll->unanimous + 1 : 0;
    return roll->unanimous >= CALLS_FOR_PROOF;
}

void iot_roll_end(struct iot_roll *roll)
{
    char path[ANSWER_SIZE];
    if (roll->turns > 1)
        unlink(answer_of(roll, roll->rank, path));
    roll->turns = 0;
}
