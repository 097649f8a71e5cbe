#include "md/settle.h"
#include "support/check.h"

static const ShakeLimits TIGHT = {1e-12, 20};
static const Arms ARMS = {{{{0.8, 0.6, 0.05}}, {{-0.8, 0.55, -0.1}}, {{0.1, -0.5, 0.85}}}};
static const Arms MOVES = {{{{0.03, -0.05, 0.08}}, {{-0.06, 0.02, -0.04}}, {{0.05, 0.07, 0.01}}}};

static const Cluster clusters[] = {
    {.satellites = 1, .inverse_mass = {0.1, 1}, .length = {1.05}},
    {.satellites = 2, .inverse_mass = {0.1, 1, 0.5}, .length = {1.05, 0.95}},
    {.satellites = 3, .inverse_mass = {0.1, 1, 0.5, 0.3}, .length = {1.05, 0.95, 1}},
    {.satellites = 2, .is_triangle = true, .inverse_mass = {0.1, 1, 0.5}, .length = {1, 0.9, 1.6}},
    {.satellites = 2, .is_triangle = true, .inverse_mass = {0.06, 1, 1}, .length = {1, 1, 1.633}},
};
enum { METHYL = 2, WATER = 4, CLUSTER_COUNT };

/* ARMS times `arms` plus MOVES times `moves`, for the satellites that the cluster has. */
static Arms mixture(const Cluster *cluster, double arms, double moves) {
    Arms sum = {0};
    for (int k = 0; k < cluster->satellites; k++)
        sum.at[k] = vec3_add_scaled(vec3_scale(arms, ARMS.at[k]), moves, MOVES.at[k]);
    return sum;
}

static Arms edges_after(const Cluster *cluster, Arms before, Arms pulls) {
    vec3 total = vec3_add(pulls.at[0], vec3_add(pulls.at[1], pulls.at[2]));
    for (int k = 0; k < cluster->satellites; k++)
        before.at[k] = vec3_add_scaled(
            vec3_add_scaled(before.at[k], cluster->inverse_mass[k + 1], pulls.at[k]),
            cluster->inverse_mass[0], total);
    return cluster_edges(cluster, before);
}

TEST(shake_restores_the_lengths_without_a_torque) {
    for (const Cluster *cluster = clusters; cluster < clusters + CLUSTER_COUNT; cluster++) {
        Arms arms = mixture(cluster, 1, 0), predicted = mixture(cluster, 1, 1), pulls;
        assert_true(cluster_shake(cluster, TIGHT, arms, predicted, &pulls));
        Arms edges = edges_after(cluster, predicted, pulls);
        vec3 torque = vec3_of(0, 0, 0);
        for (int k = 0; k < MOST_TIES; k++) {
            assert_near(vec3_norm(edges.at[k]), cluster->length[k], 1e-14);
            torque = vec3_add(torque, vec3_cross(arms.at[k], pulls.at[k]));
        }
        assert_near(vec3_norm(torque), 0, 1e-15);
    }
}

TEST(settle_finds_the_solution_of_shake) {
    const Cluster *water = &clusters[WATER];
    Arms arms = mixture(water, 1, 0), predicted = mixture(water, 1, 1), iterated, closed;
    assert_true(cluster_shake(water, TIGHT, arms, predicted, &iterated));
    assert_true(cluster_settle(water, arms, predicted, &closed));
    for (int k = 0; k < MOST_TIES; k++)
        assert_near(vec3_norm(vec3_sub(closed.at[k], iterated.at[k])), 0, 1e-14);
}

TEST(rattle_leaves_no_velocity_along_an_edge) {
    for (const Cluster *cluster = clusters; cluster < clusters + CLUSTER_COUNT; cluster++) {
        Arms arms = mixture(cluster, 1, 0), velocities = mixture(cluster, 0, 1);
        Arms edges = cluster_edges(cluster, arms);
        Arms rates = edges_after(cluster, velocities, cluster_rattle(cluster, arms, velocities));
        for (int k = 0; k < MOST_TIES; k++)
            assert_near(vec3_dot(edges.at[k], rates.at[k]), 0, 1e-15);
        assert_true(vec3_norm(rates.at[0]) > 0.01);
    }
}

TEST(a_move_beyond_reach_has_no_solution) {
    const Cluster *methyl = &clusters[METHYL], *water = &clusters[WATER];
    Arms pulls;
    assert_false(
        cluster_shake(methyl, TIGHT, mixture(methyl, 1, 0), mixture(methyl, 1, 50), &pulls));
    assert_false(cluster_settle(water, mixture(water, 1, 0), mixture(water, 1, 50), &pulls));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shake_restores_the_lengths_without_a_torque),
        cmocka_unit_test(settle_finds_the_solution_of_shake),
        cmocka_unit_test(rattle_leaves_no_velocity_along_an_edge),
        cmocka_unit_test(a_move_beyond_reach_has_no_solution),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
