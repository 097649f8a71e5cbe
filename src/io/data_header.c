#include "io/data_header.h"

#include "base/memory.h"
#include "system/atom_style.h"
#include "system/patterns.h"

#include <inttypes.h>

typedef enum {
    COUNT,
    TYPE_COUNT,
    BOUNDS,
    TILTS,
    ABSENT,
    SPARE_ROOM,
    EDGE,
    ORIGIN,
    RIGID_BODY, /* this and the next are for molecules alone */
    FRAGMENTS
} Meaning;

/* A header's row is `value_count` numbers and then a phrase. */
typedef struct {
    const char *phrase;
    int value_count;
    Meaning meaning;
    int which; /* an axis, or a kind of type */
} HeaderRow;

static const HeaderRow header_rows[] = {
    {"atoms", 1, COUNT, ATOM_TYPES},
    {"atom types", 1, TYPE_COUNT, ATOM_TYPES},
    {"xlo xhi", 2, BOUNDS, 0},
    {"ylo yhi", 2, BOUNDS, 1},
    {"zlo zhi", 2, BOUNDS, 2},
    {"xy xz yz", 3, TILTS, 0},
    {"bonds", 1, COUNT, BONDS},
    {"angles", 1, COUNT, ANGLES},
    {"dihedrals", 1, COUNT, DIHEDRALS},
    {"impropers", 1, COUNT, IMPROPERS},
    {"bond types", 1, TYPE_COUNT, BONDS},
    {"angle types", 1, TYPE_COUNT, ANGLES},
    {"dihedral types", 1, TYPE_COUNT, DIHEDRALS},
    {"improper types", 1, TYPE_COUNT, IMPROPERS},
    {"ellipsoids", 1, ABSENT, 0},
    {"lines", 1, ABSENT, 0},
    {"triangles", 1, ABSENT, 0},
    {"bodies", 1, ABSENT, 0},
    {"extra bond per atom", 1, SPARE_ROOM, 0},
    {"extra angle per atom", 1, SPARE_ROOM, 0},
    {"extra dihedral per atom", 1, SPARE_ROOM, 0},
    {"extra improper per atom", 1, SPARE_ROOM, 0},
    {"extra special per atom", 1, SPARE_ROOM, 0},
    {"avec", 3, EDGE, 0},
    {"bvec", 3, EDGE, 1},
    {"cvec", 3, EDGE, 2},
    {"abc origin", 3, ORIGIN, 0},
    {"mass", 1, RIGID_BODY, 0},
    {"com", 3, RIGID_BODY, 0},
    {"inertia", 6, RIGID_BODY, 0},
    {"fragments", 1, FRAGMENTS, 0},
};

static const HeaderRow *find_row(const DataRows *rows, bool of_molecule) {
    for (const HeaderRow *row = header_rows; row < header_rows + COUNT_OF(header_rows); row++)
        if (data_rows_match(rows, row->value_count, row->phrase))
            return row->meaning == COUNT || (row->meaning >= RIGID_BODY) == of_molecule ? row
                                                                                        : NULL;
    return NULL;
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

/* What the file leaves out is that of a unit cube. */
static bool read_edge_or_origin(DataHeader *header, const HeaderRow *row, Words *words) {
    if (!header->has_edges) {
        header->edges = (matrix3){{vec3_of(1, 0, 0), vec3_of(0, 1, 0), vec3_of(0, 0, 1)}};
        header->origin = vec3_of(0, 0, header->box.dimension == 2 ? -0.5 : 0);
        header->has_edges = true;
    }
    vec3 *vector = row->meaning == EDGE ? &header->edges.row[row->which] : &header->origin;
    for (int axis = 0; axis < 3; axis++)
        TRY(words_number(words, row->phrase, &vector->at[axis]));
    return true;
}

static vec3 direction_of(vec3 v) {
    return vec3_scale(1 / sqrt(vec3_dot(v, v)), v);
}

bool data_header_align_box(DataHeader *header, matrix3 *turn) {
    Box *box = &header->box;
    const vec3 *edge = header->edges.row;
    if (header->has_bounds)
        return FAIL("the header gives the box both by its bounds and by its edges; drop one");
    bool is_flat = edge[0].z == 0 && edge[1].z == 0 && edge[2].x == 0 && edge[2].y == 0 &&
                   edge[2].z == 1 && header->origin.z == -0.5;
    if (box->dimension == 2 && !is_flat)
        return FAIL("in two dimensions avec and bvec must have a z of 0, cvec must be 0 0 1, and "
                    "the origin must have a z of -0.5");
    vec3 x = direction_of(edge[0]), z = direction_of(vec3_cross(edge[0], edge[1]));
    *turn = (matrix3){{x, vec3_cross(z, x), z}};
    vec3 a = matrix3_apply(turn, edge[0]), b = matrix3_apply(turn, edge[1]);
    vec3 c = matrix3_apply(turn, edge[2]);
    box->lo = header->origin;
    box->hi = vec3_add(box->lo, vec3_of(a.x, b.y, c.z));
    box->xy = b.x;
    box->xz = c.x;
    box->yz = c.y;
    box->triclinic = true;
    vec3 length = box_lengths(box);
    return (length.x > 0 && length.y > 0 && length.z > 0 &&
            isfinite(box_volume(box) + b.x + c.x + c.y)) ||
           FAIL("avec, bvec and cvec must span a volume, and be right-handed");
}

/* Every rank keeps all of a molecule file. */
static bool read_count(DataHeader *header, int kind, Words *words, const System *system,
                       int rank_count) {
    int64_t *count = &header->count[kind];
    int64_t readers = header->of_molecule ? 1 : rank_count;
    if (kind == ATOM_TYPES)
        return words_int64(words, "the number of atoms", 0, MOST_ATOMS_PER_RANK * readers, count);
    TRY(words_int64(words, "the number", 0, MOST_LISTED_TERMS * readers, count));
    return *count == 0 || header->of_molecule || atom_style_check_allows(system, kind) ||
           FAIL("the file has %" PRId64 " %ss, but %s", *count, kind_names[kind], error_message());
}

bool data_header_read_row(DataHeader *header, DataRows *rows, const System *system,
                          int rank_count) {
    const HeaderRow *row = find_row(rows, header->of_molecule);
    Words *words = &rows->words;
    int64_t count = 0;
    if (!row)
        return FAIL(
            "'%s' is neither a header line, such as '8 atoms' or '%s', nor a section's name",
            data_rows_quote(rows), header->of_molecule ? "7 bonds" : "0 10 xlo xhi");
    header->has_bounds |= row->meaning == BOUNDS || row->meaning == TILTS;
    switch (row->meaning) {
    case COUNT:
        return read_count(header, row->which, words, system, rank_count);
    case TYPE_COUNT:
        return words_int64(words, "the number of types", 0,
                           row->which == ATOM_TYPES ? MOST_ATOM_TYPES : MOST_TERM_TYPES,
                           &header->type_count[row->which]);
    case BOUNDS:
        return read_bounds(&header->box, row->which, words);
    case TILTS:
        return read_tilts(&header->box, words);
    case EDGE:
    case ORIGIN:
        return read_edge_or_origin(header, row, words);
    case RIGID_BODY: /* placing a molecule makes no use of it */
        return true;
    case FRAGMENTS:
        return words_int64(words, "the number of fragments", 0, INT32_MAX, &header->fragment_count);
    default:
        TRY(words_int64(words, row->phrase, 0, INT64_MAX, &count));
        return count == 0 || row->meaning == SPARE_ROOM ||
               FAIL("the file has %" PRId64 " %s, but duomd's atom styles have none", count,
                    row->phrase);
    }
}
