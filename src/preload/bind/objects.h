/* Questions about the program and the libraries that are loaded into it. */
#ifndef IOT_OBJECTS_H
#define IOT_OBJECTS_H

#include <link.h>

#include "core/base.h"

/* A loaded object. Its pointers last as long as it stays loaded. */
struct iot_object {
    const char *path; /* empty for the program */
    uintptr_t base;
    uintptr_t start;
    uintptr_t end;
    const ElfW(Phdr) * segments;
    size_t segment_count;
};

/* The object with that index in the order of loading: 0 is the program. False past the last. */
bool iot_object_get(size_t index, struct iot_object *object);

/* The object that holds an address. False for generated code. */
bool iot_object_at(uintptr_t address, struct iot_object *object);

/* Whether it is one of the libraries or modules of iotimes. */
bool iot_object_is_ours(const struct iot_object *object);

/* The value of an entry of its dynamic section, or 0. */
uintptr_t iot_object_value(const struct iot_object *object, long tag);

/* The same for an entry that holds an address. */
const void *iot_object_table(const struct iot_object *object, long tag);

/* Whether the core was linked statically into the program or one of its libraries. */
bool iot_program_has_core(void);

/* Whether the program starts or ends a run itself, going by the calls that it is linked to. */
bool iot_program_has_own_run(void);

#endif
