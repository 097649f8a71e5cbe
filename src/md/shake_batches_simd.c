#include "md/shake_batches.h"

#include "md/fix_shake_kernels.h"

enum { BATCH = 32, SATELLITES = 2 };

typedef struct {
    double at[SATELLITES][3][BATCH];
} BatchArms;

/* Isosceles triangles. */
typedef struct {
    int count, item[BATCH];
    double inverse_mass[2][BATCH], bond[BATCH], base[BATCH];
    BatchArms arms, predicted, pulls;
} Batch;

PHYSICS void put_arms(const Arms *arms, int slot, BatchArms *batch) {
    UNROLL(2)
    for (int k = 0; k < SATELLITES; k++) {
        batch->at[k][0][slot] = arms->at[k].x;
        batch->at[k][1][slot] = arms->at[k].y;
        batch->at[k][2][slot] = arms->at[k].z;
    }
}

PHYSICS vec3 arm_in(const BatchArms *batch, int k, int slot) {
    return vec3_of(batch->at[k][0][slot], batch->at[k][1][slot], batch->at[k][2][slot]);
}

PHYSICS Arms arms_in(const BatchArms *batch, int slot) {
    return (Arms){{arm_in(batch, 0, slot), arm_in(batch, 1, slot), vec3_of(0, 0, 0)}};
}

PHYSICS void add_triangle(const HoldArgs *a, int item, Batch *batch) {
    const Cluster *cluster = &a->clusters[item];
    int slot = batch->count++;
    Arms arms, predicted;
    load_predictions(a, cluster, &arms, &predicted);
    put_arms(&arms, slot, &batch->arms);
    put_arms(&predicted, slot, &batch->predicted);
    batch->item[slot] = item;
    batch->inverse_mass[0][slot] = cluster->inverse_mass[0];
    batch->inverse_mass[1][slot] = cluster->inverse_mass[1];
    batch->bond[slot] = cluster->length[0];
    batch->base[slot] = cluster->length[2];
}

/* The slots past the count hold earlier triangles or zeros, and their results are not used. */
static void settle_batch(Batch *batch) {
    for (int slot = 0; slot < BATCH; slot++) {
        Cluster shape = {
            .inverse_mass = {batch->inverse_mass[0][slot], batch->inverse_mass[1][slot]},
            .length = {batch->bond[slot], batch->bond[slot], batch->base[slot]}};
        Arms pulls;
        cluster_settle(&shape, arms_in(&batch->arms, slot), arms_in(&batch->predicted, slot),
                       &pulls);
        put_arms(&pulls, slot, &batch->pulls);
    }
}

static void shake_range(const HoldArgs *arguments, int first, int end, double *virial) {
    const HoldArgs a = *arguments;
    Batch batch = {0};
    for (int item = first; item < end;) {
        for (batch.count = 0; item < end && batch.count < BATCH; item++)
            if (a.clusters[item].is_isosceles)
                add_triangle(&a, item, &batch);
            else
                shake_and_tally(&a, item, virial);
        if (batch.count > 0)
            settle_batch(&batch);
        for (int slot = 0; slot < batch.count; slot++) {
            Arms arms = arms_in(&batch.arms, slot), pulls = arms_in(&batch.pulls, slot);
            finish_cluster(&a, batch.item[slot], isfinite(pulls.at[0].x), &arms, &pulls, virial);
        }
    }
}

// NOLINTBEGIN(readability-non-const-parameter): it is a ShakeRange
void VARIANT(shake_in_batches)(const void *arguments, int first, int end, double *virial) {
    (void)virial;
    shake_range(arguments, first, end, NULL);
}
// NOLINTEND(readability-non-const-parameter)

void VARIANT(shake_and_tally_in_batches)(const void *arguments, int first, int end,
                                         double *virial) {
    double sums[TENSOR_SIZE] = {0};
    shake_range(arguments, first, end, sums);
    for (int k = 0; k < TENSOR_SIZE; k++)
        virial[k] = sums[k];
}
