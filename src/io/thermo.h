/* The thermo table: its columns, its settings, and the observer that prints it. */
#pragma once

#include "measure/gauge.h"

typedef struct Thermo Thermo;

/* In the style `one`. The gauge outlives it. */
Thermo *thermo_new(Gauge *gauge);
void thermo_free(Thermo *thermo);

/* These take the words of `thermo`, `thermo_style` and `thermo_modify`. */
bool thermo_set_interval(Thermo *thermo, Words *words);
bool thermo_set_style(Thermo *thermo, Words *words);
bool thermo_modify(Thermo *thermo, Words *words);

/* Whether extensive quantities are to be divided by the number of atoms. */
bool thermo_is_per_atom(const Thermo *thermo);
/* Whether a column is akin to the keyword of this name, as etotal is to pe and to temp. */
bool thermo_measures(const Thermo *thermo, const char *name);
Observer *thermo_observer(Thermo *thermo);
void thermo_carry(Thermo *thermo, Carrier *carrier);
