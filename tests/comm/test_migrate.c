/* Atoms that change ranks. It needs two ranks or more to show that. */
#include "comm/migrate.h"
#include "support/check.h"

enum { MOST_ATOMS = 200, ROUNDS = 60 };

static Comm *comm;

static int atoms_on(int rank, int round) {
    return (round + rank) % 7 == 0 ? 0 : (round * 37 + rank * 101) % MOST_ATOMS;
}

/* From none to all of a rank's atoms may leave. The rank count stands for past the fixed face. */
static int destination(int64_t id, int round) {
    int home = (int)(id / MOST_ATOMS), mixed = (int)((id + round) * 7919 % 1009);
    return mixed % 4 < (round + home) % 5 ? mixed / 4 % (comm->size + 1) : home;
}

static void add_atoms(Atoms *atoms, int round) {
    atoms_append(atoms, atoms_on(comm->rank, round));
    int64_t *id = array_modify(&atoms->id, HOST);
    vec3 *position = array_modify(&atoms->position, HOST);
    vec3 *velocity = array_modify(&atoms->velocity, HOST);
    for (int i = 0; i < atoms->count; i++) {
        id[i] = (int64_t)comm->rank * MOST_ATOMS + i;
        position[i].x = (destination(id[i], round) + 0.5) / comm->size - 0.5;
        velocity[i].z = (double)id[i];
    }
}

static int times_held(Atoms *atoms, int64_t wanted) {
    const int64_t *id = array_read(&atoms->id, HOST);
    const vec3 *velocity = array_read(&atoms->velocity, HOST);
    int times = 0;
    for (int i = 0; i < atoms->count; i++)
        times += id[i] == wanted && velocity[i].z == (double)wanted;
    return times;
}

static void each_atom_ends_whole_on_its_rank_whether_more_come_or_go(void **state) {
    (void)state;
    Decomposition bricks = decomposition_even(ivec3_of(comm->size, 1, 1), comm->rank);
    Routes routes;
    routes_init(&routes, comm);
    for (int round = 0; round < ROUNDS; round++) {
        System system;
        system_init(&system);
        Boundary *faces = system_modify_box(&system, HOST)->boundary[0];
        faces[0] = faces[1] = BOUNDARY_FIXED;
        add_atoms(&system.atoms, round);
        migrate_atoms(&system, &bricks, &routes, HOST);
        int expected = 0;
        for (int home = 0; home < comm->size; home++)
            for (int i = 0; i < atoms_on(home, round); i++) {
                int64_t id = (int64_t)home * MOST_ATOMS + i;
                bool belongs = destination(id, round) == comm->rank;
                assert_int_equal(times_held(&system.atoms, id), belongs);
                expected += belongs;
            }
        assert_int_equal(system.atoms.count, expected);
        system_release(&system);
    }
    routes_release(&routes);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_atom_ends_whole_on_its_rank_whether_more_come_or_go),
    };
    comm = comm_start(&argc, &argv);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    comm_finish(comm);
    return failures;
}
