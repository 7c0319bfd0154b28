/* A tally as text, which later releases can read too. docs/formats.md describes the lines. */
#ifndef IOT_TALLY_TEXT_H
#define IOT_TALLY_TEXT_H

#include "summary/tally.h"

void iot_tally_write(struct iot_text *out, const struct iot_tally *tally);

/* Fills an empty tally from a string, which it takes apart. False, and the tally is left empty, if
 * that is cut short or has been changed. */
bool iot_tally_read(struct iot_tally *tally, char *text);

#endif
