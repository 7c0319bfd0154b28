/* Lets the back end of a library that is built on HDF5 follow what that does inside one call. */
#ifndef IOT_HDF5_SIGNALS_H
#define IOT_HDF5_SIGNALS_H

#include "core/base.h"

/* Each is given outside the record of HDF5's own call. */
enum iot_hdf5_signal { IOT_HDF5_OPENS, IOT_HDF5_HAS_FLUSHED, IOT_HDF5_TRANSFERS };

struct iot_hdf5_listener {
    void (*hear)(struct iot_hdf5_listener *self, enum iot_hdf5_signal signal);
};

/* That back end sets it for the length of the call. */
extern IOT_HIDDEN IOT_THREAD_LOCAL struct iot_hdf5_listener *iot_hdf5_listener;

IOT_INLINE void iot_hdf5_signal(enum iot_hdf5_signal signal)
{
    if (IOT_UNLIKELY(iot_hdf5_listener))
        iot_hdf5_listener->hear(iot_hdf5_listener, signal);
}

#endif
