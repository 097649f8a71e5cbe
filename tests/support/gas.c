#include "support/gas.h"

#include "base/memory.h"
#include "base/philox.h"
#include "script/styles.h"
#include "system/kinetic.h"

#include <string.h>

enum { POSITION_SEED = 1, VELOCITY_SEED = 2, MOST_WORDS = 64 };

static void add_atoms(Atoms *atoms) {
    atoms_set_type_count(atoms, 2);
    double *mass = array_modify(&atoms->mass, HOST);
    mass[1] = 1;
    mass[2] = 3;
    atoms_append(atoms, GAS_ATOMS);
    atoms->total = GAS_ATOMS;
    int64_t *id = array_modify(&atoms->id, HOST);
    int *type = array_modify(&atoms->type, HOST);
    GroupMask *groups = array_modify(&atoms->groups, HOST);
    vec3 *position = array_modify(&atoms->position, HOST);
    vec3 *velocity = array_modify(&atoms->velocity, HOST);
    for (int i = 0; i < GAS_ATOMS; i++) {
        id[i] = i + 1;
        type[i] = 1 + i % 2;
        groups[i] |= i % 2 ? GAS_ODD_GROUP : 0;
        position[i] = vec3_scale(10, philox_centred(POSITION_SEED, i, 0));
        velocity[i] = vec3_scale(2.5, philox_centred(VELOCITY_SEED, i, 0));
    }
}

Gas *gas_new(int dimension) {
    Gas *gas = NEW(Gas);
    gas->comm.size = 1;
    simulation_init(&gas->simulation, &gas->comm, &gas->log, (Placement){.atoms = HOST});
    gauge_init(&gas->gauge, &gas->simulation);
    *system_modify_box(&gas->simulation.system, HOST) = (Box){.lo = vec3_of(-5, -5, -5),
                                                              .hi = vec3_of(5, 5, 5),
                                                              .dimension = dimension,
                                                              .triclinic = true};
    add_atoms(&gas->simulation.system.atoms);
    return gas;
}

void gas_free(Gas *gas) {
    while (gas->simulation.fixes)
        fix_list_remove(&gas->simulation.fixes, gas->simulation.fixes->id);
    gauge_release(&gas->gauge);
    simulation_release(&gas->simulation);
    free(gas);
}

bool gas_add_fix(Gas *gas, const char *id, GroupMask group, const char *command) {
    char *text = memory_text(command), *word[MOST_WORDS];
    Words words = {.word = word};
    for (char *rest = text; rest;)
        word[words.count++] = strsep(&rest, " ");
    Fix *fix = NULL;
    FixStyle style;
    FixStep step = simulation_fix_step(&gas->simulation);
    bool made = styles_read_fix(&words, &style) && fix_new(&style, id, group, &words, &step, &fix);
    free(text);
    return made && fix_list_add(&gas->simulation.fixes, fix) &&
           simulation_survey(&gas->simulation, fix);
}

static void apply_field(Gas *gas) {
    vec3 *force = array_overwrite(&gas->simulation.system.atoms.force, HOST);
    for (int i = 0; i < gas->simulation.system.atoms.count; i++)
        force[i] = gas->field;
}

bool gas_run(Gas *gas, int steps) {
    FixStep step = simulation_fix_step(&gas->simulation);
    gas->simulation.clock.ramp_start = gas->simulation.clock.first_step =
        gas->simulation.clock.step;
    gas->simulation.clock.ramp_stop = gas->simulation.clock.last_step =
        gas->simulation.clock.step + steps;
    apply_field(gas);
    for (Fix *fix = gas->simulation.fixes; fix; fix = fix->next)
        TRY(simulation_survey(&gas->simulation, fix) && fix->methods->setup(fix, &step));
    while (gas->simulation.clock.step < gas->simulation.clock.last_step) {
        gas->simulation.clock.step++;
        for (int stage = 0; stage < FIX_STAGE_COUNT; stage++) {
            if (stage == FIX_AFTER_FORCES)
                apply_field(gas);
            for (Fix *fix = gas->simulation.fixes; fix; fix = fix->next)
                if (fix->methods->stage[stage])
                    fix->methods->stage[stage](fix, &step);
        }
    }
    return true;
}

static void sum_kinetic(Gas *gas, GroupMask group, double *sums) {
    Array array = ARRAY_OF(double, "kinetic sum");
    kinetic_sum(&gas->simulation.system, group, HOST, &array);
    array_peek(&array, 0, KINETIC_SIZE, sums);
    array_release(&array);
}

double gas_temperature(Gas *gas, GroupMask group) {
    double sums[KINETIC_SIZE];
    sum_kinetic(gas, group, sums);
    int dimension = system_box(&gas->simulation.system, HOST)->dimension;
    return kinetic_temperature(sums, dimension * (sums[KINETIC_ATOM_COUNT] - 1), 1);
}

double gas_conserved_energy(Gas *gas) {
    double sums[KINETIC_SIZE];
    sum_kinetic(gas, GROUP_ALL, sums);
    double energy = kinetic_trace(sums) / 2;
    FixStep step = simulation_fix_step(&gas->simulation);
    for (Fix *fix = gas->simulation.fixes; fix; fix = fix->next)
        if (fix->methods->reservoir_energy)
            energy += fix->methods->reservoir_energy(fix, &step);
    return energy;
}
