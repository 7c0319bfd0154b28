/* Writes an HDF5 file through functions that it looks up on the library's handle, as Julia and
 * ctypes do. The argument is the library. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { VALUES = 100000, TRUNCATE = 2 };

static void *library;

static void *symbol(const char *name)
{
    void *found = library ? dlsym(library, name) : NULL;
    if (!found)
        exit(fprintf(stderr, "no %s: %s\n", name, dlerror()));
    return found;
}

/* All arguments are integers or pointers, and a function ignores those that it does not have. */
static int64_t call(const char *name, const int64_t words[7])
{
    int64_t (*function)(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t) = NULL;
    *(void **)&function = symbol(name);
    return function(words[0], words[1], words[2], words[3], words[4], words[5], words[6]);
}
#define CALL(name, ...) call(#name, (int64_t[7]){__VA_ARGS__})

int main(int argc, char **argv)
{
    static const double values[VALUES];
    library = dlopen(argv[argc - 1], RTLD_NOW);
    CALL(H5open, 0);
    int64_t type = *(int64_t *)symbol("H5T_NATIVE_DOUBLE_g");
    int64_t file = CALL(H5Fcreate, (intptr_t) "out.dat", TRUNCATE);
    int64_t space = CALL(H5Screate_simple, 1, (intptr_t)(uint64_t[]){VALUES});
    int64_t dataset = CALL(H5Dcreate2, file, (intptr_t) "u", type, space);
    CALL(H5Dwrite, dataset, type, 0, 0, 0, (intptr_t)values);
    CALL(H5Dclose, dataset);
    return (int)CALL(H5Fclose, file) < 0;
}
