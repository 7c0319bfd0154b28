# The back end for ADIOS2.
