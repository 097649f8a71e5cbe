/* The style image: what its settings and its drawing share. */
#pragma once

#include "io/dump/style.h"
#include "io/picture/canvas.h"
#include "io/picture/color_map.h"
#include "system/bounds.h"

/* The columns of a frame. Only the bonds need the last. */
enum { IMAGE_ID, IMAGE_X, IMAGE_COLOR = IMAGE_X + 3, IMAGE_DIAMETER, IMAGE_PATTERN };
/* If bonds are drawn, an atom has a row for each, in which these take the pattern's place. An atom
 * without any has one row, with the type NO_BOND. */
enum {
    IMAGE_BOND_TYPE = IMAGE_PATTERN,
    IMAGE_PARTNER_X,
    IMAGE_PARTNER_DIAMETER = IMAGE_PARTNER_X + 3,
    IMAGE_BOND_COLUMNS
};
enum { NO_BOND = -1 };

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

/* A frame's notes. */
typedef struct {
    Camera camera;
    double atom_diameter;
    Interval color_values; /* of all the frame's atoms */
    bool has_bonds;
} Shot;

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
    /* The writer's thread has these, from a frame's first part to its last. */
    Shot shot;
    Canvas canvas;
} ImageDump;

static inline vec3 image_point(const double *columns) {
    return vec3_of(columns[0], columns[1], columns[2]);
}

/* From image_modify.c. */
extern const Field image_keywords[];
/* From image_bonds.c. Gives this rank's share of a frame a row for each bond. Collective. */
void image_list_bonds(Snapshot *own, Topology *topology, const Comm *comm);
/* From image_draw.c. */
void image_begin(ImageDump *image, const Shot *shot);
void image_draw(ImageDump *image, const Snapshot *part);
Picture image_finish(ImageDump *image, const Box *box);
