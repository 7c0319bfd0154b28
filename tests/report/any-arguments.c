/* Makes a run, whatever its arguments are. */
#include <iotimes.h>

int main(void)
{
    iotimes_init();
    iotimes_finalize();
    return 0;
}
