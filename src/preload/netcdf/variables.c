/* Learns variables, names them, and finds them by their ids. */
#include "preload/netcdf/variables.h"

#include <stdlib.h>
#include <string.h>

#include "preload/openpmd_path.h"

enum { TYPE_STRING = 12, CLASS_VLEN = 13, PATH_SIZE = 4096 };

/* Variables have a space of their own. Each is the bytes of a queue, so that it can be bound. */
static struct iot_handle handle_of(const struct iot_nc_call *call, int group, int id)
{
    return (struct iot_handle){(const char *)call->caller->library + 1,
                               (uint64_t)(unsigned)group << 32 | (unsigned)id};
}

struct iot_nc_variable *iot_nc_known_variable(const struct iot_nc_call *call, int id)
{
    const struct iot_item *holder = iotimes_io_find(handle_of(call, call->group, id));
    return holder ? iot_item_facts(holder)->data : NULL;
}

static struct iot_item *new_item_at(const struct iot_nc_call *call, const char *path,
                                    struct iot_record_place position)
{
    static const struct iot_layout unknown;
    char parts[PATH_SIZE];
    struct iot_meaning meaning = iot_path_meaning(path ? path : "", &unknown, parts, sizeof parts);
    meaning.position = position;
    return iotimes_io_object(call->file, &meaning, 0);
}

struct iot_item *iot_nc_new_item(const struct iot_nc_call *call, int group, const char *name)
{
    char path[PATH_SIZE] = "/";
    size_t length = sizeof path;
    if (iot_nc_file(call)->netcdf4 &&
        !IOT_NC(call->caller, inq_grpname_full)(group, &length, NULL) && length < sizeof path)
        IOT_NC(call->caller, inq_grpname_full)(group, &length, path);
    iot_path_append(path, sizeof path, name);
    return new_item_at(call, path, (struct iot_record_place){0});
}

void iot_nc_name_variable(const struct iot_nc_call *call, struct iot_nc_variable *variable)
{
    char name[IOT_NC_NAME_SIZE] = "";
    if (IOT_NC(call->caller, inq_var)(variable->group, variable->id, name, NULL, NULL, NULL, NULL))
        return;
    iotimes_io_release(variable->item);
    iotimes_io_release(variable->record_item);
    variable->record_item = NULL;
    variable->item = iot_nc_new_item(call, variable->group, name);
}

struct iot_item *iot_nc_record_item(const struct iot_nc_call *call,
                                    struct iot_nc_variable *variable, uint64_t record,
                                    uint64_t piece)
{
    bool same = variable->record_item && variable->position.record == record;
    if (!same)
        variable->first_piece = piece;
    bool continues = piece != variable->first_piece;
    if (variable->item && (!same || continues != variable->position.continues)) {
        uint32_t axis = (uint32_t)variable->axes[variable->record_axis].unlimited->id + 1;
        variable->position = (struct iot_record_place){axis, continues, record};
        iotimes_io_release(variable->record_item);
        variable->record_item =
            new_item_at(call, iot_item_facts(variable->item)->path, variable->position);
    }
    return variable->record_item;
}

struct iot_nc_dimension *iot_nc_dimension(struct iot_nc_file *file, int id)
{
    struct iot_nc_dimension *dimension = file->unlimited;
    while (dimension && dimension->id != id)
        dimension = dimension->next;
    if (!dimension && (dimension = calloc(1, sizeof *dimension))) {
        *dimension = (struct iot_nc_dimension){file->unlimited, id, 0};
        while (!atomic_compare_exchange_weak(&file->unlimited, &dimension->next, dimension)) {
        }
    }
    return dimension;
}

static bool is_unlimited_in(struct iot_caller *caller, int group, int dimension)
{
    int count = 0;
    IOT_NC(caller, inq_unlimdims)(group, &count, NULL);
    int *ids = count > 0 ? calloc((size_t)count, sizeof *ids) : NULL;
    bool found = false;
    if (ids && !IOT_NC(caller, inq_unlimdims)(group, &count, ids))
        for (int i = 0; i < count; i++)
            found |= ids[i] == dimension;
    free(ids);
    return found;
}

static bool is_unlimited(const struct iot_nc_call *call, int dimension)
{
    int group = call->group;
    int only = -1;
    if (!iot_nc_file(call)->netcdf4 || iot_nc_is_pnetcdf(call->caller))
        return !IOT_NC(call->caller, inq_unlimdim)(group, &only) && only == dimension;
    while (!is_unlimited_in(call->caller, group, dimension))
        if (IOT_NC(call->caller, inq_grp_parent)(group, &group))
            return false;
    return true;
}

/* netCDF-4 finds the length in the variables' extents, and for a parallel file it communicates.
 * There it is known only from the writes, and from the answers that others get. */
void iot_nc_ask_lengths(const struct iot_nc_call *call, const struct iot_nc_variable *variable)
{
    const struct iot_nc_file *file = iot_nc_file(call);
    for (int i = 0; i < variable->rank && !(file->netcdf4 && file->parallel); i++) {
        struct iot_nc_dimension *dimension = variable->axes[i].unlimited;
        uint64_t length = 0;
        if (dimension && !IOT_NC(call->caller, inq_dimlen)(variable->group, dimension->id, &length))
            dimension->length = length;
    }
}

static void learn_axes(const struct iot_nc_call *call, struct iot_nc_variable *variable,
                       const int *dimensions)
{
    variable->record_axis = -1;
    for (int i = variable->rank; i-- > 0;) {
        struct iot_nc_axis *axis = &variable->axes[i];
        if (!is_unlimited(call, dimensions[i]))
            IOT_NC(call->caller, inq_dimlen)(call->group, dimensions[i], &axis->length);
        else if ((axis->unlimited = iot_nc_dimension(iot_nc_file(call), dimensions[i])))
            variable->record_axis = i;
    }
}

/* `base` gets the type of a sequence's elements, and is otherwise left alone. */
static uint64_t size_of_type(const struct iot_nc_call *call, int type, int *base)
{
    static const uint8_t sizes[TYPE_STRING + 1] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8, 8};
    if (type >= 0 && type <= TYPE_STRING)
        return sizes[type];
    size_t size = 0;
    int inner = 0;
    int class = 0;
    IOT_NC(call->caller, inq_user_type)(call->group, type, NULL, &size, &inner, NULL, &class);
    if (class == CLASS_VLEN)
        *base = inner;
    return size;
}

static void learn_type(const struct iot_nc_call *call, struct iot_nc_variable *variable, int type)
{
    int base = 0;
    variable->element = size_of_type(call, type, &base);
    variable->content = base                  ? IOT_NC_SEQUENCES
                        : type == TYPE_STRING ? IOT_NC_STRINGS
                                              : IOT_NC_FIXED;
    if (base)
        variable->element = size_of_type(call, base, &base);
}

static void learn(const struct iot_nc_call *call, int id)
{
    int type = 0;
    int rank = 0;
    if (id < 0 || IOT_NC(call->caller, inq_var)(call->group, id, NULL, &type, &rank, NULL, NULL))
        return;
    int *dimensions = calloc((size_t)rank + 1, sizeof *dimensions);
    struct iot_item *holder =
        iotimes_io_queue(iot_nc_api(call->caller), sizeof(struct iot_nc_variable) +
                                                       (size_t)rank * sizeof(struct iot_nc_axis));
    if (dimensions && holder) {
        struct iot_nc_file *file = iot_nc_file(call);
        struct iot_nc_variable *variable = iot_item_facts(holder)->data;
        *variable =
            (struct iot_nc_variable){file->variables, holder, call->group, id, .rank = rank};
        IOT_NC(call->caller, inq_var)(call->group, id, NULL, NULL, NULL, dimensions, NULL);
        learn_type(call, variable, type);
        learn_axes(call, variable, dimensions);
        iot_nc_name_variable(call, variable);
        while (!atomic_compare_exchange_weak(&file->variables, &variable->next, variable)) {
        }
        iotimes_io_bind(handle_of(call, call->group, id), iotimes_io_hold(holder));
    } else {
        iotimes_io_release(holder);
    }
    free(dimensions);
}

/* netCDF-4 reads a variable's description when it is first used, which in a parallel file may be
 * collective. So only a call that would cause that anyway may ask, and it is recorded as reading.
 */
struct iot_nc_variable *iot_nc_variable(const struct iot_nc_call *call, int id)
{
    struct iot_nc_variable *variable = iot_nc_known_variable(call, id);
    if (IOT_LIKELY(variable))
        return variable;
    bool reads = iot_nc_file(call)->netcdf4 && !call->depth;
    int depth = reads ? iotimes_io_enter(IOT_OP_READ, call->file, 0) : 0;
    learn(call, id);
    iotimes_io_leave(depth, 0);
    return iot_nc_known_variable(call, id);
}

void iot_nc_list_variables(const struct iot_nc_call *call)
{
    struct iot_nc_file *file = iot_nc_file(call);
    int count = 0;
    IOT_NC(call->caller, inq_nvars)(call->group, &count);
    for (; file->listed < count; file->listed++)
        iot_nc_variable(call, file->listed);
}

uint64_t iot_nc_bytes(const struct iot_nc_variable *variable, uint64_t records)
{
    uint64_t bytes = variable->element;
    for (int i = 0; i < variable->rank; i++)
        bytes *= i == variable->record_axis ? records : iot_nc_length(&variable->axes[i]);
    return bytes;
}

bool iot_nc_is_filled(const struct iot_nc_call *call, const struct iot_nc_variable *variable)
{
    int no_fill = 0;
    IOT_NC(call->caller, inq_var_fill)(variable->group, variable->id, &no_fill, NULL);
    return !no_fill;
}

void iot_nc_drop_variables(const struct iot_nc_call *call)
{
    struct iot_nc_file *file = iot_nc_file(call);
    for (struct iot_nc_variable *variable = file->variables, *next = NULL; variable;
         variable = next) {
        next = variable->next;
        iotimes_io_unbind(handle_of(call, variable->group, variable->id));
        iotimes_io_release(variable->item);
        iotimes_io_release(variable->record_item);
        iotimes_io_release(variable->holder);
    }
    for (struct iot_nc_dimension *dimension = file->unlimited, *next = NULL; dimension;
         dimension = next) {
        next = dimension->next;
        free(dimension);
    }
    file->variables = NULL;
    file->unlimited = NULL;
}
