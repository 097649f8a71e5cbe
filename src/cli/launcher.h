/* A launcher that belongs to another MPI starts every rank as a job of its own. */
#pragma once

#include "comm/comm.h"

/* Warns if that has happened. It is no error, since a launcher may be farming out separate jobs. */
void launcher_check(const Comm *comm);
