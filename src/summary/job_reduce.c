/* Merging the ranks' jobs up the tree. */
#include "summary/job.h"

static void merge_packed(struct iot_text *out, const struct iot_text *lower,
                         const struct iot_text *higher, const void *data)
{
    (void)data;
    struct iot_job both = {0};
    iot_job_add_packed(&both, lower);
    iot_job_add_packed(&both, higher);
    iot_job_pack(out, &both);
    iot_job_free(&both);
}

void iot_job_reduce(struct iot_peers *peers, struct iot_job *job)
{
    if (!peers)
        return;
    struct iot_text packed = {0};
    iot_job_pack(&packed, job);
    iot_job_free(job);
    iot_tree_reduce(peers, &packed, merge_packed, NULL);
    if (peers->rank == 0)
        iot_job_add_packed(job, &packed);
    iot_text_free(&packed);
}
