/* The delete_atoms command. */
#include "script/editing.h"

#include "base/fields.h"
#include "base/memory.h"
#include "base/ranmar.h"
#include "setup/deletion.h"
#include "setup/refit.h"
#include "system/atom_style.h"

#include <inttypes.h>

static bool read_group(Script *script, Words *words, Deletion *deletion) {
    Selection selection = {.by = BY_GROUP};
    TRY(script_read_group(script, words, &selection.group));
    deletion->picked = selection_pick(&script->simulation.system, &selection);
    return true;
}

static bool read_region(Script *script, Words *words, Deletion *deletion) {
    Selection selection = {.by = BY_REGION};
    TRY(script_read_region(script, words, &selection.region));
    deletion->picked = selection_pick(&script->simulation.system, &selection);
    return true;
}

static bool read_variable(Script *script, Words *words, Deletion *deletion) {
    return script_pick_by_variable(script, words, &deletion->picked);
}

static bool read_overlap(Script *script, Words *words, Deletion *deletion) {
    Simulation *simulation = &script->simulation;
    Overlap *overlap = &deletion->overlap;
    overlap->rules = &simulation->neighbor.exclusions;
    TRY(words_non_negative(words, "the overlap cutoff", &overlap->cutoff));
    TRY(script_read_group(script, words, &overlap->groups[0]));
    TRY(script_read_group(script, words, &overlap->groups[1]));
    return refit_box(&simulation->system, simulation->comm);
}

/* Takes a group, and a region or NULL. */
static bool read_eligible(Script *script, Words *words, Picked *picked) {
    Selection selection = {.by = BY_GROUP};
    TRY(script_read_group(script, words, &selection.group));
    TRY(words_accept(words, "NULL") || script_read_region(script, words, &selection.region));
    *picked = selection_pick(&script->simulation.system, &selection);
    return true;
}

static bool read_random(Script *script, Words *words, Deletion *deletion) {
    static const char *const measures[] = {"fraction", "count", NULL};
    Simulation *simulation = &script->simulation;
    int by_count = 0, seed = 0;
    int64_t count = 0;
    bool exact = false;
    TRY(words_choice(words, "random style", measures, &by_count));
    TRY(by_count ? words_int64(words, "the count", 0, INT64_MAX, &count)
                 : script_read_fraction(words, &deletion->probability));
    TRY(words_flag(words, "exactness", &exact));
    TRY(read_eligible(script, words, &deletion->picked));
    TRY(words_int(words, "seed", 1, LARGEST_RANMAR_SEED, &seed));
    if (!by_count && !exact) {
        deletion->seed = seed;
        return true;
    }
    int64_t eligible = comm_sum_int64(simulation->comm, deletion->picked.count);
    if (count > eligible && exact)
        return FAIL("cannot delete %" PRId64 " of %" PRId64 " eligible atoms", count, eligible);
    if (count > eligible)
        log_warn(simulation->log, "only %" PRId64 " atoms are eligible", eligible);
    picked_draw(&deletion->picked, &simulation->system.atoms, simulation->comm,
                by_count ? count : (int64_t)(deletion->probability * (double)eligible), seed);
    return true;
}

static bool read_keywords(Script *script, Words *words, Deletion *deletion) {
    typedef struct {
        bool compress, condense, bond, mol;
    } Options;
    static const Field keywords[] = {{"compress", FIELD_FLAG, AT(Options, compress)},
                                     {"condense", FIELD_FLAG, AT(Options, condense)},
                                     {"bond", FIELD_FLAG, AT(Options, bond)},
                                     {"mol", FIELD_FLAG, AT(Options, mol)}};
    const Atoms *atoms = &script->simulation.system.atoms;
    Options options = {.compress = !atoms->has_molecules};
    TRY(fields_read_keywords(words, "delete_atoms keyword", keywords, COUNT_OF(keywords),
                             &options));
    TRY(!(options.bond || options.mol) || atom_style_check_molecules(atoms));
    if (options.compress && atoms->has_molecules)
        log_warn(script->simulation.log,
                 "'compress yes' is ignored in a molecular system; use 'reset_atoms id'");
    deletion->drops_terms = options.bond;
    deletion->whole_molecules = options.mol;
    if (options.condense)
        deletion->numbering = NUMBER_BY_ID;
    else if (options.compress && !atoms->has_molecules)
        deletion->numbering = NUMBER_BY_ROLL;
    return true;
}

static bool delete_and_report(Script *script, const Deletion *deletion) {
    Simulation *simulation = &script->simulation;
    System *system = &simulation->system;
    int64_t atoms = system->atoms.total, terms[TERM_KINDS], *left = system->topology.total;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        terms[kind] = left[kind];
    script_forget_atom_tallies(script);
    TRY(deletion_apply(deletion, system, simulation->comm, simulation->log));
    log_printf(simulation->log, "Deleted %" PRId64 " atoms, new total = %" PRId64 "\n",
               atoms - system->atoms.total, system->atoms.total);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (terms[kind] > 0 && (deletion->drops_terms || deletion->whole_molecules))
            log_printf(simulation->log, "Deleted %" PRId64 " %ss, new total = %" PRId64 "\n",
                       terms[kind] - left[kind], kind_names[kind], left[kind]);
    return true;
}

bool command_delete_atoms(Script *script, Words *words) {
    static const struct {
        const char *name;
        bool (*read)(Script *script, Words *words, Deletion *deletion);
    } styles[] = {{"group", read_group},
                  {"region", read_region},
                  {"overlap", read_overlap},
                  {"random", read_random},
                  {"variable", read_variable}};
    int style = 0;
    Deletion deletion = {0};
    TRY(WORDS_ROW(words, "delete_atoms style", styles, &style));
    bool ok = styles[style].read(script, words, &deletion) &&
              read_keywords(script, words, &deletion) && delete_and_report(script, &deletion);
    free(deletion.picked.index);
    return ok;
}
