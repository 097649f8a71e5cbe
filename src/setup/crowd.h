/* Points in a box, binned so that those near a position are found in constant time. The bins are
 * hashed, so empty space costs nothing. */
#pragma once

#include "system/box.h"

typedef struct {
    const Box *box;
    double cutoff;
    /* The rest is private. */
    vec3 bins; /* along each edge */
    ivec3 reach;
    struct CrowdPoint *points;
    int count;
    int *heads; /* by hash: 1 + the latest point, or 0 */
    size_t head_count;
} Crowd;

/* Makes room for `capacity` points. Fails if the cutoff spans many periodic boxes. */
bool crowd_open(Crowd *crowd, const Box *box, double cutoff, int capacity);
void crowd_close(Crowd *crowd);
/* Points are numbered from 0 as they are added. */
void crowd_add(Crowd *crowd, vec3 position);

/* Whether a near point matters. `is_image` if it is near only across a periodic face. */
typedef bool CrowdTest(const void *context, int point, bool is_image);
/* Whether a point or a periodic image of one is nearer than the cutoff, and passes `test` unless
 * that is NULL. */
bool crowd_has_near(const Crowd *crowd, vec3 position, CrowdTest *test, const void *context);
