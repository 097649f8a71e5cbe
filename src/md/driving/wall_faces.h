/* The faces of a flat wall: which there are, and where. */
#pragma once

#include "base/fields.h"
#include "md/driving/forcing.h"
#include "md/driving/wall_kernels.h"

extern const char *const face_names[]; /* ends with NULL */

/* The positions are the first WALL_FACES parameters of the fix, in the order of the faces. */
typedef struct {
    int count;
    int listed[WALL_FACES]; /* in the order of the command */
    bool is_edge[WALL_FACES];
    LengthUnit unit;
    vec3 scale;
    bool may_be_periodic;
} Faces;

/* Whether the next word names a face. */
bool faces_are_next(const Words *words);
/* Reads a face's name and position. EDGE is where the box's face is now, and does not follow it. */
bool faces_read(Faces *faces, Words *words, const FixStep *step, Parameters *parameters, int *face);
/* Reads one keyword, whose field is one of `faces`. */
bool faces_read_keyword(Faces *faces, Words *words, const Field *keywords, int count);
/* Checks the faces, once the keywords have been read too. */
bool faces_finish(Faces *faces, const FixStep *step);
FacePositions faces_positions(const Faces *faces, const Parameters *parameters);
