/* The text of summary.csv and ranks.csv. */
#ifndef IOT_SUMMARY_CSV_H
#define IOT_SUMMARY_CSV_H

#include "summary/streams.h"
#include "summary/summary.h"

/* The header of summary.csv, and the rows of the totals. */
void iot_summary_csv(struct iot_text *out, const struct iot_text *summary);

/* The rows that follow those, of a job whose streams have been found. */
void iot_job_csv(struct iot_text *out, const struct iot_job *job,
                 const struct iot_job_figures *figures);

/* One rank's rows of ranks.csv, which on rank 0 follow its header. */
void iot_summary_rank_csv(struct iot_text *out, const struct iot_text *own, int rank);

#endif
