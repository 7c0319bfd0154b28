/* An MPI of an unknown ABI, which ends the process if it is asked anything that needs a constant.
 * Without LIBRARY, this is a program that writes through it. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int MPI_File_open(int comm, const char *path, int mode, int info, int *file);
int MPI_File_write(int file, const void *data, int count, int type, void *status);
int MPI_File_close(int *file);

#ifdef LIBRARY
#define FATAL(name)                                                                                \
    void name(void)                                                                                \
    {                                                                                              \
        abort();                                                                                   \
    }
FATAL(PMPI_Get_version)
FATAL(PMPI_File_get_info)
FATAL(PMPI_Get_elements_x)
FATAL(PMPI_Info_get)
FATAL(PMPI_Type_size_x)

int PMPI_Info_create(int *info)
{
    *info = 1;
    return 0;
}

int PMPI_Info_free(int *info)
{
    *info = -1;
    return 0;
}

int MPI_File_open(int comm, const char *path, int mode, int info, int *file)
{
    *file = open(path, O_CREAT | O_WRONLY, 0666);
    return *file < 0 || comm != 1 || mode != 2 || info != -1;
}

int MPI_File_write(int file, const void *data, int count, int type, void *status)
{
    return write(file, data, (size_t)count) != count || type != 3 || status;
}

int MPI_File_close(int *file)
{
    return close(*file);
}
#else
int main(void)
{
    static const char data[100000];
    int file = -1;
    return MPI_File_open(1, "strange.bin", 2, -1, &file) ||
           MPI_File_write(file, data, sizeof data, 3, NULL) || MPI_File_close(&file);
}
#endif
