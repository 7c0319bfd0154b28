/* Folding the numbers in a summary's dataset names, as trace/naming.h describes. */
#ifndef IOT_FOLDING_H
#define IOT_FOLDING_H

#include "summary/summary.h"

/* Folds those that differ from dump to dump in one rank's summary. */
void iot_folding_of_rank(struct iot_text *summary);

/* iot_summary_merge(), which then folds those that differ from rank to rank. */
iot_merge_fn iot_folding_merge;

#endif
