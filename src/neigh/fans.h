/* The list of the host's pair loop. A row is a cluster, and its fan is the single atoms that have a
 * listed pair with it, so a vector of them has few idle lanes. The pairs are those of LIST_TILES.
 *
 * A long fan is sorted into shells, by how far its atoms were from the row at the rebuild. Until
 * the drift has used the skin up, the outer shells cannot be in range, and a step leaves them out.
 * Light atoms, which have no van der Waals term, come after the others:
 *
 *     heavy: outermost shell ... core | light: core ... outermost shell | padding */
#pragma once

#include "neigh/search.h"

enum { FAN_SHELLS = 8, FAN_FIRST_LIGHT = FAN_SHELLS + 1, FAN_GROUPS = 2 * FAN_FIRST_LIGHT };

/* An entry's tag has the atom's kind in its low bits. The bit FAN_UNLISTED << i is set if the atom
 * is not listed with atom i of the row. */
enum { FAN_LIGHT = 1 << 11, FAN_KIND_BITS = FAN_LIGHT - 1, FAN_UNLISTED = 1 << 12 };
enum { FAN_ALL_UNLISTED = ((1 << CLUSTER_SIZE) - 1) * FAN_UNLISTED };

/* An entry's place is its atom times this. A processor can scale that to an address for free. */
enum { FAN_PLACES_PER_ATOM = 2 };

enum { FAN_OUTLOOKS = 3 }; /* slabs of columns: a row's own, and two that it reaches ahead */

typedef struct {
    size_t first;               /* entry */
    int starts[FAN_GROUPS + 1]; /* of each shell, from that entry, and then the end */
    int owned_end;              /* the owned atoms in it are below this */
    Span ghosts;                /* and the ghosts within this */
    int outlook[FAN_OUTLOOKS];  /* atoms that will come within reach of the next column's rows */
    bool is_wide;               /* whether the row's atoms are far apart for a float */
} Fan;

/* The shells are even in the square of the distance. Lengths are in the grid's unit. */
typedef struct {
    float core, per_square;
} FanShells;

typedef struct {
    const Fan *fans;
    int rows;
    const uint32_t *places;
    const uint16_t *tags;
    FanShells shells;
    /* A pair is nearer than it was by at most `closing` and the move of the row's atom. */
    float closing;
    const float *squared_moves; /* of the owned atoms; NULL if `closing` includes them */
} FanView;

struct FanBuildArgs; /* see neigh/fan_build.h */

typedef struct {
    /* The owner sets these. The first is the longest cutoff of the style that uses the fans. */
    double cutoff, list_cutoff, skin;
    bool knows_drift; /* on every step; shells are of no use otherwise */
    bool keeps_light_atoms;
    bool is_split; /* rows with ghosts run apart from the others, so their entries lie apart too */
    Array type_tags; /* int, for each type: its kind, and FAN_LIGHT */
    /* If set, it builds all rows of a grid without exclusions, and returns the room they need. */
    size_t (*build_in_lots)(void *lender, const struct FanBuildArgs *arguments);
    void *lender;
    /* The rest is private. */
    Array fans, places, tags, columns;
} Fans;

void fans_init(Fans *fans);
void fans_release(Fans *fans);
/* `side` is the host, or a device that keeps its arrays in host memory. */
void fans_build(Fans *fans, Side side, Grid *grid);
/* For the grid's present drift. */
FanView fans_view(Fans *fans, Side side, Grid *grid);

/* The entries of a row that may be in range now. Those from `light` on are light. A vector may go
 * on past the end. */
typedef struct {
    size_t first, light, end;
} FanSpan;

PHYSICS FanSpan fan_span(const FanView *view, int row) {
    const Fan *fan = &view->fans[row];
    float core = view->shells.core, farthest = core + view->closing;
    if (view->squared_moves) {
        const float *move = view->squared_moves + (size_t)row * CLUSTER_SIZE;
        farthest += sqrtf(float_max(float_max(move[0], move[1]), float_max(move[2], move[3])));
    }
    float depth = (farthest - core) * (farthest + core) * view->shells.per_square;
    int shells = depth < FAN_SHELLS ? (int)depth + (depth > 0) : FAN_SHELLS;
    FanSpan span = {fan->first + fan->starts[FAN_SHELLS - shells],
                    fan->first + fan->starts[FAN_FIRST_LIGHT],
                    fan->first + fan->starts[FAN_FIRST_LIGHT + 1 + shells]};
    return span;
}
