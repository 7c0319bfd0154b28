/* A solver that restarts from its checkpoint, and writes plots on a thread while it goes on. The
 * files are real, and each thread has a clock of its own that only the program moves.
 *   solver named|unnamed|killed */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <iotimes.h>

enum { BYTES = 1000000, STEPS = 6, STEP_MS = 200, PLOT_MS = 150, CHECKPOINT_MS = 1200 };

static _Thread_local uint64_t now_ms = 1716472984000;
static char data[BYTES];
static const char *mode;

struct plot {
    unsigned step;
    uint64_t start_ms;
};

static uint64_t own_clock(void *unused)
{
    (void)unused;
    return now_ms * 1000000;
}

static void dump(const char *stream, unsigned step, unsigned ms)
{
    char path[32];
    (void)snprintf(path, sizeof path, "%s.%u.dat", stream, step);
    iotimes_iteration_begin(step);
    if (strcmp(mode, "unnamed") != 0)
        iotimes_iteration_file(path);
    int file = open(path, O_CREAT | O_WRONLY | O_TRUNC, 0644);
    iotimes_field_begin("u", BYTES, BYTES);
    iotimes_component_flush(0);
    if (write(file, data, BYTES) != BYTES)
        exit(1);
    now_ms += ms;
    iotimes_component_end(0);
    iotimes_iteration_close();
    close(file);
    iotimes_iteration_end();
}

static void *write_plot(void *given)
{
    const struct plot *plot = given;
    now_ms = plot->start_ms;
    dump("plot", plot->step, PLOT_MS);
    return NULL;
}

static void restart(void)
{
    if (access("checkpoint.6.dat", R_OK) != 0)
        return;
    iotimes_read_begin("u", BYTES);
    int file = open("checkpoint.6.dat", O_RDONLY);
    if (read(file, data, BYTES) != BYTES)
        exit(1);
    now_ms += 2000;
    close(file);
    iotimes_read_end();
}

int main(int argc, char **argv)
{
    mode = argc > 1 ? argv[1] : "named";
    iotimes_set_clock(own_clock, NULL);
    iotimes_init();
    restart();
    for (unsigned step = 1; step <= STEPS; step++) {
        now_ms += STEP_MS;
        struct plot plot = {step, now_ms};
        pthread_t writer;
        if (pthread_create(&writer, NULL, write_plot, &plot) != 0)
            return 1;
        if (step == STEPS)
            dump("checkpoint", step, CHECKPOINT_MS);
        pthread_join(writer, NULL);
    }
    iotimes_flush();
    if (strcmp(mode, "killed") == 0)
        (void)raise(SIGKILL);
    return iotimes_finalize();
}
