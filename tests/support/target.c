#include "support/target.h"

#include "support/stand_in_device.h"

Side target_open(Target target) {
    if (target == ON_HOST)
        return HOST;
    if (!device_open(target == ON_GPU ? cuda_backend() : stand_in_backend(), 0))
        skip();
    return DEVICE;
}

void target_close(Target target) {
    if (target != ON_HOST)
        device_close();
}
