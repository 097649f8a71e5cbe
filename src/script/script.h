/* The state of a running input script, and the tables of its commands. */
#pragma once

#include "md/simulation.h"

typedef struct Script Script;

struct Script {
    Simulation simulation;
    struct Variables *variables;
    struct Groups *groups;
    struct Output *output; /* thermo and dumps */
};

/* A handler runs on every rank with the words after the command's name, and fails on all ranks or
 * on none. The interpreter puts the file and line before its message, and refuses words left over.
 */
typedef struct {
    const char *name;
    bool (*run)(Script *script, Words *words);
    enum { ANY_TIME, BEFORE_BOX, AFTER_BOX } when;
    const char *usage; /* its arguments, in one line */
} Command;

typedef struct {
    const Command *commands;
    int count;
} CommandTable;

/* Takes the name of a group. */
bool script_read_group(Script *script, Words *words, GroupMask *group);
/* The value of an equal-style variable, or of another whose text is a number. Collective. */
bool script_evaluate_variable(Script *script, const char *name, double *value);
/* The lattice spacings; 1 without a lattice. */
vec3 script_lattice_spacing(const Script *script);
