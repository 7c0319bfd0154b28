/* Turns the table into wrappers. All have the same body. */
#include <errno.h>

#include "preload/hdf5/spaces.h"

/* The parameters' types. */
typedef hid_t id_is, to_is, type_is, space_is, file_space_is, list_is, creation_is, access_is;
typedef const hid_t *ids_is, *types_is, *spaces_is, *file_spaces_is;
typedef const char *name_is, *to_name_is, *key_is;
typedef int choice_is, order_is, rank_is;
typedef unsigned flags_is;
typedef uint64_t number_is, *bytes_is;
typedef const uint64_t *sizes_is, *limits_is, *start_is, *stride_is, *block_is;
typedef size_t size_is, *count_is;
typedef void *data_is, *out_is, **buffers_is;
typedef iot_h5_visit_fn *visit_is;
typedef iot_h5_old_visit_fn *old_visit_is;
typedef struct {
    uint8_t bytes[16];
} token_is;
typedef void _is; /* for an empty list */

#define DECLARE_1(a) a##_is a
#define DECLARE_2(a, ...) DECLARE_1(a), DECLARE_1(__VA_ARGS__)
#define DECLARE_3(a, ...) DECLARE_1(a), DECLARE_2(__VA_ARGS__)
#define DECLARE_4(a, ...) DECLARE_1(a), DECLARE_3(__VA_ARGS__)
#define DECLARE_5(a, ...) DECLARE_1(a), DECLARE_4(__VA_ARGS__)
#define DECLARE_6(a, ...) DECLARE_1(a), DECLARE_5(__VA_ARGS__)
#define DECLARE_7(a, ...) DECLARE_1(a), DECLARE_6(__VA_ARGS__)
#define DECLARE_8(a, ...) DECLARE_1(a), DECLARE_7(__VA_ARGS__)
#define PICK(a, b, c, d, e, f, g, h, count, ...) DECLARE_##count
#define DECLARE(...) PICK(__VA_ARGS__, 8, 7, 6, 5, 4, 3, 2, 1, 0)(__VA_ARGS__)
#define LIST(...) __VA_ARGS__

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are lists and parts of names */
#define WRAP(result_type, function, parameters, arguments, event_set, before)                      \
    IOTIMES_API result_type function parameters                                                    \
    {                                                                                              \
        struct iot_caller *h5 = IOT_CALLER(&iot_hdf5);                                             \
        iot_function *real = iot_caller_function(h5, IOT_AT_##function);                           \
        struct iot_h5_call call;                                                                   \
        iot_h5_call_init(&call, h5, event_set);                                                    \
        int saved = errno;                                                                         \
        if (h5->library)                                                                           \
            iot_h5_##before;                                                                       \
        errno = saved;                                                                             \
        result_type result = ((result_type(*) parameters)real)arguments;                           \
        saved = errno;                                                                             \
        iot_h5_call_end(&call, result);                                                            \
        errno = saved;                                                                             \
        return result;                                                                             \
    }

#define CALL(result_type, function, names, before)                                                 \
    WRAP(result_type, function, (DECLARE names), names, 0, before)
#define BOTH(result_type, function, async, names, before)                                          \
    CALL(result_type, function, names, before)                                                     \
    WRAP(result_type, async,                                                                       \
         (const char *source, const char *caller, unsigned line, DECLARE names, hid_t events),     \
         (source, caller, line, LIST names, events), events, before)
/* NOLINTEND(bugprone-macro-parentheses) */

#include "preload/hdf5/table.h"
