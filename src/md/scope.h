/* What a script has given names to, for the fixes and computes that refer to it. All is borrowed.
 * A name may be deleted or defined anew between runs, so each run looks it up again. */
#pragma once

#include "system/groups.h"
#include "system/lattice.h"
#include "system/region.h"
#include "system/variable_source.h"

struct Gauge;
struct Manometer;
struct Thermometer;

/* The computes of temperatures and pressures, for the modules below measure/. */
typedef struct {
    bool (*thermometer)(struct Gauge *gauge, const char *id, struct Thermometer **thermometer);
    bool (*manometer)(struct Gauge *gauge, const char *id, struct Manometer **manometer);
    /* `argument` is the one word after the style, or NULL. */
    bool (*add)(struct Gauge *gauge, const char *id, GroupMask group, const char *style,
                const char *argument);
    void (*remove)(struct Gauge *gauge, const char *id); /* if it is still there */
} ComputeSource;

typedef struct {
    VariableSource variables;
    ComputeSource computes;
    struct Fix *const *fixes; /* the head of their list */
    const Groups *groups;
    Region *const *regions; /* the head of their list */
    const Lattice *lattice;
    const double *deadline; /* of `timer timeout`, by wall_seconds(); 0 for none */
    /* For the fixes of the folders that know these. */
    struct Gauge *gauge;
    struct Script *script;
} Scope;

/* These fail unless `id` names a compute of that kind. */
static inline bool scope_thermometer(const Scope *scope, const char *id,
                                     struct Thermometer **thermometer) {
    return scope->computes.thermometer(scope->gauge, id, thermometer);
}

static inline bool scope_manometer(const Scope *scope, const char *id,
                                   struct Manometer **manometer) {
    return scope->computes.manometer(scope->gauge, id, manometer);
}
