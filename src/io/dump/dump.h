/* Dumps: observers that write snapshots of a group. The run only gathers a frame; a thread of rank
 * 0 sorts, formats and writes it meanwhile. What can fail here is collective. */
#pragma once

#include "io/thermo.h"

typedef struct Dumps Dumps;

/* What a dump is of. The gauge and the table outlive it; the table may be NULL. */
typedef struct {
    Gauge *gauge;
    Thermo *thermo;
    GroupMask group;
} DumpSubject;

Dumps *dumps_new(void);
/* Completes their files. */
void dumps_free(Dumps *dumps);

/* Takes the words of `dump` from the style's name on. */
bool dumps_add(Dumps *dumps, const char *id, DumpSubject subject, Words *words);
/* Take the words of `dump_modify` and `undump`. */
bool dumps_modify(Dumps *dumps, Words *words);
bool dumps_remove(Dumps *dumps, Words *words);
/* Takes the words of `write_dump` from the style's name on. */
bool dumps_write_once(Dumps *dumps, DumpSubject subject, Words *words);

bool dumps_has(const Dumps *dumps, const char *id);
/* The ID of a dump of this group, or NULL. */
const char *dumps_using_group(const Dumps *dumps, GroupMask group);

int dumps_count(const Dumps *dumps);
Observer *dumps_observer(Dumps *dumps, int index);
/* Completes the files after a run. `ok` is how the run ended; if it failed, its message stands. */
bool dumps_finish_run(Dumps *dumps, bool ok);
/* Until every frame has been written. Not collective. */
void dumps_wait(Dumps *dumps);
/* Saving completes the files first. */
void dumps_carry(Dumps *dumps, Carrier *carrier);
