/* A serial HDF5 program that closes its file in the way that its argument names. A chunk that is
 * still cached takes PAUSE_MS to write. */
#include <stdio.h>
#include <stdlib.h>

#include "output.h"

enum { MANY = 5000 };

static hid_t file;
static hid_t dataset;

static size_t slow(unsigned flags, size_t count, const unsigned parameters[], size_t size,
                   size_t *room, void **data)
{
    (void)flags, (void)count, (void)parameters, (void)room, (void)data;
    pause_program();
    return size;
}

static void begin(H5F_close_degree_t degree)
{
    const H5Z_class2_t filter = {H5Z_CLASS_T_VERS, H5Z_FILTER_RESERVED, 1, 1,
                                 "slow",           .filter = slow};
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Zregister(&filter);
    H5Pset_fclose_degree(access, degree);
    file = H5Fcreate("a.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access);
    dataset = create_chunked(file, "values", filter.id, true);
    write_all(dataset);
}

/* The exit status says whether the file closed in the very call that was to close it. */
static void close_only(hid_t id, int (*close)(hid_t))
{
    bool was_open = H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL) > 0;
    close(id);
    H5Fclose(create_file("marker.h5"));
    exit(!was_open || H5Fcreate("a.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT) < 0);
}

static void close_last(hid_t id, int (*close)(hid_t))
{
    H5Dclose(dataset);
    H5Fclose(file);
    close_only(id, close);
}

static hid_t begin_with_group(void)
{
    begin(H5F_CLOSE_WEAK);
    return H5Gcreate2(file, "group", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
}

static void by_group(void)
{
    close_last(begin_with_group(), H5Gclose);
}

static void by_object(void)
{
    close_last(begin_with_group(), H5Oclose);
}

static void by_count(void)
{
    hid_t group = begin_with_group();
    H5Iinc_ref(group);
    H5Gclose(group);
    close_last(group, H5Idec_ref);
}

static void by_attribute(void)
{
    begin(H5F_CLOSE_WEAK);
    write_text(dataset, "unit", "m");
    close_last(H5Aopen(dataset, "unit", H5P_DEFAULT), H5Aclose);
}

static hid_t begin_with_type(void)
{
    begin(H5F_CLOSE_WEAK);
    hid_t type = H5Tcopy(H5T_NATIVE_INT);
    H5Tcommit2(file, "type", type, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    return type;
}

static void by_type(void)
{
    close_last(begin_with_type(), H5Tclose);
}

static void by_type_of_dataset(void)
{
    hid_t type = begin_with_type();
    hid_t typed = create_dataset(file, "typed", type);
    H5Tclose(type);
    type = H5Dget_type(typed);
    H5Dclose(typed);
    close_last(type, H5Tclose);
}

static void by_file_id(void)
{
    begin(H5F_CLOSE_WEAK);
    H5Fclose(H5Iget_file_id(dataset));
    H5Fclose(file);
    hid_t again = H5Iget_file_id(dataset);
    H5Dclose(dataset);
    close_only(again, H5Fclose);
}

static void by_reopened(void)
{
    begin(H5F_CLOSE_WEAK);
    close_last(H5Freopen(file), H5Fclose);
}

static void by_dataset(void)
{
    begin(H5F_CLOSE_WEAK);
    H5Fclose(file);
    H5Dclose(dataset);
}

static void strongly(void)
{
    begin(H5F_CLOSE_STRONG);
    H5Fclose(file);
}

static void refused(void)
{
    begin(H5F_CLOSE_SEMI);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    bool was_refused = H5Fclose(file) < 0;
    H5Dclose(dataset);
    exit(!was_refused || H5Fclose(file) < 0);
}

static void by_shutdown(void)
{
    begin(H5F_CLOSE_WEAK);
    H5close();
}

static void pause_long(void)
{
    for (int i = 0; i < 10; i++)
        pause_program();
}

/* The program's own handler runs after HDF5's. */
static void at_exit(void)
{
    (void)atexit(pause_long);
    begin(H5F_CLOSE_WEAK);
}

/* The identifier that did not write is closed last. */
static void twice(void)
{
    begin(H5F_CLOSE_WEAK);
    hid_t second = H5Dopen2(file, "values", H5P_DEFAULT);
    H5Dclose(dataset);
    H5Dclose(second);
    H5Fclose(file);
}

static void many(void)
{
    static hid_t sets[MANY];
    file = create_file("a.h5");
    write_dataset(file, "values");
    for (int i = 0; i < MANY; i++)
        sets[i] = H5Dopen2(file, "values", H5P_DEFAULT);
    for (int i = 0; i < MANY; i++)
        write_all(sets[i]);
    for (int i = 0; i < MANY; i++)
        H5Dclose(sets[i]);
    H5Fclose(file);
}

int main(int argc, char **argv)
{
    static const struct act acts[] = {{"group", by_group},
                                      {"object", by_object},
                                      {"count", by_count},
                                      {"attribute", by_attribute},
                                      {"type", by_type},
                                      {"type-of-dataset", by_type_of_dataset},
                                      {"file-id", by_file_id},
                                      {"reopened", by_reopened},
                                      {"dataset", by_dataset},
                                      {"strong", strongly},
                                      {"shutdown", by_shutdown},
                                      {"exit", at_exit},
                                      {"refused", refused},
                                      {"twice", twice},
                                      {"many", many},
                                      {NULL, NULL}};
    return perform(acts, argc, argv);
}
