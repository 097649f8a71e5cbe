#include "measure/parts.h"

#include "base/memory.h"

static const struct {
    const char *name;
    unsigned parts;
} keywords[] = {{"pair", 1 << PART_PAIR},
                {"bond", 1 << PART_BOND},
                {"angle", 1 << PART_ANGLE},
                {"dihedral", 1 << PART_DIHEDRAL},
                {"improper", 1 << PART_IMPROPER},
                {"kspace", 1 << PART_KSPACE},
                {"fix", 1 << PART_FIX},
                {"virial", ALL_FORCE_PARTS},
                {"ke", KINETIC_PART}};
enum { STRESS_ONLY_KEYWORDS = 2 }; /* the last ones */

static bool read_parts(Words *words, Simulation *simulation, int keyword_count, unsigned all,
                       unsigned *parts) {
    *parts = words_left(words) > 0 ? 0 : all;
    while (words_left(words) > 0) {
        int row = 0;
        TRY(words_row(words, "keyword", keywords, keyword_count, sizeof *keywords, &row));
        *parts |= keywords[row].parts;
    }
    simulation->measures_splitting |= (*parts >> PART_PAIR & 1) != (*parts >> PART_KSPACE & 1);
    return true;
}

bool parts_read_for_energy(Words *words, Simulation *simulation, unsigned *parts) {
    return read_parts(words, simulation, COUNT_OF(keywords) - STRESS_ONLY_KEYWORDS, ALL_FORCE_PARTS,
                      parts);
}

bool parts_read_for_stress(Words *words, Simulation *simulation, unsigned *parts) {
    return read_parts(words, simulation, COUNT_OF(keywords), ALL_FORCE_PARTS | KINETIC_PART, parts);
}
