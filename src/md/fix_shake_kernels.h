/* Listing the clusters of fix shake and fix rattle, and holding them. A cluster belongs to the rank
 * that owns its centre. No two share an atom, so items never add to the same place. */
#pragma once

#include "accel/kernel.h"
#include "comm/locator.h"
#include "md/settle.h"
#include "system/topology.h"

typedef struct {
    const Ties *ties;
    const int *constraints; /* that an atom is the centre of */
    int *place;             /* of each centre's cluster in the list */
    Cluster *clusters;
    TopologyView topology;
    LocatorView locator;
    const int *type;
    const double *mass, *bond_length, *angle_cosine; /* by type */
} ListClustersArgs;

PHYSICS void mark_cluster(const ListClustersArgs *a, int i) {
    a->place[i] = a->constraints[i] > 0;
}
KERNEL(mark_cluster, ListClustersArgs)

/* The two atoms must be bonded. */
PHYSICS int bond_type_to(const TopologyView *topology, int atom, int offset) {
    const Partner *partner = topology->partners + pattern_of(topology, atom)->partners.first;
    while (partner->offset != offset)
        partner++;
    return partner->type;
}

PHYSICS void close_triangle(Cluster *cluster, double cosine) {
    double b = cluster->length[0], c = cluster->length[1];
    cluster->length[2] = sqrt(b * b + c * c - 2 * b * c * cosine);
    cluster->is_triangle = true;
    cluster->is_isosceles = b == c && cluster->inverse_mass[1] == cluster->inverse_mass[2];
}

PHYSICS void list_cluster(const ListClustersArgs *a, int i) {
    if (a->constraints[i] == 0)
        return;
    Ties ties = a->ties[i];
    Cluster cluster = {{i}, 0, false, false, {1 / a->mass[a->type[i]]}, {0}, a->topology.id[i],
                       {0}};
    FOR_TIES (k) {
        int offset = cluster.offset[k] = ties.partner[k];
        if (offset == 0)
            continue;
        int satellite = cluster.atom[k + 1] = locate(&a->locator, cluster.id + offset);
        if (satellite == NO_ATOM) /* the rebuild fails, and names it */
            satellite = cluster.atom[k + 1] = i;
        cluster.inverse_mass[k + 1] = 1 / a->mass[a->type[satellite]];
        cluster.length[k] = a->bond_length[bond_type_to(&a->topology, i, offset)];
        cluster.satellites++;
    }
    if (ties.holds_angle)
        close_triangle(&cluster, a->angle_cosine[ties.holds_angle]);
    a->clusters[a->place[i]] = cluster;
}
KERNEL(list_cluster, ListClustersArgs)

/* What an atom would do if it were free: velocity_weight v + force_weight f / m. That is its change
 * of position for SHAKE, and its velocity for RATTLE. */
typedef struct {
    const vec3 *velocity, *force;
    double velocity_weight, force_weight;
} Forecast;

PHYSICS vec3 forecast_of(const Forecast *forecast, int i, double inverse_mass) {
    return vec3_add_scaled(vec3_scale(forecast->velocity_weight, forecast->velocity[i]),
                           forecast->force_weight * inverse_mass, forecast->force[i]);
}

typedef struct {
    Forecast forecast;
    const int *type;
    const double *mass;
    vec3 *forecasts;
} ForecastArgs;

PHYSICS void forecast_atom(const ForecastArgs *a, int i) {
    a->forecasts[i] = forecast_of(&a->forecast, i, 1 / a->mass[a->type[i]]);
}
KERNEL(forecast_atom, ForecastArgs)

typedef struct {
    const Cluster *clusters;
    const Box *box;
    const vec3 *position;
    Forecast forecast;
    const vec3 *forecasts; /* of atoms and ghosts; NULL if clusters have no ghosts */
    ShakeLimits limits;
    /* Gets the pulls times force_per_pull, or, if that is 0, over the masses. */
    vec3 *target;
    double force_per_pull;
    double *atom_virial; /* of atoms and ghosts; NULL unless it is wanted */
    int *fault;          /* 1 + the index of a cluster that found no solution; else 0 */
} HoldArgs;

typedef struct {
    const int *fault;
    double *reply;
} PostFaultArgs;

PHYSICS void post_fault(const PostFaultArgs *a, int item) {
    a->reply[item] = *a->fault;
}
KERNEL(post_fault, PostFaultArgs)

PHYSICS vec3 member_forecast(const HoldArgs *a, const Cluster *cluster, int member) {
    int i = cluster->atom[member];
    return a->forecasts ? a->forecasts[i]
                        : forecast_of(&a->forecast, i, cluster->inverse_mass[member]);
}

PHYSICS void load_arms(const HoldArgs *a, const Cluster *cluster, Arms *arms, Arms *forecasts) {
    vec3 centre = a->position[cluster->atom[0]], forecast = member_forecast(a, cluster, 0);
    FOR_TIES (k) {
        arms->at[k] = forecasts->at[k] = vec3_of(0, 0, 0);
        if (k >= cluster->satellites)
            continue;
        arms->at[k] =
            box_nearest_image(a->box, vec3_sub(a->position[cluster->atom[k + 1]], centre));
        forecasts->at[k] = vec3_sub(member_forecast(a, cluster, k + 1), forecast);
    }
}

PHYSICS void pull_member(const HoldArgs *a, const Cluster *cluster, int member, vec3 pull) {
    vec3 *target = &a->target[cluster->atom[member]];
    double scale = a->force_per_pull != 0 ? a->force_per_pull : cluster->inverse_mass[member];
    *target = vec3_add_scaled(*target, scale, pull);
}

PHYSICS void apply_pulls(const HoldArgs *a, const Cluster *cluster, const Arms *pulls) {
    vec3 recoil = vec3_of(0, 0, 0);
    FOR_TIES (k)
        if (k < cluster->satellites) {
            pull_member(a, cluster, k + 1, pulls->at[k]);
            recoil = vec3_sub(recoil, pulls->at[k]);
        }
    pull_member(a, cluster, 0, recoil);
}

/* The cluster's atoms share its virial equally. */
PHYSICS void tally_cluster(const HoldArgs *a, const Cluster *cluster, const Arms *arms,
                           const Arms *pulls, double *totals) {
    double virial[TENSOR_SIZE] = {0};
    FOR_TIES (k)
        tensor_add_outer(virial, arms->at[k], vec3_scale(a->force_per_pull, pulls->at[k]));
    UNROLL(6)
    for (int c = 0; c < TENSOR_SIZE; c++)
        totals[c] += virial[c];
    for (int member = 0; a->atom_virial && member <= cluster->satellites; member++) {
        double *share = a->atom_virial + (size_t)cluster->atom[member] * TENSOR_SIZE;
        UNROLL(6)
        for (int c = 0; c < TENSOR_SIZE; c++)
            share[c] += virial[c] / (cluster->satellites + 1);
    }
}

PHYSICS void load_predictions(const HoldArgs *a, const Cluster *cluster, Arms *arms,
                              Arms *predicted) {
    load_arms(a, cluster, arms, predicted);
    FOR_TIES (k)
        predicted->at[k] = vec3_add(predicted->at[k], arms->at[k]);
}

/* `virial` may be NULL. */
PHYSICS void finish_cluster(const HoldArgs *a, int item, bool is_solved, const Arms *arms,
                            const Arms *pulls, double *virial) {
    if (!is_solved) {
        if (*a->fault == 0)
            *a->fault = item + 1;
        return;
    }
    apply_pulls(a, &a->clusters[item], pulls);
    if (virial)
        tally_cluster(a, &a->clusters[item], arms, pulls, virial);
}

PHYSICS void shake_and_tally(const HoldArgs *a, int item, double *virial) {
    const Cluster *cluster = &a->clusters[item];
    Arms arms, predicted, pulls;
    load_predictions(a, cluster, &arms, &predicted);
    bool is_solved = cluster->is_isosceles
                         ? cluster_settle(cluster, arms, predicted, &pulls)
                         : cluster_shake(cluster, a->limits, arms, predicted, &pulls);
    finish_cluster(a, item, is_solved, &arms, &pulls, virial);
}
SUM_KERNEL(shake_and_tally, HoldArgs, TENSOR_SIZE)

PHYSICS void shake_cluster(const HoldArgs *a, int item) {
    shake_and_tally(a, item, NULL);
}
KERNEL(shake_cluster, HoldArgs)

enum { RESTRAINT_ENERGY = TENSOR_SIZE, RESTRAINT_SUMS }; /* after the virial */

typedef struct {
    HoldArgs hold;
    double stiffness;
    double *atom_energy; /* of atoms and ghosts; NULL unless it is wanted */
} RestrainArgs;

/* E = k (r - r0)^2 in place of each constraint. */
PHYSICS void restrain_cluster(const RestrainArgs *a, int item, double *sums) {
    const Cluster *cluster = &a->hold.clusters[item];
    Arms arms, unused;
    load_arms(&a->hold, cluster, &arms, &unused);
    Arms edges = cluster_edges(cluster, arms);
    vec3 force_over_r = vec3_of(0, 0, 0);
    double energy = 0;
    FOR_TIES (k)
        if (cluster_has_constraint(cluster, k)) {
            double r = vec3_norm(edges.at[k]), stretch = r - cluster->length[k];
            energy += a->stiffness * stretch * stretch;
            force_over_r.at[k] = -2 * a->stiffness * stretch / r;
        }
    Arms forces = cluster_pulls(cluster, &edges, force_over_r);
    apply_pulls(&a->hold, cluster, &forces);
    tally_cluster(&a->hold, cluster, &arms, &forces, sums);
    sums[RESTRAINT_ENERGY] += energy;
    for (int member = 0; a->atom_energy && member <= cluster->satellites; member++)
        a->atom_energy[cluster->atom[member]] += energy / (cluster->satellites + 1);
}
SUM_KERNEL(restrain_cluster, RestrainArgs, RESTRAINT_SUMS)

PHYSICS void rattle_cluster(const HoldArgs *a, int item) {
    const Cluster *cluster = &a->clusters[item];
    Arms arms, velocities;
    load_arms(a, cluster, &arms, &velocities);
    Arms pulls = cluster_rattle(cluster, arms, velocities);
    apply_pulls(a, cluster, &pulls);
}
KERNEL(rattle_cluster, HoldArgs)

typedef struct {
    const vec3 *changes;
    vec3 *target;
} AddChangeArgs;

PHYSICS void add_constraint_change(const AddChangeArgs *a, int i) {
    a->target[i] = vec3_add(a->target[i], a->changes[i]);
}
KERNEL(add_constraint_change, AddChangeArgs)
