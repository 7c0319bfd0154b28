/* The start of a run in `iotimes run` itself. The program may turn out to be one that never reaches
 * the library, and its run must still be the latest. */
#include "core/clock.h"
#include "core/warn.h"
#include "core/worker.h"
#include "node/folder.h"
#include "node/keeper.h"
#include "run/manifest.h"
#include "run/run.h"
#include "trace/module.h"

enum { PATIENCE_MS = 1000 };

static struct iot_identity identity;

/* The program's own process tells of any trouble. */
static enum iot_pass_result make_folder(void)
{
    bool has_nodes = iot_settings.log >= IOT_LOG_TOTALS;
    int suffix = iot_folder_enter(&(struct iot_entrant){
        &identity, has_nodes ? iot_keeper_has_room : iot_folder_take_place, .quiet = true});
    struct iot_text folder = {0};
    iot_folder_path(&folder, &identity, suffix);
    iot_file_hush();
    if (suffix && !folder.failed && iot_settings.log >= IOT_LOG_METADATA)
        iot_manifest_write(folder.data, &identity, 0, true);
    iot_text_free(&folder);
    return IOT_PASS_LAST;
}

const char *iotimes_module_announce(char *const *command, bool watched)
{
    static struct iot_text variable;
    iot_clock_start();
    /* Under another `iotimes run`, they were read before this one's options. */
    iot_settings_load();
    iot_identity_begin(&identity, &variable);
    if (identity.rank == 0 && iot_settings.level > 0) {
        iot_manifest_set_command(command);
        iot_manifest_set_ranks((enum iot_rank_rule)iot_settings.ranks.rule, iot_settings.max_files,
                               &(struct iot_text){0});
        if (!watched)
            iot_manifest_set_end("exited", iot_clock_system());
        iot_worker_announce();
        iot_worker_start(make_folder, PATIENCE_MS);
        iot_worker_finish(PATIENCE_MS);
    }
    /* This process will not be the one to end the run. */
    iot_run.state = IOT_RUN_FINISHED;
    return iot_text_string(&variable);
}
