/* Marks an error as a blow-up: the atoms have gone wrong, and not the script or the machine. After
 * such a run, script/post_mortem.h looks for the cause. Nothing here is collective. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* When in a step it came to light. */
typedef enum {
    NO_BLOW_UP,
    BEFORE_FORCES, /* the velocities are those of the latest drift, and forces are undefined */
    AFTER_FORCES
} BlowUpStage;

typedef struct {
    BlowUpStage stage;
    int64_t atom;       /* the id of the one at fault; 0 if that is not known */
    int64_t steps_back; /* how far md/rewind.h has taken the positions */
} BlowUp;

/* The process's own record, which is all zero until something has blown up. */
BlowUp *blow_up(void);

/* As FAIL. It is enough that one rank fails so, if the others fail too. */
#define FAIL_BLOWN_UP(stage, atom, ...) (*blow_up() = (BlowUp){stage, atom, 0}, FAIL(__VA_ARGS__))
