/* Drawing lit spheres and rods in parallel projection, with a depth buffer. */
#pragma once

#include "io/picture/color.h"

/* Rows from the top; three bytes a pixel. The owner frees `pixels`. */
typedef struct {
    int width, height;
    uint8_t *pixels;
} Picture;

typedef struct {
    vec3 center;          /* the point in the middle of the picture */
    vec3 right, up, back; /* unit vectors; `back` points at the viewer */
    double span;          /* the length that the picture's height covers */
} Camera;

/* Looks from the direction with these polar angles, in radians. `up` is not zero. */
Camera camera_looking_from(double theta, double phi, vec3 up, vec3 center, double span);

typedef struct {
    Picture picture;
    Camera camera;
    double shininess; /* from 0 to 1 */
    float *depth;     /* towards the viewer, in pixels */
} Canvas;

Canvas canvas_new(int width, int height, Camera camera, Color background, double shininess);
/* Leaves it all zero, and may be called on such a canvas. */
void canvas_release(Canvas *canvas);
/* What has no size, or is not finite, is not drawn. */
void canvas_draw_sphere(Canvas *canvas, vec3 center, double diameter, Color color);
/* Its ends are open. */
void canvas_draw_cylinder(Canvas *canvas, vec3 from, vec3 to, double diameter, Color color);
/* A cylinder with round ends. */
void canvas_draw_rod(Canvas *canvas, vec3 from, vec3 to, double diameter, Color color);
/* Releases the canvas. A pixel of the picture is the mean of `samples` by `samples` of its own. */
Picture canvas_finish(Canvas *canvas, int samples);
