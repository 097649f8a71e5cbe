#include "md/deformation.h"

#include "base/fields.h"
#include "base/memory.h"
#include "md/box_control.h"

static bool read_variable(Words *words, const char *what, char **name) {
    const char *word = NULL;
    TRY(words_text(words, what, &word));
    if (!text_is_variable(word))
        return FAIL("%s must be v_name, not '%s'", what, word);
    free(*name);
    *name = memory_text(word + 2);
    return true;
}

static bool read_stretch(Words *words, Stretch *stretch, bool is_tilt) {
    static const char *const names[] = {"final",  "delta",    "vel",   "erate", "trate",
                                        "wiggle", "variable", "scale", "volume"};
    int index = 0;
    TRY(words_row(words, is_tilt ? "style for a tilt" : "style for a length", names,
                  is_tilt ? DEFORM_VARIABLE : COUNT_OF(names), sizeof *names, &index));
    stretch->style = (DeformStyle)(DEFORM_FINAL + index);
    switch (stretch->style) {
    case DEFORM_FINAL:
    case DEFORM_DELTA:
        return (is_tilt || words_number(words, "the low face", &stretch->low)) &&
               words_number(words, is_tilt ? "the tilt" : "the high face", &stretch->high);
    case DEFORM_WIGGLE:
        return words_number(words, "the amplitude", &stretch->amount) &&
               words_positive(words, "the period", &stretch->period);
    case DEFORM_VARIABLE:
        return read_variable(words, "the change", &stretch->variables[0]) &&
               read_variable(words, "the rate", &stretch->variables[1]);
    case DEFORM_SCALE:
        return words_positive(words, "the factor", &stretch->amount);
    case DEFORM_VOLUME:
        return true;
    default:
        return words_number(words, "the rate", &stretch->amount);
    }
}

static bool read_length(Words *words, void *stretch) {
    return read_stretch(words, stretch, false);
}

static bool read_tilt(Words *words, void *stretch) {
    return read_stretch(words, stretch, true);
}

static void scale_distances(Stretch *stretch, double unit) {
    stretch->low *= unit;
    stretch->high *= unit;
    if (stretch->style == DEFORM_VEL || stretch->style == DEFORM_WIGGLE)
        stretch->amount *= unit;
}

/* How many lengths keep the volume, or how many are changed otherwise. */
static int count_lengths(const Deformation *deformation, bool keeping_volume) {
    int count = 0;
    for (int axis = 0; axis < 3; axis++) {
        DeformStyle style = deformation->stretches[axis].style;
        count += style != DEFORM_NONE && (style == DEFORM_VOLUME) == keeping_volume;
    }
    return count;
}

typedef struct {
    Deformation deformation;
    LengthUnit units;
} Keywords;

#define STRETCH(component) AT(Keywords, deformation.stretches[component])

bool deformation_read(Deformation *deformation, Words *words, vec3 lattice_spacing) {
    static const char *const remaps[] = {"x", "v", "none", NULL};
    static const Field fields[] = {
        {"x", FIELD_CUSTOM, STRETCH(XX), .parse = read_length},
        {"y", FIELD_CUSTOM, STRETCH(YY), .parse = read_length},
        {"z", FIELD_CUSTOM, STRETCH(ZZ), .parse = read_length},
        {"xy", FIELD_CUSTOM, STRETCH(XY), .parse = read_tilt},
        {"xz", FIELD_CUSTOM, STRETCH(XZ), .parse = read_tilt},
        {"yz", FIELD_CUSTOM, STRETCH(YZ), .parse = read_tilt},
        {"remap", FIELD_CHOICE, AT(Keywords, deformation.remap), .choices = remaps},
        {"flip", FIELD_FLAG, AT(Keywords, deformation.flips)},
        {"units", FIELD_CHOICE, AT(Keywords, units), .choices = length_unit_names}};
    Keywords keywords = {.deformation.flips = true};
    bool ok = fields_read_keywords(words, "keyword", fields, COUNT_OF(fields), &keywords);
    *deformation = keywords.deformation;
    TRY(ok);
    for (int k = 0; k < TENSOR_SIZE && keywords.units == LATTICE_UNITS; k++)
        scale_distances(&deformation->stretches[k], lattice_spacing.at[cell_component_axis(k)]);
    return count_lengths(deformation, true) == 0 || count_lengths(deformation, false) > 0 ||
           FAIL("'volume' needs another length that is changed");
}

void deformation_release(Deformation *deformation) {
    for (int k = 0; k < TENSOR_SIZE; k++) {
        free(deformation->stretches[k].variables[0]);
        free(deformation->stretches[k].variables[1]);
    }
}

bool deformation_check(const Deformation *deformation, const Box *box) {
    for (int k = 0; k < TENSOR_SIZE; k++) {
        const char *name = cell_component_names[k];
        int edge = cell_component_edges[k];
        if (deformation->stretches[k].style == DEFORM_NONE)
            continue;
        if (k >= XY && !box->triclinic)
            return FAIL("%s cannot change, as the box is not triclinic; use 'change_box all "
                        "triclinic'",
                        name);
        if (box->boundary[edge][0] >= BOUNDARY_SHRINK || box->boundary[edge][1] >= BOUNDARY_SHRINK)
            return FAIL("%s cannot change, as the box is shrink-wrapped in %s", name,
                        cell_component_names[edge]);
        if (k > XY && box->dimension == 2)
            return FAIL("'%s' cannot be used in two dimensions", name);
    }
    return true;
}

/* Of one component since the start: how much it has grown, and how far its low end has moved. */
typedef struct {
    double growth, shift;
} Change;

static Change about_the_middle(double growth) {
    return (Change){growth, -growth / 2};
}

/* For a style that is linear in time: the change at the end. */
static Change whole_change(const Stretch *stretch, int component, const DeformMoment *moment) {
    const Box *start = moment->start;
    double size = cell_matrix(start).at[component],
           low = component < XY ? start->lo.at[component] : 0;
    double strained = box_lengths(start).at[cell_component_edges[component]];
    switch (stretch->style) {
    case DEFORM_FINAL:
        return (Change){stretch->high - stretch->low - size, stretch->low - low};
    case DEFORM_DELTA:
        return (Change){stretch->high - stretch->low, stretch->low};
    case DEFORM_SCALE:
        return about_the_middle((stretch->amount - 1) * size);
    case DEFORM_VEL:
        return about_the_middle(stretch->amount * moment->duration);
    case DEFORM_ERATE:
        return about_the_middle(stretch->amount * strained * moment->duration);
    default:
        return (Change){0};
    }
}

/* For the styles that are not: the growth, and its rate. */
static bool curved_growth(const Stretch *stretch, int component, const DeformMoment *moment,
                          double *growth, double *rate) {
    const VariableSource *variables = moment->variables;
    if (stretch->style == DEFORM_VARIABLE)
        return variables->evaluate(variables->context, stretch->variables[0], growth) &&
               variables->evaluate(variables->context, stretch->variables[1], rate);
    if (stretch->style == DEFORM_TRATE) {
        *growth = cell_matrix(moment->start).at[component] * expm1(stretch->amount * moment->time);
        *rate = cell_matrix(moment->present).at[component] * stretch->amount;
        return true;
    }
    double frequency = 2 * M_PI / stretch->period;
    *growth = stretch->amount * sin(frequency * moment->time);
    *rate = stretch->amount * frequency * cos(frequency * moment->time);
    return true;
}

static bool change_at(const Stretch *stretch, int component, const DeformMoment *moment,
                      Change *change, Change *rate) {
    if (stretch->style >= DEFORM_TRATE && stretch->style <= DEFORM_VARIABLE) {
        double growth = 0, growth_rate = 0;
        TRY(!moment->variables || curved_growth(stretch, component, moment, &growth, &growth_rate));
        *change = about_the_middle(growth);
        *rate = about_the_middle(growth_rate);
        return true;
    }
    Change whole = whole_change(stretch, component, moment);
    double pace = moment->duration > 0 ? 1 / moment->duration : 0;
    *rate = (Change){whole.growth * pace, whole.shift * pace};
    *change = (Change){rate->growth * moment->time, rate->shift * moment->time};
    return true;
}

/* The lengths that keep the volume all change by one factor. */
static void keep_volume(const Deformation *deformation, vec3 start_length, Change *changes,
                        Change *rates) {
    double swelling = 1, swelling_rate = 0; /* of the others; the rate is relative */
    for (int axis = 0; axis < 3; axis++) {
        double length = start_length.at[axis] + changes[axis].growth;
        swelling *= length / start_length.at[axis];
        swelling_rate += rates[axis].growth / length;
    }
    for (int axis = 0; axis < 3 && swelling > 0; axis++)
        if (deformation->stretches[axis].style == DEFORM_VOLUME) {
            double exponent = -1.0 / count_lengths(deformation, true);
            double length = start_length.at[axis] * pow(swelling, exponent);
            changes[axis] = about_the_middle(length - start_length.at[axis]);
            rates[axis] = about_the_middle(length * exponent * swelling_rate);
        }
}

bool deformation_at(const Deformation *deformation, const DeformMoment *moment, BoxShape *shape,
                    Flow *flow) {
    Change changes[TENSOR_SIZE], rates[TENSOR_SIZE];
    for (int k = 0; k < TENSOR_SIZE; k++)
        TRY(change_at(&deformation->stretches[k], k, moment, &changes[k], &rates[k]));
    if (moment->variables)
        keep_volume(deformation, box_lengths(moment->start), changes, rates);
    for (int k = 0; k < TENSOR_SIZE; k++) {
        double size = cell_matrix(moment->start).at[k] + changes[k].growth;
        if (!isfinite(size) || !isfinite(rates[k].growth) || (k < XY && size <= 0))
            return FAIL("the box's %s%s would become %g", k < XY ? "length in " : "tilt ",
                        cell_component_names[k], size);
        shape->is_set[k] = deformation->stretches[k].style != DEFORM_NONE;
        shape->size.at[k] = size;
        flow->rate.at[k] = rates[k].growth;
    }
    for (int axis = 0; axis < 3; axis++) {
        shape->lo.at[axis] = moment->start->lo.at[axis] + changes[axis].shift;
        flow->corner_velocity.at[axis] = rates[axis].shift;
    }
    return true;
}
