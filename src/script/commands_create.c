/* The create_atoms command. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"
#include "base/park_miller.h"
#include "setup/create_atoms.h"

#include <inttypes.h>

enum { DEFAULT_TRIES = 1000 };

typedef enum { STYLE_BOX, STYLE_REGION, STYLE_SINGLE, STYLE_RANDOM } Style;
static const char *const style_names[] = {"box", "region", "single", "random", NULL};

typedef struct {
    int *types; /* for each site of the lattice's basis */
    int count, type_count;
} Basis;

typedef struct {
    int style;
    Scatter scatter; /* its type and region serve every style */
    vec3 position;
    Basis basis;
    bool remap;
    LengthUnit units;
} Request;

static bool read_basis(Words *words, void *field) {
    Basis *basis = field;
    int site = 0;
    TRY(words_int(words, "the basis atom", 1, basis->count, &site));
    return words_int(words, "atom type", 1, basis->type_count, &basis->types[site - 1]);
}

static const Field keywords[] = {
    {"basis", FIELD_CUSTOM, AT(Request, basis), .parse = read_basis},
    {"remap", FIELD_FLAG, AT(Request, remap)},
    {"units", FIELD_CHOICE, AT(Request, units), .choices = length_unit_names},
    {"maxtry", FIELD_NATURAL, AT(Request, scatter.most_tries)},
};

static bool read_style_values(Script *script, Words *words, Request *request) {
    static const Field position = {"coordinate", FIELD_NUMBER, AT(Request, position), .repeat = 3};
    Scatter *scatter = &request->scatter;
    switch (request->style) {
    case STYLE_REGION:
        return script_read_region(script, words, &scatter->region);
    case STYLE_SINGLE:
        return fields_read_values(words, &position, 1, request);
    case STYLE_RANDOM:
        TRY(words_int64(words, "the number of atoms", 0, INT64_MAX, &scatter->count));
        TRY(words_int(words, "seed", 1, LARGEST_SEED, &scatter->seed));
        return words_accept(words, "NULL") || script_read_region(script, words, &scatter->region);
    default:
        return true;
    }
}

static bool read_request(Script *script, Words *words, Request *request) {
    Basis *basis = &request->basis;
    TRY(words_int(words, "atom type", 1, basis->type_count, &request->scatter.type));
    for (int site = 0; site < basis->count; site++)
        basis->types[site] = request->scatter.type;
    TRY(words_choice(words, "create_atoms style", style_names, &request->style));
    if (request->style <= STYLE_REGION && basis->count == 0)
        return FAIL("create_atoms %s needs a lattice, such as 'lattice fcc 0.8'",
                    style_names[request->style]);
    TRY(read_style_values(script, words, request));
    TRY(fields_read_keywords(words, "create_atoms keyword", keywords, COUNT_OF(keywords), request));
    for (int axis = 0; axis < 3 && request->units == LATTICE_UNITS; axis++)
        request->position.at[axis] *= script->lattice.spacing.at[axis];
    return true;
}

static bool build(Script *script, const Request *request) {
    System *system = &script->simulation.system;
    const Comm *comm = script->simulation.comm;
    switch (request->style) {
    case STYLE_SINGLE:
        return create_atom_at(system, comm, request->scatter.type, request->position,
                              request->remap);
    case STYLE_RANDOM:
        return create_atoms_at_random(system, comm, &request->scatter);
    default:
        return create_atoms_on_lattice(system, comm, &script->lattice, request->scatter.region,
                                       request->basis.types);
    }
}

static void report(Script *script, const Request *request, int64_t created, double seconds) {
    Log *log = script->simulation.log;
    if (request->style == STYLE_SINGLE && created == 0)
        log_warn(log, "no atom was created, since the position is outside the box");
    if (created < request->scatter.count)
        log_warn(log,
                 "only %" PRId64 " of %" PRId64 " atoms found a place; a larger maxtry may help",
                 created, request->scatter.count);
    log_printf(log, "Created %" PRId64 " atoms\n  using %s units", created,
               length_unit_names[request->units]);
    script_log_box(script, " in ");
    log_printf(log, "  create_atoms CPU = %.3f seconds\n", seconds);
}

static bool create_atoms(Script *script, Words *words) {
    const Atoms *atoms = &script->simulation.system.atoms;
    int site_count = script->lattice.basis_count;
    Request request = {.scatter.most_tries = DEFAULT_TRIES,
                       .basis = {.types = memory_zeroed((size_t)site_count, sizeof(int)),
                                 .count = site_count,
                                 .type_count = atoms->type_count}};
    int64_t before = atoms->total;
    double started = wall_seconds();
    bool ok = read_request(script, words, &request) && build(script, &request);
    if (ok)
        report(script, &request, atoms->total - before, wall_seconds() - started);
    free(request.basis.types);
    return ok;
}

static const Command commands[] = {
    {"create_atoms", create_atoms, AFTER_BOX,
     "TYPE box | region ID | single X Y Z | random N SEED ID|NULL [KEYWORD VALUES]..."},
};
const CommandTable create_commands = {commands, COUNT_OF(commands)};
