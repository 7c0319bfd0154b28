/* The region table, flat or as a tree in which the threads' call paths are added up. */

#include <iotimes.h>

#include "core/heap.h"
#include "profile/table.h"

struct branch {
    const struct iot_name *name;
    struct iot_figures figures;
    struct branch *parent;
    struct branch *children;
    struct branch *sibling;
};

static void put_row(struct iot_text *out, struct iot_figures figures, uint64_t whole,
                    unsigned indent, const char *name)
{
    iot_table_number(out, figures.calls);
    iot_table_ms(out, figures.time);
    iot_table_ms(out, figures.extra);
    iot_table_share(out, figures.time, whole);
    iot_table_name(out, indent, name);
}

/* The child of that name, made from `*pool` if there is none. */
static struct branch *child_of(struct branch *parent, const struct iot_name *name,
                               struct branch **pool)
{
    struct branch *child = parent->children;
    while (child && child->name != name)
        child = child->sibling;
    if (!child) {
        child = (*pool)++;
        *child = (struct branch){.name = name, .parent = parent, .sibling = parent->children};
        parent->children = child;
    }
    return child;
}

/* Trees may be thousands deep and threads' stacks small, so neither walk recurses. */
static void add_thread(struct branch *root, const struct iot_thread *thread,
                       struct iot_moment moment, struct branch **pool)
{
    struct branch *parent = root;
    for (const struct iot_node *node = thread->root.children; node;) {
        struct branch *branch = child_of(parent, node->row->name, pool);
        iot_figures_add(&branch->figures, iot_moment_read(moment, &node->cell));
        if (node->children) {
            parent = branch;
            node = node->children;
            continue;
        }
        for (; !node->sibling && parent != root; parent = parent->parent)
            node = node->parent;
        node = node->sibling;
    }
}

/* An array whose first element is the root, or NULL. */
static struct branch *merge_threads(void)
{
    struct iot_moment moment = iot_moment();
    iot_lock();
    size_t count = 1;
    for (const struct iot_thread *thread = iot_threads(); thread; thread = thread->next)
        count += thread->nodes;
    struct branch *root = iot_alloc(count * sizeof *root);
    struct branch *pool = root ? root + 1 : NULL;
    for (const struct iot_thread *thread = iot_threads(); root && thread; thread = thread->next)
        add_thread(root, thread, moment, &pool);
    iot_unlock();
    return root;
}

/* Unlinks and returns the longest child, or NULL. */
static struct branch *take_longest(struct branch *parent)
{
    struct branch **longest = &parent->children;
    for (struct branch **link = longest; *link; link = &(*link)->sibling)
        if ((*link)->figures.time > (*longest)->figures.time)
            longest = link;
    struct branch *child = *longest;
    if (child)
        *longest = child->sibling;
    return child;
}

static void put_tree(struct iot_text *out, uint64_t whole)
{
    struct branch *root = merge_threads();
    out->failed |= !root;
    unsigned indent = 0;
    for (struct branch *parent = root; parent;) {
        struct branch *child = take_longest(parent);
        if (!child) {
            parent = parent->parent;
            indent--;
        } else if (child->figures.calls || child->figures.time) {
            put_row(out, child->figures, whole, indent++, child->name->text);
            parent = child;
        }
    }
    iot_free(root);
}

bool iot_table_regions(struct iot_text *out, const struct iot_snapshot *snapshot, const char *title,
                       const char *root, bool tree)
{
    struct iot_figures whole = {0};
    if (root)
        whole = iot_snapshot_find(snapshot, IOT_KIND_REGION, root, 0);
    bool rooted = whole.calls || whole.time;
    if (!rooted)
        whole = iot_snapshot_find(snapshot, IOT_KIND_RUN, "", IOT_RUN_TOTAL);

    iot_text_printf(out, "%s (shares of ", title ? title : "Regions");
    const char *base = rooted ? root : "the run";
    iot_text_escaped(out, base, strlen(base));
    iot_text_put(out, ")\n");
    iot_table_header(out,
                     (const char *[]){"calls", "total ms", "self ms", "share", "region", NULL});
    if (tree) {
        put_tree(out, whole.time);
    } else {
        const struct iot_total **rows =
            iot_table_rows(out, snapshot, IOT_KIND_REGION, IOTIMES_ALL_THREADS);
        for (size_t i = 0; rows && rows[i]; i++)
            put_row(out, rows[i]->figures, whole.time, 0, rows[i]->name->text);
        iot_free(rows);
    }
    return rooted || !root;
}
