/* Fuzzes the settings' parsers, and the choice of ranks that they lead to. The input is variables
 * without their IOTIMES_, split by `;`. Its last byte also gives the job's size. */
#include <limits.h>
#include <string.h>

#include "fuzz.h"
#include "run/ranks.h"

enum { VARIABLES = 32 };

static bool is_within(int value, int lowest, int highest)
{
    return value >= lowest && value <= highest;
}

static void check_values(const struct iot_settings *settings)
{
    REQUIRE(settings->output[0] && memchr(settings->output, 0, sizeof settings->output));
    REQUIRE(strlen(settings->run_id) <= 100 && !strchr(settings->run_id, '/'));
    REQUIRE(settings->run_id[0] != '.' && strcmp(settings->run_id, "latest") != 0);
    REQUIRE(is_within(settings->max_files, 0,
                      IOTIMES_BUILD_MAX_FILES < 0 ? INT_MAX : IOTIMES_BUILD_MAX_FILES));
    REQUIRE(is_within(settings->level, 0, 2));
    REQUIRE(is_within(settings->precision, 0, IOT_PRECISION_NS));
    REQUIRE(is_within(settings->timestamp, 0, IOT_TIMESTAMP_ISO));
    REQUIRE(is_within(settings->clock, 0, IOT_CLOCK_SYSTEM));
    REQUIRE(is_within(settings->log, 0, IOT_LOG_STEPS));
    REQUIRE(is_within(settings->print, 0, IOT_PRINT_STDERR));
    REQUIRE(is_within(settings->per_rank, 0, 1) && is_within(settings->collective, 0, 1));
    REQUIRE(settings->flush_ms >= 0 && settings->stall_ms >= 0 && settings->exit_wait_ms >= 0);
    REQUIRE(is_within(settings->ranks.rule, 0, IOT_RANKS_LIST));
    REQUIRE(is_within(settings->ranks.range_count, 0, IOT_RANK_RANGES));
    for (int i = 0; i < settings->ranks.range_count; i++)
        REQUIRE(is_within(settings->ranks.ranges[i].first, 0, settings->ranks.ranges[i].last));
}

/* The ranks that find themselves traced are those that rank 0 lists, and never more than the cap.
 */
static void check_ranks(const struct iot_settings *settings, int size)
{
    struct iot_rank_plan plan = {settings->ranks, settings->max_files};
    iot_ranks_settle(&plan, size, NULL, false);
    struct iot_text chosen = {0};
    size_t traced = 0;
    for (int rank = 0; rank < (size ? size : 16); rank++) {
        bool is_traced = iot_ranks_choose(&plan, NULL, rank, size, &chosen);
        bool listed = false;
        for (size_t i = 0; i < chosen.length / sizeof(int); i++)
            listed |= ((const int *)chosen.data)[i] == rank;
        REQUIRE(is_traced == listed);
        traced += is_traced;
    }
    REQUIRE(chosen.length / sizeof(int) <= (size_t)plan.cap);
    REQUIRE(!size || traced == chosen.length / sizeof(int));
    iot_text_free(&chosen);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *environment[VARIABLES + 1] = {0};
    size_t count = 0;
    for (size_t at = 0; at < size && count < VARIABLES; count++) {
        const uint8_t *end = memchr(data + at, ';', size - at);
        size_t length = end ? (size_t)(end - data) - at : size - at;
        REQUIRE((environment[count] = calloc(1, sizeof "IOTIMES_" + length)));
        memcpy(stpcpy(environment[count], "IOTIMES_"), data + at, length);
        at += length + 1;
    }

    static struct iot_settings settings;
    struct iot_text complaints = {0};
    iot_settings_parse(&settings, environment, &complaints);
    check_values(&settings);
    check_ranks(&settings, size ? data[size - 1] % 16 : 0);

    size_t complained = 0;
    for (size_t at = 0; at < complaints.length; at += strlen(complaints.data + at) + 1)
        complained++;
    REQUIRE(complained <= count);
    iot_text_free(&complaints);
    while (count > 0)
        free(environment[--count]);
    return 0;
}
