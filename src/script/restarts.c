#include "script/restarts.h"

#include "base/fields.h"
#include "base/memory.h"
#include "base/output_file.h"
#include "io/restart/restart.h"
#include "io/schedule.h"
#include "io/text_file.h"
#include "script/commands.h"

#include <glob.h>
#include <inttypes.h>
#include <string.h>

/* Files that are written as runs go on: numbered ones, or two in turn. */
typedef struct {
    Schedule schedule;
    char *names[2];
    int turn;
} Series;

enum { NUMBERED, ALTERNATING, SERIES_COUNT };

struct Restarts {
    Observer observer;
    Gauge *gauge;
    Series series[SERIES_COUNT];
    Memories memories;
};

/* Where LAMMPS would write a file for each rank, duomd writes only the first of the set. */
static char *without_rank_mark(const char *name) {
    return file_name_of_rank(name, "base");
}

static bool write_file(Gauge *gauge, const char *name) {
    char *single = without_rank_mark(name);
    char *path = file_name_of_step(single, gauge->simulation->clock.step, 0);
    bool ok = output_files_discarded() || restart_write(gauge, path);
    free(path);
    free(single);
    return ok;
}

static bool begin(Observer *observer, Simulation *simulation) {
    (void)simulation;
    Restarts *restarts = (Restarts *)observer;
    for (int s = 0; s < SERIES_COUNT; s++)
        TRY(schedule_advance(&restarts->series[s].schedule, restarts->gauge));
    return true;
}

static bool is_due(Observer *observer, const Simulation *simulation) {
    const Series *series = ((Restarts *)observer)->series;
    return series[NUMBERED].schedule.next == simulation->clock.step ||
           series[ALTERNATING].schedule.next == simulation->clock.step;
}

static bool observe(Observer *observer, Simulation *simulation) {
    Restarts *restarts = (Restarts *)observer;
    for (int s = 0; s < SERIES_COUNT; s++) {
        Series *series = &restarts->series[s];
        if (series->schedule.next != simulation->clock.step)
            continue;
        TRY(write_file(restarts->gauge, series->names[series->turn]));
        series->turn = s == ALTERNATING && series->turn == 0;
        TRY(schedule_advance(&series->schedule, restarts->gauge));
    }
    return true;
}

Restarts *restarts_new(Script *script) {
    Restarts *restarts = NEW(Restarts);
    restarts->observer = (Observer){begin, is_due, observe, .needs = {0}};
    restarts->gauge = &script->gauge;
    return restarts;
}

static void end_series(Series *series) {
    schedule_release(&series->schedule);
    free(series->names[0]);
    free(series->names[1]);
    *series = (Series){0};
}

void restarts_free(Restarts *restarts) {
    end_series(&restarts->series[NUMBERED]);
    end_series(&restarts->series[ALTERNATING]);
    memories_discard(&restarts->memories, NULL);
    free(restarts);
}

Observer *restarts_observer(Restarts *restarts) {
    return &restarts->observer;
}

void restarts_carry(Restarts *restarts, Carrier *carrier) {
    for (int s = 0; s < SERIES_COUNT; s++) {
        CARRY(carrier, restarts->series[s].schedule.next);
        CARRY(carrier, restarts->series[s].turn);
    }
}

Memories *restarts_memories(Restarts *restarts) {
    return &restarts->memories;
}

/* They say how LAMMPS splits a file, or prepares for it. */
static bool skip_hints(Words *words) {
    typedef struct {
        int files;
        bool is_raw;
    } Hints;
    static const Field fields[] = {{"fileper", FIELD_NATURAL, AT(Hints, files)},
                                   {"nfile", FIELD_NATURAL, AT(Hints, files)},
                                   {"noinit", FIELD_SWITCH, AT(Hints, is_raw)}};
    return fields_read_keywords(words, "keyword", fields, COUNT_OF(fields), &(Hints){0});
}

static bool read_name(Script *script, Words *words, const char **name) {
    const Comm *comm = script->simulation.comm;
    TRY(words_text(words, "file name", name));
    char *single = without_rank_mark(*name);
    bool ok = comm_agree(comm, comm->rank > 0 || file_name_check(single));
    free(single);
    return ok;
}

static bool write_restart(Script *script, Words *words) {
    const char *name = NULL;
    return read_name(script, words, &name) && skip_hints(words) && write_file(&script->gauge, name);
}

static bool restart(Script *script, Words *words) {
    Series *series = script->restarts->series;
    if (words_accept(words, "0")) {
        end_series(&series[NUMBERED]);
        end_series(&series[ALTERNATING]);
        return true;
    }
    /* Each keyword has one value, so the count of words tells the two forms apart. */
    bool alternates = words_left(words) % 2 == 1;
    const char *name = NULL;
    series += alternates ? ALTERNATING : NUMBERED;
    end_series(series);
    Series made = {0};
    bool ok = schedule_read(words, &made.schedule);
    for (int k = 0; ok && k <= alternates; k++) {
        ok = read_name(script, words, &name);
        made.names[k] =
            ok ? memory_printf("%s%s", name, alternates || strchr(name, '*') ? "" : ".*") : NULL;
    }
    *series = made;
    if (ok && skip_hints(words))
        return true;
    end_series(series);
    return false;
}

/* The highest step that stands for the `*` in the name of a file; -1 if there is none. */
static int64_t find_latest_step(const char *name) {
    size_t before = strcspn(name, "*"), after = strlen(name) - before - 1;
    glob_t found = {0};
    int64_t latest = -1;
    glob(name, GLOB_NOSORT, NULL, &found);
    for (size_t k = 0; k < found.gl_pathc; k++) {
        char *path = found.gl_pathv[k];
        int64_t step = 0;
        if (strlen(path) <= before + after)
            continue;
        path[strlen(path) - after] = '\0';
        if (text_to_int64(path + before, &step) && step > latest)
            latest = step;
    }
    globfree(&found);
    return latest;
}

static bool find_file(const Comm *comm, const char *name, char **path) {
    char *single = without_rank_mark(name);
    int64_t step = comm->rank == 0 && strchr(single, '*') ? find_latest_step(single) : 0;
    comm_broadcast(comm, &step, sizeof step);
    *path = file_name_of_step(single, step, 0);
    free(single);
    return step >= 0 || FAIL("no restart file matches '%s'", name);
}

/* A file may set up the force field, and do nothing else. */
/* Whether a command is one of those that a restart file's force field is made of. */
static bool is_force_field_command(const char *name) {
    static const char *const verbs[] = {"_style", "_coeff", "_modify"};
    size_t length = strcspn(name, "_");
    bool has_noun = strncmp(name, "pair_", length + 1) == 0, has_verb = false;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        has_noun |=
            length == strlen(kind_names[kind]) && strncmp(name, kind_names[kind], length) == 0;
    for (int v = 0; v < COUNT_OF(verbs); v++)
        has_verb |= strcmp(name + length, verbs[v]) == 0;
    return has_noun && has_verb;
}

static bool replay(Script *script, char *line) {
    Words words = {.word = memory_zeroed(strlen(line) + 1, sizeof(char *))};
    while (line)
        words.word[words.count++] = strsep(&line, "\t");
    bool ok = is_force_field_command(words.word[0])
                  ? commands_run(script, &words)
                  : FAIL("'%s' is no part of a force field", words.word[0]);
    free(words.word);
    return ok;
}

/* A potential file may set masses, but the script may have changed them since. */
bool restarts_restore_force_field(Script *script, char *commands) {
    Array *masses = &script->simulation.system.atoms.mass;
    size_t size = masses->count * masses->item_size;
    void *stored = memcpy(memory_zeroed(size, 1), array_read(masses, HOST), size);
    char *cause = NULL;
    while (commands && *commands)
        if (!replay(script, strsep(&commands, "\n")) && !cause)
            cause = memory_text(error_message());
    memcpy(array_overwrite(masses, HOST), stored, size);
    free(stored);
    bool ok = !cause || FAIL("%s", cause);
    free(cause);
    return ok;
}

/* As in LAMMPS, shrink-wrapped faces take their clearance from the box as it was stored. */
static void take_box_as_given(Box *box) {
    for (int axis = 0; axis < 3; axis++) {
        if (box->boundary[axis][0] != BOUNDARY_SHRINK_MINIMUM)
            box->given_lo.at[axis] = box->lo.at[axis];
        if (box->boundary[axis][1] != BOUNDARY_SHRINK_MINIMUM)
            box->given_hi.at[axis] = box->hi.at[axis];
    }
}

static bool read_restart(Script *script, Words *words) {
    Simulation *simulation = &script->simulation;
    const char *name = NULL;
    char *path = NULL;
    RestartExtras extras = {0};
    TRY(words_text(words, "file name", &name));
    if (!words_accept(words, "remap"))
        words_accept(words, "noremap");
    TRY(words_end(words));
    log_printf(simulation->log, "Reading restart file ...\n");
    bool ok = find_file(simulation->comm, name, &path) &&
              restart_read(simulation, script->groups, path, &extras);
    memories_discard(&script->restarts->memories, NULL);
    script->restarts->memories = extras.memories;
    /* A potential file may have moved since. LAMMPS stores none either, so scripts name it again.
     */
    if (ok && !restarts_restore_force_field(script, extras.force_field))
        log_warn(simulation->log, "the restart file's force field must be given again: %s",
                 error_message());
    free(extras.force_field);
    free(path);
    TRY(ok);
    take_box_as_given(system_modify_box(&simulation->system, HOST));
    script_log_box(script, "  ");
    TRY(script_log_grid(script));
    log_printf(simulation->log, "  %" PRId64 " atoms\n", simulation->system.atoms.total);
    script_log_terms(script);
    return simulation_wrap_atoms(simulation);
}

static const Command commands[] = {
    {"write_restart", write_restart, AFTER_BOX, NOT_JOURNALED, "FILE",
     "Saves the system, its force field and the state of its fixes. A * stands for the step."},
    {"restart", restart, ANY_TIME, JOURNALED, "EVERY|v_NAME FILE\nEVERY|v_NAME FILE FILE\n0",
     "Writes restart files as runs go on: numbered ones, two in turn, or none."},
    {"read_restart", read_restart, BEFORE_BOX, NOT_JOURNALED, "FILE",
     "Takes up a system from a restart file. A * stands for the latest step."},
};
const CommandTable restart_commands = {commands, COUNT_OF(commands)};
