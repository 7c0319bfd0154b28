/* Turns a type into a tree of its variable parts, and walks elements by that tree. */
#include "preload/hdf5/variable.h"

#include <stdlib.h>
#include <string.h>

/* HDF5's classes of types. */
enum { STRING = 3, COMPOUND = 6, SEQUENCE = 9, ARRAY = 10 };

struct sequence {
    size_t length;
    const char *elements;
};

struct node {
    int class;
    uint32_t name;
    size_t offset; /* in its compound */
    size_t size;
    size_t fixed;       /* of a compound, its members that have no node; else the size of a child */
    struct node *child; /* the first variable member, or the element if that is variable */
    struct node *next;
};

struct builder {
    struct iot_caller *h5;
    const struct iot_h5_variable *only; /* the parts to follow, or NULL for all */
};

static void free_tree(struct node *node)
{
    while (node) {
        struct node *next = node->next;
        free_tree(node->child);
        free(node);
        node = next;
    }
}

static bool is_followed(const struct builder *builder, uint32_t name)
{
    for (unsigned i = 0; builder->only && i < builder->only->count; i++)
        if (builder->only->parts[i] == name)
            return true;
    return !builder->only;
}

static struct node *build(const struct builder *builder, hid_t type, uint32_t name);

static void build_members(const struct builder *builder, hid_t type, struct node *compound)
{
    struct iot_caller *h5 = builder->h5;
    for (int count = IOT_H5(h5, H5Tget_nmembers)(type), i = 0; i < count; i++) {
        hid_t member = IOT_H5(h5, H5Tget_member_type)(type, (unsigned)i);
        char *name = IOT_H5(h5, H5Tget_member_name)(type, (unsigned)i);
        struct node *node =
            name ? build(builder, member, (uint32_t)iot_h5_hash(compound->name, name)) : NULL;
        if (node) {
            node->offset = IOT_H5(h5, H5Tget_member_offset)(type, (unsigned)i);
            node->next = compound->child;
            compound->child = node;
        } else {
            compound->fixed += IOT_H5(h5, H5Tget_size)(member);
        }
        IOT_H5(h5, H5free_memory)(name);
        IOT_H5(h5, H5Tclose)(member);
    }
}

/* NULL for a type of fixed size. */
static struct node *build(const struct builder *builder, hid_t type, uint32_t name)
{
    struct iot_caller *h5 = builder->h5;
    struct node node = {.class = IOT_H5(h5, H5Tget_class)(type), .name = name};
    bool points = node.class == SEQUENCE ||
                  (node.class == STRING && IOT_H5(h5, H5Tis_variable_str)(type) > 0);
    if (points && !is_followed(builder, name)) {
        node.class = COMPOUND; /* of nothing */
    } else if (node.class == COMPOUND) {
        build_members(builder, type, &node);
    } else if (node.class == SEQUENCE || node.class == ARRAY) {
        hid_t element = IOT_H5(h5, H5Tget_super)(type);
        node.fixed = IOT_H5(h5, H5Tget_size)(element);
        node.child = build(builder, element, name);
        IOT_H5(h5, H5Tclose)(element);
    }
    struct node *kept = points || node.child ? malloc(sizeof node) : NULL;
    if (!kept) {
        free_tree(node.child);
        return NULL;
    }
    node.size = IOT_H5(h5, H5Tget_size)(type);
    *kept = node;
    return kept;
}

static void list_parts(const struct node *node, struct iot_h5_variable *variable)
{
    for (; node; node = node->next) {
        if ((node->class == STRING || node->class == SEQUENCE) &&
            variable->count < IOT_VARIABLE_PARTS)
            variable->parts[variable->count++] = node->name;
        list_parts(node->child, variable);
    }
}

struct iot_h5_variable iot_h5_variable_parts(struct iot_caller *h5, hid_t type)
{
    struct iot_h5_variable variable = {0};
    struct node *tree = build(&(struct builder){h5, NULL}, type, 0);
    list_parts(tree, &variable);
    free_tree(tree);
    return variable;
}

static uint64_t measure(const struct node *node, const char *value);

static uint64_t measure_row(const struct node *node, const char *first, uint64_t count)
{
    uint64_t bytes = 0;
    for (uint64_t i = 0; i < count; i++)
        bytes += measure(node, first + i * node->size);
    return bytes;
}

/* Members of a packed compound are not aligned, so pointers are copied out. */
static uint64_t measure(const struct node *node, const char *value)
{
    if (node->class == STRING) {
        const char *text = NULL;
        memcpy(&text, value, sizeof text);
        return text ? strlen(text) : 0;
    }
    if (node->class == SEQUENCE) {
        struct sequence sequence;
        memcpy(&sequence, value, sizeof sequence);
        size_t length = sequence.elements ? sequence.length : 0;
        return node->child ? measure_row(node->child, sequence.elements, length)
                           : length * node->fixed;
    }
    if (node->class == ARRAY)
        return measure_row(node->child, value, node->size / node->fixed);
    uint64_t bytes = node->fixed;
    for (const struct node *member = node->child; member; member = member->next)
        bytes += measure(member, value + member->offset);
    return bytes;
}

struct sum {
    const struct node *tree;
    uint64_t bytes;
};

static int add_element(void *element, hid_t type, unsigned rank, const uint64_t *point, void *data)
{
    (void)type, (void)rank, (void)point;
    struct sum *sum = data;
    sum->bytes += measure(sum->tree, element);
    return 0;
}

int64_t iot_h5_variable_bytes(struct iot_caller *h5, const struct iot_h5_variable *stored,
                              hid_t type, hid_t space, uint64_t points, const void *buffer)
{
    static const struct iot_h5_variable top_only = {.count = 1};
    struct node *tree = build(&(struct builder){h5, stored ? stored : &top_only}, type, 0);
    if (!tree)
        return -1;
    struct sum sum = {tree, 0};
    if (space) {
        struct iot_quiet quiet = iot_h5_quiet(h5);
        IOT_H5(h5, H5Diterate)(buffer, type, space, add_element, &sum);
        iot_h5_resume(h5, quiet);
    } else {
        sum.bytes = measure_row(tree, buffer, points);
    }
    free_tree(tree);
    return (int64_t)sum.bytes;
}
