/* HDF5 may have been built without thread safety, and dumps are written by a thread of their own.
 * So every call of HDF5 lies between hdf5_enter and hdf5_leave, which admit one thread at a time
 * and do not nest. Files may stay open in between. */
#pragma once

#include <hdf5.h>

/* Also stops HDF5 from printing its errors. */
void hdf5_enter(void);
void hdf5_leave(void);
