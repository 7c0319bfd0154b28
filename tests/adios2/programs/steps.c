/* Writes three steps of 1,000 doubles through the C binding, and reads them back. */
#include <adios2_c.h>

enum { STEPS = 3 };

int main(void)
{
    static double values[1000];
    const size_t count[] = {1000};
    const size_t start[] = {0};
    adios2_step_status status;
    adios2_adios *adios = adios2_init_serial();
    adios2_io *io = adios2_declare_io(adios, "output");
    adios2_variable *u = adios2_define_variable(io, "u", adios2_type_double, 1, count, start, count,
                                                adios2_constant_dims_true);
    adios2_engine *engine = adios2_open(io, "out.bp", adios2_mode_write);
    for (int i = 0; i < STEPS; i++) {
        adios2_begin_step(engine, adios2_step_mode_append, -1, &status);
        adios2_put(engine, u, values, adios2_mode_deferred);
        adios2_end_step(engine);
    }
    adios2_close(engine);

    engine = adios2_open(adios2_declare_io(adios, "input"), "out.bp", adios2_mode_read);
    while (!adios2_begin_step(engine, adios2_step_mode_read, 1, &status) &&
           status == adios2_step_status_ok) {
        adios2_get_by_name(engine, "u", values, adios2_mode_deferred);
        adios2_end_step(engine);
    }
    return adios2_close(engine) || adios2_finalize(adios);
}
