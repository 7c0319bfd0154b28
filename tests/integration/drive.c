/* The interpreter of call scripts. */
#include "drive.h"

#include <inttypes.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <iotimes.h>

enum { WORDS = 8 };

static uint64_t scripted_ns = UINT64_C(1716472984000000000);
static int status;
static iotimes_loop loops[8];
static size_t loop_depth;

static uint64_t scripted_clock(void *data)
{
    return *(uint64_t *)data;
}

static uint64_t number(const char *word)
{
    return word ? strtoull(word, NULL, 10) : 0;
}

/* Without strtod, so that scripts mean the same in every locale. */
void drive_advance(const char *ms)
{
    bool back = *ms == '-';
    char *rest = NULL;
    uint64_t ns = strtoull(ms + back, &rest, 10) * 1000000;
    for (uint64_t weight = 100000; *rest && *++rest; weight /= 10)
        ns += weight * (uint64_t)(*rest - '0');
    scripted_ns += back ? 0 - ns : ns;
}

static int show(uint64_t value)
{
    return printf("%" PRIu64 "\n", value) < 0;
}

static int show_ms(double seconds)
{
    return show((uint64_t)(seconds * 1000 + 0.5));
}

static int show_stat(const struct iotimes_stat *stat, void *kind)
{
    if (strcmp(stat->kind, kind) == 0)
        printf("%d %s %s calls=%" PRIu64 " bytes=%" PRIu64 " count=%" PRIu64 " ms=%.0f self=%.0f\n",
               stat->thread, stat->name, stat->phase, stat->calls, stat->bytes, stat->count,
               stat->seconds * 1000, stat->self_seconds * 1000);
    return 0;
}

#define TEXT(i) words[i]
#define NUMBER(i) number(words[i])
#define INDEX(i) (unsigned)number(words[i])
#define INT(i) (int)number(words[i])

/* name, what it does */
#define COMMANDS(X)                                                                                \
    X("clock", iotimes_set_clock(scripted_clock, &scripted_ns))                                    \
    X("sleep", usleep(1000 * INDEX(1)))                                                            \
    X("status", printf("%d\n", status) < 0)                                                        \
    X("locale", setlocale(LC_ALL, TEXT(1)) ? 0 : -1)                                               \
    X("init", iotimes_init())                                                                      \
    X("finalize", iotimes_finalize())                                                              \
    X("flush", iotimes_flush())                                                                    \
    X("set_level", iotimes_set_level(INT(1)))                                                      \
    X("level", show((uint64_t)iotimes_level()))                                                    \
    X("metadata", iotimes_metadata(TEXT(1), TEXT(2)))                                              \
    X("iteration_begin", iotimes_iteration_begin(NUMBER(1)))                                       \
    X("iteration_file", iotimes_iteration_file(TEXT(1)))                                           \
    X("read_begin", iotimes_read_begin(TEXT(1), NUMBER(2)))                                        \
    X("read_end", iotimes_read_end())                                                              \
    X("field_begin", iotimes_field_begin(TEXT(1), NUMBER(2), NUMBER(3)))                           \
    X("component_prepare", iotimes_component_prepare(INDEX(1)))                                    \
    X("component_flush", iotimes_component_flush(INDEX(1)))                                        \
    X("component_end", iotimes_component_end(INDEX(1)))                                            \
    X("species_begin", iotimes_species_begin(TEXT(1)))                                             \
    X("slice_prepare", iotimes_slice_prepare(INDEX(1), NUMBER(2), NUMBER(3), NUMBER(4)))           \
    X("slice_flush", iotimes_slice_flush(INDEX(1)))                                                \
    X("slice_end", iotimes_slice_end(INDEX(1)))                                                    \
    X("species_flush", iotimes_species_flush())                                                    \
    X("species_end", iotimes_species_end())                                                        \
    X("iteration_close", iotimes_iteration_close())                                                \
    X("iteration_end", iotimes_iteration_end())                                                    \
    X("event", iotimes_event("%s", TEXT(1) ? TEXT(1) : ""))                                        \
    X("region_begin", iotimes_region_begin(TEXT(1)))                                               \
    X("region_end", iotimes_region_end(TEXT(1)))                                                   \
    X("region_seconds", show_ms(iotimes_region_seconds(TEXT(1))))                                  \
    X("region_calls", show(iotimes_region_calls(TEXT(1))))                                         \
    X("region_enable", iotimes_region_enable(INT(1)))                                              \
    X("range_begin", iotimes_range_begin(TEXT(1)))                                                 \
    X("range_end", iotimes_range_end())                                                            \
    X("loop_begin", !(loops[loop_depth++ % 8] = iotimes_loop_begin(TEXT(1))))                      \
    X("loop_chunks", iotimes_loop_chunks(loops[(loop_depth - 1) % 8], NUMBER(1)))                  \
    X("loop_end", iotimes_loop_end(loops[--loop_depth % 8]))                                       \
    X("simulation_begin", iotimes_simulation_begin())                                              \
    X("simulation_end", iotimes_simulation_end())                                                  \
    X("step_begin", iotimes_step_begin(NUMBER(1)))                                                 \
    X("step_end", iotimes_step_end())                                                              \
    X("layer_begin", iotimes_layer_begin(TEXT(1)))                                                 \
    X("layer_end", iotimes_layer_end())                                                            \
    X("submodel_begin", iotimes_submodel_begin(TEXT(1)))                                           \
    X("submodel_end", iotimes_submodel_end())                                                      \
    X("step_count", iotimes_step_count(TEXT(1), NUMBER(2)))                                        \
    X("step_seconds", show_ms(iotimes_step_seconds(NUMBER(1))))                                    \
    X("step_counted", show(iotimes_step_counted(TEXT(1))))                                         \
    X("total_seconds", show_ms(iotimes_total_seconds(TEXT(1), TEXT(2), TEXT(3))))                  \
    X("total_calls", show(iotimes_total_calls(TEXT(1), TEXT(2), TEXT(3))))                         \
    X("reset", iotimes_reset(TEXT(1)))                                                             \
    X("visit", iotimes_visit(show_stat, TEXT(1) ? TEXT(1) : ""))                                   \
    X("print_flat", iotimes_print_regions(stdout, TEXT(1), TEXT(2), IOTIMES_FLAT))                 \
    X("print_tree", iotimes_print_regions(stdout, TEXT(1), TEXT(2), IOTIMES_TREE))                 \
    X("print_loops", iotimes_print_loops(stdout))                                                  \
    X("print_steps", iotimes_print_steps(stdout))                                                  \
    X("print", iotimes_print(stdout))

static bool call(const char *command, char **words)
{
#define X(name, action)                                                                            \
    if (strcmp(command, name) == 0) {                                                              \
        status = action;                                                                           \
        return true;                                                                               \
    }
    COMMANDS(X)
#undef X
    return false;
}

static char *decode(char *word)
{
    if (strcmp(word, "NULL") == 0)
        return NULL;
    char *to = word;
    for (const char *from = word; *from; to++) {
        bool coded = from[0] == '%' && from[1] && from[2];
        *to = (char)(coded ? strtol((char[]){from[1], from[2], 0}, NULL, 16) : *from);
        from += coded ? 3 : 1;
    }
    *to = '\0';
    return word;
}

static bool run_command(char *text, int rank, bool (*more)(char **words))
{
    char *words[WORDS] = {0};
    char *rest = NULL;
    char *word = strtok_r(text, " ", &rest);
    if (word && word[0] == '@') {
        if (number(word + 1) != (uint64_t)rank)
            return true;
        word = strtok_r(NULL, " ", &rest);
    }
    if (!word)
        return true;
    words[0] = word;
    for (size_t i = 1; i < WORDS && (word = strtok_r(NULL, " ", &rest)); i++)
        words[i] = decode(word);
    if (words[0][0] == '+')
        drive_advance(words[0] + 1);
    else if (!call(words[0], words) && !drive_io(words) && !(more && more(words)))
        return false;
    /* The library must have copied what it keeps. */
    for (size_t i = 1; i < WORDS; i++)
        if (words[i])
            memset(words[i], '!', strlen(words[i]));
    return true;
}

int drive(char **argv, int rank, bool (*more)(char **words))
{
    char *script = NULL;
    size_t size = 0;
    FILE *file = argv[1] && strcmp(argv[1], "-f") == 0 && argv[2] ? fopen(argv[2], "r") : NULL;
    if (file) {
        if (getdelim(&script, &size, '\0', file) < 0)
            exit(2);
        (void)fclose(file);
    } else {
        script = strdup(argv[1] ? argv[1] : "");
    }
    char *rest = NULL;
    for (char *text = script ? strtok_r(script, ";\n", &rest) : NULL; text;
         text = strtok_r(NULL, ";\n", &rest)) {
        if (!run_command(text, rank, more)) {
            (void)fprintf(stderr, "drive: unknown command %s\n", text);
            exit(2);
        }
    }
    free(script);
    return 0;
}
