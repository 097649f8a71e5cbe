#include "md/fix.h"

#include "base/memory.h"

#include <string.h>

double clock_progress(const Clock *clock) {
    int64_t length = clock->ramp_stop - clock->ramp_start;
    return length > 0 ? (double)(clock->step - clock->ramp_start) / (double)length : 0;
}

void fix_add_virial(const FixStep *step, Array *virial) {
    comm_sum_array(step->comm, virial);
    tally_add_part(step->tally, virial, PART_FIX, step->side);
}

static void fix_free(Fix *fix) {
    if (!fix)
        return;
    free(fix->id);
    fix->methods->destroy(fix);
}

bool fix_new(const FixStyle *style, const char *id, GroupMask group, Words *words,
             const FixStep *step, Fix **fix) {
    Fix *made = NULL;
    if (!style->construct(words, step, &made) || !words_end(words)) {
        fix_free(made);
        return FAIL_AT("fix %s", style->name);
    }
    made->style = style->name;
    made->id = memory_text(id);
    made->group = group;
    *fix = made;
    return true;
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
    Fix *fix = NULL;
    TRY(fix_list_find(*list, id, &fix));
    *find_link(list, id) = fix->next;
    fix_free(fix);
    return true;
}

bool fix_list_find(Fix *list, const char *id, Fix **fix) {
    *fix = *find_link(&list, id);
    return *fix || FAIL("there is no fix with the ID '%s'", id);
}
