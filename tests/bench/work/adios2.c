/* ADIOS2: blocks of one variable, with a step for each burst. */
#include <adios2_c.h>

#include "work.h"

static adios2_adios *adios;
static adios2_engine *engine;
static adios2_variable *variable;

static void open_file(void)
{
    adios = adios2_init_serial();
    adios2_io *io = adios2_declare_io(adios, "output");
    variable = adios2_define_variable(io, "u", adios2_type_double, 1, NULL, NULL,
                                      (size_t[]){ELEMENTS}, adios2_constant_dims_true);
    engine = adios2_open(io, "data.bp", adios2_mode_write);
    need(variable && engine);
}

static void call_put(size_t index)
{
    adios2_step_status status;
    need((index > 0 || !adios2_begin_step(engine, adios2_step_mode_append, -1, &status)) &&
         !adios2_put(engine, variable, values, adios2_mode_deferred) &&
         (index < CALLS - 1 || !adios2_end_step(engine)));
}

static void close_file(void)
{
    need(!adios2_close(engine) && !adios2_finalize(adios));
}

const struct work works[] = {{"put", open_file, call_put, close_file}, {NULL, NULL, NULL, NULL}};
