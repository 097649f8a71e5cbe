/* Where work runs, and in what arithmetic. */
#pragma once

typedef enum { HOST, DEVICE, SIDE_COUNT } Side;

typedef enum { PRECISION_MIXED, PRECISION_DOUBLE } Precision;
