#include "pair/reaxff/mixing.h"

#include "base/memory.h"

#include <strings.h>

/* The thresholds and masses that van Duin's program tests, and every force field is fitted with. */
static const double LEAST_SWITCH = 0.001, LEAST_SHIELDING = 0.5, LEAST_WALL = 0.01;
static const double HEAVIEST_LIGHT_ELEMENT = 21, CARBON_MASS = 12.0000, OXYGEN_MASS = 15.9990;
enum { LG_SCALE = 36, TRIPLE_BOND_SWITCH = 38, TRIPLE_BONDS_FOR_ALL = 2 };

typedef struct {
    ReaxModel *model;
    const Ffield *ffield;
    const int *element_of;
} Mixer;

static double general(const Ffield *ffield, int number) {
    return ffield->general.at[number - 1].values[0];
}

static const FfieldEntry *entry_of_type(const Mixer *mixer, int type) {
    return &mixer->ffield->elements.at[mixer->element_of[type] - 1];
}

static bool is_shielded(const FfieldElement *element) {
    return element->gamma_w > LEAST_SHIELDING;
}

static bool has_wall(const FfieldElement *element) {
    return element->r_core > LEAST_WALL && element->a_core > LEAST_WALL;
}

static ReaxGlobals globals_of(const Ffield *f) {
    const FfieldElement *first = &f->elements.at[0].element;
    /* clang-format off */
    return (ReaxGlobals){
        .p_boc1 = general(f, 1), .p_boc2 = general(f, 2),
        .p_trip1 = general(f, 11), .p_trip2 = general(f, 8),
        .p_trip3 = general(f, 5), .p_trip4 = general(f, 4),
        .k_c2 = general(f, 6), .p_lp1 = general(f, 16),
        .p_ovun3 = general(f, 33), .p_ovun4 = general(f, 32),
        .p_ovun6 = general(f, 7), .p_ovun7 = general(f, 9), .p_ovun8 = general(f, 10),
        .p_val6 = general(f, 15), .p_val8 = general(f, 34),
        .p_val9 = general(f, 17), .p_val10 = general(f, 18),
        .p_pen2 = general(f, 20), .p_pen3 = general(f, 21), .p_pen4 = general(f, 22),
        .p_coa2 = general(f, 3), .p_coa3 = general(f, 39), .p_coa4 = general(f, 31),
        .p_tor2 = general(f, 24), .p_tor3 = general(f, 25), .p_tor4 = general(f, 26),
        .p_cot2 = general(f, 28), .p_vdw = general(f, 29),
        .taper_start = general(f, 12), .taper_end = general(f, 13),
        .least_bond_order = 0.01 * general(f, 30),
        .is_shielded = is_shielded(first), .has_wall = has_wall(first),
        .has_lg = f->has_lg && has_wall(first)};
    /* clang-format on */
}

static bool check_element(const FfieldEntry *entry, const ReaxGlobals *globals, Log *log) {
    const FfieldElement *element = &entry->element;
    if (!is_shielded(element) && !has_wall(element))
        return FAIL("element %s has neither shielding (gamma_w above %g) nor an inner wall",
                    entry->name, LEAST_SHIELDING);
    if (is_shielded(element) != globals->is_shielded || has_wall(element) != globals->has_wall)
        log_warn(log,
                 "element %s asks for another van der Waals form than the force field's first "
                 "element, whose form is used",
                 entry->name);
    return true;
}

static bool check_ffield(const Mixer *mixer, Log *log) {
    const ReaxGlobals *globals = &mixer->model->globals;
    if (!(globals->taper_end > fmax(globals->taper_start, 0)))
        return FAIL("general parameter 13, the upper taper radius, must be above both 0 and "
                    "parameter 12");
    if (!(globals->least_bond_order > 0))
        return FAIL("general parameter 30, the bond order cutoff, must be above 0");
    TRY(check_element(&mixer->ffield->elements.at[0], globals, log));
    for (int t = 0; t < mixer->model->type_count; t++)
        if (mixer->element_of[t] != NULL_ELEMENT)
            TRY(check_element(entry_of_type(mixer, t), globals, log));
    return true;
}

static ReaxType type_of(const FfieldElement *e) {
    double role = trunc(e->hbond_role);
    return (ReaxType){.is_light = e->mass <= HEAVIEST_LIGHT_ELEMENT,
                      .hbond_role = role == HBOND_HYDROGEN         ? HBOND_HYDROGEN
                                    : role == HBOND_DONOR_ACCEPTOR ? HBOND_DONOR_ACCEPTOR
                                                                   : HBOND_NONE,
                      .valence = e->valence,
                      .valence_electrons = e->valence_electrons,
                      .valence_angle = e->valence_angle,
                      .valence_boc =
                          e->mass < HEAVIEST_LIGHT_ELEMENT ? e->valence_angle : e->valence_boc,
                      .p_lp2 = e->p_lp2,
                      .p_ovun2 = e->p_ovun2,
                      .p_ovun5 = e->p_ovun5,
                      .p_val3 = e->p_val3,
                      .p_val5 = e->p_val5,
                      .chi = e->chi,
                      .eta = e->eta,
                      .gamma = e->gamma};
}

/* Whether an entry names the elements of `count` types, in their order or in reverse. */
static bool names_types(const Mixer *mixer, const int *elements, const int *types, int count) {
    bool forward = true, backward = true;
    for (int k = 0; k < count; k++) {
        forward &= elements[k] == mixer->element_of[types[k]];
        backward &= elements[k] == mixer->element_of[types[count - 1 - k]];
    }
    return forward || backward;
}

static ReaxBond mixed_bond(const Ffield *ffield, const FfieldEntry *first,
                           const FfieldEntry *second) {
    const FfieldElement *a = &first->element, *b = &second->element;
    bool is_carbon_monoxide =
        fmin(a->mass, b->mass) == CARBON_MASS && fmax(a->mass, b->mass) == OXYGEN_MASS;
    return (ReaxBond){
        .is_missing = true,
        .has_triple_bond_term = is_carbon_monoxide ||
                                trunc(general(ffield, TRIPLE_BOND_SWITCH)) == TRIPLE_BONDS_FOR_ALL,
        .has_c2_term = strcasecmp(first->name, "C") == 0 && strcasecmp(second->name, "C") == 0,
        .r_sigma = (a->r_sigma + b->r_sigma) / 2,
        .r_pi = (a->r_pi + b->r_pi) / 2,
        .r_pipi = (a->r_pipi + b->r_pipi) / 2,
        .p_boc3 = sqrt(a->p_boc3 * b->p_boc3),
        .p_boc4 = sqrt(a->p_boc4 * b->p_boc4),
        .p_boc5 = sqrt(a->p_boc5 * b->p_boc5)};
}

static ReaxNonbonded mixed_nonbonded(const Ffield *ffield, const FfieldElement *a,
                                     const FfieldElement *b) {
    return (ReaxNonbonded){.depth = sqrt(a->depth * b->depth),
                           .alpha = sqrt(a->alpha * b->alpha),
                           .r_vdw = 2 * sqrt(a->r_vdw * b->r_vdw),
                           .gamma_w = sqrt(a->gamma_w * b->gamma_w),
                           .r_core = sqrt(a->r_core * b->r_core),
                           .e_core = sqrt(a->e_core * b->e_core),
                           .a_core = sqrt(a->a_core * b->a_core),
                           .c_lg = sqrt(a->c_lg * b->c_lg),
                           .r_lg = 2 * general(ffield, LG_SCALE) * sqrt(a->r_lg * b->r_lg),
                           .coulomb_shield = pow(a->gamma * b->gamma, -1.5)};
}

static void apply_bond(ReaxBond *bond, const FfieldBond *entry, const FfieldElement *a,
                       const FfieldElement *b) {
    bond->is_missing = false;
    bond->has_sigma = a->r_sigma > 0 && b->r_sigma > 0;
    bond->has_pi = a->r_pi > 0 && b->r_pi > 0;
    bond->has_pipi = a->r_pipi > 0 && b->r_pipi > 0;
    bond->corrects_overcoordination = entry->ovc >= LEAST_SWITCH;
    bond->corrects_one_three = entry->v13cor >= LEAST_SWITCH;
    bond->p_bo1 = entry->p_bo1;
    bond->p_bo2 = entry->p_bo2;
    bond->p_bo3 = entry->p_bo3;
    bond->p_bo4 = entry->p_bo4;
    bond->p_bo5 = entry->p_bo5;
    bond->p_bo6 = entry->p_bo6;
    bond->de_sigma = entry->de_sigma;
    bond->de_pi = entry->de_pi;
    bond->de_pipi = entry->de_pipi;
    bond->p_be1 = entry->p_be1;
    bond->p_be2 = entry->p_be2;
    bond->p_ovun1 = entry->p_ovun1;
}

static void override(double *mixed, double given) {
    if (given > 0)
        *mixed = given;
}

static void apply_off_diagonal(ReaxBond *bond, ReaxNonbonded *nonbonded,
                               const FfieldOffDiagonal *entry) {
    override(&nonbonded->depth, entry->depth);
    override(&nonbonded->r_vdw, 2 * entry->r_vdw);
    override(&nonbonded->alpha, entry->alpha);
    override(&bond->r_sigma, entry->r_sigma);
    override(&bond->r_pi, entry->r_pi);
    override(&bond->r_pipi, entry->r_pipi);
    if (entry->c_lg >= 0)
        nonbonded->c_lg = entry->c_lg;
}

static void mix_pair(const Mixer *mixer, const int *types) {
    const Ffield *ffield = mixer->ffield;
    const FfieldEntry *a = entry_of_type(mixer, types[0]), *b = entry_of_type(mixer, types[1]);
    int index = reax_pair_index(mixer->model->type_count, types[0], types[1]);
    ReaxBond *bond = &mixer->model->bonds[index];
    ReaxNonbonded *nonbonded = &mixer->model->nonbonded[index];
    *bond = mixed_bond(ffield, a, b);
    bond->has_c2_term &= mixer->model->globals.k_c2 > LEAST_SWITCH;
    *nonbonded = mixed_nonbonded(ffield, &a->element, &b->element);
    for (int k = 0; k < ffield->bonds.count; k++)
        if (names_types(mixer, ffield->bonds.at[k].elements, types, 2))
            apply_bond(bond, &ffield->bonds.at[k].bond, &a->element, &b->element);
    for (int k = 0; k < ffield->off_diagonals.count; k++)
        if (names_types(mixer, ffield->off_diagonals.at[k].elements, types, 2))
            apply_off_diagonal(bond, nonbonded, &ffield->off_diagonals.at[k].off_diagonal);
}

static void add_angle(ReaxModel *model, const FfieldAngle *entry) {
    model->angles = memory_resize(model->angles, (size_t)model->angle_count + 1, sizeof(ReaxAngle));
    model->angles[model->angle_count++] = (ReaxAngle){.theta_00 = entry->theta_00,
                                                      .p_val1 = entry->p_val1,
                                                      .p_val2 = entry->p_val2,
                                                      .p_val4 = entry->p_val4,
                                                      .p_val7 = entry->p_val7,
                                                      .p_pen1 = entry->p_pen1,
                                                      .p_coa1 = entry->p_coa1};
}

static void mix_triple(const Mixer *mixer, const int *types) {
    ReaxModel *model = mixer->model;
    const FfieldSection *angles = &mixer->ffield->angles, *hbonds = &mixer->ffield->hbonds;
    int index = reax_triple_index(model->type_count, types[0], types[1], types[2]);
    int first = model->angle_count;
    for (const FfieldEntry *entry = angles->at; entry < angles->at + angles->count; entry++)
        if (names_types(mixer, entry->elements, types, 3) &&
            fabs(entry->angle.p_val1) > LEAST_SWITCH)
            add_angle(model, &entry->angle);
    model->angle_ranges[index] = (ReaxAngleRange){first, model->angle_count - first};
    for (const FfieldEntry *entry = hbonds->at; entry < hbonds->at + hbonds->count; entry++)
        if (names_types(mixer, entry->elements, types, 3) &&
            entry->elements[0] == mixer->element_of[types[0]])
            model->hbonds[index] = entry->hbond;
}

/* The last entry that names all four wins; failing that, the last with a wildcard, which at either
 * end stands for both. */
static void mix_quadruple(const Mixer *mixer, const int *types) {
    ReaxModel *model = mixer->model;
    int named = NO_TORSION, wild = NO_TORSION;
    for (int k = 0; k < model->torsion_count; k++) {
        const int *elements = mixer->ffield->torsions.at[k].elements;
        if (!names_types(mixer, elements + 1, types + 1, 2))
            continue;
        if (elements[0] == ANY_ELEMENT || elements[3] == ANY_ELEMENT)
            wild = k;
        else if (names_types(mixer, elements, types, 4))
            named = k;
    }
    int index = reax_quadruple_index(model->type_count, types[0], types[1], types[2], types[3]);
    model->torsion_of[index] = named != NO_TORSION ? named : wild;
    model->types[types[1]].is_in_torsion_axis |= model->torsion_of[index] != NO_TORSION;
}

static int tuple_count(int type_count, int size) {
    return size == 0 ? 1 : type_count * tuple_count(type_count, size - 1);
}

/* Calls `mix` on every ordered tuple of `size` types of which none is null. */
static void mix_tuples(const Mixer *mixer, int size, void (*mix)(const Mixer *, const int *)) {
    int type_count = mixer->model->type_count, count = tuple_count(type_count, size);
    for (int tuple = 0; tuple < count; tuple++) {
        int types[MOST_ENTRY_ELEMENTS] = {0};
        bool has_null = false;
        for (int k = 0, rest = tuple; k < size; k++, rest /= type_count) {
            types[k] = rest % type_count;
            has_null |= mixer->model->types[types[k]].is_null;
        }
        if (!has_null)
            mix(mixer, types);
    }
}

static void allocate_tables(ReaxModel *model, const FfieldSection *torsions) {
    size_t types = (size_t)model->type_count, pairs = types * types;
    model->types = memory_zeroed(types, sizeof(ReaxType));
    model->bonds = memory_zeroed(pairs, sizeof(ReaxBond));
    model->nonbonded = memory_zeroed(pairs, sizeof(ReaxNonbonded));
    model->angle_ranges = memory_zeroed(pairs * types, sizeof(ReaxAngleRange));
    model->angles = memory_zeroed(1, sizeof(ReaxAngle));
    model->hbonds = memory_zeroed(pairs * types, sizeof(ReaxHbond));
    model->torsion_of = memory_zeroed(pairs * pairs, sizeof(int));
    for (size_t k = 0; k < pairs * pairs; k++)
        model->torsion_of[k] = NO_TORSION;
    model->torsion_count = torsions->count;
    model->torsions = memory_zeroed((size_t)torsions->count, sizeof(ReaxTorsion));
    for (int k = 0; k < torsions->count; k++)
        model->torsions[k] = torsions->at[k].torsion;
}

bool reax_model_mix(ReaxModel *model, const Ffield *ffield, const int *element_of, int type_count,
                    Log *log) {
    Mixer mixer = {model, ffield, element_of};
    *model = (ReaxModel){.globals = globals_of(ffield), .type_count = type_count};
    TRY(check_ffield(&mixer, log));
    allocate_tables(model, &ffield->torsions);
    for (int t = 0; t < type_count; t++)
        model->types[t] = element_of[t] == NULL_ELEMENT
                              ? (ReaxType){.is_null = true}
                              : type_of(&entry_of_type(&mixer, t)->element);
    mix_tuples(&mixer, 2, mix_pair);
    mix_tuples(&mixer, 3, mix_triple);
    mix_tuples(&mixer, 4, mix_quadruple);
    return true;
}

void reax_model_release(ReaxModel *model) {
    void *tables[] = {model->types,  model->bonds,      model->nonbonded, model->angle_ranges,
                      model->angles, model->torsion_of, model->torsions,  model->hbonds};
    for (int k = 0; k < COUNT_OF(tables); k++)
        free(tables[k]);
    *model = (ReaxModel){0};
}
