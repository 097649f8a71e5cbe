/* The results of a probe on the screen, in a page and as JSON. For rank 0. */
#pragma once

#include "base/log.h"
#include "comm/probe.h"

void probe_print(const Probe *probe, Log *log);
bool probe_save_page(const Probe *probe, const char *path);
void probe_write_json(const Probe *probe, FILE *stream);
