#include "md/footprint.h"

#include "base/memory_room.h"

/* A ghost has at least a position, a type, an export, and places in the order of cells. The
 * densest list is that of tiles, each of which has 16 pairs. */
static const double LEAST_BYTES_PER_GHOST = 64, LEAST_BYTES_PER_PAIR = 0.5;
/* Beyond this, a skin that is longer than the box is a mistake on any machine. */
static const double MOST_BYTES_FOR_A_LONG_SKIN = 5e8;

/* For one rank, with half a shell of ghosts and each pair once. */
static double least_bytes(Simulation *simulation, double reach) {
    const Box *box = system_box(&simulation->system, HOST);
    double total = (double)simulation->system.atoms.total;
    double copies = 1, neighbors = total * M_PI / 6;
    for (int axis = 0; axis < box->dimension; axis++) {
        double share = reach / box_heights(box).at[axis];
        bool repeats = box_is_periodic(box, axis);
        copies *= 1.0 / simulation->decomposition.grid.at[axis] + (repeats ? 2 * share : 0);
        neighbors *= repeats ? 2 * share : fmin(share, 1);
    }
    double pairs = total / simulation->comm->size * neighbors / 2;
    return LEAST_BYTES_PER_GHOST * total * copies / 2 + LEAST_BYTES_PER_PAIR * pairs;
}

/* The default skin does, in a box of atomic size in `units micro`. */
static bool skin_dwarfs_box(const Box *box, double cutoff, double skin) {
    bool dwarfs = skin > cutoff;
    for (int axis = 0; axis < box->dimension; axis++)
        dwarfs &= box_is_periodic(box, axis) && skin > box_lengths(box).at[axis];
    return dwarfs;
}

bool footprint_check(Simulation *simulation, Mode mode) {
    const Box *box = system_box(&simulation->system, HOST);
    double cutoff = simulation->pair_cutoff, skin = simulation->neighbor.skin;
    if (cutoff == 0)
        return true;
    double needed = least_bytes(simulation, cutoff + skin);
    vec3 edge = box_lengths(box);
    if (skin_dwarfs_box(box, cutoff, skin) && needed > MOST_BYTES_FOR_A_LONG_SKIN)
        return FAIL("the skin of %g is longer than the box of %g by %g by %g, so a rank's ghosts "
                    "and neighbours would take over %.3g GB; shorten it, as with 'neighbor %g bin'",
                    skin, edge.x, edge.y, edge.z, needed / 1e9, cutoff / 10);
    double memory = mode == MODE_CPU ? memory_share(simulation->comm->node_size) : INFINITY;
    return comm_agree(
        simulation->comm,
        !(needed > memory) ||
            FAIL("a cutoff of %g with a skin of %g, in a box of %g by %g by %g, needs over %.3g GB "
                 "for a rank's ghosts and neighbours, and it has %.3g GB of memory; %s",
                 cutoff, skin, edge.x, edge.y, edge.z, needed / 1e9, memory / 1e9,
                 skin > cutoff ? "shorten the skin with 'neighbor'"
                               : "use more nodes or a shorter cutoff"));
}
