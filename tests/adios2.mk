# ADIOS2 under `iotimes run`.
