/* A hydrogen bond's energy is a long chain of a root, quotients and exponentials. A GPU hides that
 * behind other threads. The host collects a donor's acceptors, and takes them as vectors. */
#include "pair/reaxff/bonded/hydrogen_bonds.h"

#include "pair/reaxff/bonded/hydrogen_bond_batch.h"
#include "pair/reaxff/bonded/hydrogen_bond_kernels.h"

#include <stdint.h>
#include <string.h>

DECLARE_PER_ISA(HydrogenBondBatchWork, evaluate_hydrogen_bonds_double);

/* Forces on acceptors that a thread has yet to add. Hydrogens that follow each other share most of
 * their acceptors, so this saves most of the atomic sums. Each term is a `whole_slope`, so the
 * grouping does not change a bit of the total. */
enum { PENDING_SLOTS = 2048 };
typedef struct {
    int atom[PENDING_SLOTS];
    vec3 force[PENDING_SLOTS];
} Pending;

static void settle(const Network *n, Pending *pending, int slot) {
    vec3 *force = &pending->force[slot];
    for (int axis = 0; axis < 3; axis++)
        if (force->at[axis] != 0)
            atomic_add(&n->force[pending->atom[slot]].at[axis], force->at[axis]);
    *force = vec3_of(0, 0, 0);
}

static vec3 *pending_force(const Network *n, Pending *pending, int atom) {
    int slot = (int)((unsigned)atom % PENDING_SLOTS);
    if (pending->atom[slot] != atom) {
        settle(n, pending, slot);
        pending->atom[slot] = atom;
    }
    return &pending->force[slot];
}

typedef struct {
    HydrogenBondBatch batch;
    int count, atom[HYDROGEN_BOND_BATCH];
    vec3 arm[HYDROGEN_BOND_BATCH];
    Pending pending;
} Workspace;

/* The acceptor types, as bits, that share one set of parameters: scripts often give an element
 * several types. */
typedef struct {
    const ReaxHbond *p;
    uint64_t types;
} Kind;
_Static_assert(MOST_REAX_TYPES <= 64, "a type is a bit");

static Kind kind_of(const Network *n, const Donor *donor, int type) {
    Kind kind = {hydrogen_bond_type(n, donor, type), 0};
    for (; type < n->model.type_count; type++) {
        const ReaxHbond *p = hydrogen_bond_type(n, donor, type);
        if (p->r0 == kind.p->r0 && p->p_hb1 == kind.p->p_hb1 && p->p_hb2 == kind.p->p_hb2 &&
            p->p_hb3 == kind.p->p_hb3)
            kind.types |= UINT64_C(1) << type;
    }
    return kind;
}

/* Goes along a row until it has a batch of one kind, and returns the rest of the row. It does not
 * branch on whether an acceptor is in reach, which is as good as random. */
static Span collect(const Network *n, const Donor *donor, Kind kind, Span row, Workspace *work) {
    vec3 origin = n->position[donor->h];
    int count = 0;
    for (; row.first < row.end && count < HYDROGEN_BOND_BATCH; row.first++) {
        int z = n->acceptors.neighbors[row.first];
        vec3 arm = vec3_sub(n->position[z], origin);
        work->atom[count] = z;
        work->arm[count] = arm;
        work->batch.r_squared[count] = vec3_dot(arm, arm);
        work->batch.along[count] = vec3_dot(arm, donor->spoke.direction);
        count += (int)(kind.types >> type_index(n, z)) & !cannot_accept(n, donor, kind.p, z, arm);
    }
    work->count = count;
    return row;
}

static void add_for_kind(const Network *n, Donor *donor, Kind kind, Workspace *work, double *sums) {
    const HydrogenBondBatch *batch = &work->batch;
    Span row = {n->acceptors.first[donor->h], n->acceptors.first[donor->h + 1]};
    while (row.first < row.end) {
        row = collect(n, donor, kind, row, work);
        FOR_THIS_ISA(evaluate_hydrogen_bonds_double)
        (kind.p, donor->order, work->count, &work->batch);
        for (int k = 0; k < work->count; k++) {
            HydrogenBondEnergy e = {batch->energy[k], batch->by_order[k], batch->by_length[k],
                                    batch->by_cosine[k]};
            int z = work->atom[k];
            note_hydrogen_bond(n, donor, z, work->arm[k], batch->inverse_r[k], e,
                               pending_force(n, &work->pending, z), sums);
        }
    }
}

static void add_for_donor(const Network *n, Donor donor, Workspace *work, double *sums) {
    uint64_t done = 0;
    for (int type = 0; type < n->model.type_count; type++) {
        if ((done >> type & 1) || hydrogen_bond_type(n, &donor, type)->r0 <= 0)
            continue;
        Kind kind = kind_of(n, &donor, type);
        add_for_kind(n, &donor, kind, work, sums);
        done |= kind.types;
    }
    note_donor(n, &donor);
}

static void add_for_hydrogen(const Network *n, int h, Workspace *work, double *sums) {
    Span ends = ends_of(n, h);
    for (int end = ends.first; end < ends.end; end++)
        if (leads_to_donor(n, n->ends[end]))
            add_for_donor(n, donor_at(n, h, n->ends[end]), work, sums);
}

static void add_for_range(const void *arguments, int first, int end, double *result) {
    const Network n = *(const Network *)arguments;
    Workspace work = {0};
    double sums[HYDROGEN_BOND_SUMS] = {0};
    for (int h = first; h < end; h++)
        if (acceptor_parts(&n, h) > 0)
            add_for_hydrogen(&n, h, &work, sums);
    for (int slot = 0; slot < PENDING_SLOTS; slot++)
        settle(&n, &work.pending, slot);
    memcpy(result, sums, sizeof sums);
}

void hydrogen_bonds_add(Side side, const Network *network, double *sums) {
    static const Kernel in_batches = {"add_hydrogen_bonds", sizeof *network, HYDROGEN_BOND_SUMS,
                                      REDUCE_SUM, .run_range = add_for_range};
    if (side == HOST)
        kernel_launch(&in_batches, side, network->owned, network, sums);
    else
        add_hydrogen_bonds_launch(side, network->owned, network, sums);
}
