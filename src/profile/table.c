/* The cells and rows of printed tables. */
#include "profile/table.h"

#include "core/heap.h"
#include "core/sort.h"

enum { WIDTH = 13, INDENT_CAP = 40 };

static void put_cell(struct iot_text *out, const char *start, const char *end)
{
    iot_text_printf(out, " %*.*s", WIDTH - 1, (int)(end - start), start);
}

void iot_table_header(struct iot_text *out, const char *const *labels)
{
    for (; labels[1]; labels++)
        put_cell(out, *labels, *labels + strlen(*labels));
    iot_table_name(out, 0, *labels);
}

void iot_table_number(struct iot_text *out, uint64_t number)
{
    char cell[32];
    put_cell(out, cell, iot_spell_number(cell, number));
}

static char *spell_real(char *to, double value, unsigned decimals)
{
    for (unsigned i = 0; i < decimals; i++)
        value *= 10;
    return iot_spell_fixed(to, value < 1e19 ? (uint64_t)(value + 0.5) : UINT64_MAX, decimals);
}

void iot_table_real(struct iot_text *out, double value, unsigned decimals)
{
    char cell[32];
    put_cell(out, cell, spell_real(cell, value, decimals));
}

void iot_table_ms(struct iot_text *out, uint64_t ns)
{
    iot_table_real(out, (double)ns / (double)IOT_NS_PER_MS, 3);
}

void iot_table_share(struct iot_text *out, uint64_t part, uint64_t whole)
{
    char cell[32];
    char *end = spell_real(cell, whole ? 100 * (double)part / (double)whole : 0, 1);
    *end++ = '%';
    put_cell(out, cell, end);
}

void iot_table_blank(struct iot_text *out)
{
    iot_text_printf(out, "%*s", WIDTH, "-");
}

void iot_table_name(struct iot_text *out, unsigned indent, const char *name)
{
    iot_text_printf(out, "  %*s", 2 * (int)(indent < INDENT_CAP ? indent : INDENT_CAP), "");
    iot_text_escaped(out, name, strlen(name));
    iot_text_put(out, "\n");
}

static int longer_first(const void *left, const void *right)
{
    const struct iot_total *one = *(const struct iot_total *const *)left;
    const struct iot_total *other = *(const struct iot_total *const *)right;
    if (one->figures.time != other->figures.time)
        return one->figures.time > other->figures.time ? -1 : 1;
    return (one > other) - (one < other);
}

const struct iot_total **iot_table_rows(struct iot_text *out, const struct iot_snapshot *snapshot,
                                        enum iot_kind kind, int thread)
{
    const struct iot_total **rows = iot_alloc((snapshot->count + 1) * sizeof(struct iot_total *));
    out->failed |= !rows;
    size_t count = 0;
    for (size_t i = 0; rows && i < snapshot->count; i++)
        if (snapshot->totals[i].name->kind == kind && snapshot->totals[i].thread == thread)
            rows[count++] = &snapshot->totals[i];
    if (count == 0) {
        iot_free(rows);
        return NULL;
    }
    iot_sort(rows, count, sizeof(struct iot_total *), longer_first);
    return rows;
}
