/* Spatial bins as `compute chunk/atom` describes them, and laying them out in a box. */
#pragma once

#include "base/words.h"
#include "measure/averages/bin_grid.h"

enum { MOST_CHUNKS = 100000000 };

typedef enum { BINS_1D, BINS_2D, BINS_3D, BINS_SPHERE, BINS_CYLINDER } BinShape;
typedef enum { BIN_UNITS_LATTICE, BIN_UNITS_BOX, BIN_UNITS_REDUCED } BinUnits;
typedef enum { DISCARD_MIXED, DISCARD_YES, DISCARD_NO } Discard;

/* A place along an axis. */
typedef struct {
    enum { MARK_LOWER, MARK_CENTRE, MARK_UPPER, MARK_NUMBER } kind;
    double number;
} Mark;

typedef struct {
    int axis;
    Mark origin; /* a face of a layer lies here */
    double width;
} Layers;

typedef struct {
    BinShape shape;
    int layer_axes;
    Layers layers[3];
    Mark bounds[3][2]; /* by axis, then low and high */
    vec3 centre;
    double radii[2];
    int shell_count; /* 0 without a radius */
    bool takes_nearest_image;
    BinUnits units;
} BinPlan;

/* Takes the arguments of the style. */
bool bin_plan_read(BinPlan *plan, BinShape shape, Words *words, int dimension);
/* Takes the values of the keyword `bound`, for a Field. */
bool bin_plan_read_bound(Words *words, void *plan);
/* Once the keywords are read: turns lattice units into box units. */
void bin_plan_scale(BinPlan *plan, vec3 lattice_spacing);
bool bin_plan_lay_out(const BinPlan *plan, const Box *box, Discard discard, BinGrid *grid);

int bin_grid_count(const BinGrid *grid);
/* The middle of a bin along one ruler. */
double bin_grid_coordinate(const BinGrid *grid, int bin, int ruler);
/* 1 for each axis along which bins stretch with the box. */
ivec3 bin_grid_stretch(const BinGrid *grid, const Box *box);
/* Without the box's lengths along those axes. In two dimensions, layers have an area. */
double bin_grid_volume(const BinGrid *grid, const Box *box, int bin);
