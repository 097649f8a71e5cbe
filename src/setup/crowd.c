#include "setup/crowd.h"

#include "base/memory.h"

enum { MOST_BINS = 1 << 20 /* along an edge */, MOST_BOXES_IN_CUTOFF = 20 };

typedef struct CrowdPoint {
    vec3 position; /* within the periodic faces */
    ivec3 bin;
    int next; /* 1 + the point before it with the same hash, or 0 */
} CrowdPoint;

bool crowd_open(Crowd *crowd, const Box *box, double cutoff, int capacity) {
    *crowd = (Crowd){.box = box, .cutoff = cutoff, .head_count = 2 * (size_t)capacity + 1};
    vec3 heights = box_heights(box);
    for (int axis = 0; axis < box->dimension; axis++) {
        double fitting = fmin(heights.at[axis] / cutoff, MOST_BINS);
        bool periodic = box_is_periodic(box, axis);
        if (periodic && fitting * MOST_BOXES_IN_CUTOFF < 1)
            return FAIL("an overlap distance of %g spans more than %d boxes", cutoff,
                        MOST_BOXES_IN_CUTOFF);
        crowd->bins.at[axis] = periodic ? fmax(floor(fitting), 1) : fitting;
        crowd->reach.at[axis] = periodic ? (int)ceil(1 / fitting) : 1;
    }
    crowd->bins.z = box->dimension == 2 ? 1 : crowd->bins.z;
    crowd->points = memory_resize(NULL, (size_t)capacity, sizeof(CrowdPoint));
    crowd->heads = memory_zeroed(crowd->head_count, sizeof(int));
    return true;
}

void crowd_close(Crowd *crowd) {
    free(crowd->points);
    free(crowd->heads);
}

static CrowdPoint binned(const Crowd *crowd, vec3 position) {
    CrowdPoint point = {.position = position};
    box_wrap(crowd->box, &point.position, &(ivec3){0});
    vec3 s = box_to_fractional(crowd->box, point.position);
    for (int axis = 0; axis < 3; axis++) {
        double bins = crowd->bins.at[axis];
        point.bin.at[axis] = (int)fmin(fmax(s.at[axis] * bins, 0), ceil(bins) - 1);
    }
    return point;
}

/* Teschner et al., Proc. Vision, Modeling, Visualization (2003), with x left as it is so that a row
 * of bins shares cache lines. */
static int *head_of(const Crowd *crowd, ivec3 bin) {
    size_t hash = (size_t)bin.x + ((size_t)bin.y * 19349663 ^ (size_t)bin.z * 83492791);
    return &crowd->heads[hash % crowd->head_count];
}

void crowd_add(Crowd *crowd, vec3 position) {
    CrowdPoint point = binned(crowd, position);
    int *head = head_of(crowd, point.bin);
    point.next = *head;
    crowd->points[crowd->count] = point;
    *head = ++crowd->count;
}

/* `bin` may lie beyond the periodic faces. */
static bool bin_has_near(const Crowd *crowd, ivec3 bin, vec3 position, CrowdTest *test,
                         const void *context) {
    vec3 boxes = vec3_of(0, 0, 0);
    for (int axis = 0; axis < 3; axis++)
        if (box_is_periodic(crowd->box, axis)) {
            boxes.at[axis] = floor(bin.at[axis] / crowd->bins.at[axis]);
            bin.at[axis] -= (int)(boxes.at[axis] * crowd->bins.at[axis]);
        }
    vec3 shift = box_span(crowd->box, boxes);
    for (int p = *head_of(crowd, bin); p; p = crowd->points[p - 1].next) {
        const CrowdPoint *point = &crowd->points[p - 1];
        vec3 apart = vec3_sub(position, vec3_add(point->position, shift));
        if (point->bin.x == bin.x && point->bin.y == bin.y && point->bin.z == bin.z &&
            vec3_dot(apart, apart) < crowd->cutoff * crowd->cutoff &&
            (!test || test(context, p - 1, vec3_dot(boxes, boxes) > 0)))
            return true;
    }
    return false;
}

bool crowd_has_near(const Crowd *crowd, vec3 position, CrowdTest *test, const void *context) {
    CrowdPoint centre = binned(crowd, position);
    ivec3 own = centre.bin, reach = crowd->reach, bin;
    for (bin.z = own.z - reach.z; bin.z <= own.z + reach.z; bin.z++)
        for (bin.y = own.y - reach.y; bin.y <= own.y + reach.y; bin.y++)
            for (bin.x = own.x - reach.x; bin.x <= own.x + reach.x; bin.x++)
                if (bin_has_near(crowd, bin, centre.position, test, context))
                    return true;
    return false;
}
