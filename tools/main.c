/* The iotimes command. It does `run` itself, because a shell in between would change the program's
 * environment, and hands the other commands to their helpers. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/warn.h"
#include "parts.h"
#include "run/environment.h"
#include "run/launch.h"

/* `words` are the arguments, and have two free places before them. */
static int hand_over(enum part part, const char *name, char **words)
{
    char path[PATH_MAX];
    if (!find_part(path, part, name)) {
        iot_warn("%s is missing: install iotimes again", path);
        return EXIT_FAILURE;
    }
    *--words = path;
    if (part == PART_DATA)
        *--words = "/bin/sh";
    execv(words[0], words);
    iot_warn("cannot run %s: %s", words[0], strerror(errno));
    return EXIT_FAILURE;
}

/* Tells it the folder that has the Python module, or none. */
static int hand_over_to_info(char **words)
{
    char path[PATH_MAX];
    bool found = find_part(path, PART_PYTHON, "iotimes/__init__.py");
    int length = found ? (int)(strlen(path) - strlen("/iotimes/__init__.py")) : 0;
    set_variable("IOT_PYTHONPATH", "%.*s", length, path);
    return hand_over(PART_HELPER, "info", words);
}

static bool is(const char *word, const char *command)
{
    return word && strcmp(word, command) == 0;
}

int main(int argc, char **argv)
{
    static char **volatile room; /* kept in sight of leak checkers */
    room = calloc((size_t)argc + 4, sizeof *room);
    if (!room) {
        iot_warn("out of memory");
        return EXIT_FAILURE;
    }
    char **words = room + 2;
    for (int i = 1; i < argc; i++)
        words[i - 1] = argv[i];
    if (is(words[0], "help")) {
        bool named = words[1] && words[1][0] && !is(words[1], "help");
        words[0] = named ? words[1] : "--help";
        words[1] = named ? "--help" : NULL;
        words[2] = NULL;
    }
    if (is(words[0], "run"))
        return launch(words + 1);
    if (is(words[0], "info"))
        return hand_over_to_info(words + 1);
    char nodes[PATH_MAX];
    (void)find_part(nodes, PART_HELPER, "nodes");
    set_variable("IOT_NODES", "%s", nodes);
    /* In a job script under `iotimes run`, reading our own files is no I/O of the job's. */
    set_variable("IOTIMES_LEVEL", "0");
    return hand_over(PART_DATA, "iotimes.sh", words);
}
