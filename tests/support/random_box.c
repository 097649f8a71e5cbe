#include "support/random_box.h"

#include "base/memory.h"

#include <string.h>

static Box shape_box(RandomBoxShape shape) {
    vec3 length = vec3_scale(shape.spacing, vec3_from(shape.sites));
    Box box = {.lo = vec3_of(shape.offset, -shape.offset, shape.dimension == 3 ? shape.offset : 0),
               .xy = shape.tilt * length.x,
               .xz = shape.dimension == 3 ? -shape.tilt * length.x : 0,
               .yz = shape.dimension == 3 ? shape.tilt * length.y : 0,
               .dimension = shape.dimension,
               .triclinic = shape.tilt != 0};
    box.hi = vec3_add(box.lo, length);
    if (shape.open_x)
        box.boundary[0][0] = box.boundary[0][1] = BOUNDARY_FIXED;
    return box;
}

static void scatter_atoms(System *system, RandomBoxShape shape) {
    Atoms *atoms = &system->atoms;
    ivec3 sites = shape.sites;
    atoms_append(atoms, sites.x * sites.y * sites.z);
    atoms->total = atoms->count;
    int64_t *id = array_modify(&atoms->id, HOST);
    int *type = array_modify(&atoms->type, HOST);
    double *charge = array_modify(&atoms->charge, HOST);
    vec3 *position = array_modify(&atoms->position, HOST);
    unsigned short random[3] = {1, 2, (unsigned short)shape.seed};
    for (int i = 0; i < atoms->count; i++) {
        ivec3 site = ivec3_of(i % sites.x, i / sites.x % sites.y, i / (sites.x * sites.y));
        vec3 s = vec3_of(0, 0, 0);
        for (int axis = 0; axis < shape.dimension; axis++)
            s.at[axis] = (site.at[axis] + 0.05 + 0.3 * erand48(random)) / sites.at[axis];
        position[i] = box_from_fractional(system_box(system, HOST), s);
        id[i] = i + 1;
        type[i] = 1 + (int)(erand48(random) * shape.type_count);
        charge[i] = (i % 2 ? 1 : -1) * (0.4 + 0.2 * erand48(random));
    }
}

RandomBox *random_box_new(RandomBoxShape shape, Side side, Precision precision) {
    RandomBox *box = NEW(RandomBox);
    box->comm = *comm_alone();
    Placement placement = {.mode = side == HOST ? MODE_CPU : MODE_HOMOGENEOUS,
                           .precision = precision,
                           .overlap = true,
                           .atoms = side,
                           .pair = side,
                           .kspace = side};
    simulation_init(&box->simulation, &box->comm, &box->log, placement);
    box->simulation.decomposition.grid = ivec3_of(1, 1, 1);

    System *system = &box->simulation.system;
    *system_modify_box(system, HOST) = shape_box(shape);
    system->has_box = system->atoms.has_charge = true;
    atoms_set_type_count(&system->atoms, shape.type_count);
    double *mass = array_modify(&system->atoms.mass, HOST);
    for (int type = 1; type <= shape.type_count; type++)
        mass[type] = 1;
    scatter_atoms(system, shape);
    return box;
}

void random_box_free(RandomBox *box) {
    simulation_release(&box->simulation);
    free(box);
}

bool random_box_pair_command(RandomBox *box, const char *line) {
    char *text = memory_text(line), *rest = text, *word[16] = {NULL};
    Words words = {.word = word};
    while (rest && words.count < COUNT_OF(word))
        word[words.count++] = strsep(&rest, " ");
    Simulation *simulation = &box->simulation;
    PairContext context = simulation_pair_context(simulation);
    bool ok = words_accept(&words, "pair_style")
                  ? pair_set_style(&simulation->pair, &context, &words)
              : words_accept(&words, "pair_coeff")
                  ? pair_set_coefficients(simulation->pair, &context, &words)
                  : words_accept(&words, "pair_modify") && pair_modify(simulation->pair, &words);
    free(text);
    return ok;
}

static void visit_image(System *system, ivec3 image, double reach, PairVisitor *visit,
                        void *context) {
    const vec3 *position = array_read(&system->atoms.position, HOST);
    vec3 shift = box_span(system_box(system, HOST), vec3_from(image));
    for (int i = 0; i < system->atoms.count; i++)
        for (int j = 0; j < system->atoms.count; j++) {
            vec3 apart = vec3_sub(vec3_sub(position[i], position[j]), shift);
            if (vec3_dot(apart, apart) < reach * reach && (i != j || vec3_norm(shift) > 0))
                visit(context, i, j, apart);
        }
}

void visit_all_pairs(System *system, double reach, PairVisitor *visit, void *context) {
    const Box *box = system_box(system, HOST);
    ivec3 most = ivec3_of(0, 0, 0);
    for (int axis = 0; axis < box->dimension; axis++)
        if (box_is_periodic(box, axis))
            most.at[axis] = (int)(reach / box_heights(box).at[axis]) + 1;
    for (int x = -most.x; x <= most.x; x++)
        for (int y = -most.y; y <= most.y; y++)
            for (int z = -most.z; z <= most.z; z++)
                visit_image(system, ivec3_of(x, y, z), reach, visit, context);
}
