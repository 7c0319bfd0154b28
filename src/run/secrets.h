/* Keeps passwords, tokens and keys out of the command that run.json records. */
#ifndef IOT_SECRETS_H
#define IOT_SECRETS_H

#include "core/text.h"

/* Adds `word` to `out`, with *** for whatever looks secret. `before` is the argument before it, or
 * empty. tools/awk/lib/secrets.awk does the same, and tests/report/secrets.txt has the cases. */
void iot_secrets_mask(struct iot_text *out, const char *word, const char *before);

#endif
