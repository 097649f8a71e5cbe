/* The TIP4P styles: a pairwise style with coul/long, whose Coulomb part runs on the charge sites of
 * water (md/charge_sites.h) and whose van der Waals part runs on the atoms. */
#include "pair/settings.h"

#include "base/memory.h"

#include <string.h>

/* In flexible water, a site can be further from its oxygen than it is at rest. */
static const double LONGEST_STRETCH = 1.5;

typedef struct {
    Pairwise pairwise;
    WaterModel water;
} Tip4p;

static bool set_style(Pair *pair, const PairContext *context, Words *words) {
    WaterModel *water = &((Tip4p *)pair)->water;
    const struct {
        const char *what;
        int kind, *type;
    } types[] = {{"the oxygen type", ATOM_TYPES, &water->oxygen_type},
                 {"the hydrogen type", ATOM_TYPES, &water->hydrogen_type},
                 {"the O-H bond type", BONDS, &water->bond_type},
                 {"the H-O-H angle type", ANGLES, &water->angle_type}};
    for (int k = 0; k < COUNT_OF(types); k++)
        TRY(context->system->has_box
                ? words_type(words, context->system, types[k].kind, types[k].type)
                : words_int(words, types[k].what, 1, MOST_TERM_TYPES, types[k].type));
    if (water->oxygen_type == water->hydrogen_type)
        return FAIL("oxygen and hydrogen cannot both have the type %d", water->oxygen_type);
    TRY(words_non_negative(words, "the distance of the charge site", &water->site_distance));
    return pairwise_family.set_style(pair, context, words);
}

static bool set_coefficients(Pair *pair, const PairContext *context, Words *words) {
    return pairwise_family.set_coefficients(pair, context, words);
}

static bool print_coefficients(const Pair *pair, int type_i, int type_j, bool with_cutoffs,
                               FILE *file) {
    return pairwise_family.print_coefficients(pair, type_i, type_j, with_cutoffs, file);
}

static bool check(const Pair *pair, const PairRun *run, PairNeeds *needs) {
    const WaterModel *water = &((const Tip4p *)pair)->water;
    int highest = int_max(water->oxygen_type, water->hydrogen_type);
    if (highest > run->system->atoms.type_count)
        return FAIL("pair style %s names atom type %d, but there are only %d",
                    pair_style_name(pair), highest, run->system->atoms.type_count);
    TRY(pairwise_check(pair, run, needs));
    needs->water = *water;
    return true;
}

/* As in LAMMPS, whatever the coefficients say. Their tail correction stays there too. */
static void drop_vdw_of_hydrogen(PairModel *model, int hydrogen_type, Log *log) {
    size_t bytes = (size_t)row_size(model->style) * sizeof(double);
    int hydrogen = hydrogen_type - 1, partner = 0;
    for (int other = 0; other < model->type_count; other++) {
        if (model_row(model, hydrogen, other)[ROW_VDW_CUTOFF] > 0)
            partner = other + 1;
        memset(model_row(model, hydrogen, other), 0, bytes);
        memset(model_row(model, other, hydrogen), 0, bytes);
    }
    if (partner)
        log_warn(log,
                 "TIP4P's hydrogen has no Lennard-Jones forces, so those of types %d and %d are "
                 "left out; overlay lj/cut to have them",
                 hydrogen_type, partner);
}

/* The terms of the style's coefficients, as another style would have them. */
static void add_part(const Pair *pair, PairStyle style, const PairRun *run, ForceTerms *terms) {
    Pairwise part = *(const Pairwise *)pair;
    part.base.style = style;
    if (style_traits(style).coulomb == COULOMB_NONE)
        part.base.coulomb_cutoff = 0;
    PairModel model;
    pairwise_make_model(&part.base, run, &model);
    if (style == STYLE_ID(lj, NONE))
        drop_vdw_of_hydrogen(&model, ((const Tip4p *)pair)->water.hydrogen_type, run->log);
    model_add_terms(&model, run, terms);
    model_release(&model);
}

static bool add_terms(const Pair *pair, const PairRun *run, ForceTerms *terms) {
    if (pair->style == STYLE_ID(lj, LONG))
        add_part(pair, STYLE_ID(lj, NONE), run, terms);
    int first_coulomb = terms->count;
    PairRun on_sites = *run;
    on_sites.site_reach = 2 * LONGEST_STRETCH * ((const Tip4p *)pair)->water.site_distance;
    add_part(pair, STYLE_ID(none, LONG), &on_sites, terms);
    for (int t = first_coulomb; t < terms->count; t++)
        terms->on_charge_sites[t] = true;
    return true;
}

static void release(Pair *pair) {
    pairwise_family.release(pair);
}

const PairFamily tip4p_family = {.size = sizeof(Tip4p),
                                 .set_style = set_style,
                                 .set_coefficients = set_coefficients,
                                 .print_coefficients = print_coefficients,
                                 .check = check,
                                 .add_terms = add_terms,
                                 .release = release};
