/* Lists, with the grid and the halo under them, against a brute-force search. */
#include "base/memory.h"
#include "md/neighborhood.h"
#include "neigh/fans.h"
#include "neigh/patches.h"
#include "neigh/split.h"
#include "support/random_box.h"
#include "support/target.h"
#include "system/patterns.h"

/* Where a test has molecules, they are chains of this many atoms with consecutive ids. */
enum { CHAIN_LENGTH = 5, GROUP_ODD = 2, GROUP_THIRDS = 4 };

/* For each atom, over its neighbours within `reach`: how many, and a sum that tells them apart. */
typedef struct {
    Atoms *atoms;
    double reach;
    int *count;
    double *signature;
} Census;

static Census census_new(Atoms *atoms, double reach) {
    return (Census){atoms, reach, memory_zeroed((size_t)atoms->count, sizeof(int)),
                    memory_zeroed((size_t)atoms->count, sizeof(double))};
}

static void census_add(Census *census, int i, int j, vec3 apart) {
    if (vec3_norm(apart) >= census->reach)
        return;
    census->count[i]++;
    census->signature[i] += j * (1 + vec3_dot(apart, vec3_of(0.1, 0.2, 0.3)));
}

/* What the tests' exclusions mean, from ids alone. */
static bool is_excluded(Simulation *simulation, int i, int j, vec3 apart) {
    System *system = &simulation->system;
    const int64_t *id = array_read(&system->atoms.id, HOST);
    const int *type = array_read(&system->atoms.type, HOST);
    int64_t a = id[i], b = id[j], bonds = llabs(a - b);
    bool same_chain = (a - 1) / CHAIN_LENGTH == (b - 1) / CHAIN_LENGTH;
    bool is_nearest =
        vec3_norm(vec3_sub(box_nearest_image(system_box(system, HOST), apart), apart)) == 0;
    if (same_chain && is_nearest && (bonds == 1 || bonds == 3))
        return true;
    bool odd_and_third = (a % 2 == 1 && b % 3 == 0) || (b % 2 == 1 && a % 3 == 0);
    return simulation->neighbor.exclusions.count > 0 &&
           (type[i] * type[j] == 3 || odd_and_third || (same_chain && a % 2 == 1 && b % 2 == 1) ||
            (!same_chain && a % 3 == 0 && b % 3 == 0));
}

typedef struct {
    Simulation *simulation;
    Census census;
} Expectation;

static void expect_pair(void *context, int i, int j, vec3 apart) {
    Expectation *expected = context;
    if (!expected->census.atoms->has_molecules || !is_excluded(expected->simulation, i, j, apart))
        census_add(&expected->census, i, j, apart);
}

typedef struct {
    Census census;
    const int *owner; /* the index of each atom's or ghost's original */
    const vec3 *position;
    double longest;
    int pairs;
} Walk;

static void walk_pair(Walk *walk, int i, int j, bool both_ways) {
    assert_in_range(i, 0, walk->census.atoms->count - 1);
    assert_in_range(j, 0, walk->census.atoms->count + walk->census.atoms->ghost_count - 1);
    vec3 apart = vec3_sub(walk->position[i], walk->position[j]);
    walk->longest = fmax(walk->longest, vec3_norm(apart));
    walk->pairs++;
    census_add(&walk->census, i, walk->owner[j], apart);
    if (both_ways)
        census_add(&walk->census, walk->owner[j], i, vec3_scale(-1, apart));
}

static void walk_entry(Walk *walk, ListKind kind, const ListView *list, int row, int k) {
    size_t entry = (size_t)row * list->room + k;
    if (kind == LIST_ATOMS) {
        NeighborQuad neighbors = list_first_quad(list, row)[(size_t)k * QUAD_STRIDE];
        for (int member = 0; member < 4; member++)
            if (neighbors.atom[member] != row)
                walk_pair(walk, row, neighbors.atom[member], false);
    } else if (kind == LIST_TILES) {
        Tile tile = ((const Tile *)list->entries)[entry];
        for (int bit = 0; bit < 16; bit++)
            if (tile.mask >> bit & 1)
                walk_pair(walk, 4 * row + bit / 4, 4 * tile.cluster + bit % 4, true);
    } else {
        WideTile tile = ((const WideTile *)list->entries)[entry];
        for (int bit = 0; bit < 128; bit++)
            if (tile.mask[bit / 32] >> bit % 32 & 1)
                walk_pair(walk, 32 * row + bit % 32, 4 * tile.cluster + bit / 32, true);
    }
}

static void walk_list(Walk *walk, void *source) {
    List *list = source;
    ListView view = list_view(list, HOST);
    for (int row = 0; row < view.rows; row++)
        for (int k = 0; k < view.lengths[row]; k++)
            walk_entry(walk, list->kind, &view, row, k);
}

static void walk_patches(Walk *walk, void *patches) {
    PatchView view = patches_view(patches, HOST);
    for (int item = 0; item < view.row_count * PATCH_ROW_ATOMS; item++) {
        int index = item / PATCH_ROW_ATOMS, row_atom = item % PATCH_ROW_ATOMS;
        const PatchRow *row = &view.rows[index];
        for (int slot = 0; slot < patch_row_slots(row); slot++) {
            int j = patch_neighbor(&view, index, row_atom, slot);
            if (j != NO_ATOM)
                walk_pair(walk, patch_staged_atom(&view, row, row->place[row_atom]), j, false);
        }
    }
}

/* Atoms of the type 2 are light. */
static void walk_fans(Walk *walk, void *source) {
    const FanView *view = source;
    const int *type = array_read(&walk->census.atoms->type, HOST);
    for (int row = 0; row < view->rows; row++) {
        FanSpan span = fan_span(view, row);
        for (size_t entry = span.first; entry < span.end; entry++) {
            int j = (int)view->places[entry] / FAN_PLACES_PER_ATOM, tag = view->tags[entry];
            assert_int_equal(tag & FAN_KIND_BITS, type[j] - 1);
            assert_int_equal(entry >= span.light, type[j] == 2);
            for (int i = 0; i < CLUSTER_SIZE; i++)
                if (!(tag & FAN_UNLISTED << i))
                    walk_pair(walk, CLUSTER_SIZE * row + i, j, true);
        }
    }
}

typedef void Walker(Walk *walk, void *source);

/* Returns the walk, of which only the counts are of use. */
static Walk compare_with_brute_force(Neighborhood *neighborhood, Walker *walker, void *source,
                                     double reach) {
    System *system = &neighborhood->simulation->system;
    Atoms *atoms = &system->atoms;
    Array owner = ARRAY_OF(int, "owner");
    array_reset(&owner, (size_t)atoms->count);
    for (int i = 0; i < atoms->count; i++)
        ((int *)array_modify(&owner, HOST))[i] = i;
    halo_forward(&neighborhood->halo, HOST, &owner);

    Walk walk = {census_new(atoms, reach), array_read(&owner, HOST),
                 array_read(&atoms->position, HOST), 0, 0};
    walker(&walk, source);

    Census expected = census_new(atoms, reach);
    visit_all_pairs(system, reach, expect_pair, &(Expectation){neighborhood->simulation, expected});
    for (int i = 0; i < atoms->count; i++) {
        assert_int_equal(walk.census.count[i], expected.count[i]);
        assert_near(walk.census.signature[i], expected.signature[i], 1e-4);
    }
    void *memory[] = {walk.census.count, walk.census.signature, expected.count, expected.signature};
    for (int k = 0; k < COUNT_OF(memory); k++)
        free(memory[k]);
    array_release(&owner);
    return walk;
}

static void check_pairs(Neighborhood *neighborhood, Walker *walker, void *source, double reach) {
    assert_true(compare_with_brute_force(neighborhood, walker, source, reach).longest <
                reach * 1.001);
}

static void build_fans(Fans *fans, Neighborhood *neighborhood) {
    int types = neighborhood->simulation->system.atoms.type_count;
    fans_init(fans);
    fans->cutoff = neighborhood->cutoff;
    fans->skin = neighborhood->skin;
    fans->list_cutoff = fans->cutoff + fans->skin;
    fans->knows_drift = fans->keeps_light_atoms = true;
    array_reset(&fans->type_tags, (size_t)types);
    for (int type = 0; type < types; type++)
        ((int *)array_modify(&fans->type_tags, HOST))[type] = type | (type == 1 ? FAN_LIGHT : 0);
    fans_build(fans, neighborhood->simulation->placement.pair, &neighborhood->grid);
}

static void check_fans(Neighborhood *neighborhood, double reach) {
    Fans fans;
    build_fans(&fans, neighborhood);
    FanView view = fans_view(&fans, HOST, &neighborhood->grid);
    check_pairs(neighborhood, walk_fans, &view, reach);
    fans_release(&fans);
}

static int patched_boxes;

static void check_patches(Neighborhood *neighborhood, double reach) {
    Array light_types = ARRAY_OF(int, "light types");
    array_reset(&light_types, (size_t)neighborhood->simulation->system.atoms.type_count);
    ((int *)array_zero(&light_types, HOST))[light_types.count / 2] = true;
    Patches *patches = patches_new(sizeof(float[4]), sizeof(float[4]));
    if (patches_build(patches, &neighborhood->grid, &light_types, false)) {
        check_pairs(neighborhood, walk_patches, patches, reach);
        patched_boxes++;
    }
    patches_free(patches);
    array_release(&light_types);
}

static void check_list(RandomBox *box, ListKind kind, double cutoff) {
    Simulation *simulation = &box->simulation;
    Neighborhood neighborhood;
    neighborhood_init(&neighborhood, simulation, (PairNeeds){.cutoff = cutoff},
                      simulation->neighbor.skin);
    neighborhood.list_kind = kind;
    assert_true(neighborhood_rebuild(&neighborhood));
    List list;
    list_init(&list, kind, simulation->placement.pair);
    list_build(&list, &neighborhood.grid);
    check_pairs(&neighborhood, walk_list, &list, cutoff + simulation->neighbor.skin);
    if (kind == LIST_TILES)
        check_fans(&neighborhood, cutoff + simulation->neighbor.skin);
    if (kind == LIST_ATOMS && side_runs_cuda(list.side))
        check_patches(&neighborhood, cutoff + simulation->neighbor.skin);
    list_release(&list);
    neighborhood_release(&neighborhood);
}

static void check_both_kinds(RandomBox *box, Side side, double cutoff) {
    check_list(box, LIST_ATOMS, cutoff);
    check_list(box, list_kind_for(side, INFINITY), cutoff);
    random_box_free(box);
}

TEST_ON_TARGETS(lists_hold_every_pair_once_in_random_boxes) {
    unsigned short random[3] = {7, 7, 7};
    for (int seed = 0; seed < 40; seed++) {
        RandomBoxShape shape = {.seed = seed,
                                .dimension = seed % 5 == 0 ? 2 : 3,
                                .type_count = 1,
                                .spacing = 0.7 + erand48(random),
                                .tilt = seed % 2 ? 1.4 * (erand48(random) - 0.5) : 0,
                                .open_x = seed % 3 == 0,
                                .offset = seed % 4 == 0 ? 1e5 : 0};
        for (int axis = 0; axis < 3; axis++)
            shape.sites.at[axis] = axis < shape.dimension ? 1 + (int)(10 * erand48(random)) : 1;
        check_both_kinds(random_box_new(shape, side, PRECISION_MIXED), side,
                         0.5 + 3 * erand48(random));
    }
    assert_true(!side_runs_cuda(side) || patched_boxes >= 10);
}

TEST_ON_TARGETS(lists_hold_every_pair_of_two_droplets_in_a_vast_box) {
    RandomBoxShape shape = {.dimension = 3, .type_count = 1, .sites = {{8, 8, 8}}, .spacing = 1};
    RandomBox *box = random_box_new(shape, side, PRECISION_MIXED);
    System *system = &box->simulation.system;
    system_modify_box(system, HOST)->hi = vec3_of(500, 500, 500);
    vec3 *position = array_modify(&system->atoms.position, HOST);
    for (int i = 0; i < system->atoms.count; i++)
        position[i] = vec3_add(position[i], i % 2 ? vec3_of(-4, -4, -4) : vec3_of(256, 128, 64));
    check_both_kinds(box, side, 2.5);
}

/* Atoms fly straight, a few of them fast, in a box that shrinks. */
static void move_atoms(System *system) {
    static const double SHRINKAGE = 0.996;
    vec3 *position = array_modify(&system->atoms.position, HOST);
    for (int i = 0; i < system->atoms.count; i++) {
        vec3 step = vec3_scale(i % 7 == 0 ? 0.03 : 0.01, vec3_of(sin(i), sin(2 * i), sin(3 * i)));
        position[i] = vec3_scale(SHRINKAGE, vec3_add(position[i], step));
    }
    Box *box = system_modify_box(system, HOST);
    box->lo = vec3_scale(SHRINKAGE, box->lo);
    box->hi = vec3_scale(SHRINKAGE, box->hi);
}

TEST(the_shells_of_fans_hold_every_pair_in_range_and_spare_others) {
    RandomBoxShape shape = {.dimension = 3, .type_count = 3, .sites = {{7, 7, 7}}, .spacing = 1};
    RandomBox *box = random_box_new(shape, HOST, PRECISION_MIXED);
    Neighborhood neighborhood;
    neighborhood_init(&neighborhood, &box->simulation, (PairNeeds){.cutoff = 3.6}, 0.7);
    assert_true(neighborhood_rebuild(&neighborhood));
    Fans fans;
    build_fans(&fans, &neighborhood);
    int first_pairs = 0, pairs = 0;
    for (; !neighborhood_is_stale(&neighborhood, false); move_atoms(&box->simulation.system)) {
        halo_forward_positions(&neighborhood.halo);
        FanView view = fans_view(&fans, HOST, &neighborhood.grid);
        pairs = compare_with_brute_force(&neighborhood, walk_fans, &view, 3.6).pairs;
        first_pairs = first_pairs > 0 ? first_pairs : pairs;
    }
    assert_true(first_pairs < 0.9 * pairs);
    fans_release(&fans);
    neighborhood_release(&neighborhood);
    random_box_free(box);
}

static bool row_has_ghosts(const ListView *list, int atom) {
    for (int k = 0; k < 4 * list->lengths[atom]; k++)
        if (list_first_quad(list, atom)[(size_t)k / 4 * QUAD_STRIDE].atom[k % 4] >= list->rows)
            return true;
    return false;
}

/* Returns how many atoms the interior has. */
static int check_split(Grid *grid, const ListView *rows, Side side) {
    BandSplit split;
    band_split_init(&split);
    band_split_find(&split, grid, side);
    int *visits = memory_zeroed((size_t)rows->rows, sizeof(int)), interior_atoms = 0;
    for (ListPart part = INTERIOR_ROWS; part <= BOUNDARY_ROWS; part++) {
        Selection selection = band_split_select(&split, part, rows->rows, HOST);
        for (int item = 0; item < selection.atom_count; item++) {
            int atom = selected_atom(&selection, item);
            assert_in_range(atom, 0, rows->rows - 1);
            assert_false(part == INTERIOR_ROWS && row_has_ghosts(rows, atom));
            interior_atoms += part == INTERIOR_ROWS;
            visits[atom]++;
        }
    }
    for (int atom = 0; atom < rows->rows; atom++)
        assert_int_equal(visits[atom], 1);
    free(visits);
    band_split_release(&split);
    return interior_atoms;
}

TEST_ON_TARGETS(the_interior_has_no_ghosts_and_the_boundary_has_the_other_atoms) {
    RandomBoxShape shape = {
        .dimension = 3, .type_count = 1, .sites = {{19, 21, 31}}, .spacing = 1, .tilt = 0.2};
    RandomBox *box = random_box_new(shape, side, PRECISION_MIXED);
    Neighborhood neighborhood;
    neighborhood_init(&neighborhood, &box->simulation, (PairNeeds){.cutoff = 1.5}, 0.3);
    neighborhood.list_kind = LIST_ATOMS;
    assert_true(neighborhood_rebuild(&neighborhood));
    List list;
    list_init(&list, LIST_ATOMS, side);
    list_build(&list, &neighborhood.grid);
    ListView rows = list_view(&list, HOST);
    assert_true(check_split(&neighborhood.grid, &rows, side) > rows.rows / 4);
    list_release(&list);
    neighborhood_release(&neighborhood);
    random_box_free(box);
}

static void link_into_chains(System *system) {
    Atoms *atoms = &system->atoms;
    topology_allow(system, BONDS + 1);
    const int64_t *id = array_read(&atoms->id, HOST);
    int64_t *molecule = array_modify(&atoms->molecule, HOST);
    GroupMask *groups = array_modify(&atoms->groups, HOST);
    TermLists terms = {0};
    for (int i = 0; i < atoms->count; i++) {
        molecule[i] = i / CHAIN_LENGTH + 1;
        groups[i] |= (id[i] % 2 == 1 ? GROUP_ODD : 0) | (id[i] % 3 == 0 ? GROUP_THIRDS : 0);
        if (i % CHAIN_LENGTH != 0)
            term_lists_add(&terms, BONDS, (ListedTerm){1, {i - 1, i}});
    }
    assert_true(patterns_assign(&system->topology, &terms, id, atoms->count,
                                array_modify(&atoms->pattern, HOST)));
    system->topology.total[BONDS] = terms.count[BONDS];
    system->topology.special_bonds = (SpecialBonds){.lj = {0, 1, 1}, .coul = {0, 1, 0.5}};
    term_lists_release(&terms);
}

TEST_ON_TARGETS(lists_leave_out_special_and_excluded_pairs) {
    static const ExclusionRules rules = {
        4,
        {{EXCLUDE_TYPES, .types = {{3, 4}, {1, 2}}},
         {EXCLUDE_GROUPS, .groups = {GROUP_ODD, GROUP_THIRDS}},
         {EXCLUDE_WITHIN_MOLECULES, .groups = {GROUP_ODD, GROUP_ODD}},
         {EXCLUDE_BETWEEN_MOLECULES, .groups = {GROUP_THIRDS, GROUP_THIRDS}}}};
    for (int seed = 0; seed < 12; seed++) {
        RandomBoxShape shape = {.seed = seed,
                                .dimension = 3,
                                .type_count = 3,
                                .sites = {{2 + seed % 7, 3 + seed % 4, 3 + seed / 2}},
                                .spacing = 1,
                                .tilt = seed % 3 == 1 ? 0.3 : 0,
                                .open_x = seed % 4 == 0};
        RandomBox *box = random_box_new(shape, side, PRECISION_MIXED);
        link_into_chains(&box->simulation.system);
        if (seed % 2 == 1)
            box->simulation.neighbor.exclusions = rules;
        check_both_kinds(box, side, 2.8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_TARGETS(lists_hold_every_pair_once_in_random_boxes),
        ON_TARGETS(lists_hold_every_pair_of_two_droplets_in_a_vast_box),
        cmocka_unit_test(the_shells_of_fans_hold_every_pair_in_range_and_spare_others),
        ON_TARGETS(the_interior_has_no_ghosts_and_the_boundary_has_the_other_atoms),
        ON_TARGETS(lists_leave_out_special_and_excluded_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
