#include "md/cell_keywords.h"

#include "md/box_control.h"

#include <string.h>

typedef enum { COUPLE_NONE, COUPLE_XYZ, COUPLE_XY, COUPLE_YZ, COUPLE_XZ } Coupling;
const char *const cell_coupling_names[] = {"none", "xyz", "xy", "yz", "xz", NULL};

CellKeywords cell_keywords_default(const Box *box, bool ramps) {
    CellKeywords keywords = {.fixed_point = vec3_scale(0.5, vec3_add(box->lo, box->hi)),
                             .dimension = box->dimension};
    for (int k = 0; k < TENSOR_SIZE; k++)
        keywords.components[k] = (CellComponent){.ramps = ramps, .scales = true};
    return keywords;
}

/* A steady stress has no damping time, but needs one to count as set. */
static bool read_stress(Words *words, CellComponent *component) {
    Ramp *ramp = &component->stress;
    if (component->ramps)
        return words_number(words, "Pstart", &ramp->start) &&
               words_number(words, "Pstop", &ramp->stop) &&
               words_positive(words, "Pdamp", &ramp->damping);
    TRY(words_number(words, "the pressure", &ramp->start));
    *ramp = (Ramp){ramp->start, ramp->start, INFINITY};
    return true;
}

bool cell_read_stress(Words *words, void *component) {
    ((CellComponent *)component)->named = true;
    return read_stress(words, component);
}

bool cell_read_aniso(Words *words, void *keywords) {
    CellKeywords *cell = keywords;
    TRY(read_stress(words, &cell->components[XX]));
    for (int axis = 1; axis < cell->dimension; axis++)
        cell->components[axis].stress = cell->components[XX].stress;
    cell->coupling = COUPLE_NONE;
    return true;
}

bool cell_read_iso(Words *words, void *keywords) {
    TRY(cell_read_aniso(words, keywords));
    ((CellKeywords *)keywords)->coupling = COUPLE_XYZ;
    return true;
}

bool cell_read_tri(Words *words, void *keywords) {
    TRY(cell_read_aniso(words, keywords));
    CellComponent *components = ((CellKeywords *)keywords)->components;
    for (int tilt = XY; tilt < TENSOR_SIZE; tilt++)
        components[tilt].stress =
            (Ramp){.damping = components[cell_component_edges[tilt]].stress.damping};
    return true;
}

bool cell_read_scaling(Words *words, void *component) {
    CellComponent *tilt = component;
    tilt->scaling_given = true;
    return words_flag(words, "the scaling of a tilt", &tilt->scales);
}

/* Whether the box lets a component change. `prefix` and its name make the keyword that asks. */
static bool check_free(const Box *box, int component, const char *prefix) {
    const char *name = cell_component_names[component];
    int edge = cell_component_edges[component];
    if (edge >= box->dimension)
        return FAIL("'%s%s' cannot be used in two dimensions", prefix, name);
    if (!box_is_periodic(box, edge))
        return FAIL("%s cannot follow a barostat, as the box is not periodic in %s", name,
                    cell_component_names[edge]);
    return true;
}

static bool choose_motion(const CellComponent *given, const Box *box, int component,
                          CellMotion *motion) {
    const char *name = cell_component_names[component];
    int edge = cell_component_edges[component];
    bool is_tilt = component >= XY, must_scale = given->scaling_given && given->scales;
    if (ramp_is_set(&given->stress)) {
        if (must_scale)
            return FAIL("the barostat drives %s, so 'scale%s yes' cannot be used", name, name);
        if (is_tilt && !box->triclinic)
            return FAIL("%s cannot follow a barostat, as the box is not triclinic; make it from a "
                        "prism region, or give tilts in the data file",
                        name);
        *motion = CELL_DRIVEN;
        return check_free(box, component, "");
    }
    bool can_scale = is_tilt && edge < box->dimension && box_is_periodic(box, edge);
    *motion = can_scale && given->scales ? CELL_SCALED : CELL_FIXED;
    return !must_scale || check_free(box, component, "scale");
}

static bool couple(BarostatSettings *barostat, Coupling coupling, int dimension) {
    const char *name = cell_coupling_names[coupling];
    const Ramp *first = NULL;
    int count = 0;
    for (int axis = 0; axis < (coupling == COUPLE_XYZ ? dimension : 3); axis++) {
        if (!strstr(name, cell_component_names[axis]))
            continue;
        const Ramp *ramp = &barostat->stress[axis];
        first = first ? first : ramp;
        if (!ramp_is_set(ramp))
            return FAIL("'couple %s' needs a pressure for %s", name, cell_component_names[axis]);
        if (ramp->start != first->start || ramp->stop != first->stop ||
            ramp->damping != first->damping)
            return FAIL("'couple %s' needs the same pressure settings for its axes", name);
        barostat->coupled[axis] = true;
        count++;
    }
    barostat->isotropic = count == dimension && barostat->driven_count == dimension;
    return true;
}

bool cell_keywords_settle(const CellKeywords *keywords, System *system,
                          BarostatSettings *barostat) {
    const Box *box = system_box(system, HOST);
    for (int k = 0; k < TENSOR_SIZE; k++) {
        const CellComponent *given = &keywords->components[k];
        TRY(choose_motion(given, box, k, &barostat->cell.motion[k]));
        barostat->stress[k] = given->stress;
        barostat->stress[k].start /= system->units->pressure_per_energy;
        barostat->stress[k].stop /= system->units->pressure_per_energy;
        barostat->deviatoric |= given->named;
        barostat->driven_count += barostat_drives(barostat, k);
        barostat->axis_count += k <= ZZ && barostat_drives(barostat, k);
    }
    barostat->cell.fixed_point = keywords->fixed_point;
    barostat->reset_interval = keywords->reset_interval;
    return couple(barostat, keywords->coupling, box->dimension);
}
