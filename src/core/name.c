/* What holds for any name, in the table or not. */
#include "core/names.h"

const struct iot_name *iot_name_of_kind(enum iot_kind kind)
{
    static const struct iot_name catch_alls[IOT_KINDS] = {
#define X(constant, label, catch_all, phases, flags)                                               \
    {catch_all, sizeof(catch_all) - 1, 0, constant, constant},
        IOT_KIND_TABLE(X)
#undef X
    };
    return &catch_alls[kind];
}

const char *iot_name_phase(const struct iot_name *name, unsigned cell)
{
    size_t first = strlen(name->text);
    return first < name->length ? name->text + first + 1 : iot_kind_phase(name->kind, cell);
}

int iot_name_order(const struct iot_name *one, const struct iot_name *other)
{
    if (one->kind != other->kind)
        return iot_compare(one->kind, other->kind);
    if (iot_name_is_catch_all(one) || iot_name_is_catch_all(other))
        return iot_name_is_catch_all(one) - iot_name_is_catch_all(other);
    int order =
        memcmp(one->text, other->text, one->length < other->length ? one->length : other->length);
    return order ? order : iot_compare(one->length, other->length);
}
