#include "system/topology.h"

#include "system/patterns.h"
#include "system/system.h"

const char *const kind_names[TYPE_KINDS] = {"bond", "angle", "dihedral", "improper", "atom"};

void topology_init(Topology *topology) {
    *topology = (Topology){.patterns = ARRAY_OF(Pattern, "patterns"),
                           .terms = ARRAY_OF(Term, "pattern terms"),
                           .partners = ARRAY_OF(Partner, "pattern partners"),
                           .specials = ARRAY_OF(Special, "pattern specials")};
}

void topology_release(Topology *topology) {
    labels_clear(topology);
    array_release(&topology->patterns);
    array_release(&topology->terms);
    array_release(&topology->partners);
    array_release(&topology->specials);
}

void topology_allow(System *system, int kinds) {
    Atoms *atoms = &system->atoms;
    Array *columns[] = {&atoms->molecule, &atoms->pattern};
    bool molecular = kinds > 0;
    for (int c = 0; c < 2 && molecular != atoms->has_molecules; c++)
        (molecular ? atoms_attach : atoms_detach)(atoms, columns[c]);
    for (int c = 0; c < 2 && molecular; c++)
        array_zero(columns[c], HOST);
    atoms->has_molecules = molecular;
    system->topology.kinds = kinds;
    patterns_clear(&system->topology);
}

bool topology_has_terms(const Topology *topology) {
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (topology->total[kind] > 0)
            return true;
    return false;
}

TopologyView topology_view(System *system, Side side) {
    Topology *topology = &system->topology;
    return (TopologyView){.pattern = array_read(&system->atoms.pattern, side),
                          .id = array_read(&system->atoms.id, side),
                          .patterns = array_read(&topology->patterns, side),
                          .terms = array_read(&topology->terms, side),
                          .partners = array_read(&topology->partners, side),
                          .specials = array_read(&topology->specials, side),
                          .special_bonds = topology->special_bonds};
}

bool special_factors_read(Words *words, double factors[SPECIAL_LEVELS]) {
    for (int level = 0; level < SPECIAL_LEVELS; level++) {
        TRY(words_non_negative(words, "factor", &factors[level]));
        if (factors[level] > 1)
            return FAIL("a factor must be at most 1, not %g", factors[level]);
    }
    return true;
}
