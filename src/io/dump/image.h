/* The style image: what its settings and its drawing share. */
#pragma once

#include "io/dump/style.h"
#include "io/picture/canvas.h"
#include "io/picture/color_map.h"
#include "system/bounds.h"

/* The columns of a frame. Only the bonds need the last. */
enum { IMAGE_ID, IMAGE_X, IMAGE_COLOR = IMAGE_X + 3, IMAGE_DIAMETER, IMAGE_PATTERN };

/* Where a colour or a diameter comes from. The first three are for bonds. */
typedef enum { BY_NONE, BY_ATOM, BY_TYPE, BY_ELEMENT, BY_COLUMN, BY_NUMBER } LookSource;

typedef struct {
    Color color;
    double diameter;
} Look;

/* How atoms, or bonds, look. */
typedef struct {
    LookSource color, diameter;
    Look *of_type; /* from 1 */
    int type_count;
} Looks;

/* The numbers that may be variables. */
enum {
    VIEW_THETA,
    VIEW_PHI,
    VIEW_CENTER,
    VIEW_UP = VIEW_CENTER + 3,
    VIEW_ZOOM = VIEW_UP + 3,
    VIEW_ATOM_DIAMETER,
    VIEW_COUNT
};

typedef struct {
    double value;
    char *variable; /* as v_name; NULL for a number */
} ViewNumber;

/* Rods as thick as this share of the box's shortest edge. */
typedef struct {
    bool is_shown;
    double thickness;
} Outline;

typedef struct {
    Dump dump;
    int size[2];
    ViewNumber view[VIEW_COUNT];
    bool follows_box;
    Bounds framed; /* the box as it was when the dump was defined */
    Outline box, axes;
    double axes_length; /* as a share of the box's edges */
    double shininess;
    bool shows_atoms, smooths;
    Looks atoms, bonds;
    Look *of_element; /* by atom type, from 1 */
    double bond_diameter;
    Color background, box_color;
    ColorMap map;
    Palette palette;
} ImageDump;

/* A frame's notes. */
typedef struct {
    Camera camera;
    double atom_diameter;
    /* The topology's, which no run changes; NULL if no bonds are drawn. */
    const Pattern *patterns;
    const Partner *partners;
} Shot;

/* From image_modify.c. */
extern const Field image_keywords[];
/* From image_draw.c. */
Picture image_draw(const ImageDump *image, const Snapshot *snapshot, const Shot *shot);
