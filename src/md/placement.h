/* A mode is a placement of the work on the two sides. */
#pragma once

#include "accel/device.h"
#include "comm/transport.h"

typedef enum { MODE_AUTO, MODE_CPU, MODE_OFFLOAD, MODE_REVERSE_OFFLOAD, MODE_HOMOGENEOUS } Mode;

/* The spellings of Mode and Precision on the command line; each list ends with NULL. */
extern const char *const mode_names[];
extern const char *const precision_names[];

typedef struct {
    Mode mode;
    Precision precision;
    bool overlap; /* whether host terms run while device terms do */
    bool tune;    /* whether long runs may time other settings and keep the fastest */
    Transport transport;
    bool times_halo; /* whether runs first time the halo with each transport */
    /* The rest is set by placement_open. */
    Side atoms, pair, kspace;
    bool has_device;
    bool may_choose; /* whether the mode was MODE_AUTO and there is a device, so runs may change it
                      */
} Placement;

/* Resolves MODE_AUTO, sets the sides, and opens the device if the mode needs it. Collective. */
bool placement_open(Placement *placement, const DeviceBackend *backend, const Comm *comm);
/* Moves the work. Arrays follow by themselves, so it may be done between any two kernels. */
void placement_set_mode(Placement *placement, Mode mode);
/* Call it after every array has been released. Collective. */
void placement_close(const Placement *placement);
