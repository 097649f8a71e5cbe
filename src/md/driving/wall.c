/* The walls that have a potential: fix wall/region, and the flat fix wall/lj93 and its kin. */
#include "base/blow_up.h"
#include "base/memory.h"
#include "md/driving/styles.h"
#include "md/driving/wall_faces.h"

#include <inttypes.h>

/* After the positions, the parameters are these for each face. A region's are those of face 0. */
enum { EPSILON, ALPHA, SIGMA, COEFFICIENT_COUNT };

typedef struct {
    Forcing forcing;
    WallKind kind;
    Faces faces; /* none for a region */
    double cutoff[WALL_FACES];
    Array breach;
} Wall;

static Parameter *coefficients_of(Wall *wall, int face) {
    return &wall->forcing.parameters.at[WALL_FACES + face * COEFFICIENT_COUNT];
}

static bool potential_now(Wall *wall, int face, WallPotential *potential) {
    const Parameter *given = coefficients_of(wall, face);
    for (int c = 0; c < COEFFICIENT_COUNT; c++)
        if (given[c].variable && given[c].value < 0)
            return FAIL("the variable '%s' is %g, but a wall's coefficient must not be negative",
                        given[c].variable, given[c].value);
    *potential = (WallPotential){.kind = wall->kind,
                                 .epsilon = given[EPSILON].value,
                                 .sigma = given[SIGMA].value,
                                 .alpha = given[ALPHA].value,
                                 .cutoff = wall->cutoff[face]};
    potential->energy_at_cutoff = wall_unshifted(potential, potential->cutoff).energy;
    return true;
}

static bool report_breach(Wall *wall) {
    const Breach *breach = array_read(&wall->breach, HOST);
    if (!breach->is_recorded)
        return true;
    return FAIL_BLOWN_UP(AFTER_FORCES, breach->id,
                         "atom %" PRId64 " is on or behind the %s wall of fix %s on step %" PRId64
                         "; move the wall, stiffen it, or shorten the timestep",
                         breach->id,
                         breach->face == REGION_SURFACE ? "region" : face_names[breach->face],
                         wall->forcing.fix.id, breach->step);
}

static bool check(Fix *fix, const FixStep *step) {
    return comm_agree(step->comm, report_breach((Wall *)fix));
}

static WallScene scene_of(Wall *wall, const FixStep *step, const AtomSet *set) {
    Atoms *atoms = &step->system->atoms;
    return (WallScene){.atoms = atom_set_view(set),
                       .id = array_read(&atoms->id, step->side),
                       .exertion = forcing_exertion(&wall->forcing, step),
                       .breach = array_modify(&wall->breach, step->side),
                       .step = step->clock->step};
}

static bool repel_from_flat_wall(Wall *wall, const FixStep *step, const AtomSet *set) {
    FlatWallArgs arguments = {.scene = scene_of(wall, step, set),
                              .faces = faces_positions(&wall->faces, &wall->forcing.parameters)};
    for (int face = 0; face < WALL_FACES; face++)
        if (arguments.faces.is_present[face])
            TRY(potential_now(wall, face, &arguments.potential[face]));
    repel_from_faces_launch(step->side, step->system->atoms.count, &arguments,
                            forcing_sums(&wall->forcing, step, SUM_ENERGY));
    return true;
}

static bool repel_from_region_wall(Wall *wall, const FixStep *step, const AtomSet *set) {
    RegionWallArgs arguments = {.scene = scene_of(wall, step, set)};
    TRY(potential_now(wall, 0, &arguments.potential));
    repel_from_region_launch(step->side, step->system->atoms.count, &arguments,
                             forcing_sums(&wall->forcing, step, SUM_ENERGY));
    return true;
}

static bool act(Fix *fix, const FixStep *step) {
    Wall *wall = (Wall *)fix;
    AtomSet set;
    TRY(forcing_update(&wall->forcing, step, &set));
    TRY(set.region ? repel_from_region_wall(wall, step, &set)
                   : repel_from_flat_wall(wall, step, &set));
    forcing_add_virial(&wall->forcing, step);
    return !step->minimizing || check(fix, step);
}

static bool setup(Fix *fix, const FixStep *step) {
    array_zero(&((Wall *)fix)->breach, HOST);
    return act(fix, step) && check(fix, step);
}

/* The force on a region; or on each face, in the order of the command. */
static void forces(Fix *fix, const FixStep *step, double *values) {
    const Faces *faces = &((Wall *)fix)->faces;
    double sums[WALL_FACES];
    forcing_collect((Forcing *)fix, step, SUM_VECTOR, WALL_FACES, sums);
    for (int k = 0; k < fix->vector_size; k++)
        values[k] = sums[faces->count > 0 ? faces->listed[k] : k];
}

static void destroy(Fix *fix) {
    array_release(&((Wall *)fix)->breach);
    forcing_destroy(fix);
}

static const FixMethods methods = {.setup = setup,
                                   .demand = forcing_demand,
                                   .stage = {[FIX_AFTER_FORCES] = act},
                                   .check = check,
                                   .scalar = forcing_scalar,
                                   .vector = forces,
                                   .destroy = destroy};

static Wall *wall_new(WallKind kind, Fix **fix) {
    Wall *wall = forcing_new(
        sizeof *wall, (Fix){.methods = &methods, .has_energy = true, .has_virial = true}, fix);
    wall->kind = kind;
    wall->breach = ARRAY_OF(Breach, "wall breach");
    array_reset(&wall->breach, 1);
    return wall;
}

static bool read_coefficients(Words *words, Wall *wall, int face) {
    Parameter *given = coefficients_of(wall, face);
    bool is_morse = wall->kind == WALL_MORSE;
    TRY(parameter_read(words, is_morse ? "D0" : "epsilon", 0, &given[EPSILON]));
    TRY(!is_morse || parameter_read(words, "alpha", 0, &given[ALPHA]));
    TRY(parameter_read(words, is_morse ? "r0" : "sigma", 0, &given[SIGMA]));
    return words_positive(words, "the cutoff", &wall->cutoff[face]);
}

static bool refuse_fld(Words *words, void *unused) {
    (void)unused;
    bool is_on = false;
    TRY(words_flag(words, "fld", &is_on));
    return !is_on || FAIL("'fld yes' serves pair_style lubricateU, which duomd lacks");
}

static bool read_flat_wall(Words *words, const FixStep *step, WallKind kind, Fix **fix) {
    static const Field keywords[] = {
        {"units", FIELD_CHOICE, AT(Faces, unit), .choices = length_unit_names},
        {"pbc", FIELD_FLAG, AT(Faces, may_be_periodic)},
        {"fld", FIELD_CUSTOM, .parse = refuse_fld}};
    Wall *wall = wall_new(kind, fix);
    Faces *faces = &wall->faces;
    while (words_left(words) > 0) {
        int face = 0;
        if (faces_are_next(words))
            TRY(faces_read(faces, words, step, &wall->forcing.parameters, &face) &&
                read_coefficients(words, wall, face));
        else
            TRY(faces_read_keyword(faces, words, keywords, COUNT_OF(keywords)));
    }
    (*fix)->vector_size = faces->count;
    return faces_finish(faces, step);
}

bool fix_wall_lj93_new(Words *words, const FixStep *step, Fix **fix) {
    return read_flat_wall(words, step, WALL_LJ93, fix);
}

bool fix_wall_lj126_new(Words *words, const FixStep *step, Fix **fix) {
    return read_flat_wall(words, step, WALL_LJ126, fix);
}

bool fix_wall_lj1043_new(Words *words, const FixStep *step, Fix **fix) {
    return read_flat_wall(words, step, WALL_LJ1043, fix);
}

bool fix_wall_harmonic_new(Words *words, const FixStep *step, Fix **fix) {
    return read_flat_wall(words, step, WALL_HARMONIC, fix);
}

bool fix_wall_morse_new(Words *words, const FixStep *step, Fix **fix) {
    return read_flat_wall(words, step, WALL_MORSE, fix);
}

bool fix_wall_region_new(Words *words, const FixStep *step, Fix **fix) {
    static const char *const kinds[] = {"lj93", "lj126", "lj1043", "harmonic", "morse", NULL};
    Wall *wall = wall_new(WALL_LJ93, fix);
    (*fix)->vector_size = 3;
    int kind = 0;
    TRY(words_copy(words, "region ID", &wall->forcing.region_id) &&
        forcing_check_region(&wall->forcing, step));
    TRY(words_choice(words, "wall style", kinds, &kind));
    wall->kind = (WallKind)kind;
    return read_coefficients(words, wall, 0);
}
