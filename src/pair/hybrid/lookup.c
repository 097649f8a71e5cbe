/* Finding a style by its name, be it the script's own or a sub-style of a hybrid. */
#include "pair/hybrid/hybrid.h"

const Pair *pair_find(const Pair *pair, const char *name) {
    for (int m = 0; m < hybrid_member_count(pair); m++)
        if (pair_has_style(((const Hybrid *)pair)->members[m], name))
            return ((const Hybrid *)pair)->members[m];
    return pair_has_style(pair, name) ? pair : NULL;
}

bool pair_watch(Pair *pair, Words *words, const Pair **watched, int *slot) {
    if (hybrid_member_count(pair) > 0 && !pair_has_style(pair, words_peek(words))) {
        Hybrid *hybrid = (Hybrid *)pair;
        int member = 0;
        TRY(hybrid_read_member(hybrid, words, &member));
        hybrid->members[member]->is_watched = true;
        *watched = hybrid->members[member];
        *slot = sub_style_slot(member);
        return true;
    }
    const char *name = NULL;
    TRY(words_text(words, "the pair style", &name));
    *watched = pair;
    *slot = ENERGY_VDW;
    return pair_is_watched(pair, name, *slot);
}

bool pair_is_watched(const Pair *pair, const char *name, int slot) {
    for (int m = 0; m < hybrid_member_count(pair); m++) {
        const Pair *member = ((const Hybrid *)pair)->members[m];
        if (slot == sub_style_slot(m) && member->is_watched && pair_has_style(member, name))
            return true;
    }
    if (slot != ENERGY_VDW)
        return FAIL(
            "the pair style has changed since %s was its sub-style; define the compute again",
            name);
    return pair_has_style(pair, name) ||
           FAIL("the pair style is %s, not %s", pair ? pair_style_name(pair) : "none", name);
}
