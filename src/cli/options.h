/* The command line. The options with one dash, and their short forms, are LAMMPS's. */
#pragma once

#include "script/reports.h"
#include "script/script.h"

typedef struct {
    enum { ACTION_RUN, ACTION_HELP, ACTION_VERSION } action;
    const char *input;  /* NULL: standard input */
    const char *log;    /* or "none" */
    const char *screen; /* or "none"; NULL: standard output */
    Echo echo;
    bool unbuffered;
    Placement placement;
    ReportRequest reports;
    Words *variables; /* each a name and its values */
    int variable_count;
} Options;

extern const char options_help[];

/* The options borrow from `argv`. Release them after a failure too. */
bool options_read(Options *options, int argc, char **argv);
void options_release(Options *options);
