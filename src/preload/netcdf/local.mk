# The back end for netCDF and PnetCDF.
