/* Adding up the forces of a TileTeam's shares. */
#include "pair/tile_shares.h"

typedef scalar Quad __attribute__((vector_size(sizeof(scalar[CLUSTER_SIZE])), may_alias));
typedef scalar LooseQuad
    __attribute__((vector_size(sizeof(Quad)), aligned(sizeof(scalar)), may_alias));

/* Adds a cluster's forces to sums for x, y and z, and clears them for the next step. */
PHYSICS void take_by_axis(ForceCluster *forces, Quad *sums) {
    UNROLL(3)
    for (int axis = 0; axis < 3; axis++) {
        UNROLL(2)
        for (int part = 0; part < PARTIAL_SUMS; part += CLUSTER_SIZE) {
            Quad *given = (Quad *)&forces->axis[axis][part];
            sums[axis] += *given;
            *given = (Quad){0};
        }
    }
}

/* The same, to a sum for each atom. */
PHYSICS void take_by_atom(AtomForce *forces, Quad *sums) {
#pragma omp simd
    for (int k = 0; k < 4 * CLUSTER_SIZE; k++) {
        ((scalar *)sums)[k] += ((scalar *)forces)[k];
        ((scalar *)forces)[k] = 0;
    }
}

PHYSICS void store_sums(bool by_atom, const Quad *sums, scalar *forces) {
    Quad a = sums[0], b = sums[1], c = sums[2], d = sums[3];
    LooseQuad *to = (LooseQuad *)forces;
    to[0] = by_atom ? (Quad){a[0], a[1], a[2], b[0]} : (Quad){a[0], b[0], c[0], a[1]};
    to[1] = by_atom ? (Quad){b[1], b[2], c[0], c[1]} : (Quad){b[1], c[1], a[2], b[2]};
    to[2] = by_atom ? (Quad){c[2], d[0], d[1], d[2]} : (Quad){c[2], a[3], b[3], c[3]};
}

PHYSICS void give_to_atoms(const TileJob *job, const scalar *sums, int first, int end) {
    const double scale = job->scale;
    const int count = 3 * (end - first);
    double *forces = (double *)(job->atom_forces + first);
    if (job->sets_atom_forces) {
#pragma omp simd
        for (int k = 0; k < count; k++)
            forces[k] = scale * sums[k];
        return;
    }
#pragma omp simd
    for (int k = 0; k < count; k++)
        forces[k] += scale * sums[k];
}

PHYSICS void take_from_shares(const TileTeam *team, bool by_atom, int layer, Span clusters,
                              Quad (*sums)[CLUSTER_SIZE]) {
    for (int s = 0; s < team->share_count + team->lot_count; s++) {
        const Share *share = &team->shares[s];
        void *given = forces_of(team, share, layer, 0);
        for (const Span *span = share->touched; span < share->touched + TOUCHED_SPANS; span++)
            for (int c = int_max(clusters.first, span->first),
                     end = int_min(clusters.end, span->end);
                 c < end; c++)
                if (by_atom)
                    take_by_atom((AtomForce *)given + (size_t)c * CLUSTER_SIZE,
                                 sums[c - clusters.first]);
                else
                    take_by_axis((ForceCluster *)given + c, sums[c - clusters.first]);
    }
}

PHYSICS void sum_in_blocks(const TileTeam *team, bool by_atom, const TileJob *job, int layer,
                           Span clusters) {
    enum { BLOCK = 64, VALUES = 3 * CLUSTER_SIZE };
    bool gives = by_atom && job->atom_forces;
    scalar *results = layer == 0 ? job->forces : job->extra_sums[layer - 1];
    for (int first = clusters.first; first < clusters.end; first += BLOCK) {
        int end = int_min(first + BLOCK, clusters.end);
        Quad ALIGNED(64) sums[BLOCK][CLUSTER_SIZE] = {{{0}}};
        /* The sums can be packed in place, since they only move down. */
        scalar *forces = gives ? (scalar *)sums : results + (size_t)first * VALUES;
        take_from_shares(team, by_atom, layer, (Span){first, end}, sums);
        for (int c = 0; c < end - first; c++)
            store_sums(by_atom, sums[c], forces + c * VALUES);
        if (gives)
            give_to_atoms(job, forces, first * CLUSTER_SIZE,
                          int_min(end * CLUSTER_SIZE, job->atom_count));
    }
}

void VARIANT(sum_shares)(const TileTeam *team, const TileJob *job, int layer, Span clusters) {
    if (team->has_fans)
        sum_in_blocks(team, true, job, layer, clusters);
    else
        sum_in_blocks(team, false, job, layer, clusters);
}
