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

/* How many ranks a summary covers, and up to when. */
struct iot_extent {
    uint64_t ranks;
    uint64_t end;
};

/* Zeros if the text has no rows of the job's. */
struct iot_extent iot_summary_csv_extent(const struct iot_text *csv);

#define IOT_RANKS_CSV_HEADER "rank,kind,name,phase,calls,bytes,count,seconds\n"

/* One rank's rows of ranks.csv. */
void iot_summary_rank_csv(struct iot_text *out, const struct iot_text *own, int rank);

#endif
