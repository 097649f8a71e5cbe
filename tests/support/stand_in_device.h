/* A device made of host memory, for testing placements without a GPU.
 *
 * Its memory is separate, and poisoned when new or stale. Its streams are as lazy as the rules
 * allow: nothing runs until the host waits for it, so a missing wait gives wrong numbers. */
#pragma once

#include "accel/device.h"

const DeviceBackend *stand_in_backend(void);
