/* From density to fields on the host, in three passes whose pieces stay in one core's cache:
 *
 *     each plane   transform z and y
 *     each row     transform x, apply the influence function, transform x back
 *     each plane   transform y and z back
 *
 * For ik only d/dx has to be taken before x is transformed back, so the second pass yields two
 * fields, and the third makes three of them. Modes whose influence is negligible are skipped. */
#pragma once

#include "accel/fft.h"
#include "kspace/influence.h"

enum { COLUMN_BLOCK = 8 }; /* modes along z that are transformed together */

typedef struct {
    Modes modes;
    bool analytic;
    int pitch;      /* between lines of the mesh, in points; it has room to wrap a stencil */
    int mode_pitch; /* between lines of modes */
    /* The rest is private. */
    Basis basis;
    int live_modes; /* along z */
    Fft z_forward, y_forward, x_forward, x_backward, y_backward, z_backward;
} Convolution;

#define convolution_init VARIANT(convolution_init)
#define convolution_release VARIANT(convolution_release)
#define convolution_set_frame VARIANT(convolution_set_frame)
#define convolution_scratch_size VARIANT(convolution_scratch_size)
#define convolution_begin_plane VARIANT(convolution_begin_plane)
#define convolution_solve_row VARIANT(convolution_solve_row)
#define convolution_end_plane VARIANT(convolution_end_plane)

void convolution_init(Convolution *convolution, Modes modes, bool analytic);
void convolution_release(Convolution *convolution);
void convolution_set_frame(Convolution *convolution, const Frame *frame);
/* How many Complex each thread needs as `scratch`. */
size_t convolution_scratch_size(const Convolution *convolution);

void convolution_begin_plane(const Convolution *convolution, const scalar *density, Complex *modes,
                             Complex *scratch);

/* One row of a rank's modes. */
typedef struct {
    int y;
    size_t layer;           /* from one x or field to the next */
    const Complex *density; /* [x] */
    Complex *potential;     /* [x][field] */
    double *sums;           /* SUM_COUNT, which are set; NULL to skip the energy and virial */
} ModeRow;

void convolution_solve_row(const Convolution *convolution, const ModeRow *row, Complex *scratch);
/* Destroys `potential`. The fields come out interleaved, as [y][z][field]. */
void convolution_end_plane(const Convolution *convolution, Complex *potential, scalar *fields,
                           Complex *scratch);
