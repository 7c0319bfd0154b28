/* The kinds of total, and the phases that each has. */
#include "core/kinds.h"

#include <string.h>

#include "core/warn.h"

static const char *const one_phase[] = {"total"};
static const char *const run_phases[] = {"total", "output", "read", "background"};
static const char *const stages[] = {"before", "during", "after"};
static const char *const subject_phases[] = {"setup", "prepare", "flush", "other", "read"};
static const char *const output_phases[] = {"setup", "prepare", "flush", "other",
                                            "read",  "open",    "close", "between"};

const struct iot_kind_facts iot_kinds[IOT_KINDS] = {
#define X(constant, label, catch_all, phases, flags) {label, phases, IOT_COUNT(phases), flags},
    IOT_KIND_TABLE(X)
#undef X
};

const char *const iot_api_labels[IOT_APIS] = {
#define X(constant, label) label,
    IOT_API_TABLE(X)
#undef X
};

const char *iot_kind_phase(enum iot_kind kind, unsigned cell)
{
    static const char *const calls[] = {
#define OP(api, constant, label) api " " label,
#define X(constant, label) IOT_OP_TABLE(OP, label)
        IOT_API_TABLE(X)
#undef X
#undef OP
            "total"};
    return cell < IOT_PHASES ? iot_kinds[kind].phases[cell] : calls[cell - IOT_PHASES];
}

enum iot_kind iot_kind_find(const char *label)
{
    for (enum iot_kind kind = 0; label && kind < IOT_KINDS; kind++)
        if (strcmp(label, iot_kinds[kind].label) == 0)
            return kind;
#define X(constant, label, catch_all, phases, flags) " " label
    IOT_WARN_ONCE("\"%.80s\" is not a kind of total; the kinds are" IOT_KIND_TABLE(X),
                  label ? label : "NULL");
#undef X
    return IOT_KINDS;
}
