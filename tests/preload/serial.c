/* A serial HDF5 program. Its argument chooses what it does. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "output.h"

static void plain(void)
{
    for (int i = 0; i < 2; i++) {
        hid_t file = create_file(i ? "b.h5" : "a.h5");
        hid_t dataset = create_dataset(file, "group//./values", H5T_NATIVE_DOUBLE);
        write_all(dataset);
        write_text(dataset, "unit", "m");
        H5Dclose(dataset);
        pause_program();
        H5Fflush(file, H5F_SCOPE_LOCAL);
        H5Fclose(file);
    }
}

static void write_iteration(hid_t file, const char *path)
{
    hid_t link = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(link, 1);
    hid_t iteration = H5Gcreate2(file, path, link, H5P_DEFAULT, H5P_DEFAULT);
    write_dataset(iteration, "grids/E/x");
    write_dataset(iteration, "grids/rho");
    write_dataset(iteration, "fields/not");
    pause_program();
    write_dataset(iteration, "particles/e/position/x");
    H5Gclose(iteration);
}

static void series(void)
{
    hid_t file = create_file("series.h5");
    write_text(file, "openPMD", "1.1.0");
    write_text(file, "meshesPath", "grids/");
    H5Fflush(file, H5F_SCOPE_LOCAL);
    pause_program();
    write_iteration(file, "/data/100");
    pause_program();
    write_iteration(file, "/data/200");
    pause_program();
    H5Fclose(file);
}

static void own_file(void)
{
    hid_t file = create_file("fields_000050.h5");
    pause_program();
    write_dataset(file, "/data/50/meshes/B/z");
    H5Fclose(file);
}

static void attributes(void)
{
    hid_t file = create_file("a.h5");
    hid_t dataset = create_dataset(file, "values", H5T_NATIVE_DOUBLE);
    hid_t group = H5Gcreate2(file, "group", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    write_all(dataset);
    write_text(group, "on the group", "text");
    write_text(dataset, "on the dataset", "text");
    H5Lcreate_soft("/values", group, "link", H5P_DEFAULT, H5P_DEFAULT);
    H5Adelete_by_name(file, "values", "on the dataset", H5P_DEFAULT);
    H5Gclose(group);
    H5Dclose(dataset);
    H5Fclose(file);
}

static void in_turn(void)
{
    hid_t files[] = {create_file("a.h5"), create_file("b.h5")};
    write_dataset(files[0], "first");
    write_dataset(files[1], "second");
    write_dataset(files[0], "third");
    H5Fclose(files[1]);
    H5Fclose(files[0]);
}

static void *write_in_thread(void *file)
{
    write_dataset(*(hid_t *)file, "threaded");
    return NULL;
}

static void others(void)
{
    hid_t file = create_file("a.h5");
    pthread_t thread;
    write_dataset(file, "main");
    pthread_create(&thread, NULL, write_in_thread, &file);
    pthread_join(thread, NULL);
    H5Fclose(file);
    if (fork() == 0) {
        write_dataset(create_file("child.h5"), "child");
        _exit(0);
    }
    wait(NULL);
}

static int handled;

static herr_t count_error(hid_t stack, void *data)
{
    (void)stack;
    (void)data;
    handled++;
    return 0;
}

static void show(const char *what, hid_t result)
{
    int number = errno;
    printf("%s: %s, errno %d, %d errors stacked, %d handled\n", what,
           result < 0 ? "failed" : "done", number, (int)H5Eget_num(H5E_DEFAULT), handled);
    errno = EDOM;
}

static void errors(void)
{
    H5Eset_auto2(H5E_DEFAULT, count_error, NULL);
    show("no folder", create_file("missing/a.h5"));
    show("no name", create_file(NULL));
    hid_t file = create_file("a.h5");
    show("file", file);
    write_text(file, "meshesPath", "");
    hid_t type = H5T_NATIVE_DOUBLE;
    hid_t dataset = create_dataset(file, "/data/1/fields/E", type);
    show("dataset", dataset);
    hid_t space = H5Dget_space(dataset);
    hid_t none = H5P_DEFAULT;
    show("twice", H5Dcreate2(file, "/data/1/fields/E", type, space, none, none, none));
    show("nowhere", H5Dcreate2(-1, "x", type, space, none, none, none));
    show("write", H5Dwrite(dataset, type, space, space, none, values));
    H5Sclose(space);
    show("closed space", H5Dwrite(dataset, type, space, space, none, values));
    show("no dataset", write_all(file));
    show("no list", H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, file, values));
    show("no type", H5Dwrite(dataset, space, H5S_ALL, H5S_ALL, none, values));
    show("no such group", H5Gopen2(file, "missing", none));
    show("no such attribute", H5Aopen(file, "missing", none));
    show("no such source", H5Ocopy(file, "missing", file, "copy", none, none));
    show("copy", H5Ocopy(file, "data", file, "copy", none, none));
    show("no such link", H5Lmove(file, "missing", file, "other", none, none));
    show("no visitor", H5Giterate(file, ".", NULL, NULL, NULL));
    show("closed as a group", H5Gclose(dataset));
    show("close", H5Dclose(dataset));
    dataset = H5Dopen2(file, "/data/1/fields/E", none);
    show("write of an opened one", write_all(dataset));
    show("close as an object", H5Oclose(dataset));
    show("closed dataset", write_all(dataset));
    show("flush of nothing", H5Fflush(-1, H5F_SCOPE_LOCAL));
    show("reference to nothing", H5Idec_ref(dataset));
    show("close file", H5Fclose(file));
    show("closed file", H5Fclose(file));
    exit(3);
}

static size_t die(unsigned flags, size_t count, const unsigned parameters[], size_t size,
                  size_t *room, void **data)
{
    (void)flags, (void)count, (void)parameters, (void)size, (void)room, (void)data;
    return (size_t)raise(SIGKILL);
}

/* Its filter ends the process in the middle of the write. */
static void killed(void)
{
    const H5Z_class2_t filter = {H5Z_CLASS_T_VERS, H5Z_FILTER_RESERVED, 1, 1, "die", .filter = die};
    H5Zregister(&filter);
    write_all(create_chunked(create_file("a.h5"), "stuck", filter.id, false));
}

static void reads(void)
{
    double read[LENGTH];
    char text[8];
    hid_t file = H5Fopen("a.h5", H5F_ACC_RDONLY, H5P_DEFAULT);
    hid_t dataset = H5Dopen2(file, "group/values", H5P_DEFAULT);
    hid_t attribute = H5Aopen(dataset, "unit", H5P_DEFAULT);
    H5Aread(attribute, H5Aget_type(attribute), text);
    H5Aclose(attribute);
    H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, read);
    H5Dclose(dataset);
    H5Fclose(file);
}

/* The attribute that "series" wrote is read, as a program that appends would. */
static void appends(void)
{
    char text[16];
    hid_t file = H5Fopen("series.h5", H5F_ACC_RDWR, H5P_DEFAULT);
    hid_t attribute = H5Aopen_by_name(file, "/", "meshesPath", H5P_DEFAULT, H5P_DEFAULT);
    H5Aread(attribute, H5Aget_type(attribute), text);
    H5Aclose(attribute);
    H5Dclose(H5Dopen2(file, "/data/100/grids/rho", H5P_DEFAULT));
    H5Gclose(H5Gopen2(file, "/data/200", H5P_DEFAULT));
    pause_program();
    write_dataset(file, "/data/300/grids/rho");
    H5Fclose(file);
}

int main(int argc, char **argv)
{
    static const struct act acts[] = {
        {"plain", plain},     {"series", series}, {"own-file", own_file},
        {"in-turn", in_turn}, {"others", others}, {"errors", errors},
        {"killed", killed},   {"reads", reads},   {"attributes", attributes},
        {"appends", appends}, {NULL, NULL}};
    return perform(acts, argc, argv);
}
