/* What the gallery's programs share. Each is a table of scenes, and runs the one that its first
 * argument names: with its planted cause, or with a second argument without. None knows of iotimes.
 */
#ifndef SCENE_H
#define SCENE_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REQUIRE(condition) require(condition, #condition, __LINE__)

struct scene {
    const char *name;
    void (*play)(bool fixed);
};

static inline void require(bool holds, const char *condition, int line)
{
    if (holds)
        return;
    (void)fprintf(stderr, "line %d: not %s\n", line, condition);
    exit(1);
}

static inline void pause_ms(int ms)
{
    usleep((useconds_t)(1000 * ms));
}

/* The table ends with an empty row. */
static inline void play(const struct scene *scene, int argc, char **argv)
{
    REQUIRE(argc > 1);
    while (scene->name && strcmp(scene->name, argv[1]) != 0)
        scene++;
    REQUIRE(scene->name != NULL);
    if (scene->play)
        scene->play(argc > 2);
}

#endif
