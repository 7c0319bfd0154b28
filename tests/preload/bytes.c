/* A serial HDF5 program whose datasets' names and bytes are hard to tell. */
#include <stdio.h>
#include <stdlib.h>

#include "output.h"

static void sizes(void)
{
    hid_t file = create_file("a.h5");
    hid_t part = create_dataset(file, "part", H5T_NATIVE_DOUBLE);
    write_part(part, 5, 10, H5P_DEFAULT);
    write_part(part, 0, 0, H5P_DEFAULT);
    write_all(create_dataset(file, "narrowed", H5T_NATIVE_FLOAT));

    hid_t points = H5Dget_space(part);
    hid_t picked = create_dataset(file, "points", H5T_NATIVE_DOUBLE);
    for (size_t count = 1; count <= 2; count++) {
        H5Sselect_elements(points, H5S_SELECT_SET, count, (hsize_t[]){3, 7});
        H5Dwrite(picked, H5T_NATIVE_DOUBLE, H5S_ALL, points, H5P_DEFAULT, values);
    }

    hid_t grown = create_chunked(file, "grown", 0, false);
    write_all(grown);
    H5Dset_extent(H5Dopen2(file, "grown", H5P_DEFAULT), (hsize_t[]){2 * (hsize_t)LENGTH});
    write_all(grown);
#if H5_VERSION_GE(1, 10, 3)
    H5Dwrite_chunk(create_chunked(file, "chunk", 0, false), H5P_DEFAULT, 0, (hsize_t[]){0}, 800,
                   values);
#endif

    hid_t late = create_dataset(file, NULL, H5T_NATIVE_DOUBLE);
    write_all(late);
    H5Olink(late, file, "late", H5P_DEFAULT, H5P_DEFAULT);
    H5Lmove(file, "late", file, "moved", H5P_DEFAULT, H5P_DEFAULT);
    write_part(late, 0, 1, H5P_DEFAULT);
    H5close();

    /* Identifiers start over, and the first dataset gets the one that "part" had. */
    file = H5Fopen("a.h5", H5F_ACC_RDWR, H5P_DEFAULT);
    write_all(H5Dopen2(file, "narrowed", H5P_DEFAULT));
}

#if !H5_VERSION_GE(1, 10, 7)
#define H5Smodify_select(space, op, other)                                                         \
    ((void)(other), H5Sselect_hyperslab(space, op, (hsize_t[]){90}, NULL, (hsize_t[]){7}, NULL))
#define H5Sselect_copy(space, other) H5Smodify_select(space, H5S_SELECT_SET, other)
#endif

/* One dataspace is written with after each call that can change it. */
static void selections(void)
{
    hid_t file = create_file("a.h5");
    hid_t space = H5Screate_simple(1, (hsize_t[]){LENGTH}, NULL);
    hid_t other = H5Screate_simple(1, (hsize_t[]){LENGTH}, NULL);
    H5Sselect_hyperslab(other, H5S_SELECT_SET, (hsize_t[]){90}, NULL, (hsize_t[]){7}, NULL);
    hid_t small = H5Screate_simple(1, (hsize_t[]){11}, NULL);
    for (char name[] = "a"; *name <= 'j'; ++*name) {
        switch (*name) {
        case 'b':
            H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){0}, NULL, (hsize_t[]){3}, NULL);
            break;
        case 'c':
            H5Smodify_select(space, H5S_SELECT_OR, other);
            break;
        case 'd':
            H5Sselect_elements(space, H5S_SELECT_SET, 2, (hsize_t[]){3, 7});
            break;
        case 'e':
            H5Sselect_copy(space, other);
            break;
        case 'f':
            H5Sselect_none(space);
            break;
        case 'g':
            H5Sselect_all(space);
            break;
        case 'h':
            H5Sset_extent_simple(space, 1, (hsize_t[]){5}, NULL);
            break;
        case 'i':
            H5Sextent_copy(space, small);
            break;
        case 'j':
            H5close();
            file = H5Fopen("a.h5", H5F_ACC_RDWR, H5P_DEFAULT);
            for (hid_t old = space; (space = H5Screate(H5S_SCALAR)) < old;)
                H5Sclose(space);
            break;
        default:
            break;
        }
        hid_t dataset =
            H5Dcreate2(file, name, H5T_NATIVE_CHAR, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        H5Dwrite(dataset, H5T_NATIVE_CHAR, space, space, H5P_DEFAULT, values);
    }
}

static void moves(void)
{
    hid_t file = create_file("a.h5");
    hid_t inside = create_dataset(file, "draft/inside", H5T_NATIVE_DOUBLE);
    hid_t beside = create_dataset(file, "drafts", H5T_NATIVE_DOUBLE);
    hid_t other = create_dataset(create_file("b.h5"), "draft/inside", H5T_NATIVE_DOUBLE);
    hid_t group = H5Gopen2(file, "draft", H5P_DEFAULT);
    H5Lmove(file, "draft", H5L_SAME_LOC, "second", H5P_DEFAULT, H5P_DEFAULT);
    H5Gmove(file, "/second", "final");
    write_part(inside, 0, 1, H5P_DEFAULT);
    write_part(beside, 0, 2, H5P_DEFAULT);
    write_part(other, 0, 3, H5P_DEFAULT);
    write_dataset(group, "new");
}

static herr_t rewrite(hid_t group, const char *name, const H5L_info_t *info, void *count)
{
    (void)info;
    hid_t dataset = H5Oopen(group, name, H5P_DEFAULT);
    write_part(dataset, 0, *(hsize_t *)count, H5P_DEFAULT);
    return H5Oclose(dataset);
}

/* Each way to a dataset writes another number of bytes, a power of two. */
static void ways(void)
{
    hobj_ref_t reference;
    hid_t file = create_file("a.h5");
    H5Dclose(create_dataset(file, "g/d", H5T_NATIVE_DOUBLE));
    H5Rcreate(&reference, file, "g/d", H5R_OBJECT, -1);
    hid_t group = H5Oopen(H5Freopen(file), "g", H5P_DEFAULT);
    write_part(H5Dopen2(group, "d", H5P_DEFAULT), 0, 1, H5P_DEFAULT);
    write_part(H5Dopen2(H5Iget_file_id(group), "g/d", H5P_DEFAULT), 0, 2, H5P_DEFAULT);
    H5Literate_by_name(file, "g", H5_INDEX_NAME, H5_ITER_INC, NULL, rewrite, &(hsize_t){4},
                       H5P_DEFAULT);
    hid_t nameless = H5Rdereference2(file, H5P_DEFAULT, H5R_OBJECT, &reference);
    write_part(nameless, 0, 8, H5P_DEFAULT);
    write_part(H5Dopen2(nameless, "/g/d", H5P_DEFAULT), 0, 16, H5P_DEFAULT);
    write_part(H5Oopen_by_idx(group, ".", H5_INDEX_NAME, H5_ITER_INC, 0, H5P_DEFAULT), 0, 32,
               H5P_DEFAULT);
}

static hid_t create_row(hid_t file, const char *path, hid_t type, hsize_t count)
{
    hid_t space = H5Screate_simple(1, &count, NULL);
    return H5Dcreate2(file, path, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
}

struct record {
    int number;
    const char *names[2];
    hvl_t words;
    const char *unused;
};

static hid_t record_type(hid_t text, bool with_unused)
{
    hid_t type = H5Tcreate(H5T_COMPOUND, sizeof(struct record));
    H5Tinsert(type, "number", offsetof(struct record, number), H5T_NATIVE_INT);
    H5Tinsert(type, "names", offsetof(struct record, names),
              H5Tarray_create2(text, 1, (hsize_t[]){2}));
    H5Tinsert(type, "words", offsetof(struct record, words), H5Tvlen_create(text));
    if (with_unused)
        H5Tinsert(type, "unused", offsetof(struct record, unused), text);
    return type;
}

static void variable(void)
{
    const char *wild = (const char *)8;
    hid_t none = H5P_DEFAULT;
    hid_t file = create_file("a.h5");
    hid_t text = H5Tcopy(H5T_C_S1);
    H5Tset_size(text, H5T_VARIABLE);

    const char *texts[] = {"12345", NULL, "", "1234567"};
    H5Dwrite(create_row(file, "texts", text, 4), text, H5S_ALL, H5S_ALL, none, texts);
    char *read[4];
    H5Dread(H5Dopen2(file, "texts", none), text, H5S_ALL, H5S_ALL, none, read);
    for (int i = 0; i < 4; i++)
        H5free_memory(read[i]);

    const char *sparse[] = {wild, "123", wild, "1234"};
    hid_t odd = H5Screate_simple(1, (hsize_t[]){4}, NULL);
    H5Sselect_hyperslab(odd, H5S_SELECT_SET, (hsize_t[]){1}, (hsize_t[]){2}, (hsize_t[]){2}, NULL);
    H5Dwrite(create_row(file, "by-memory", text, 2), text, odd, H5S_ALL, none, sparse);
    H5Dwrite(create_row(file, "by-file", text, 4), text, H5S_ALL, odd, none, sparse);

    hid_t sequence = H5Tvlen_create(H5T_NATIVE_DOUBLE);
    hvl_t rows[] = {{10, (void *)values}, {0, NULL}, {3, (void *)values}};
    H5Dwrite(create_row(file, "rows", sequence, 3), sequence, H5S_ALL, H5S_ALL, none, rows);

    struct record record = {1, {"12", "123"}, {4, texts}, wild};
    H5Dwrite(create_row(file, "record", record_type(text, false), 1), record_type(text, true),
             H5S_ALL, H5S_ALL, none, &record);

    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    H5Dwrite(create_row(file, "refused", text, 4), text, odd, H5S_ALL, none, &wild);
}

static void copies(void)
{
    hid_t none = H5P_DEFAULT;
    hid_t from = create_file("a.h5");
    hid_t to = create_file("copies.h5");
    write_dataset(from, "g/one");
    write_dataset(from, "g/deep/two");
    H5Dclose(create_dataset(from, "g/empty", H5T_NATIVE_DOUBLE));
    H5Lcreate_hard(from, "g/one", from, "g/again", none, none);
    H5Ocopy(from, "g/one", to, "seen", none, none);
    H5Ldelete(from, "g/deep/two", none);
    write_all(create_dataset(from, "g/deep/two", H5T_NATIVE_FLOAT));
    H5Ocopy(from, "g/deep/two", to, "replaced", none, none);
    H5Ocopy(from, "g/empty", to, "empty", none, none);
    H5Ocopy(from, "g", to, "group", none, none);
    H5Ocopy(to, "seen", to, "unseen", none, none);
}

static void chunks(void)
{
#if H5_VERSION_GE(1, 10, 3)
    double read[LENGTH];
    uint32_t filters = 0;
    hsize_t size = 0;
    hid_t dataset = create_chunked(create_file("a.h5"), "chunk", 0, false);
    write_all(dataset);
    H5Dget_chunk_storage_size(dataset, (hsize_t[]){0}, &size);
#if H5_VERSION_GE(2, 0, 0)
    H5Dread_chunk2(dataset, H5P_DEFAULT, (hsize_t[]){0}, &filters, read, &(size_t){8});
    H5Dread_chunk2(dataset, H5P_DEFAULT, (hsize_t[]){0}, &filters, read, &(size_t){sizeof read});
#else
    H5Dread_chunk(dataset, H5P_DEFAULT, (hsize_t[]){0}, &filters, read);
#endif
#endif
}

static void failures(void)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    hid_t file = create_file("a.h5");
    hid_t dataset = create_dataset(file, "values", H5T_NATIVE_DOUBLE);
    hid_t refused = create_dataset(file, "refused", H5T_NATIVE_DOUBLE);
    write_all(dataset);
    H5Dwrite(refused, H5T_C_S1, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    H5Dclose(refused);
    H5Dclose(dataset);
    H5Fclose(file);
    pause_program();
    create_file("missing/b.h5");
}

/* A virtual dataset is read whole, by a program that knows its size without asking. */
static void virtual_dataset(void)
{
    double read[LENGTH];
    hid_t none = H5P_DEFAULT;
    hid_t file = create_file("a.h5");
    hid_t space = H5Screate_simple(1, (hsize_t[]){LENGTH}, NULL);
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_virtual(creation, space, "absent.h5", "source", space);
    H5Dclose(H5Dcreate2(file, "virtual", H5T_NATIVE_DOUBLE, space, none, creation, none));
    H5Fclose(file);
    hid_t dataset = H5Dopen2(H5Fopen("a.h5", H5F_ACC_RDONLY, none), "virtual", none);
    H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, none, read);
    H5Dread(dataset, H5T_NATIVE_DOUBLE, space, H5S_ALL, none, read);
}

int main(int argc, char **argv)
{
    static const struct act acts[] = {
        {"sizes", sizes},   {"selections", selections}, {"moves", moves},
        {"ways", ways},     {"variable", variable},     {"copies", copies},
        {"chunks", chunks}, {"failures", failures},     {"virtual", virtual_dataset},
        {NULL, NULL}};
    return perform(acts, argc, argv);
}
