/* The names of the groups. Which atoms are in a group is in Atoms.groups. */
#pragma once

#include "system/atoms.h"

typedef struct Groups {
    char *names[MOST_GROUPS]; /* by bit; NULL where a bit is free */
} Groups;

/* Begins with the group `all`. */
void groups_init(Groups *groups);
void groups_release(Groups *groups);

/* 0 if there is no such group. */
GroupMask groups_find(const Groups *groups, const char *name);
/* Fails if there is none. */
bool groups_require(const Groups *groups, const char *name, GroupMask *group);
/* Frees the group's bit, which the caller clears in the atoms. */
void groups_remove(Groups *groups, GroupMask group);
/* Finds a group, or makes it. */
bool groups_define(Groups *groups, const char *name, GroupMask *group);
