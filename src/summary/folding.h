/* Folding the numbers in a summary's dataset names, as trace/naming.h describes. */
#ifndef IOT_FOLDING_H
#define IOT_FOLDING_H

#include "summary/summary.h"

/* Folds those that differ from dump to dump in one rank's summary. */
void iot_folding_of_rank(struct iot_text *summary);

/* iot_summary_merge(), which then folds those that differ from rank to rank. */
iot_merge_fn iot_folding_merge;

/* Adds entries that stand in any order to `out`, as a summary. */
void iot_summary_sort(struct iot_text *out, const struct iot_text *entries, bool one_rank);

/* Adds up one rank's totals of each kind as "(other)", but for those that the library names. */
void iot_summary_forget_names(struct iot_text *summary);

#endif
