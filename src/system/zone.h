/* A region as a kernel sees it. A zeroed Zone holds everything. */
#pragma once

#include "system/solid.h"

/* Of unions and intersections. Their operands wait as the bits of one word. */
enum { DEEPEST_ZONE = 31 };

typedef struct {
    Solid only; /* of a simple region */
    /* A compound region, in postfix order: each union or intersection joins the two results before
     * it. De Morgan's laws have moved every `side out` to the shapes. */
    const Solid *parts;
    int part_count;
} Zone;

PHYSICS bool solid_is_join(const Solid *solid) {
    return solid->kind >= SOLID_UNION;
}

/* Replaces the two lowest bits by their union or intersection. */
PHYSICS uint64_t zone_join(uint64_t results, SolidKind join) {
    uint64_t last = results & 1, rest = results >> 1;
    return join == SOLID_UNION ? rest | last : rest & (~(uint64_t)1 | last);
}

PHYSICS bool zone_contains(const Zone *zone, vec3 position) {
    if (!zone->parts)
        return zone->only.kind == SOLID_SPACE || solid_contains(&zone->only, position);
    uint64_t results = 0;
    for (const Solid *part = zone->parts; part < zone->parts + zone->part_count; part++)
        results = solid_is_join(part) ? zone_join(results, part->kind)
                                      : results << 1 | (uint64_t)solid_contains(part, position);
    return results & 1;
}
