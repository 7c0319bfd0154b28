# netCDF and PnetCDF under `iotimes run`.
