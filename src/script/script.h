/* The state of a running input script, and the tables of its commands. */
#pragma once

#include "measure/gauge.h"
#include "system/lattice.h"
#include "system/region.h"

enum { DEEPEST_INCLUDE = 64, DEEPEST_COMMAND = 200 };

/* Where commands are repeated as they are read. */
typedef enum { ECHO_NONE, ECHO_SCREEN, ECHO_LOG, ECHO_BOTH } Echo;
extern const char *const echo_names[]; /* ends with NULL */

/* The limit of `timer timeout`. */
typedef struct {
    double deadline; /* by wall_seconds(); 0 for none */
    int interval;    /* steps between looks at the clock */
    bool expired;    /* runs are skipped from here on; `fix halt` sets it too */
} Timeout;

typedef struct Script Script;

struct Script {
    Simulation simulation;
    struct Groups *groups;
    Gauge gauge;
    struct Thermo *thermo;
    struct Dumps *dumps;
    struct Restarts *restarts;
    struct MinimizeSettings *minimize;
    Lattice lattice;
    Region *regions;
    struct Molecule *molecules; /* templates */
    Timeout timeout;

    /* What follows outlasts `clear`. */
    struct Variables *variables;
    struct Reports *reports; /* borrowed; may be NULL */
    struct Batch *batch;     /* borrowed; may be NULL */
    Placement placement;     /* as it was asked for; the tuner may change the simulation's */
    Echo echo;
    bool skips_jump; /* since `next` has used up a variable */
    bool has_quit;
    int exit_status; /* of `quit` */
    /* If set, the first `run` ends the script instead of running, and leaves its number of steps in
     * `held_steps`, which is -1 until then. */
    bool holds_run;
    int64_t held_steps;
    struct Rehearsal *rehearsal; /* NULL unless the script is only being checked */

    struct Activity *activity; /* the innermost: see activity.h */
    struct Frame *frame;       /* private: the file being read, and those that include it */
    int depth;                 /* private: of commands that run commands */
    bool error_located;        /* private: whether the message names a file and line already */
};

/* What a job that goes on from a checkpoint needs of a command: see batch/journal.h. */
typedef enum {
    NOT_JOURNALED,
    JOURNALED,           /* it is run again */
    FOLDER_JOURNALED,    /* the force field that it sets may name files in the working folder */
    EMPTIES_JOURNAL,     /* it removes all that was defined */
    CHANGES_SURROUNDINGS /* files, or the environment, which outlasts an emptying */
} Journaling;

/* A handler runs on every rank with the words after the command's name, and fails on all ranks or
 * on none. The interpreter puts the file and line before its message, and refuses words left over.
 */
typedef struct {
    const char *name;
    bool (*run)(Script *script, Words *words);
    enum { ANY_TIME, BEFORE_BOX, AFTER_BOX } when;
    Journaling journaling;
    const char *usage;   /* its arguments; each line is one form */
    const char *summary; /* what it does, in one sentence; any more explain `usage` */
} Command;

typedef struct {
    const Command *commands;
    int count;
} CommandTable;

/* `script` must not move afterwards. The placement is open; it, `comm` and `log` outlive it. */
void script_init(Script *script, const Comm *comm, Log *log, Placement placement);
void script_release(Script *script);
/* Forgets the simulation and all its settings, as `clear` does. */
void script_clear(Script *script);

/* Runs the commands of a file, or of standard input if `path` is NULL. Collective. */
bool script_run_file(Script *script, const char *path);
/* Runs one command, after replacing the variables in it. Collective. */
bool script_run_command(Script *script, const char *text);
/* The same for a command that comes from no file: it is echoed, and the log is flushed. */
bool script_run_statement(Script *script, const char *text);
/* Once the present statement is done, goes on in another file, or in this one if `path` is NULL;
 * from a label, or from the top if that is NULL. */
bool script_jump(Script *script, const char *path, const char *label);
/* The file and line of the statement that is being run. The caller frees it. */
char *script_place(Script *script);
/* Whether no further command is to be run. */
bool script_has_ended(const Script *script);

/* Takes a word of letters, digits and underscores that is to name something new. */
bool script_read_id(Words *words, const char *what, const char **id);
/* Takes the name of a group. */
bool script_read_group(Script *script, Words *words, GroupMask *group);
/* Takes the name of a region, and brings its shape up to date. Collective. */
bool script_read_region(Script *script, Words *words, const Region **region);
/* Takes a number, or v_name for the present value of a variable. Collective. */
bool script_read_value(Script *script, Words *words, const char *what, double *value);
/* The value of an equal-style variable, or of another whose text is a number. Collective. */
bool script_evaluate_variable(Script *script, const char *name, double *value);
VariableSource script_variables(Script *script);

/* Logs `prefix`, then the box as in "orthogonal box = (0 0 0) to (5 5 5)". */
void script_log_box(Script *script, const char *prefix);
/* Logs the numbers of bonds, angles, dihedrals and impropers that are not 0. */
void script_log_terms(Script *script);
/* Logs the grid of ranks. Fails if the `processors` command allows none. */
bool script_log_grid(Script *script);
