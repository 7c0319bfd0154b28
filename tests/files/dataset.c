/* A serial HDF5 program that writes 800,000 bytes to the file that its argument names. */
#include <hdf5.h>

enum { VALUES = 100000 };

int main(int argc, char **argv)
{
    static const double values[VALUES];
    hid_t file = H5Fcreate(argv[argc - 1], H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Screate_simple(1, (hsize_t[]){VALUES}, NULL);
    hid_t set = H5Dcreate2(file, "u", H5T_NATIVE_DOUBLE, space, 0, 0, 0);
    return H5Dwrite(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) < 0 ||
           H5Dclose(set) < 0 || H5Sclose(space) < 0 || H5Fclose(file) < 0;
}
