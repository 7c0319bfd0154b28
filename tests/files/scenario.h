/* What the programs of this folder share. Each is a table of scenarios, and runs those that its
 * arguments name. None knows of iotimes. */
#ifndef SCENARIO_H
#define SCENARIO_H

#include <stddef.h>

#define EXPORTED __attribute__((visibility("default")))
#define COUNT(array) (sizeof(array) / sizeof *(array))
/* Ends the program with status 1 unless the condition holds. */
#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition, __LINE__))

struct scenario {
    const char *name;
    void (*run)(void);
};

/* The program's own, ending with an empty row. */
extern const struct scenario scenarios[];

enum { BLOCK = 100000 };
extern char block[BLOCK];

_Noreturn void give_up(const char *condition, int line);

/* Opens an empty file for reading and writing. */
int create(const char *path);
int append_to(const char *path);
/* Writes so many bytes of the block, in one call. */
void put(int fd, size_t bytes);
/* Creates, writes and closes a file. */
void save(const char *path, size_t bytes);
/* Saves two blocks as after.N.dat, to show that recording has survived what came before. */
void write_afterwards(void);
/* Gives the file "input", which the test has made, one more name. */
const char *input_as(const char *path);
void pause_ms(long ms);
/* Waits for a child, which must succeed. */
void reap(int child);

#endif
