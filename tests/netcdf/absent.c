/* A program without netCDF that looks for it; or with LIBRARY defined, a library that has one of
 * its names for something else. */
#include <errno.h>
#include <stdio.h>

const char *nc_close(const char *text);

#ifdef LIBRARY
const char *nc_close(const char *text)
{
    errno = EDOM;
    return text + 1;
}
#else
__attribute__((weak)) int nc_open(const char *path, int mode, int *id);
__attribute__((weak)) const char *nc_inq_libvers(void);

int main(void)
{
    int id = 0;
    printf("%s ", nc_inq_libvers ? "found" : "absent");
    printf("%s ", nc_open && nc_open("a.nc", 0, &id) == 0 ? "opened" : "unopened");
    const char *text = nc_close("_unharmed");
    printf("%s %d\n", text, errno == EDOM);
    return 0;
}
#endif
