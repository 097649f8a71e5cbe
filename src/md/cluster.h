/* A cluster of constrained atoms, and solving its constraints.
 *
 * A centre is bonded to up to three satellites; in a triangle there are two, whose distance is held
 * too. Vectors belong to a satellite and are relative to the centre. A solution is a pull on each
 * satellite, which is its mass times its change of position or velocity. The centre gets the
 * opposite of their sum. */
#pragma once

#include "base/matrix3.h"
#include "bonded/ties.h"

typedef struct {
    int atom[MOST_TIES + 1]; /* the centre, then the satellites */
    int satellites;
    bool is_triangle;
    bool is_isosceles; /* a triangle whose satellites have one mass and one bond length */
    double inverse_mass[MOST_TIES + 1]; /* 0 for a satellite that is lacking */
    double length[MOST_TIES];           /* of the bonds; a triangle's base is last */
    /* For messages: the centre's id, and the satellites' offsets from it. */
    int64_t id;
    int offset[MOST_TIES];
} Cluster;

/* A vector for each satellite, or for each constraint; zero where there is none. */
typedef struct {
    vec3 at[MOST_TIES];
} Arms;

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a name
#define FOR_TIES(k)                                                                                \
    UNROLL(3)                                                                                      \
    for (int k = 0; k < MOST_TIES; k++)
// NOLINTEND(bugprone-macro-parentheses)

PHYSICS bool cluster_has_constraint(const Cluster *cluster, int k) {
    return k < cluster->satellites || cluster->is_triangle;
}

/* From satellites to constraints: a triangle's base runs from its first satellite to its second. */
PHYSICS Arms cluster_edges(const Cluster *cluster, Arms arms) {
    if (cluster->is_triangle)
        arms.at[2] = vec3_sub(arms.at[1], arms.at[0]);
    return arms;
}

/* A pull along edge l changes edge k by element (k, l) times as much. */
PHYSICS matrix3 cluster_coupling(const Cluster *cluster) {
    const double *w = cluster->inverse_mass;
    double first = cluster->is_triangle ? -w[1] : w[0], second = cluster->is_triangle ? w[2] : w[0];
    double third = cluster->is_triangle ? w[1] + w[2] : w[0] + w[3];
    matrix3 coupling = {{vec3_of(w[0] + w[1], w[0], first), vec3_of(w[0], w[0] + w[2], second),
                         vec3_of(first, second, third)}};
    return coupling;
}

/* The multiples of `edges` to pull with, so that each edge k changes by an amount whose product
 * with along[k] is wanted[k]. */
PHYSICS vec3 cluster_multipliers(const Cluster *cluster, const Arms *edges, const Arms *along,
                                 vec3 wanted) {
    matrix3 response = cluster_coupling(cluster);
    FOR_TIES (k) {
        FOR_TIES (l)
            response.row[k].at[l] *= vec3_dot(along->at[k], edges->at[l]);
        if (!cluster_has_constraint(cluster, k))
            response.row[k].at[k] = 1;
    }
    matrix3 inverse = matrix3_inverse(&response);
    return matrix3_apply(&inverse, wanted);
}

PHYSICS Arms cluster_pulls(const Cluster *cluster, const Arms *edges, vec3 multipliers) {
    Arms pulls;
    FOR_TIES (k)
        pulls.at[k] = vec3_scale(multipliers.at[k], edges->at[k]);
    if (cluster->is_triangle) {
        pulls.at[0] = vec3_sub(pulls.at[0], pulls.at[2]);
        pulls.at[1] = vec3_add(pulls.at[1], pulls.at[2]);
        pulls.at[2] = vec3_of(0, 0, 0);
    }
    return pulls;
}

/* RATTLE (Andersen, J. Comput. Phys. 52, 24, 1983): the pulls that leave no velocity along an edge.
 */
PHYSICS Arms cluster_rattle(const Cluster *cluster, Arms arms, Arms velocities) {
    Arms edges = cluster_edges(cluster, arms), rates = cluster_edges(cluster, velocities);
    vec3 wanted;
    FOR_TIES (k)
        wanted.at[k] = -vec3_dot(edges.at[k], rates.at[k]);
    return cluster_pulls(cluster, &edges, cluster_multipliers(cluster, &edges, &edges, wanted));
}

typedef struct {
    double tolerance; /* of a length, relative */
    int iterations;
} ShakeLimits;

/* SHAKE (Ryckaert, Ciccotti and Berendsen, J. Comput. Phys. 23, 327, 1977): the pulls along the
 * present edges that give the `predicted` ones their lengths, by Newton's method. Once it is within
 * the tolerance it takes one more step, which squares the error. False if it never is. */
PHYSICS bool cluster_shake(const Cluster *cluster, ShakeLimits limits, Arms arms, Arms predicted,
                           Arms *pulls) {
    Arms edges = cluster_edges(cluster, arms), reached = cluster_edges(cluster, predicted);
    matrix3 coupling = cluster_coupling(cluster);
    vec3 multipliers = vec3_of(0, 0, 0);
    bool converged = false;
    for (int iteration = 0; !converged && iteration <= limits.iterations; iteration++) {
        vec3 wanted;
        converged = true;
        FOR_TIES (k) {
            double goal = cluster->length[k] * cluster->length[k];
            wanted.at[k] = cluster_has_constraint(cluster, k)
                               ? (goal - vec3_dot(reached.at[k], reached.at[k])) / 2
                               : 0;
            converged &= fabs(wanted.at[k]) <= limits.tolerance * goal;
        }
        vec3 step = cluster_multipliers(cluster, &edges, &reached, wanted);
        multipliers = vec3_add(multipliers, step);
        FOR_TIES (k)
            FOR_TIES (l)
                reached.at[k] =
                    vec3_add_scaled(reached.at[k], coupling.row[k].at[l] * step.at[l], edges.at[l]);
    }
    *pulls = cluster_pulls(cluster, &edges, multipliers);
    return converged;
}
