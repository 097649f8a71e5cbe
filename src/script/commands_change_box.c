/* The change_box command. Its parameters act one after the other. */
#include "script/editing.h"

#include "base/memory.h"
#include "setup/cell.h"
#include "setup/deletion.h"
#include "setup/refit.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Script *script;
    GroupMask group;
    vec3 unit;
    Box box, saved;    /* the latter is what `remap` starts from */
    bool moves_atoms;  /* unless it only makes the box ortho or triclinic */
    bool is_rehearsal; /* which only checks the words, and leaves atoms and log alone */
} Change;

/* Makes the box that a parameter has reshaped the current one. */
static bool adopt(Change *change) {
    TRY(cell_check_box(&change->box));
    cell_open_box(&change->box);
    if (change->is_rehearsal)
        return true;
    *system_modify_box(&change->script->simulation.system, HOST) = change->box;
    script_log_box(change->script, "  ");
    return true;
}

static void scale_about_middle(Box *box, int axis, double factor) {
    double middle = 0.5 * (box->lo.at[axis] + box->hi.at[axis]);
    double half = factor * (box->hi.at[axis] - middle);
    box->lo.at[axis] = middle - half;
    box->hi.at[axis] = middle + half;
}

/* Takes `x volume`, `y volume` or `z volume` and returns its axis, or else returns -1. */
static int accept_volume(Words *words) {
    static const char *const length_names[] = {"x", "y", "z"};
    for (int axis = 0; axis < 3; axis++) {
        Words rest = *words;
        if (words_accept(&rest, length_names[axis]) && words_accept(&rest, "volume")) {
            *words = rest;
            return axis;
        }
    }
    return -1;
}

/* Shares the return to `volume` between the one or two axes that are named next. */
static bool keep_volume(Box *box, Words *words, int changed, double volume) {
    int first = accept_volume(words), second = accept_volume(words);
    if (first < 0)
        return true;
    if (first == changed || second == changed || first == second)
        return FAIL("'volume' needs other axes than %c, each once", 'x' + changed);
    if (first >= box->dimension || second >= box->dimension)
        return FAIL("in two dimensions z cannot change");
    TRY(cell_check_box(box));
    double factor = volume / box_volume(box);
    scale_about_middle(box, first, second < 0 ? factor : sqrt(factor));
    if (second >= 0)
        scale_about_middle(box, second, sqrt(factor));
    return true;
}

typedef enum { FINAL, DELTA, SCALE } Style;

static bool read_length(Change *change, Words *words, Style style, int axis, double *length) {
    double value = 0;
    TRY(words_number(words, style == FINAL ? "the final value" : "the change", &value));
    *length = (style == DELTA ? *length : 0) + value * change->unit.at[axis];
    return isfinite(*length) || FAIL("%g is too large", value);
}

static bool change_length(Change *change, Words *words, int axis) {
    static const char *const styles[] = {"final", "delta", "scale", NULL};
    Box *box = &change->box;
    double volume = box_volume(box), factor = 0;
    int style = 0;
    if (axis >= box->dimension)
        return FAIL("in two dimensions z cannot change");
    if (words_accept(words, "volume"))
        return FAIL("'%c volume' must follow a change of another length", 'x' + axis);
    TRY(words_choice(words, "change_box style", styles, &style));
    if (style == SCALE) {
        TRY(words_positive(words, "the scale factor", &factor));
        scale_about_middle(box, axis, factor);
    } else {
        TRY(read_length(change, words, style, axis, &box->lo.at[axis]));
        TRY(read_length(change, words, style, axis, &box->hi.at[axis]));
    }
    return keep_volume(box, words, axis, volume) && adopt(change);
}

static bool change_tilt(Change *change, Words *words, int which) {
    static const char *const styles[] = {"final", "delta", NULL};
    Box *box = &change->box;
    double *tilt = which == XY ? &box->xy : which == XZ ? &box->xz : &box->yz;
    int style = 0;
    if (!box->triclinic)
        return FAIL("only a triclinic box can tilt; put the parameter 'triclinic' first");
    TRY(words_choice(words, "change_box style", styles, &style));
    return read_length(change, words, style, which == YZ, tilt) && adopt(change);
}

static bool change_boundary(Change *change, Words *words, int unused) {
    (void)unused;
    TRY(script_read_boundaries(words, &change->box));
    TRY(cell_check_box(&change->box));
    cell_open_box(&change->box);
    return true;
}

static bool change_kind(Change *change, Words *words, int triclinic) {
    (void)words;
    Box *box = &change->box;
    if (!triclinic && (box->xy != 0 || box->xz != 0 || box->yz != 0))
        return FAIL("'ortho' needs xy, xz and yz to be 0");
    box->triclinic = triclinic;
    return adopt(change);
}

/* Both `set` and `remap` save the box. */
static bool save_box(Change *change, Words *words, int remaps) {
    (void)words;
    if (remaps && !change->is_rehearsal)
        refit_remap(&change->script->simulation.system.atoms, change->group, &change->saved,
                    &change->box);
    change->saved = change->box;
    return true;
}

static bool apply_parameters(Change *change, Words *words) {
    static const struct {
        const char *name;
        bool (*apply)(Change *change, Words *words, int which);
        int which;
    } parameters[] = {{"x", change_length, 0},          {"y", change_length, 1},
                      {"z", change_length, 2},          {"xy", change_tilt, XY},
                      {"xz", change_tilt, XZ},          {"yz", change_tilt, YZ},
                      {"boundary", change_boundary, 0}, {"ortho", change_kind, false},
                      {"triclinic", change_kind, true}, {"set", save_box, false},
                      {"remap", save_box, true}};
    change->box = change->saved = *system_box(&change->script->simulation.system, HOST);
    do {
        int index = 0;
        TRY(WORDS_ROW(words, "change_box parameter", parameters, &index));
        change->moves_atoms |= parameters[index].apply != change_kind;
        TRY(parameters[index].apply(change, words, parameters[index].which));
    } while (words_left(words) > 0);
    return true;
}

static bool drop_outsiders(Script *script) {
    Simulation *simulation = &script->simulation;
    System *system = &simulation->system;
    Deletion deletion = {.picked = selection_pick(system, &(Selection){.by = BY_ESCAPE})};
    int64_t lost = comm_sum_int64(simulation->comm, deletion.picked.count);
    bool ok = lost == 0 || simulation->lost != LOST_ERROR ||
              FAIL("%" PRId64 " of %" PRId64 " atoms are lost beyond the new fixed faces; add "
                   "'remap', or allow it with 'thermo_modify lost warn'",
                   lost, system->atoms.total);
    if (ok && lost > 0) {
        if (simulation->lost == LOST_WARN)
            log_warn(simulation->log, "%" PRId64 " atoms are lost beyond the fixed faces", lost);
        script_forget_atom_tallies(script);
        ok = deletion_apply(&deletion, system, simulation->comm, simulation->log);
    }
    free(deletion.picked.index);
    return ok;
}

bool command_change_box(Script *script, Words *words) {
    Simulation *simulation = &script->simulation;
    System *system = &simulation->system;
    Change change = {.script = script, .is_rehearsal = true};
    TRY(script_read_group(script, words, &change.group));
    Words parameters = *words;
    while (words_left(words) > 0 && strcmp(words_peek(words), "units") != 0)
        words->next++;
    parameters.count = words->next;
    TRY(script_read_length_unit(script, words, &change.unit));
    log_printf(simulation->log, "Changing box ...\n");
    TRY(refit_box(system, simulation->comm));
    Words rehearsed = parameters;
    TRY(apply_parameters(&change, &rehearsed));
    change.is_rehearsal = false;
    TRY(apply_parameters(&change, &parameters));
    *system_modify_box(system, HOST) = change.box;
    if (refit_clear_images(system, simulation->comm))
        log_warn(simulation->log, "image flags along axes that are not periodic were set to 0");
    TRY(!change.moves_atoms || refit_moved_atoms(system, simulation->comm));
    return drop_outsiders(script);
}
