/* The command line. The options with one dash, and their short forms, are LAMMPS's. */
#pragma once

#include "script/batch/batch.h"
#include "script/reports.h"
#include "script/script.h"

typedef struct {
    enum { ACTION_RUN, ACTION_COMPARE, ACTION_CHECK, ACTION_HELP, ACTION_VERSION } action;
    const char *program;
    const char *input;  /* NULL: standard input */
    const char *log;    /* or "none" */
    const char *screen; /* or "none"; NULL: standard output */
    Echo echo;
    bool unbuffered;
    bool checks_first;
    Placement placement;
    ReportRequest reports;
    BatchRequest batch;
    Words *variables; /* each a name and its values */
    int variable_count;
    /* For compare: */
    int64_t steps;    /* 0 if not given */
    const char *html; /* may be NULL */
} Options;

extern const char options_help[];

/* The options borrow from `argv`. Release them after a failure too. */
bool options_read(Options *options, int argc, char **argv);
void options_release(Options *options);

/* Gives a script the variables of -var. */
bool options_define_variables(const Options *options, Script *script);
