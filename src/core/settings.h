/* The IOTIMES_ environment variables. */
#ifndef IOT_SETTINGS_H
#define IOT_SETTINGS_H

#include "core/parse.h"
#include "core/text.h"

enum iot_precision { IOT_PRECISION_MS, IOT_PRECISION_US, IOT_PRECISION_NS };
enum iot_timestamp { IOT_TIMESTAMP_UNIX, IOT_TIMESTAMP_ISO };
enum iot_clock_choice { IOT_CLOCK_AUTO, IOT_CLOCK_COUNTER, IOT_CLOCK_SYSTEM };
enum iot_log { IOT_LOG_NONE, IOT_LOG_METADATA, IOT_LOG_TOTALS, IOT_LOG_STEPS };
enum iot_print { IOT_PRINT_OFF, IOT_PRINT_STDOUT, IOT_PRINT_STDERR };

struct iot_settings {
    char output[IOT_FOLDER_SIZE];
    char run_id[IOT_RUN_ID_SIZE];
    struct iot_rank_choice ranks;
    int max_files; /* INT_MAX for no cap */
    int level;
    int precision;
    int timestamp;
    int clock;
    int flush_ms;
    int stall_ms; /* 0 for off */
    int exit_wait_ms;
    int log;
    int per_rank;
    int collective;
    int print;
    int gpu;
    int gpu_sync;
    int apis; /* a bit for each iot_api */
};

/* Ends with a row whose name is NULL. */
extern const struct iot_setting iot_setting_table[];

/* Constant once iot_mode_start() has returned. */
extern IOT_HIDDEN struct iot_settings iot_settings;

/* Fills `settings` from NAME=VALUE strings. Each bad one adds a NUL-ended complaint. */
void iot_settings_parse(struct iot_settings *settings, char *const *environment,
                        struct iot_text *complaints);

/* Fills iot_settings from the environment, and keeps the complaints until the rank is known. */
void iot_settings_load(void);
void iot_settings_complain(void);

/* The value of IOTIMES_APIS, which needs none of the above. */
unsigned iot_settings_apis(void);

#endif
