/* Carries state into a checkpoint or out of one. Whatever has state lists it once, in one function
 * that serves both ways, so saving and loading cannot disagree.
 *
 * Rank 0's values are saved, and all ranks load them. Every rank must make the same calls. Loading
 * is done more than once, and must not depend on what was there before. A fault is remembered until
 * carrier_check, so nothing else here fails. */
#pragma once

#include "base/log.h"
#include "base/text.h"
#include "comm/comm.h"
#include "system/atoms.h"

typedef struct Carrier {
    const Comm *comm;
    Text *bytes; /* borrowed: items, each of them its size as a uint64_t and then its bytes */
    bool loads;
    bool takes_files; /* whether this load, the last, is to open the output files again */
    Log *log;         /* for warnings */
    /* What carry_column was given, which the carrier's user stores or fills. */
    Array *columns[MOST_ATOM_COLUMNS];
    int column_count;
    bool is_lost; /* whether the bytes have stopped making sense, so that nothing more is loaded */
    /* The rest is private. */
    size_t place;
    char owner[128];
    char fault[ERROR_MESSAGE_SIZE];
} Carrier;

/* Fails, and names the owner, if anything so far has gone wrong. Collective. */
bool carrier_check(Carrier *carrier);
/* Unless `ok`, takes the present error message for a fault. */
void carrier_note(Carrier *carrier, bool ok);

/* Whether a load has nothing left to give. */
bool carrier_is_used_up(const Carrier *carrier);

/* Says whose state follows, as in "fix 1 nvt". A load finds out if it was another's. */
void carry_owner(Carrier *carrier, const char *format, ...) PRINTF_LIKE(2);

/* Plain data, without pointers. */
void carry_bytes(Carrier *carrier, void *data, size_t size);
#define CARRY(carrier, field) carry_bytes(carrier, &(field), sizeof(field))

/* These three are owned memory, or NULL, which a load frees and replaces. */
void carry_text(Carrier *carrier, char **text);
void carry_doubles(Carrier *carrier, double **values, size_t count);
void carry_texts(Carrier *carrier, char ***texts, int *count);

/* An array that is the same on all ranks. */
void carry_array(Carrier *carrier, Array *array);
/* Doubles that count only by their sums over the ranks. Afterwards rank 0 has those sums. */
void carry_sums(Carrier *carrier, Array *sums);
/* An array with an item for each owned atom. It is filled only after the first load. */
void carry_column(Carrier *carrier, Array *column);

/* An output stream of rank 0, or NULL. Saving syncs it. The last load opens its file again, and
 * cuts that back to the length it had. `is_rewritten`: whether its owner may have shortened it
 * since. */
void carry_stream(Carrier *carrier, FILE **stream, bool is_rewritten);
