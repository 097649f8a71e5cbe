#include "system/groups.h"

#include "base/memory.h"

#include <string.h>

void groups_init(Groups *groups) {
    *groups = (Groups){.names = {memory_text("all")}};
}

void groups_release(Groups *groups) {
    for (int bit = 0; bit < MOST_GROUPS; bit++)
        free(groups->names[bit]);
}

GroupMask groups_find(const Groups *groups, const char *name) {
    for (int bit = 0; bit < MOST_GROUPS; bit++)
        if (groups->names[bit] && strcmp(groups->names[bit], name) == 0)
            return (GroupMask)1 << bit;
    return 0;
}

bool groups_require(const Groups *groups, const char *name, GroupMask *group) {
    *group = groups_find(groups, name);
    return *group || FAIL("there is no group '%s'", name);
}

void groups_remove(Groups *groups, GroupMask group) {
    int bit = __builtin_ctz(group);
    free(groups->names[bit]);
    groups->names[bit] = NULL;
}

bool groups_define(Groups *groups, const char *name, GroupMask *group) {
    *group = groups_find(groups, name);
    for (int bit = 0; bit < MOST_GROUPS && !*group; bit++)
        if (!groups->names[bit]) {
            groups->names[bit] = memory_text(name);
            *group = (GroupMask)1 << bit;
        }
    return *group || FAIL("there can be at most %d groups, counting 'all'", MOST_GROUPS);
}
