/* Only a GPU makes wide tiles, so their kernels are run here on a list that is built by hand. */
#define DUOMD_DOUBLE
#include "pair/share_loop_real_kernels.h"

#include "support/check.h"

enum { ROWS = 2, OWNED_SITES = 45, SITES = 96, CLUSTERS = SITES / CLUSTER_SIZE };
static const double CUTOFF = 2.5;

/* A rough cubic lattice. */
static void place_sites(Site *sites) {
    for (int i = 0; i < SITES; i++) {
        ivec3 cell = ivec3_of(i % 5, i / 5 % 5, i / 25);
        sites[i] = (Site){(cell.x + 0.2 * sin(i)) / QUANTUM,
                          (cell.y + 0.2 * sin(2 * i)) / QUANTUM,
                          (cell.z + 0.2 * sin(3 * i)) / QUANTUM,
                          {0}};
    }
}

/* Every pair that has an owned atom, once. */
static void list_all_pairs(WideTile tiles[ROWS][CLUSTERS]) {
    for (int i = 0; i < OWNED_SITES; i++)
        for (int j = i + 1; j < SITES; j++) {
            WideTile *tile = &tiles[i / WIDE_TILE_ATOMS][j / CLUSTER_SIZE];
            tile->cluster = j / CLUSTER_SIZE;
            tile->mask[j % CLUSTER_SIZE] |= 1U << i % WIDE_TILE_ATOMS;
        }
}

/* For E = 1 / r^12 - 1 / r^6: half of the energy, and of the virial's xx and yz. */
static vec3 expected_shares(const Site *sites, int i) {
    vec3 sum = vec3_of(0, 0, 0);
    for (int j = 0; j < (i < OWNED_SITES ? SITES : OWNED_SITES); j++) {
        RealVector quanta = site_difference(sites[i], sites[j]);
        vec3 apart = vec3_scale(QUANTUM, vec3_of(quanta.x, quanta.y, quanta.z));
        double r = vec3_norm(apart), force_over_r = 12 * pow(r, -14) - 6 * pow(r, -8);
        if (j != i && r < CUTOFF)
            sum =
                vec3_add_scaled(sum, 0.5,
                                vec3_of(pow(r, -12) - pow(r, -6), apart.x * apart.x * force_over_r,
                                        apart.y * apart.z * force_over_r));
    }
    return sum;
}

TEST(wide_tiles_give_each_atom_and_ghost_half_of_its_pairs) {
    static Site sites[SITES];
    static WideTile tiles[ROWS][CLUSTERS];
    static ExactSum sums[SUM_KINDS][3 * SITES];
    const ScalarQuad pieces[MOST_PIECES] = {{{CUTOFF * CUTOFF, 0, 6, 12}}};
    place_sites(sites);
    list_all_pairs(tiles);
    PairShareArgs a = {.style = STYLE_ID(lj, NONE),
                       .loop = {.list = {tiles, (int[]){CLUSTERS, CLUSTERS}, ROWS, CLUSTERS},
                                .sites = sites,
                                .pieces = pieces[0].value,
                                .type_stride = 1,
                                .longest_cutoff_squared = CUTOFF * CUTOFF},
                       .sums = {NULL, sums[1], sums[2], sums[3]}};
    share_wide_row_launch(HOST, ROWS * WIDE_TILE_ATOMS, &a);
    share_wide_tiles_launch(HOST, ROWS * WIDE_TILE_ATOMS, &a);
    for (size_t i = 0; i < SITES; i++) {
        vec3 expected = expected_shares(sites, (int)i);
        assert_near(exact_sum_value(sums[SUM_ENERGY][3 * i]), expected.x, 1e-9);
        assert_near(exact_sum_value(sums[SUM_NORMAL_VIRIAL][3 * i]) * QUANTUM * QUANTUM, expected.y,
                    1e-9);
        assert_near(exact_sum_value(sums[SUM_SHEAR_VIRIAL][3 * i + 2]) * QUANTUM * QUANTUM,
                    expected.z, 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_tiles_give_each_atom_and_ghost_half_of_its_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
