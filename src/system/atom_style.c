#include "system/atom_style.h"

static const struct {
    const char *name;
    bool has_charge;
    int kinds;
} styles[] = {{"atomic", false, 0},
              {"charge", true, 0},
              {"bond", false, BONDS + 1},
              {"angle", false, ANGLES + 1},
              {"molecular", false, TERM_KINDS},
              {"full", true, TERM_KINDS}};

bool atom_style_read(System *system, Words *words) {
    int style = 0;
    TRY(WORDS_ROW(words, "atom style", styles, &style));
    system->atoms.has_charge = styles[style].has_charge;
    topology_allow(system, styles[style].kinds);
    return true;
}

const char *atom_style_name(const System *system) {
    int style = 0;
    while (styles[style].kinds < system->topology.kinds ||
           styles[style].has_charge != system->atoms.has_charge)
        style++;
    return styles[style].name;
}

bool atom_style_check_allows(const System *system, int kind) {
    return kind < system->topology.kinds ||
           FAIL("atom_style %s has no %ss; begin the script with 'atom_style molecular' or "
                "'atom_style full'",
                atom_style_name(system), kind_names[kind]);
}

bool atom_style_check_molecules(const Atoms *atoms) {
    return atoms->has_molecules ||
           FAIL("these atoms have no molecule id; begin the script with atom_style bond, angle, "
                "molecular or full");
}
