/* The pairs that `neigh_modify exclude` takes out of the lists. */
#pragma once

#include "accel/threads.h"
#include "system/atoms.h"

typedef enum {
    EXCLUDE_TYPES,
    EXCLUDE_GROUPS,
    EXCLUDE_WITHIN_MOLECULES,
    EXCLUDE_BETWEEN_MOLECULES
} ExclusionKind;

/* It covers a pair with one atom in the first span and group, and the other in the second. */
typedef struct {
    ExclusionKind kind;
    Span types[2];       /* for EXCLUDE_TYPES */
    GroupMask groups[2]; /* for the other kinds */
} ExclusionRule;

enum { MOST_EXCLUSION_RULES = 100 };

typedef struct {
    int count;
    ExclusionRule at[MOST_EXCLUSION_RULES];
} ExclusionRules;

/* The rules, and what they ask about atoms and ghosts, for a kernel. */
typedef struct {
    const ExclusionRule *rules;
    int rule_count;
    const int *type;
    const GroupMask *groups;
    const int64_t *molecule;
} RulesView;

PHYSICS bool rule_names_atom(const RulesView *view, const ExclusionRule *rule, int end, int atom) {
    if (rule->kind != EXCLUDE_TYPES)
        return (view->groups[atom] & rule->groups[end]) != 0;
    return view->type[atom] >= rule->types[end].first && view->type[atom] < rule->types[end].end;
}

PHYSICS bool rules_name_atom(const RulesView *view, int atom) {
    for (const ExclusionRule *rule = view->rules; rule < view->rules + view->rule_count; rule++)
        if (rule_names_atom(view, rule, 0, atom) || rule_names_atom(view, rule, 1, atom))
            return true;
    return false;
}

PHYSICS bool rule_covers_pair(const RulesView *view, const ExclusionRule *rule, int i, int j) {
    if (!(rule_names_atom(view, rule, 0, i) && rule_names_atom(view, rule, 1, j)) &&
        !(rule_names_atom(view, rule, 0, j) && rule_names_atom(view, rule, 1, i)))
        return false;
    if (rule->kind < EXCLUDE_WITHIN_MOLECULES)
        return true;
    return (view->molecule[i] == view->molecule[j]) == (rule->kind == EXCLUDE_WITHIN_MOLECULES);
}

PHYSICS bool rules_cover_pair(const RulesView *view, int i, int j) {
    for (int k = 0; k < view->rule_count; k++)
        if (rule_covers_pair(view, &view->rules[k], i, j))
            return true;
    return false;
}
