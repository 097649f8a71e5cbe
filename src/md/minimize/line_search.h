/* Searching along a line for a step that lowers the energy enough. It knows the line only through a
 * function that moves to a point of it. */
#pragma once

#include "md/minimize/minimize.h"

typedef struct {
    double alpha; /* the step, in lengths of the direction */
    double energy;
    double force; /* along the line: -d energy / d alpha */
} LinePoint;

typedef struct {
    /* Moves to `point->alpha`, and sets the rest of the point. */
    bool (*visit)(void *context, LinePoint *point);
    void *context;
    LinePoint start; /* its force is positive */
    double longest;  /* the largest alpha */
} Line;

/* Leaves *stop alone if it finds a step, which is the last point visited. If not, it goes back to
 * the start, and says why. Fails only if `visit` does. */
bool line_search(const Line *line, LineMethod method, Stop *stop);
