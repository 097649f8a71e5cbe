#include "md/fix.h"

#include "base/memory.h"
#include "md/fix_styles.h"

#include <string.h>

static const struct {
    const char *name;
    FixConstructor *construct;
} styles[] = {
    {"nve", fix_nve_new},        {"nvt", fix_nvt_new},           {"npt", fix_npt_new},
    {"nph", fix_nph_new},        {"langevin", fix_langevin_new}, {"enforce2d", fix_enforce2d_new},
    {"qeq/reaxff", fix_qeq_new}, {"qeq/reax", fix_qeq_new},      {"shake", fix_shake_new},
    {"rattle", fix_rattle_new},
};

double clock_progress(const Clock *clock) {
    int64_t length = clock->last_step - clock->first_step;
    return length > 0 ? (double)(clock->step - clock->first_step) / (double)length : 0;
}

void fix_add_virial(const FixStep *step, Array *virial) {
    comm_sum_array(step->comm, virial);
    tally_add(step->tally, virial, step->side);
}

bool fix_new(const char *id, GroupMask group, Words *words, System *system, Fix **fix) {
    int style = 0;
    TRY(WORDS_ROW(words, "fix style", styles, &style));
    Fix *made = NULL;
    if (!styles[style].construct(words, system, &made) || !words_end(words)) {
        fix_free(made);
        return FAIL_AT("fix %s", styles[style].name);
    }
    fix_identify(made, id, group, styles[style].name);
    *fix = made;
    return true;
}

void fix_identify(Fix *fix, const char *id, GroupMask group, const char *style) {
    fix->style = style;
    fix->id = memory_text(id);
    fix->group = group;
}

void fix_free(Fix *fix) {
    if (!fix)
        return;
    free(fix->id);
    fix->methods->destroy(fix);
}

/* The link that points to the fix with this id, or else the one that ends the list. */
static Fix **find_link(Fix **list, const char *id) {
    while (*list && strcmp((*list)->id, id) != 0)
        list = &(*list)->next;
    return list;
}

bool fix_list_add(Fix **list, Fix *fix) {
    Fix **link = find_link(list, fix->id), *old = *link;
    if (old && strcmp(old->style, fix->style) != 0) {
        error_set("fix '%s' already has the style %s; to make it %s, use 'unfix %s' first", old->id,
                  old->style, fix->style, old->id);
        fix_free(fix);
        return false;
    }
    fix->next = old ? old->next : NULL;
    *link = fix;
    fix_free(old);
    return true;
}

bool fix_list_remove(Fix **list, const char *id) {
    Fix **link = find_link(list, id), *fix = *link;
    if (!fix)
        return FAIL("there is no fix with the ID '%s'", id);
    *link = fix->next;
    fix_free(fix);
    return true;
}
