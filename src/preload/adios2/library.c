/* Questions to the caller's own ADIOS2. Each is answered from its memory. */
#include "preload/adios2/library.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "preload/bind/core.h"
#include "preload/bind/guard.h"
#include "preload/bind/objects.h"

enum { VERSION_SIZE = 32, FIRST_VIRTUALS = 16 };

static const char *const tested[] = {"2.9", "2.10", "2.11", "2.12"};

#define INQUIRE "_ZN6adios24core2IO16InquireAttributeI"
#define SIZE(symbol) "_ZNK6adios24core8VariableI" symbol "E13SelectionSizeE"

static const char *const names[IOT_ADIOS_FUNCTIONS] = {
    "_ZNK6adios24core12VariableBase9TotalSizeEv",
    "_ZTVN6adios24core6engine9BP4WriterE",
    (INQUIRE IOT_ADIOS_STRING "EEPNS0_9AttributeIT_EERKS8_SE_S8_"),
    (INQUIRE "mEEPNS0_9AttributeIT_EERK" IOT_ADIOS_STRING "SE_SC_"),
    "__cxa_begin_catch",
    "__cxa_end_catch",
#define X(type, symbol, again) (SIZE(symbol) "v"), (SIZE(symbol) "RKNS0_9SelectionE"),
    IOT_ADIOS_TYPES(X)
#undef X
#define CALL(id, symbol, ...) (symbol),
#include "preload/adios2/table.h"
};

/* It stands only in the name of the library's file: the soname of 2.9 is that of 2.8. Empty if
 * there is none. */
static void find_version(struct iot_caller *adios, char version[VERSION_SIZE])
{
    struct iot_object core;
    char path[PATH_MAX];
    const char *name = NULL;
    if (iot_object_at((uintptr_t)iot_caller_find(adios, IOT_ADIOS_AT_TOTAL_SIZE), &core))
        name = basename(realpath(core.path, path) ? path : core.path);
    const char *end = name && strstr(name, "libadios2") ? strstr(name, ".so.") : NULL;
    (void)snprintf(version, VERSION_SIZE, "%s", end ? end + strlen(".so.") : "");
}

static bool is_tested(const char *version)
{
    for (size_t i = 0; i < IOT_COUNT(tested); i++) {
        size_t length = strlen(tested[i]);
        if (strncmp(version, tested[i], length) == 0 &&
            (version[length] == '.' || !version[length]))
            return true;
    }
    return false;
}

/* So it is after linking with -Bsymbolic-functions. */
static bool bypasses_wrappers(struct iot_caller *adios)
{
    const uintptr_t *virtuals =
        (const uintptr_t *)(uintptr_t)iot_caller_find(adios, IOT_ADIOS_AT_VIRTUALS);
    uintptr_t own = (uintptr_t)iot_caller_find(adios, IOT_ADIOS_AT_BP4Writer_end_step);
    for (size_t i = 0; virtuals && i < FIRST_VIRTUALS; i++)
        if (virtuals[i] == own)
            return true;
    return !virtuals;
}

/* NULL if there is none. */
static const char *find_trouble(struct iot_caller *adios, const char *version)
{
    if (!version[0])
        return "does not tell its version";
    if (!is_tested(version))
        return "has not been tested with this iotimes";
    if (!iot_caller_find(adios, IOT_ADIOS_AT_open))
        return "was built with another std::string than libstdc++'s";
    return bypasses_wrappers(adios) ? "was linked to call its own functions directly" : NULL;
}

static const void *identify(struct iot_caller *adios)
{
    static atomic_bool told;
    iot_function *mark = iot_caller_find(adios, IOT_ADIOS_AT_TOTAL_SIZE);
    if (!iot_core_is_usable() || !iotimes_io_watches(IOT_API_ADIOS2))
        return NULL;
    char version[VERSION_SIZE];
    find_version(adios, version);
    const char *trouble = find_trouble(adios, version);
    if (!trouble)
        return (const void *)(uintptr_t)mark;
    if (iotimes_module_launcher_rank() == 0 && !atomic_exchange(&told, true))
        iot_tell("the program's ADIOS2%s%s %s, and is seen only as plain files",
                 version[0] ? " " : "", version, trouble);
    return NULL;
}

struct iot_interface iot_adios = {names, IOT_ADIOS_FUNCTIONS, identify, NULL};

void iot_adios_describe(struct iot_caller *adios)
{
    char version[VERSION_SIZE];
    find_version(adios, version);
    iotimes_module_describe("adios2", version);
}

uint64_t iot_adios_block_size(struct iot_caller *adios, const struct iot_adios_variable *variable)
{
    return ((size_t(*)(const void *))iot_caller_function(adios, IOT_ADIOS_AT_TOTAL_SIZE))(variable);
}

struct question {
    size_t (*ask)(const void *variable, const void *selection);
    const void *variable;
    const void *selection;
    size_t answer;
};

static void ask(void *data)
{
    struct question *question = data;
    question->answer = question->ask(question->variable, question->selection);
}

/* BP5 accepts a deferred get of a block that does not exist, and this question then throws. */
uint64_t iot_adios_selection_size(struct iot_caller *adios, enum iot_adios_type type,
                                  const struct iot_adios_variable *variable, const void *selection)
{
    size_t index = IOT_ADIOS_AT_SELECTION_SIZES + 2 * (size_t)type + (selection != NULL);
    iot_function *size = type == IOT_ADIOS_STRUCT ? NULL : iot_caller_find(adios, index);
    struct question question = {(size_t(*)(const void *, const void *))size, variable, selection,
                                0};
    struct iot_catcher catcher = {
        (void *(*)(void *))iot_caller_find(adios, IOT_ADIOS_AT_BEGIN_CATCH),
        iot_caller_find(adios, IOT_ADIOS_AT_END_CATCH)};
    if (!size || !catcher.begin || !catcher.end)
        return iot_adios_block_size(adios, variable);
    return iot_guard_catch(ask, &question, catcher) ? question.answer : 0;
}

/* adios2::core::Attribute<T>. */
struct attribute {
    const void *virtuals;
    struct iot_adios_string name;
    int type;
    size_t count;
    bool is_single;
    const void *vector[3];
    const void *value; /* the start of a single one */
};

/* The attribute's first value, or NULL. ADIOS2 only reads these strings, so they own nothing. */
static const void *inquire(struct iot_caller *adios, size_t index, struct iot_adios_io *io,
                           const char *name)
{
    typedef const struct attribute *inquire_fn(void *, const void *, const void *, void *);
    inquire_fn *function = (inquire_fn *)iot_caller_find(adios, index);
    struct iot_adios_string key = {name, strlen(name), ""};
    struct iot_adios_string owner = {owner.room, 0, ""};
    struct iot_adios_string separator = {separator.room, 0, ""};
    const struct attribute *found = function ? function(io, &key, &owner, &separator) : NULL;
    if (!found || !found->count)
        return NULL;
    return found->is_single ? &found->value : found->vector[0];
}

struct iot_layout iot_adios_layout(struct iot_caller *adios, struct iot_adios_io *io)
{
    static const char *const keys[] = {"/openPMD", "/meshesPath", "/particlesPath"};
    struct iot_layout layout = {0};
    for (size_t i = 0; i < IOT_COUNT(keys); i++) {
        const struct iot_adios_string *value =
            inquire(adios, IOT_ADIOS_AT_TEXT_ATTRIBUTE, io, keys[i]);
        if (value)
            iot_layout_set(&layout, keys[i] + 1, value->text);
    }
    /* Spans are put before the root has its attributes. */
    layout.by_variables = layout.openpmd || inquire(adios, IOT_ADIOS_AT_NUMBER_ATTRIBUTE, io,
                                                    "__openPMD_groups/data");
    return layout;
}

const uint64_t *iot_adios_snapshot(struct iot_caller *adios, struct iot_adios_io *io)
{
    const struct iot_adios_string *encoding =
        inquire(adios, IOT_ADIOS_AT_TEXT_ATTRIBUTE, io, "/iterationEncoding");
    return encoding && strcmp(encoding->text, "variableBased") == 0
               ? inquire(adios, IOT_ADIOS_AT_NUMBER_ATTRIBUTE, io, "/data/snapshot")
               : NULL;
}
