/* An HDF5 program that needs release 1.14: several datasets in a call, event sets, and the newer
 * references. It asks nothing about an object while an operation is pending. */
#include "output.h"

#if H5_VERSION_GE(1, 14, 0)
static const hid_t none = H5P_DEFAULT;

static void wait_for(hid_t events, uint64_t timeout)
{
    size_t left = 0;
    bool failed = false;
    H5ESwait(events, timeout, &left, &failed);
}

static void several(void)
{
    hid_t file = create_file("a.h5");
    hid_t text = H5Tcopy(H5T_C_S1);
    H5Tset_size(text, H5T_VARIABLE);
    const char *texts[LENGTH] = {"12345", "67"};
    hid_t types[] = {H5T_NATIVE_DOUBLE, H5T_NATIVE_DOUBLE, text};
    hid_t sets[] = {create_dataset(file, "one", types[0]),
                    create_dataset(file, "two", H5T_NATIVE_FLOAT),
                    create_dataset(file, "texts", text)};
    hid_t all[] = {H5S_ALL, H5S_ALL, H5S_ALL};
    double read[2][LENGTH];
    H5Dwrite_multi(3, sets, types, all, all, none, (const void *[]){values, values, texts});
    H5Dwrite(sets[0], types[0], H5S_BLOCK, H5S_ALL, none, values);
    H5Dread_multi(2, sets, types, all, all, none, (void *[]){read[0], read[1]});
}

static void queued(void)
{
    hid_t events = H5EScreate();
    hid_t space = H5Screate_simple(1, (hsize_t[]){LENGTH}, NULL);
    hid_t file = H5Fcreate_async("a.h5", H5F_ACC_TRUNC, none, none, events);
    hid_t group = H5Gcreate_async(file, "g", none, none, none, events);
    hid_t types[] = {H5T_NATIVE_DOUBLE, H5T_NATIVE_DOUBLE};
    hid_t sets[] = {
        H5Dcreate_async(group, "one", types[0], space, none, none, none, events),
        H5Dcreate_async(group, "two", H5T_NATIVE_FLOAT, space, none, none, none, events)};
    hid_t all[] = {H5S_ALL, H5S_ALL};
    H5Dwrite_multi_async(2, sets, types, all, all, none, (const void *[]){values, values}, events);
    H5Dclose_async(sets[0], events);
    sets[0] = H5Dopen_async(file, "g/one", none, events);
    H5Dwrite_async(sets[0], types[0], H5S_ALL, H5S_ALL, none, values, events);
    H5Fflush_async(file, H5F_SCOPE_LOCAL, events);
    H5Dclose_async(sets[0], events);
    H5Oclose_async(sets[1], events);
    H5Gclose_async(group, events);
    H5Fclose_async(file, events);
    wait_for(events, 0);
    wait_for(events, H5ES_WAIT_FOREVER);
    H5ESclose(events);
}

/* No argument tells the extent of what "queued" wrote. */
static void unsized(void)
{
    double read[LENGTH];
    hid_t events = H5EScreate();
    hid_t file = H5Fopen_async("a.h5", H5F_ACC_RDONLY, none, events);
    hid_t dataset = H5Dopen_async(file, "g/two", none, events);
    H5Dread_async(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, none, read, events);
    wait_for(events, H5ES_WAIT_FOREVER);
    H5ESclose(events);
}

static void references(void)
{
    H5R_ref_t reference;
    H5O_info2_t info;
    hid_t file = create_file("a.h5");
    H5Dclose(create_dataset(file, "values", H5T_NATIVE_DOUBLE));
    H5Oget_info_by_name3(file, "values", &info, H5O_INFO_BASIC, none);
    H5Rcreate_object(file, "values", none, &reference);
    hid_t sets[] = {H5Ropen_object(&reference, none, none), H5Oopen_by_token(file, info.token)};
    for (int i = 0; i < 2; i++) {
        write_all(sets[i]);
        H5Dclose(sets[i]);
    }
    H5Fclose(file);
    H5Rdestroy(&reference);
    H5Fclose(create_file("marker.h5"));
}
#endif

int main(int argc, char **argv)
{
    static const struct act acts[] = {
#if H5_VERSION_GE(1, 14, 0)
        {"several", several},
        {"queued", queued},
        {"unsized", unsized},
        {"references", references},
#endif
        {NULL, NULL}
    };
    return perform(acts, argc, argv);
}
