/* Uses a function of MPI 4 only if its MPI has it, as mpi4py does. It needs no header for that. */
#include <stdio.h>

int MPI_Initialized(int *flag);
__attribute__((weak)) int MPI_Allreduce_c(void);
__attribute__((weak)) int MPI_Isendrecv(void);

int main(void)
{
    int initialized = 1;
    MPI_Initialized(&initialized);
    printf("%d %s\n", initialized, MPI_Allreduce_c || MPI_Isendrecv ? "large" : "small");
    return 0;
}
