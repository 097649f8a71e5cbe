/* The functions of groups and regions. */
#include "md/group_measures.h"
#include "script/variables/functions.h"

#define NO_BOUND 1e20 /* of no atoms, as in LAMMPS */

static const char *const axis_names[] = {"x", "y", "z", NULL};

enum { COUNT, MASS, CHARGE, GYRATION };
enum { XCM, VCM, FCM, ANGMOM, TORQUE, OMEGA };
enum { OF_GROUP = 1, OF_REGION = 2 };

static bool read_group(const Call *call, bool is_named, AtomSet *set) {
    Simulation *simulation = &call->script->simulation;
    *set = (AtomSet){&simulation->system, simulation->comm, simulation->placement.atoms,
                     .group = GROUP_ALL};
    TRY(term_check_box(call->script, call->name));
    return !is_named || script_read_group(call->script, call->words, &set->group);
}

static bool read_region(const Call *call, AtomSet *set) {
    if (words_left(call->words) == 0)
        return true;
    TRY(region_find(call->script->regions, call->words->word[call->words->next++], &set->region));
    return region_update(set->region, script_variables(call->script));
}

/* Takes GROUP[,COMPONENT][,REGION]. Without `components` there is no second word. */
static bool read_set(const Call *call, const char *const *components, int *component,
                     AtomSet *set) {
    TRY(read_group(call, true, set));
    TRY(!components || words_choice(call->words, "component", components, component));
    return read_region(call, set);
}

static bool measure_number(const Call *call, Operand *value) {
    static const unsigned wanted[] = {[CHARGE] = MEASURE_CHARGE, [GYRATION] = MEASURE_SHAPE};
    AtomSet set;
    TRY(read_set(call, NULL, NULL, &set));
    if (call->which == COUNT && set.group == GROUP_ALL && !set.region) {
        value->number = (double)set.system->atoms.total;
        return true;
    }
    TRY(call->which == COUNT || call->which == CHARGE || system_check_masses(set.system));
    GroupMeasures measures = group_measure(&set, wanted[call->which]);
    double numbers[] = {measures.count, measures.mass, measures.charge, measures.gyration};
    value->number = numbers[call->which];
    return true;
}

static bool measure_component(const Call *call, Operand *value) {
    static const unsigned wanted[] = {MEASURE_CENTRE, MEASURE_VELOCITY, MEASURE_FORCE,
                                      MEASURE_SPIN,   MEASURE_TORQUE,   MEASURE_SPIN};
    AtomSet set;
    int axis = 0;
    TRY(read_set(call, axis_names, &axis, &set));
    TRY(call->which == FCM || system_check_masses(set.system));
    GroupMeasures measures = group_measure(&set, wanted[call->which]);
    vec3 vectors[] = {measures.centre,           measures.velocity, measures.force,
                      measures.angular_momentum, measures.torque,   measures.angular_velocity};
    value->number = vectors[call->which].at[axis];
    return true;
}

static bool measure_inertia(const Call *call, Operand *value) {
    static const char *const names[] = {"xx", "yy", "zz", "xy", "xz", "yz", NULL};
    AtomSet set;
    int k = 0;
    TRY(read_set(call, names, &k, &set) && system_check_masses(set.system));
    value->number =
        group_measure(&set, MEASURE_SHAPE).inertia.row[names[k][0] - 'x'].at[names[k][1] - 'x'];
    return true;
}

static bool measure_bound(const Call *call, Operand *value) {
    static const char *const names[] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax", NULL};
    AtomSet set;
    int face = 0;
    TRY(read_set(call, names, &face, &set));
    Bounds bounds = group_bounds(&set);
    value->number =
        face % 2 ? fmax(bounds.hi.at[face / 2], -NO_BOUND) : fmin(bounds.lo.at[face / 2], NO_BOUND);
    return true;
}

static bool measure_kinetic_energy(const Call *call, Operand *value) {
    AtomSet set;
    TRY(read_set(call, NULL, NULL, &set) && system_check_masses(set.system));
    Atoms *atoms = &set.system->atoms;
    SumSetKineticArgs arguments = {atom_set_view(&set), array_read(&atoms->velocity, set.side)};
    sum_atom_set_kinetic_launch(set.side, atoms->count, &arguments, kernel_mailbox(set.side));
    kernel_collect(set.side, &value->number, 1);
    comm_sum(set.comm, &value->number, 1);
    value->number *= set.system->units->energy_per_mv2;
    return true;
}

static bool load_mask(const Call *call, Operand *value) {
    AtomSet set;
    TRY(evaluation_check_shape(call->evaluation, SHAPE_PER_ATOM, call->name));
    TRY(read_group(call, call->which & OF_GROUP, &set) && read_region(call, &set));
    if (!set.region)
        return evaluation_load(call->evaluation,
                               (AtomProperty){call->name, VALUE_INTEGER, ATOM_IN_GROUP,
                                              .axis = __builtin_ctz(set.group)},
                               value);
    int count = set.system->atoms.count;
    Array *mask = evaluation_borrow(call->evaluation, count);
    mask_atom_set_launch(set.side, count,
                         &(MaskAtomSetArgs){atom_set_view(&set), array_overwrite(mask, set.side)});
    return evaluation_load(call->evaluation, atom_property_of_array(call->name, mask, 0), value);
}

const WordFunction group_functions[] = {
    {"count", measure_number, "GROUP[,REGION]", COUNT},
    {"mass", measure_number, "GROUP[,REGION]", MASS},
    {"charge", measure_number, "GROUP[,REGION]", CHARGE},
    {"gyration", measure_number, "GROUP[,REGION]", GYRATION},
    {"ke", measure_kinetic_energy, "GROUP[,REGION]", 0},
    {"xcm", measure_component, "GROUP,x|y|z[,REGION]", XCM},
    {"vcm", measure_component, "GROUP,x|y|z[,REGION]", VCM},
    {"fcm", measure_component, "GROUP,x|y|z[,REGION]", FCM},
    {"angmom", measure_component, "GROUP,x|y|z[,REGION]", ANGMOM},
    {"torque", measure_component, "GROUP,x|y|z[,REGION]", TORQUE},
    {"omega", measure_component, "GROUP,x|y|z[,REGION]", OMEGA},
    {"inertia", measure_inertia, "GROUP,xx|yy|zz|xy|xz|yz[,REGION]", 0},
    {"bound", measure_bound, "GROUP,xmin|xmax|ymin|ymax|zmin|zmax[,REGION]", 0},
    {"gmask", load_mask, "GROUP", OF_GROUP},
    {"rmask", load_mask, "REGION", OF_REGION},
    {"grmask", load_mask, "GROUP,REGION", OF_GROUP | OF_REGION},
    {0}};
