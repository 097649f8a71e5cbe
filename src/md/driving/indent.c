/* fix indent: a sphere, a cylinder or a plane that pushes atoms away. */
#include "base/memory.h"
#include "md/driving/forcing.h"
#include "md/driving/indent_kernels.h"
#include "md/driving/styles.h"

enum { CENTRE, RADIUS = CENTRE + 3 };      /* the parameters */
enum { SIDE = INDENTER_PLANE + 1, UNITS }; /* the keywords that are not shapes */

typedef struct {
    Forcing forcing;
    bool has_shape;
    IndenterShape shape;
    ivec3 across; /* see IndentArgs */
    double stiffness;
    int is_hollow, is_above; /* `side in`; a plane's `hi` */
    int unit;
} Indenter;

static bool act(Fix *fix, const FixStep *step) {
    Indenter *indenter = (Indenter *)fix;
    Forcing *forcing = &indenter->forcing;
    bool is_reversed = indenter->shape == INDENTER_PLANE ? indenter->is_above : indenter->is_hollow;
    AtomSet set;
    TRY(forcing_update(forcing, step, &set));
    indent_atom_launch(step->side, step->system->atoms.count,
                       &(IndentArgs){.atoms = atom_set_view(&set),
                                     .exertion = forcing_exertion(forcing, step),
                                     .shape = indenter->shape,
                                     .across = indenter->across,
                                     .centre = parameter_vector(&forcing->parameters.at[CENTRE]),
                                     .radius = forcing->parameters.at[RADIUS].value,
                                     .stiffness = indenter->stiffness,
                                     .outward = is_reversed ? -1 : 1},
                       forcing_sums(forcing, step, SUM_ENERGY));
    return true;
}

static const FixMethods methods = {FORCING_METHODS(act), .scalar = forcing_scalar,
                                   .vector = forcing_vector, .destroy = forcing_destroy};

static bool read_shape(Words *words, Indenter *indenter, IndenterShape shape) {
    static const char *const axes[] = {"x", "y", "z", NULL}, *const ends[] = {"lo", "hi", NULL};
    Parameter *given = indenter->forcing.parameters.at;
    if (indenter->has_shape)
        return FAIL("an indenter has only one shape");
    indenter->has_shape = true;
    indenter->shape = shape;
    int own_axis = -1;
    TRY(shape == INDENTER_SPHERE || words_choice(words, "axis", axes, &own_axis));
    for (int axis = 0; axis < 3; axis++) {
        indenter->across.at[axis] = (axis == own_axis) == (shape == INDENTER_PLANE);
        if (indenter->across.at[axis])
            TRY(parameter_read(words, "a coordinate", 0, &given[CENTRE + axis]));
    }
    return shape == INDENTER_PLANE ? words_choice(words, "side", ends, &indenter->is_above)
                                   : parameter_read(words, "the radius", 0, &given[RADIUS]);
}

static bool read_keyword(Words *words, Indenter *indenter) {
    static const char *const keywords[] = {"sphere", "cylinder", "plane", "side", "units", NULL};
    static const char *const sides[] = {"out", "in", NULL};
    int keyword = 0;
    TRY(words_choice(words, "keyword", keywords, &keyword));
    if (keyword == SIDE)
        return words_choice(words, "side", sides, &indenter->is_hollow);
    if (keyword == UNITS)
        return words_choice(words, "units", length_unit_names, &indenter->unit);
    return read_shape(words, indenter, (IndenterShape)keyword);
}

bool fix_indent_new(Words *words, const FixStep *step, Fix **fix) {
    Indenter *indenter = forcing_new(
        sizeof *indenter, (Fix){.methods = &methods, .vector_size = 3, .has_energy = true}, fix);
    TRY(words_non_negative(words, "K", &indenter->stiffness));
    while (words_left(words) > 0)
        TRY(read_keyword(words, indenter));

    /* This scales only the numbers: a variable is always in box units. */
    Parameter *given = indenter->forcing.parameters.at;
    vec3 scale = length_scales(step->scope, (LengthUnit)indenter->unit);
    for (int axis = 0; axis < 3; axis++)
        given[CENTRE + axis].value *= scale.at[axis];
    given[RADIUS].value *= scale.x;
    return indenter->has_shape || FAIL("name a shape: sphere, cylinder or plane");
}
