/* Steepest descent, and the conjugate gradients of Polak and Ribiere (Rev. Fr. Inform. Rech. Oper.
 * 16, 35, 1969). Each vector has a part for the atoms and, under fix box/relax, one for the cell.
 */
#include "base/memory.h"
#include "md/minimize/descent_kernels.h"
#include "md/minimize/line_search.h"
#include "md/minimize/minimizer.h"

enum { DESCENT_COLUMNS = 3 };
/* A step is at most as long as its direction, which has the units of a force. */
static const double LARGEST_ALPHA = 1;

typedef struct {
    Array direction, previous_force, origin; /* they travel with the atoms */
    Triangle cell_direction, previous_cell_force;
    Box origin_box;
    double beta; /* the share of the old direction in the next */
} Descent;

static bool init(Minimizer *minimizer) {
    Atoms *atoms = minimizer->atoms;
    TRY(atoms_check_room(atoms, DESCENT_COLUMNS));
    Descent *descent = minimizer->state = NEW(Descent);
    *descent = (Descent){.direction = ARRAY_OF(vec3, "search direction"),
                         .previous_force = ARRAY_OF(vec3, "previous force"),
                         .origin = ARRAY_OF(LineOrigin, "line origin")};
    Array *columns[] = {&descent->direction, &descent->previous_force, &descent->origin};
    for (int c = 0; c < DESCENT_COLUMNS; c++) {
        atoms_attach(atoms, columns[c]);
        array_zero(columns[c], minimizer->run.simulation->placement.atoms);
    }
    return true;
}

static void release(Minimizer *minimizer) {
    Descent *descent = minimizer->state;
    if (!descent)
        return;
    Array *columns[] = {&descent->direction, &descent->previous_force, &descent->origin};
    for (int c = 0; c < DESCENT_COLUMNS; c++) {
        atoms_detach(minimizer->atoms, columns[c]);
        array_release(columns[c]);
    }
    free(descent);
}

static double force_along_line(Minimizer *minimizer) {
    Descent *descent = minimizer->state;
    double atoms = minimizer_products(minimizer, &minimizer->atoms->force, &descent->direction).ab;
    return minimizer->energy_scale *
           (atoms + strain_dot(minimizer->cell_force, descent->cell_direction));
}

static bool visit(void *context, LinePoint *point) {
    Minimizer *minimizer = context;
    Descent *descent = minimizer->state;
    System *system = &minimizer->run.simulation->system;
    Atoms *atoms = minimizer->atoms;
    Side side = minimizer_side(minimizer);
    MoveAlongLineArgs move = {.origin = array_read(&descent->origin, side),
                              .direction = array_read(&descent->direction, side),
                              .image = array_read(&atoms->image, side),
                              .position = array_modify(&atoms->position, side),
                              .alpha = point->alpha,
                              .dilates = minimizer->relax != NULL};
    if (minimizer->relax) {
        move.dilated = members_of(atoms, box_relax_dilated_group(minimizer->relax), side);
        move.dilation = box_relax_strain(minimizer->relax, &descent->origin_box,
                                         triangle_scale(point->alpha, descent->cell_direction),
                                         system_modify_box(system, HOST));
    }
    move.box = *system_box(system, HOST);
    vec3 length = box_lengths(&move.box);
    if (minimizer->relax && !(fmin(length.x, fmin(length.y, length.z)) > 0))
        return FAIL(
            "fix box/relax has shrunk the box to nothing, as no force resists its pressure");
    move_along_line_launch(side, atoms->count, &move);

    TRY(minimizer_evaluate(minimizer));
    minimizer->result->alpha = point->alpha;
    point->energy = minimizer->energy;
    point->force = force_along_line(minimizer);
    return true;
}

/* Turns the direction, and makes the present configuration the origin. */
static Line begin_line(Minimizer *minimizer, double beta) {
    Descent *descent = minimizer->state;
    Atoms *atoms = minimizer->atoms;
    Side side = minimizer_side(minimizer);
    begin_descent_line_launch(
        side, atoms->count,
        &(BeginLineArgs){.force = array_read(&atoms->force, side),
                         .position = array_read(&atoms->position, side),
                         .image = array_read(&atoms->image, side),
                         .direction = array_modify(&descent->direction, side),
                         .previous_force = array_overwrite(&descent->previous_force, side),
                         .origin = array_overwrite(&descent->origin, side),
                         .beta = beta});
    for (int k = 0; k < TENSOR_SIZE; k++)
        descent->cell_direction.at[k] =
            minimizer->cell_force.at[k] + beta * descent->cell_direction.at[k];
    descent->previous_cell_force = minimizer->cell_force;
    descent->origin_box = *system_box(&minimizer->run.simulation->system, HOST);
    return (Line){visit, minimizer, {0, minimizer->energy, force_along_line(minimizer)}, 0};
}

static double longest_step(Minimizer *minimizer) {
    Descent *descent = minimizer->state;
    double fastest = minimizer_extremes(minimizer, &descent->direction).component;
    double alpha = fmin(LARGEST_ALPHA, minimizer->settings->longest_move / fastest);
    if (minimizer->relax)
        alpha = fmin(alpha, box_relax_largest_strain(minimizer->relax) /
                                strain_largest(descent->cell_direction));
    return alpha;
}

/* `force` holds the atoms' products of the present and the previous force. Directions lose their
 * conjugacy, so they start afresh after as many iterations as there are coordinates. */
static double polak_ribiere(const Minimizer *minimizer, Products force) {
    const Descent *descent = minimizer->state;
    Triangle now = minimizer->cell_force, before = descent->previous_cell_force;
    int64_t coordinates = 3 * minimizer->atoms->total + box_relax_freedoms(minimizer->relax);
    if (minimizer->settings->style == MINIMIZE_SD ||
        (minimizer->result->iterations + 1) % coordinates == 0)
        return 0;
    return fmax(0, (force.aa + strain_dot(now, now) - force.ab - strain_dot(now, before)) /
                       (force.bb + strain_dot(before, before)));
}

static Stop judge(Minimizer *minimizer, double squared_force) {
    if (minimizer->result->evaluations >= minimizer->settings->tolerances.evaluations)
        return STOP_EVALUATIONS;
    if (minimizer_energy_has_settled(minimizer))
        return STOP_ENERGY;
    return minimizer_force_has_vanished(minimizer, squared_force) ? STOP_FORCE : STOP_NOT_YET;
}

static bool iterate(Minimizer *minimizer) {
    Descent *descent = minimizer->state;
    Stop *stop = &minimizer->result->stop;
    Line line = begin_line(minimizer, descent->beta);
    if (line.start.force <= 0 && descent->beta != 0)
        line = begin_line(minimizer, 0);
    if (!(line.start.force > 0)) {
        *stop = STOP_UPHILL;
        return minimizer_evaluate(minimizer); /* for the output of this step */
    }
    line.longest = longest_step(minimizer);
    TRY(line_search(&line, minimizer->settings->line, stop));
    if (*stop != STOP_NOT_YET)
        return true;

    if (minimizer->relax && box_relax_renew(minimizer->relax, &minimizer->run.fix_step))
        minimizer_read_tally(minimizer);
    Products force =
        minimizer_products(minimizer, &minimizer->atoms->force, &descent->previous_force);
    *stop = judge(minimizer, force.aa);
    descent->beta = polak_ribiere(minimizer, force);
    return true;
}

const MinimizeMethod descent_method = {init, iterate, release};
