/* A dump: an observer that writes snapshots of a group to a file. What can fail here is collective.
 */
#pragma once

#include "measure/gauge.h"

typedef struct Dump Dump;

/* Takes the words of the `dump` command, from the style's name on. The gauge outlives the dump. */
bool dump_new(const char *id, GroupMask group, Words *words, Gauge *gauge, Dump **dump);
/* Takes the keywords of `dump_modify`. */
bool dump_modify(Dump *dump, Words *words);
void dump_free(Dump *dump);

const char *dump_id(const Dump *dump);
Observer *dump_observer(Dump *dump);
GroupMask dump_group(const Dump *dump);
