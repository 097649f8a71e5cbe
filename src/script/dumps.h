/* A script's dumps. */
#pragma once

#include "script/script.h"

typedef struct Dumps Dumps;

Dumps *dumps_new(void);
void dumps_free(Dumps *dumps);

int dumps_count(const Dumps *dumps);
Observer *dumps_observer(Dumps *dumps, int index);
bool dumps_has(const Dumps *dumps, const char *id);
/* The ID of a dump of this group, or NULL. */
const char *dumps_using_group(const Dumps *dumps, GroupMask group);
