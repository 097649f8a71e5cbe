#include "support/two_ions.h"

#include "base/memory.h"
#include "support/check.h"

#include <ftw.h>
#include <unistd.h>

static bool evaluate(void *context, const char *name, double *value) {
    const TwoIons *ions = context;
    *value = pow((double)ions->simulation.clock.step + 1, 2);
    return strcmp(name, "next") == 0 || FAIL("no variable %s", name);
}

static Demand demand(void *context, const char *name) {
    (void)context;
    (void)name;
    return (Demand){0};
}

TwoIons *two_ions_new_empty(void) {
    TwoIons *ions = NEW(TwoIons);
    ions->comm = *comm_alone();
    ions->log.screen = open_memstream(&ions->logged, &ions->logged_size);
    ions->folder = memory_printf("%s/duomd-XXXXXX", P_tmpdir);
    assert_non_null(mkdtemp(ions->folder));
    assert_int_equal(chdir(ions->folder), 0);
    simulation_init(&ions->simulation, &ions->comm, &ions->log, (Placement){.mode = MODE_CPU});
    ions->simulation.system.atoms.has_charge = true;
    static const Lattice lattice = {.spacing = {{1, 1, 1}}};
    ions->simulation.scope =
        (Scope){.variables = {evaluate, ions, .demand = demand}, .lattice = &lattice};
    gauge_init(&ions->gauge, &ions->simulation);
    return ions;
}

#define SET_ITEMS(array, Type, ...)                                                                \
    memcpy(array_modify(&(array), HOST), (Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}))

TwoIons *two_ions_new(void) {
    TwoIons *ions = two_ions_new_empty();
    System *system = &ions->simulation.system;
    Atoms *atoms = &system->atoms;
    *system_modify_box(system, HOST) = (Box){.hi = vec3_of(10, 4, 5), .dimension = 3};
    system->has_box = true;
    atoms_set_type_count(atoms, 2);
    atoms_append(atoms, 2);
    atoms->total = 2;
    SET_ITEMS(atoms->mass, double, 0, 1, 4);
    SET_ITEMS(atoms->id, int64_t, 7, 3);
    SET_ITEMS(atoms->type, int, 2, 1);
    SET_ITEMS(atoms->charge, double, -1, 1);
    SET_ITEMS(atoms->position, vec3, vec3_of(5, 1, 4), vec3_of(1, 2, 3));
    SET_ITEMS(atoms->image, ivec3, ivec3_of(1, 0, 0), ivec3_of(0, 0, 0));
    SET_ITEMS(atoms->velocity, vec3, vec3_of(0, 1, 0), vec3_of(2, 0, 0));
    return ions;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void two_ions_free(TwoIons *ions) {
    gauge_release(&ions->gauge);
    simulation_release(&ions->simulation);
    fclose(ions->log.screen);
    nftw(ions->folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    free(ions->logged);
    free(ions->folder);
    free(ions->file_text);
    free(ions->command);
    free(ions);
}

bool two_ions_run(TwoIons *ions, Observer *observer, int steps, bool per_atom) {
    Simulation *simulation = &ions->simulation;
    Clock *clock = &simulation->clock;
    simulation->tally_level = TALLY_ENERGY;
    simulation->tally_step = clock->first_step = clock->step;
    clock->last_step = clock->step + steps;
    gauge_begin_run(&ions->gauge, per_atom);
    bool ok = observer->begin(observer, simulation);
    while (ok && clock->step < clock->last_step) {
        simulation->tally_step = ++clock->step;
        simulation->revision++;
        ok = !observer->is_due(observer, simulation) || observer->observe(observer, simulation);
    }
    gauge_end_run(&ions->gauge);
    return ok;
}

Words *two_ions_words(TwoIons *ions, const char *text) {
    free(ions->command);
    ions->command = memory_text(text);
    ions->words = (Words){.word = ions->word};
    for (char *rest = ions->command; rest && ions->words.count < COUNT_OF(ions->word);) {
        char *word = ions->word[ions->words.count++] = strsep(&rest, " ");
        while ((word = strchr(word, '~')))
            *word = ' ';
    }
    return &ions->words;
}

const char *two_ions_log(TwoIons *ions) {
    log_flush(&ions->log);
    return ions->logged;
}

const char *two_ions_read_file(TwoIons *ions, const char *name) {
    FILE *file = fopen(name, "r");
    assert_non_null(file);
    size_t capacity = 0;
    free(ions->file_text);
    ions->file_text = NULL;
    bool empty = getdelim(&ions->file_text, &capacity, '\0', file) < 0;
    fclose(file);
    return empty ? "" : ions->file_text;
}
