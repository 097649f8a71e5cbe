#include "measure/averages/bin_plan.h"

static const char *const axis_names[] = {"x", "y", "z", NULL};

static bool read_mark(Words *words, const char *what, Mark *mark) {
    mark->kind = words_accept(words, "lower")    ? MARK_LOWER
                 : words_accept(words, "center") ? MARK_CENTRE
                 : words_accept(words, "upper")  ? MARK_UPPER
                                                 : MARK_NUMBER;
    return mark->kind != MARK_NUMBER || words_number(words, what, &mark->number);
}

static bool read_layers(BinPlan *plan, Words *words, int dimension) {
    Layers *layers = &plan->layers[plan->layer_axes];
    TRY(words_choice(words, "axis", axis_names, &layers->axis));
    if (layers->axis >= dimension)
        return FAIL("there are no bins along z in two dimensions");
    for (int k = 0; k < plan->layer_axes; k++)
        if (plan->layers[k].axis == layers->axis)
            return FAIL("the axis %s is named twice", axis_names[layers->axis]);
    plan->layer_axes++;
    return read_mark(words, "origin", &layers->origin) &&
           words_positive(words, "bin width", &layers->width);
}

static int cylinder_axis(const BinPlan *plan) {
    return plan->shape == BINS_CYLINDER ? plan->layers[0].axis : NO_AXIS;
}

static bool read_shells(BinPlan *plan, Words *words) {
    for (int axis = 0; axis < 3; axis++)
        TRY(axis == cylinder_axis(plan) || words_number(words, "centre", &plan->centre.at[axis]));
    TRY(words_non_negative(words, "rmin", &plan->radii[0]));
    TRY(words_positive(words, "rmax", &plan->radii[1]));
    if (plan->radii[1] <= plan->radii[0])
        return FAIL("rmax, %g, must be above rmin, %g", plan->radii[1], plan->radii[0]);
    return words_int(words, "the number of shells", 1, MOST_CHUNKS, &plan->shell_count);
}

bool bin_plan_read(BinPlan *plan, BinShape shape, Words *words, int dimension) {
    static const int layer_axes[] = {
        [BINS_1D] = 1, [BINS_2D] = 2, [BINS_3D] = 3, [BINS_SPHERE] = 0, [BINS_CYLINDER] = 1};
    *plan = (BinPlan){.shape = shape};
    for (int axis = 0; axis < 3; axis++)
        plan->bounds[axis][1].kind = MARK_UPPER;
    while (plan->layer_axes < layer_axes[shape])
        TRY(read_layers(plan, words, dimension));
    return shape < BINS_SPHERE || read_shells(plan, words);
}

bool bin_plan_read_bound(Words *words, void *plan) {
    int axis = 0;
    TRY(words_choice(words, "axis", axis_names, &axis));
    Mark *bounds = ((BinPlan *)plan)->bounds[axis];
    return read_mark(words, "low bound", &bounds[0]) && read_mark(words, "high bound", &bounds[1]);
}

void bin_plan_scale(BinPlan *plan, vec3 lattice_spacing) {
    if (plan->units != BIN_UNITS_LATTICE)
        return;
    for (Layers *layers = plan->layers; layers < plan->layers + plan->layer_axes; layers++) {
        double spacing = lattice_spacing.at[layers->axis];
        layers->origin.number *= spacing;
        layers->width *= spacing;
        /* As in LAMMPS, the first layers scale the bounds of x, whatever their axis, and so on. */
        Mark *bounds = plan->bounds[layers - plan->layers];
        bounds[0].number *= spacing;
        bounds[1].number *= spacing;
    }
    if (plan->shape != BINS_SPHERE) /* LAMMPS takes a cylinder's centre and radii as they are */
        return;
    for (int axis = 0; axis < 3; axis++)
        plan->centre.at[axis] *= lattice_spacing.at[axis];
    plan->radii[0] *= lattice_spacing.x;
    plan->radii[1] *= lattice_spacing.x;
}

static double place_of(Mark mark, double lo, double hi) {
    const double by_kind[] = {lo, (lo + hi) / 2, hi, mark.number};
    return by_kind[mark.kind];
}

/* The nearest face of a layer that lies at `end` or past it, in the direction `outward`: 1 or -1.
 */
static double face_past(double origin, double width, double end, int outward) {
    double face = origin + trunc((end - origin) * (1 / width)) * width;
    return outward * (face - end) < 0 ? face + outward * width : face;
}

static bool rule_layers(const BinPlan *plan, const Layers *layers, const Box *box, Discard discard,
                        Ruler *ruler) {
    int axis = layers->axis;
    const Mark *bounds = plan->bounds[axis];
    bool is_reduced = plan->units == BIN_UNITS_REDUCED;
    double box_lo = is_reduced ? 0 : box->lo.at[axis], box_hi = is_reduced ? 1 : box->hi.at[axis];
    double lo = place_of(bounds[0], box_lo, box_hi), hi = place_of(bounds[1], box_lo, box_hi);
    if (!(lo < hi))
        return FAIL("the bounds along %s, %g and %g, leave no room", axis_names[axis], lo, hi);
    double origin = place_of(layers->origin, lo, hi), width = layers->width;
    double first = face_past(origin, width, lo, -1);
    double count = round((face_past(origin, width, hi, 1) - first) / width);
    if (!(count >= 1 && count <= MOST_CHUNKS))
        return FAIL("bins of width %g along %s number %g; the limit is %d", width, axis_names[axis],
                    count, MOST_CHUNKS);
    /* Whatever its manual says, LAMMPS's `mixed` keeps nothing past the upper end. */
    bool keeps_below =
        discard == DISCARD_MIXED ? bounds[0].kind == MARK_LOWER : discard == DISCARD_NO;
    *ruler = (Ruler){axis, (int)count, first, width, 1 / width, keeps_below, discard == DISCARD_NO};
    return true;
}

static bool rule_shells(const BinPlan *plan, const Box *box, Discard discard, BinGrid *grid) {
    vec3 length = box_lengths(box);
    double unit = grid->is_reduced ? length.at[grid->cylinder_axis == 0 ? 1 : 0] : 1;
    double inner = unit * plan->radii[0], outer = unit * plan->radii[1];
    for (int axis = 0; plan->takes_nearest_image && axis < box->dimension; axis++)
        if (axis != grid->cylinder_axis && box_is_periodic(box, axis) &&
            outer > length.at[axis] / 2)
            return FAIL("with 'pbc yes', rmax, %g, must be within half the box along %s, %g", outer,
                        axis_names[axis], length.at[axis] / 2);
    double width = (outer - inner) / plan->shell_count;
    bool keeps = discard != DISCARD_YES;
    grid->centre = grid->is_reduced ? box_from_fractional(box, plan->centre) : plan->centre;
    grid->rulers[grid->ruler_count++] =
        (Ruler){RADIUS, plan->shell_count, inner, width, 1 / width, keeps, keeps};
    return true;
}

static double count_bins(const BinGrid *grid) {
    double count = 1;
    for (int k = 0; k < grid->ruler_count; k++)
        count *= grid->rulers[k].count;
    return count;
}

bool bin_plan_lay_out(const BinPlan *plan, const Box *box, Discard discard, BinGrid *grid) {
    *grid = (BinGrid){.is_reduced = plan->units == BIN_UNITS_REDUCED,
                      .cylinder_axis = cylinder_axis(plan),
                      .takes_nearest_image = plan->takes_nearest_image};
    if (box->triclinic && !grid->is_reduced)
        return FAIL("bins in a triclinic box need 'units reduced'");
    TRY(plan->shell_count == 0 || rule_shells(plan, box, discard, grid));
    for (int k = 0; k < plan->layer_axes; k++)
        TRY(rule_layers(plan, &plan->layers[k], box, discard, &grid->rulers[grid->ruler_count++]));
    return count_bins(grid) <= MOST_CHUNKS ||
           FAIL("%g bins are over the limit of %d", count_bins(grid), MOST_CHUNKS);
}

int bin_grid_count(const BinGrid *grid) {
    return (int)count_bins(grid);
}

double bin_grid_coordinate(const BinGrid *grid, int bin, int ruler) {
    int place = bin - 1;
    for (int k = grid->ruler_count - 1; k > ruler; k--)
        place /= grid->rulers[k].count;
    const Ruler *along = &grid->rulers[ruler];
    return along->lo + (place % along->count + 0.5) * along->width;
}

ivec3 bin_grid_stretch(const BinGrid *grid, const Box *box) {
    ivec3 stretch = ivec3_of(0, 0, 0);
    for (int axis = 0; grid->is_reduced && axis < box->dimension; axis++)
        stretch.at[axis] = grid->rulers[0].axis != RADIUS || axis == grid->cylinder_axis;
    return stretch;
}

static double shell_volume(const BinGrid *grid, int bin) {
    double middle = bin_grid_coordinate(grid, bin, 0), half = grid->rulers[0].width / 2;
    double inner = middle - half, outer = middle + half;
    if (grid->cylinder_axis == NO_AXIS)
        return 4 * M_PI / 3 * (outer * outer * outer - inner * inner * inner);
    return M_PI * (outer * outer - inner * inner) * grid->rulers[1].width;
}

double bin_grid_volume(const BinGrid *grid, const Box *box, int bin) {
    if (grid->rulers[0].axis == RADIUS)
        return shell_volume(grid, bin);
    double volume = grid->is_reduced ? 1 : box_volume(box);
    for (const Ruler *ruler = grid->rulers; ruler < grid->rulers + grid->ruler_count; ruler++)
        volume *= ruler->width / (grid->is_reduced ? 1 : box_lengths(box).at[ruler->axis]);
    return volume;
}
