#include "system/lattice.h"

#include "base/fields.h"
#include "base/memory.h"

#define SQRT_3 1.7320508075688772
#define SQRT_8_THIRDS 1.632993161855452

enum { MOST_STYLE_SITES = 8, LARGEST_MILLER_INDEX = 100000 };

typedef struct {
    const char *name;
    int dimension; /* 0: either */
    int basis_count;
    double basis[MOST_STYLE_SITES][3];
    double b, c; /* the lengths of a2 and a3 */
} LatticeStyle;

/* The order of a basis decides the atoms' IDs, and what `create_atoms ... basis` refers to. */
// clang-format off
static const LatticeStyle styles[] = {
    {"none", .b = 1, .c = 1},
    {"custom", .b = 1, .c = 1},
    {"sc", 3, 1, {{0, 0, 0}}, 1, 1},
    {"bcc", 3, 2, {{0, 0, 0}, {.5, .5, .5}}, 1, 1},
    {"fcc", 3, 4, {{0, 0, 0}, {.5, .5, 0}, {.5, 0, .5}, {0, .5, .5}}, 1, 1},
    {"hcp", 3, 4, {{0, 0, 0}, {.5, .5, 0}, {.5, 5 / 6., .5}, {0, 1 / 3., .5}},
     SQRT_3, SQRT_8_THIRDS},
    {"diamond", 3, 8, {{0, 0, 0}, {0, .5, .5}, {.5, 0, .5}, {.5, .5, 0},
                       {.25, .25, .25}, {.25, .75, .75}, {.75, .25, .75}, {.75, .75, .25}}, 1, 1},
    {"sq", 2, 1, {{0, 0, 0}}, 1, 1},
    {"sq2", 2, 2, {{0, 0, 0}, {.5, .5, 0}}, 1, 1},
    {"hex", 2, 2, {{0, 0, 0}, {.5, .5, 0}}, SQRT_3, 1},
};
// clang-format on
static const LatticeStyle *const style_none = &styles[0], *const style_custom = &styles[1];

/* What the command says. */
typedef struct {
    Lattice lattice; /* with the basis alone */
    vec3 origin, spacing;
    matrix3 orient, edges; /* as rows */
} Description;

const char *const length_unit_names[] = {"lattice", "box", NULL};

static const matrix3 identity = {{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};

void lattice_init(Lattice *lattice) {
    *lattice =
        (Lattice){.spacing = vec3_of(1, 1, 1), .edges = identity, .scale = 1, .rotation = identity};
}

void lattice_release(Lattice *lattice) {
    free(lattice->basis);
}

static void add_site(Lattice *lattice, vec3 site) {
    lattice->basis = memory_resize(lattice->basis, (size_t)lattice->basis_count + 1, sizeof site);
    lattice->basis[lattice->basis_count++] = site;
}

static bool read_fractions(Words *words, const char *what, vec3 *fractions) {
    for (int axis = 0; axis < 3; axis++) {
        TRY(words_non_negative(words, what, &fractions->at[axis]));
        if (fractions->at[axis] >= 1)
            return FAIL("%s must be less than 1, not %g", what, fractions->at[axis]);
    }
    return true;
}

static bool read_origin(Words *words, void *origin) {
    return read_fractions(words, "origin", origin);
}

static bool read_basis(Words *words, void *lattice) {
    vec3 site;
    TRY(read_fractions(words, "basis", &site));
    add_site(lattice, site);
    return true;
}

static bool read_orient(Words *words, void *field) {
    static const char *const axes[] = {"x", "y", "z", NULL};
    matrix3 *orient = field;
    int axis = 0, index = 0;
    TRY(words_choice(words, "orient axis", axes, &axis));
    for (int i = 0; i < 3; i++) {
        TRY(words_int(words, "orient", -LARGEST_MILLER_INDEX, LARGEST_MILLER_INDEX, &index));
        orient->row[axis].at[i] = index;
    }
    return true;
}

enum { KEYWORDS_OF_EVERY_STYLE = 3 };
static const Field keywords[] = {
    {"origin", FIELD_CUSTOM, AT(Description, origin), .parse = read_origin},
    {"orient", FIELD_CUSTOM, AT(Description, orient), .parse = read_orient},
    {"spacing", FIELD_POSITIVE, AT(Description, spacing), .repeat = 3},
    {"a1", FIELD_NUMBER, AT(Description, edges.row[0]), .repeat = 3},
    {"a2", FIELD_NUMBER, AT(Description, edges.row[1]), .repeat = 3},
    {"a3", FIELD_NUMBER, AT(Description, edges.row[2]), .repeat = 3},
    {"basis", FIELD_CUSTOM, AT(Description, lattice), .parse = read_basis},
};

static bool keeps_z_apart(const matrix3 *m) {
    return m->row[0].z == 0 && m->row[1].z == 0 && m->row[2].x == 0 && m->row[2].y == 0;
}

static bool is_flat(const Description *description) {
    for (int b = 0; b < description->lattice.basis_count; b++)
        if (description->lattice.basis[b].z != 0)
            return false;
    return description->origin.z == 0 && keeps_z_apart(&description->orient) &&
           keeps_z_apart(&description->edges);
}

static bool check(const Description *description, int dimension) {
    const vec3 *orient = description->orient.row;
    if (description->lattice.basis_count == 0)
        return FAIL("a custom lattice needs at least one 'basis X Y Z'");
    for (int axis = 0; axis < 3; axis++)
        if (vec3_dot(orient[axis], orient[(axis + 1) % 3]) != 0)
            return FAIL("the orient directions are not orthogonal to each other");
    if (matrix3_determinant(&description->orient) <= 0)
        return FAIL("the orient directions are not right-handed: x cross y must point along z");
    if (!isnormal(matrix3_determinant(&description->edges)))
        return FAIL("a1, a2 and a3 enclose no volume");
    if (dimension == 2 && !is_flat(description))
        return FAIL("in two dimensions, origin, orient, a1, a2 and basis must lie in the xy plane");
    return true;
}

/* In reduced units the command's `scale` is a number density. */
static void place(Description *description, double scale, bool reduced, int dimension) {
    Lattice *lattice = &description->lattice;
    double volume = fabs(matrix3_determinant(&description->edges));
    lattice->scale = reduced ? pow(lattice->basis_count / volume / scale, 1.0 / dimension) : scale;
    lattice->edges = matrix3_transpose(&description->edges);
    for (int axis = 0; axis < 3; axis++) {
        vec3 direction = description->orient.row[axis];
        for (int i = 0; i < 3; i++)
            lattice->rotation.row[axis].at[i] = direction.at[i] / vec3_norm(direction);
    }
    Bounds cell = lattice_cell_bounds(lattice);
    lattice->spacing = description->spacing.x > 0 ? vec3_scale(lattice->scale, description->spacing)
                                                  : vec3_sub(cell.hi, cell.lo);
    for (int axis = 0; axis < 3; axis++)
        lattice->shift.at[axis] = lattice->spacing.at[axis] * description->origin.at[axis];
}

static bool describe(Description *description, Words *words, const Units *units, int dimension) {
    int index = 0;
    double scale = 0;
    TRY(WORDS_ROW(words, "lattice style", styles, &index));
    TRY(words_positive(words, "the lattice's scale", &scale));
    const LatticeStyle *style = &styles[index];
    if (style == style_none) {
        description->lattice.spacing = vec3_of(scale, scale, scale);
        return true;
    }
    if (style->dimension && style->dimension != dimension)
        return FAIL("lattice %s needs 'dimension %d'", style->name, style->dimension);
    description->edges.row[1].y = style->b;
    description->edges.row[2].z = style->c;
    for (const double(*site)[3] = style->basis; site < style->basis + style->basis_count; site++)
        add_site(&description->lattice, vec3_of((*site)[0], (*site)[1], (*site)[2]));
    int keyword_count = style == style_custom ? COUNT_OF(keywords) : KEYWORDS_OF_EVERY_STYLE;
    TRY(fields_read_keywords(words, "keyword for this lattice style", keywords, keyword_count,
                             description));
    TRY(check(description, dimension));
    place(description, scale, units->reduced, dimension);
    return isnormal(lattice_density(&description->lattice, dimension)) ||
           FAIL("a lattice scale of %g is out of range", scale);
}

bool lattice_read(Lattice *lattice, Words *words, const Units *units, int dimension) {
    Description description = {.orient = identity, .edges = identity};
    lattice_init(&description.lattice);
    bool ok = describe(&description, words, units, dimension);
    lattice_release(ok ? lattice : &description.lattice);
    if (ok)
        *lattice = description.lattice;
    return ok;
}

vec3 lattice_from_box(const Lattice *lattice, vec3 position) {
    matrix3 unrotate = matrix3_transpose(&lattice->rotation);
    matrix3 to_cells = matrix3_inverse(&lattice->edges);
    vec3 scaled = matrix3_apply(&unrotate, vec3_sub(position, lattice->shift));
    return matrix3_apply(&to_cells, vec3_scale(1 / lattice->scale, scaled));
}

Bounds lattice_cell_bounds(const Lattice *lattice) {
    Bounds unit = {.hi = vec3_of(1, 1, 1)}, bounds = bounds_empty();
    for (int corner = 0; corner < CORNER_COUNT; corner++)
        bounds_include(&bounds, lattice_to_box(lattice, bounds_corner(unit, corner)));
    return bounds;
}

double lattice_density(const Lattice *lattice, int dimension) {
    double volume = matrix3_determinant(&lattice->edges) * pow(lattice->scale, dimension);
    return lattice->basis_count / fabs(dimension == 3 ? volume : volume / lattice->edges.row[2].z);
}
