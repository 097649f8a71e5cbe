/* The thermo keywords: the global quantities that thermo tables and formulas can name. */
#pragma once

#include "measure/gauge.h"
#include "measure/value_kind.h"

typedef struct {
    const char *name, *title;
    ValueKind kind;
    /* The rest is private. */
    int traits;
    double (*measure)(Gauge *gauge, int which);
    int which;
} Keyword;

/* NULL if there is none. */
const Keyword *keyword_find(const char *name);
bool keyword_read(Words *words, const Keyword **keyword);

Demand keyword_demand(const Keyword *keyword);
/* Whether both are made from the energy, the temperature or the pressure tensor. */
bool keywords_are_akin(const Keyword *one, const Keyword *other);
/* Fails, on all ranks, if the quantity is not current. Collective. */
bool keyword_value(const Keyword *keyword, Gauge *gauge, double *value);
