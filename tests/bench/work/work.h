/* A kind of small call, as a program makes it. These programs know nothing of iotimes. */
#ifndef WORK_H
#define WORK_H

#include <stddef.h>

enum { CALLS = 4000, ELEMENTS = 8, SIZE = ELEMENTS * sizeof(double) };

struct work {
    const char *name;
    void (*begin)(void);
    void (*call)(size_t index); /* from 0 to CALLS - 1, again and again */
    void (*end)(void);
};

/* One for each library. It ends with an entry that has no name. */
extern const struct work works[];

extern double values[ELEMENTS];

/* Ends the process unless that holds. */
void need(int holds);

#endif
