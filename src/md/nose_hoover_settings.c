#include "md/nose_hoover_settings.h"

#include "base/fields.h"
#include "base/memory.h"

#include <string.h>

enum { DEFAULT_CHAIN_LENGTH = 3, UNSAID = -1 };

typedef enum { COUPLE_NONE, COUPLE_XYZ, COUPLE_XY, COUPLE_YZ, COUPLE_XZ } Coupling;
static const char *const coupling_names[] = {"none", "xyz", "xy", "yz", "xz", NULL};

static const char *const component_names[TENSOR_SIZE] = {"x", "y", "z", "xy", "xz", "yz"};
/* The axis of the box's edge that each component of the cell belongs to. */
static const int edge_of[TENSOR_SIZE] = {
    [XX] = 0, [YY] = 1, [ZZ] = 2, [XY] = 1, [XZ] = 2, [YZ] = 2};

/* What the keywords say about one component of the cell. */
typedef struct {
    Ramp stress;
    bool named; /* by its own keyword, and not through iso, aniso or tri */
    int scales; /* true, false or UNSAID */
} Component;

typedef struct {
    NoseHooverSettings settings;
    Component components[TENSOR_SIZE];
    Coupling coupling;
    int dimension;
} Keywords;

static bool read_temperature(Words *words, void *field) {
    Ramp *ramp = field;
    return words_positive(words, "Tstart", &ramp->start) &&
           words_positive(words, "Tstop", &ramp->stop) &&
           words_positive(words, "Tdamp", &ramp->damping);
}

static bool read_stress(Words *words, Ramp *ramp) {
    return words_number(words, "Pstart", &ramp->start) &&
           words_number(words, "Pstop", &ramp->stop) &&
           words_positive(words, "Pdamp", &ramp->damping);
}

static bool read_component(Words *words, void *field) {
    Component *component = field;
    component->named = true;
    return read_stress(words, &component->stress);
}

static bool read_aniso(Words *words, void *field) {
    Keywords *keywords = field;
    Ramp stress = {0};
    TRY(read_stress(words, &stress));
    for (int axis = 0; axis < keywords->dimension; axis++)
        keywords->components[axis].stress = stress;
    keywords->coupling = COUPLE_NONE;
    return true;
}

static bool read_iso(Words *words, void *field) {
    TRY(read_aniso(words, field));
    ((Keywords *)field)->coupling = COUPLE_XYZ;
    return true;
}

static bool read_tri(Words *words, void *field) {
    TRY(read_aniso(words, field));
    Component *components = ((Keywords *)field)->components;
    for (int tilt = XY; tilt < TENSOR_SIZE; tilt++)
        components[tilt].stress = (Ramp){.damping = components[edge_of[tilt]].stress.damping};
    return true;
}

static bool read_scale(Words *words, void *field) {
    bool scales = false;
    TRY(words_flag(words, "the scaling of a tilt", &scales));
    ((Component *)field)->scales = scales;
    return true;
}

static bool read_dilate(Words *words, void *field) {
    (void)field;
    const char *group = NULL;
    if (words_accept(words, "all"))
        return true;
    TRY(words_text(words, "the group to dilate", &group));
    return FAIL("duomd has only 'dilate all', not 'dilate %s'", group);
}

#define SETTING(member) AT(Keywords, settings.member)
static const Field fields[] = {
    {"temp", FIELD_CUSTOM, SETTING(temperature), .parse = read_temperature},
    {"iso", FIELD_CUSTOM, .parse = read_iso},
    {"aniso", FIELD_CUSTOM, .parse = read_aniso},
    {"tri", FIELD_CUSTOM, .parse = read_tri},
    {"x", FIELD_CUSTOM, AT(Keywords, components[XX]), .parse = read_component},
    {"y", FIELD_CUSTOM, AT(Keywords, components[YY]), .parse = read_component},
    {"z", FIELD_CUSTOM, AT(Keywords, components[ZZ]), .parse = read_component},
    {"xy", FIELD_CUSTOM, AT(Keywords, components[XY]), .parse = read_component},
    {"xz", FIELD_CUSTOM, AT(Keywords, components[XZ]), .parse = read_component},
    {"yz", FIELD_CUSTOM, AT(Keywords, components[YZ]), .parse = read_component},
    {"couple", FIELD_CHOICE, AT(Keywords, coupling), .choices = coupling_names},
    {"drag", FIELD_NON_NEGATIVE, SETTING(drag)},
    {"tchain", FIELD_NATURAL, SETTING(chain.length)},
    {"tloop", FIELD_NATURAL, SETTING(chain.loops)},
    {"pchain", FIELD_COUNT, SETTING(barostat.chain.length)},
    {"ploop", FIELD_NATURAL, SETTING(barostat.chain.loops)},
    {"mtk", FIELD_FLAG, SETTING(barostat.mtk)},
    {"nreset", FIELD_COUNT, SETTING(barostat.reset_interval)},
    {"ptemp", FIELD_POSITIVE, SETTING(barostat_temperature)},
    {"dilate", FIELD_CUSTOM, .parse = read_dilate},
    {"fixedpoint", FIELD_NUMBER, SETTING(barostat.cell.fixed_point), .repeat = 3},
    {"scalexy", FIELD_CUSTOM, AT(Keywords, components[XY]), .parse = read_scale},
    {"scalexz", FIELD_CUSTOM, AT(Keywords, components[XZ]), .parse = read_scale},
    {"scaleyz", FIELD_CUSTOM, AT(Keywords, components[YZ]), .parse = read_scale},
    {"flip", FIELD_FLAG, SETTING(flips)},
};

/* Whether the box lets a component change. `prefix` and its name make the keyword that asks. */
static bool check_free(const Box *box, int component, const char *prefix) {
    const char *name = component_names[component];
    int edge = edge_of[component];
    if (edge >= box->dimension)
        return FAIL("'%s%s' cannot be used in two dimensions", prefix, name);
    if (!box_is_periodic(box, edge))
        return FAIL("%s cannot follow a barostat, as the box is not periodic in %s", name,
                    component_names[edge]);
    return true;
}

static bool choose_motion(const Component *given, const Box *box, int component,
                          CellMotion *motion) {
    const char *name = component_names[component];
    int edge = edge_of[component];
    bool is_tilt = component >= XY;
    if (ramp_is_set(&given->stress)) {
        if (given->scales == true)
            return FAIL("the barostat drives %s, so 'scale%s yes' cannot be used", name, name);
        if (is_tilt && !box->triclinic)
            return FAIL("%s cannot follow a barostat, as the box is not triclinic; make it from a "
                        "prism region, or give tilts in the data file",
                        name);
        *motion = CELL_DRIVEN;
        return check_free(box, component, "");
    }
    bool can_scale = is_tilt && edge < box->dimension && box_is_periodic(box, edge);
    *motion = can_scale && given->scales != false ? CELL_SCALED : CELL_FIXED;
    return given->scales != true || check_free(box, component, "scale");
}

static bool couple(BarostatSettings *barostat, Coupling coupling, int dimension) {
    const char *name = coupling_names[coupling];
    const Ramp *first = NULL;
    int count = 0;
    for (int axis = 0; axis < (coupling == COUPLE_XYZ ? dimension : 3); axis++) {
        if (!strstr(name, component_names[axis]))
            continue;
        const Ramp *ramp = &barostat->stress[axis];
        first = first ? first : ramp;
        if (!ramp_is_set(ramp))
            return FAIL("'couple %s' needs a pressure for %s", name, component_names[axis]);
        if (ramp->start != first->start || ramp->stop != first->stop ||
            ramp->damping != first->damping)
            return FAIL("'couple %s' needs the same Pstart, Pstop and Pdamp for its axes", name);
        barostat->coupled[axis] = true;
        count++;
    }
    barostat->isotropic = count == dimension && barostat->driven_count == dimension;
    return true;
}

static bool settle_barostat(const Keywords *keywords, System *system, BarostatSettings *barostat) {
    const Box *box = system_box(system, HOST);
    for (int k = 0; k < TENSOR_SIZE; k++) {
        const Component *given = &keywords->components[k];
        TRY(choose_motion(given, box, k, &barostat->cell.motion[k]));
        barostat->stress[k] = given->stress;
        barostat->stress[k].start /= system->units->pressure_per_energy;
        barostat->stress[k].stop /= system->units->pressure_per_energy;
        barostat->deviatoric |= given->named;
        barostat->driven_count += barostat_drives(barostat, k);
        barostat->axis_count += k <= ZZ && barostat_drives(barostat, k);
    }
    return couple(barostat, keywords->coupling, box->dimension);
}

static Keywords default_keywords(const Box *box) {
    ChainSettings chain = {.length = DEFAULT_CHAIN_LENGTH, .loops = 1};
    vec3 centre = vec3_scale(0.5, vec3_add(box->lo, box->hi));
    Keywords keywords = {
        .settings = {.chain = chain,
                     .barostat = {.cell.fixed_point = centre, .mtk = true, .chain = chain},
                     .flips = true},
        .dimension = box->dimension};
    for (int k = 0; k < TENSOR_SIZE; k++)
        keywords.components[k].scales = UNSAID;
    return keywords;
}

bool nose_hoover_read_settings(Words *words, System *system, NoseHooverSettings *settings) {
    Keywords keywords = default_keywords(system_box(system, HOST));
    TRY(fields_read_keywords(words, "keyword", fields, COUNT_OF(fields), &keywords));
    *settings = keywords.settings;
    if (int_max(settings->chain.length, settings->barostat.chain.length) > MOST_CHAIN_LINKS)
        return FAIL("tchain and pchain must be at most %d", MOST_CHAIN_LINKS);
    if (!ramp_is_set(&settings->temperature))
        settings->chain.length = 0;
    TRY(settle_barostat(&keywords, system, &settings->barostat));
    settings->has_barostat = settings->barostat.driven_count > 0;
    settings->flips &= settings->has_barostat && system_box(system, HOST)->triclinic;
    return true;
}
