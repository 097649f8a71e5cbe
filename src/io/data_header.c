#include "io/data_header.h"

#include "base/memory.h"
#include "system/atoms.h"

#include <inttypes.h>

typedef enum { ATOM_COUNT, TYPE_COUNT, BOUNDS, TILTS, ABSENT, SPARE_ROOM, GENERAL_BOX } Meaning;

/* A header's row is `value_count` numbers and then a phrase. */
typedef struct {
    const char *phrase;
    int value_count;
    Meaning meaning;
    int axis;
} HeaderRow;

static const HeaderRow header_rows[] = {
    {"atoms", 1, ATOM_COUNT, 0},
    {"atom types", 1, TYPE_COUNT, 0},
    {"xlo xhi", 2, BOUNDS, 0},
    {"ylo yhi", 2, BOUNDS, 1},
    {"zlo zhi", 2, BOUNDS, 2},
    {"xy xz yz", 3, TILTS, 0},
    {"bonds", 1, ABSENT, 0},
    {"angles", 1, ABSENT, 0},
    {"dihedrals", 1, ABSENT, 0},
    {"impropers", 1, ABSENT, 0},
    {"bond types", 1, ABSENT, 0},
    {"angle types", 1, ABSENT, 0},
    {"dihedral types", 1, ABSENT, 0},
    {"improper types", 1, ABSENT, 0},
    {"ellipsoids", 1, ABSENT, 0},
    {"lines", 1, ABSENT, 0},
    {"triangles", 1, ABSENT, 0},
    {"bodies", 1, ABSENT, 0},
    {"extra bond per atom", 1, SPARE_ROOM, 0},
    {"extra angle per atom", 1, SPARE_ROOM, 0},
    {"extra dihedral per atom", 1, SPARE_ROOM, 0},
    {"extra improper per atom", 1, SPARE_ROOM, 0},
    {"extra special per atom", 1, SPARE_ROOM, 0},
    {"avec", 3, GENERAL_BOX, 0},
    {"bvec", 3, GENERAL_BOX, 0},
    {"cvec", 3, GENERAL_BOX, 0},
    {"abc origin", 3, GENERAL_BOX, 0},
};

static const HeaderRow *find_row(const DataRows *rows) {
    for (const HeaderRow *row = header_rows; row < header_rows + COUNT_OF(header_rows); row++)
        if (data_rows_match(rows, row->value_count, row->phrase))
            return row;
    return NULL;
}

bool data_header_has_row(const DataRows *rows) {
    return data_rows_is_numeric(rows) && find_row(rows);
}

static bool read_bounds(Box *box, int axis, Words *words) {
    double *lo = &box->lo.at[axis], *hi = &box->hi.at[axis];
    TRY(words_number(words, "the lower bound", lo));
    TRY(words_number(words, "the upper bound", hi));
    if (!(*lo < *hi && isfinite(*hi - *lo)))
        return FAIL("the box must have %clo < %chi, not %g and %g", 'x' + axis, 'x' + axis, *lo,
                    *hi);
    return axis < box->dimension || (*lo < 0 && *hi > 0) ||
           FAIL("in two dimensions the box must have zlo < 0 < zhi");
}

static bool read_tilts(Box *box, Words *words) {
    TRY(words_number(words, "xy", &box->xy));
    TRY(words_number(words, "xz", &box->xz));
    TRY(words_number(words, "yz", &box->yz));
    box->triclinic = true;
    return box->dimension == 3 || (box->xz == 0 && box->yz == 0) ||
           FAIL("in two dimensions xz and yz must be 0");
}

bool data_header_read_row(DataHeader *header, DataRows *rows, int rank_count) {
    const HeaderRow *row = find_row(rows);
    Words *words = &rows->words;
    int64_t count = 0;
    if (!row)
        return FAIL("'%s' is neither a header line, such as '8 atoms' or '0 10 xlo xhi', nor a "
                    "section's name",
                    data_rows_quote(rows));
    switch (row->meaning) {
    case ATOM_COUNT:
        return words_int64(words, "the number of atoms", 0,
                           (int64_t)MOST_ATOMS_PER_RANK * rank_count, &header->atom_count);
    case TYPE_COUNT:
        return words_int(words, "the number of types", 0, MOST_ATOM_TYPES, &header->type_count);
    case BOUNDS:
        return read_bounds(&header->box, row->axis, words);
    case TILTS:
        return read_tilts(&header->box, words);
    case GENERAL_BOX:
        return FAIL("duomd does not read '%s'; give the box by its bounds and 'xy xz yz'",
                    row->phrase);
    default:
        TRY(words_int64(words, row->phrase, 0, INT64_MAX, &count));
        return count == 0 || row->meaning == SPARE_ROOM ||
               FAIL("the file has %" PRId64 " %s, but the atom styles atomic and charge have none",
                    count, row->phrase);
    }
}
