/* What the loops over ReaxFF's pairs share: their arguments, and what one pair gives. Their unit of
 * length is the angstrom. Only owned atoms get results, since the halo is a full shell. */
#pragma once

#include "pair/atom_sum.h"
#include "pair/reaxff/nonbonded.h"
#include "pair/tile_team.h"

/* The parameters of a pair of types, as the functions of nonbonded.h take them. */
enum {
    COULOMB_SHIELD,
    MORSE_DEPTH,
    MORSE_OFFSET,
    MORSE_DECAY,
    VDW_SHIELD,
    WALL_HEIGHT,
    WALL_OFFSET,
    WALL_DECAY,
    LG_STRENGTH,
    LG_SHIELD,
    QEQ_SHIELD,
    NONBONDED_PARAMETERS = 12 /* whole RowPieces */
};

typedef struct {
    Taper taper, qeq_taper;
    scalar p_vdw, inverse_p_vdw;
    bool is_shielded, has_wall, has_lg;
} NonbondedForm;

/* With LIST_TILES, the other atom's types come in blocks, to be picked from within a quad. */
enum { TYPES_PER_BLOCK = 4 };

PHYSICS int tile_parameter_index(int type_count, int parameter, int own_type, int other_type) {
    int table = other_type / TYPES_PER_BLOCK * NONBONDED_PARAMETERS + parameter;
    return (table * type_count + own_type) * TYPES_PER_BLOCK + other_type % TYPES_PER_BLOCK;
}

/* With LIST_ATOMS, an item takes one member of each quad of a row, and gives that part of a sum. */
enum { ROW_PARTS = 4 };

typedef struct {
    ListView list; /* its rows are the owned atoms' */
    int owned;
    const void *sites;
    const scalar_int *types;
    const scalar *charges; /* padded */
    /* At tile_parameter_index with LIST_TILES; otherwise each pair of types has them in a row. */
    const scalar *parameters;
    int type_count;
    NonbondedForm form;
    AtomSum sum;
    TallyLevel level;
    /* With LIST_TILES: the tiles that have a pair in range, and the QEq matrix, which has a value
     * for each of their slots. A product fills both first if they are stale. */
    ListView near;
    scalar *matrix;
    bool matrix_is_stale;
    scalar *parts; /* with LIST_ATOMS: the items' results */
} NonbondedLoopArgs;

DECLARE_PER_ISA(TileWork, sum_nonbonded_tiles);
/* Gives the product of the matrix and the charges as the x of a force. */
DECLARE_PER_ISA(TileWork, multiply_qeq_tiles);

/* Without the taper. */
PHYSICS Curve van_der_waals(const NonbondedForm *form, Distance distance, Shielding shielding,
                            const real *p) {
    Curve f = {distance.r, real_of(1)};
    if (form->is_shielded)
        f = shielded_distance(distance, shielding, p[VDW_SHIELD]);
    Curve energy = morse(f, p[MORSE_DEPTH], p[MORSE_OFFSET], p[MORSE_DECAY]);
    if (form->has_wall)
        energy =
            curve_add(energy, inner_wall(distance, p[WALL_HEIGHT], p[WALL_OFFSET], p[WALL_DECAY]));
    if (form->has_lg)
        energy = curve_add(energy, low_gradient(distance, p[LG_STRENGTH], p[LG_SHIELD]));
    return energy;
}

/* What atom i gets from atom j, where `apart` is i minus j and `charges` includes Coulomb's
 * constant. `shielding` matters only if the form is shielded. Unless `tally` is NULL, the pair adds
 * to it with the given weight. */
PHYSICS RealVector nonbonded_interact(const NonbondedForm *form, AtomSum sum, Mask listed,
                                      RealVector apart, Shielding shielding, real charges,
                                      const real *parameters, real weight, real *tally) {
    Distance distance = distance_from(length_squared(apart));
    Mask near = mask_below(listed, distance.squared, real_of(form->taper.end_squared));
    Curve vdw = van_der_waals(form, distance, shielding, parameters);
    Curve coulomb = shielded_coulomb(distance, charges, parameters[COULOMB_SHIELD]);
    Curve taper = taper_at(&form->taper, distance.r);
    Curve energy = curve_multiply(taper, curve_add(vdw, coulomb));
    RealVector force = real_vector_scale(real_keep(near, -energy.slope * distance.inverse), apart);
    if (tally) {
        tally[ENERGY_VDW] += real_keep(near, weight * taper.value * vdw.value);
        tally[ENERGY_COULOMB] += real_keep(near, weight * taper.value * coulomb.value);
        tally_virial(real_vector_scale(weight, apart), force, tally);
    }
    return sum == SUM_FORCE ? force : half_share(sum, real_keep(near, energy.value), apart, force);
}
