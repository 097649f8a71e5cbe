/* How a halo gets from one rank to another. Between hosts, the first two ways are plain MPI. */
#pragma once

#include "accel/side.h"
#include "comm/comm.h"

typedef enum {
    TRANSPORT_STAGING, /* copies through pinned host memory, with any MPI */
    TRANSPORT_DIRECT,  /* device memory is handed to a CUDA-aware MPI */
    TRANSPORT_PUT,     /* within a node (comm/links.h), and staging between nodes */
    TRANSPORT_AUTO     /* put where that is known to be sound and quick, else staging */
} TransportKind;

/* The spellings on the command line; the list ends with NULL. */
extern const char *const transport_names[];

enum { USUAL_PUT_TIMEOUT = 60 }; /* seconds */

/* A zeroed one stages, and need not be opened. */
typedef struct {
    TransportKind kind;
    double timeout_seconds;          /* of a GPU's wait for a put; 0 for the usual */
    struct Links *links[SIDE_COUNT]; /* set by transport_open; NULL if nothing is put */
} Transport;

/* Both are collective. */
bool transport_open(Transport *transport, const Comm *comm, bool has_device);
void transport_close(const Transport *transport);
/* To follow work that may hold one rank up for long, such as output. No GPU then starts to wait for
 * a put, and so times out, while that rank is still busy. Collective. */
void transport_regroup(const Transport *transport);
