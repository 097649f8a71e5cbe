#include "kspace/settings.h"

#include "base/fields.h"
#include "base/memory.h"

#include <limits.h>

enum { DEFAULT_ORDER = 5 };

static const char *const style_names[] = {"pppm", "pppm/cg", "pppm/tip4p", "ewald", "none", NULL};
static const char *const diff_names[] = {"ik", "ad", NULL};

static bool read_style(Kspace *kspace, Words *words) {
    int style = 0;
    TRY(words_choice(words, "kspace style", style_names, &style));
    kspace->style = (KspaceStyle)style;
    if (style != KSPACE_NONE)
        TRY(words_positive(words, "kspace accuracy", &kspace->accuracy));
    if (kspace->accuracy >= 1)
        return FAIL("the kspace accuracy %g is not below 1; it is relative, as in 1e-5",
                    kspace->accuracy);
    /* pppm/cg may skip charges below `smallq` to save time. Here every charge counts. */
    double smallq = 0;
    if (style == KSPACE_PPPM_CG && words_left(words) > 0)
        TRY(words_non_negative(words, "smallq", &smallq));
    return words_end(words);
}

bool kspace_set_style(Kspace **kspace, Words *words) {
    Kspace settings = {.order = DEFAULT_ORDER,
                       .slab.stretch = 1,
                       .warned_of_precision = *kspace && (*kspace)->warned_of_precision};
    TRY(read_style(&settings, words));
    kspace_free(*kspace);
    *kspace = NULL;
    if (settings.style != KSPACE_NONE) {
        *kspace = NEW(Kspace);
        **kspace = settings;
    }
    return true;
}

const char *kspace_style_name(const Kspace *kspace) {
    return style_names[kspace ? kspace->style : KSPACE_NONE];
}

bool kspace_is_for_tip4p(const Kspace *kspace) {
    return kspace->style == KSPACE_PPPM_TIP4P;
}

static bool read_order(Words *words, void *order) {
    return words_int(words, "order", LOWEST_ORDER, HIGHEST_ORDER, order);
}

static bool read_sizes(Words *words, const char *what, int least, ivec3 *sizes) {
    ivec3 n;
    for (int axis = 0; axis < 3; axis++)
        TRY(words_int(words, what, 0, INT_MAX, &n.at[axis]));
    if ((n.x || n.y || n.z) && (n.x < least || n.y < least || n.z < least))
        return FAIL("%s %d %d %d: each must be at least %d, or all 0 to have them chosen", what,
                    n.x, n.y, n.z, least);
    *sizes = n;
    return true;
}

static bool read_mesh(Words *words, void *mesh) {
    return read_sizes(words, "mesh", 2, mesh);
}

static bool read_kmax(Words *words, void *kmax) {
    return read_sizes(words, "kmax/ewald", 1, kmax);
}

static bool read_slab(Words *words, void *field) {
    Slab slab = {.on = true, .stretch = 1, .no_z_force = words_accept(words, "nozforce")};
    if (!slab.no_z_force) {
        TRY(words_number(words, "slab volume factor", &slab.stretch));
        if (slab.stretch <= 1)
            return FAIL("the slab volume factor %g is not above 1; 3.0 is usual", slab.stretch);
    }
    *(Slab *)field = slab;
    return true;
}

/* duomd never lowers the order. */
static bool skip_least_order(Words *words, void *unused) {
    (void)unused;
    int order = 0;
    return read_order(words, &order);
}

static const Field keywords[] = {
    {"diff", FIELD_CHOICE, AT(Kspace, diff), .choices = diff_names},
    {"force", FIELD_NUMBER, AT(Kspace, force_accuracy)},
    {"gewald", FIELD_NON_NEGATIVE, AT(Kspace, g_ewald)},
    {"kmax/ewald", FIELD_CUSTOM, AT(Kspace, kmax), .parse = read_kmax},
    {"mesh", FIELD_CUSTOM, AT(Kspace, mesh), .parse = read_mesh},
    {"order", FIELD_CUSTOM, AT(Kspace, order), .parse = read_order},
    {"slab", FIELD_CUSTOM, AT(Kspace, slab), .parse = read_slab},
    {"compute", FIELD_CUSTOM, AT(Kspace, is_off), .parse = field_read_opposite},
    {"collective", FIELD_CUSTOM, .parse = field_skip_flag},
    {"cutoff/adjust", FIELD_CUSTOM, .parse = field_skip_flag},
    {"fftbench", FIELD_CUSTOM, .parse = field_skip_flag},
    {"minorder", FIELD_CUSTOM, .parse = skip_least_order},
    {"overlap", FIELD_CUSTOM, .parse = field_skip_flag},
    {"pressure/scalar", FIELD_CUSTOM, .parse = field_skip_flag},
};

bool kspace_modify(Kspace *kspace, Words *words) {
    if (!kspace)
        return FAIL("there is no kspace style to modify; put 'kspace_style' first");
    return fields_read_keywords(words, "kspace_modify keyword", keywords, COUNT_OF(keywords),
                                kspace);
}

void kspace_free(Kspace *kspace) {
    free(kspace);
}
