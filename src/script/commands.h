/* The commands that the interpreter knows, in one table for each file that implements some. */
#pragma once

#include "script/script.h"

extern const CommandTable control_commands;  /* variable, print, log, echo */
extern const CommandTable flow_commands;     /* branches, loops, clear, shell */
extern const CommandTable box_commands;      /* units to create_box, replicate, processors */
extern const CommandTable create_commands;   /* create_atoms */
extern const CommandTable property_commands; /* mass, set, group */
extern const CommandTable molecule_commands; /* special_bonds, labelmap, molecule */
extern const CommandTable velocity_commands; /* velocity */
extern const CommandTable model_commands;    /* pair, kspace, fixes, time */
extern const CommandTable neighbor_commands; /* lists and ghosts */
extern const CommandTable balance_commands;  /* balance */
extern const CommandTable bonded_commands;   /* bond_style to improper_coeff */
extern const CommandTable hint_commands;     /* those that change nothing in duomd */
extern const CommandTable measure_commands;  /* computes and the thermo table */
extern const CommandTable dump_commands;
extern const CommandTable data_commands; /* read_data, write_data */
extern const CommandTable edit_commands; /* those that move, delete and renumber atoms */
extern const CommandTable restart_commands;
extern const CommandTable run_commands;
extern const CommandTable minimize_commands;

/* The caller frees them with free(). */
struct MinimizeSettings *commands_default_minimizer(void);

/* Runs the command that the words name, or hands it to the script's rehearsal. */
bool commands_run(Script *script, Words *words);
/* Calls the command's handler, in a rehearsal too. */
bool commands_perform(Script *script, Words *words);
/* Runs each word as a command of its own. */
bool commands_run_each(Script *script, Words commands);

/* Takes the next branch of `if`. That of `else` has no condition. */
bool commands_read_branch(Words *words, bool is_first, const char **condition, Words *branch);

/* Returns false. If the error is about a word too few or too many, it gains the usage. */
bool commands_add_usage(const char *name, const char *usage);

/* Every table, ending with NULL. */
extern const CommandTable *const command_tables[];
/* Takes the name of a command. A near miss gets a suggestion. */
bool commands_read(Words *words, Command *command);

/* The rows of a Field table for the keywords by which LAMMPS is told to reserve room for terms. */
#define SPARE_ROOM_FIELD(what)                                                                     \
    { "extra/" what "/per/atom", FIELD_CUSTOM, .parse = commands_skip_count }
#define SPARE_ROOM_FIELDS                                                                          \
    SPARE_ROOM_FIELD("bond"), SPARE_ROOM_FIELD("angle"), SPARE_ROOM_FIELD("dihedral"),             \
        SPARE_ROOM_FIELD("improper"), SPARE_ROOM_FIELD("special")
bool commands_skip_count(Words *words, void *unused);

/* Cuts an accelerator suffix, such as /kk or /omp, off the next word. */
void commands_strip_suffix(Words *words);
