/* Built as C and as C++ by compiled-out.sh. Its exit status counts the arguments that were
 * evaluated, and the results that were not 0. */
#include <iotimes.h>
#ifdef __cplusplus
#include <iotimes.hpp>
#endif

static int evaluated;

static const char *name(void)
{
    evaluated++;
    return "name";
}

static unsigned number(void)
{
    evaluated++;
    return 1;
}

int main(void)
{
    int results = iotimes_init();

    iotimes_iteration_begin(number());
    iotimes_iteration_file(name());
    results += iotimes_read_begin(name(), number());
    results += iotimes_read_end();
    iotimes_field_begin(name(), number(), number());
    iotimes_event("%s %u", name(), number());
    results += iotimes_region_begin(name());
    results += iotimes_region_seconds(name()) > 0;
    iotimes_loop loop = iotimes_loop_begin(name());
    iotimes_loop_chunks(loop, number());
    results += loop != 0;
#ifdef __cplusplus
    IOTIMES_REGION(name());
#endif
    results += iotimes_finalize();
    return evaluated + results;
}
