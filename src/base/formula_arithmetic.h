/* What the operators and math functions of formulas compute, on the host and on the device. */
#pragma once

#include "base/portable.h"

/* What ramp, stride and the other functions of time depend on. */
typedef struct {
    double step;
    double elapsed_time; /* since the current run's ramps began; between runs, since step 0 */
    double progress;     /* of the current run's ramps, from 0 to 1; 0 between runs */
} FormulaClock;

typedef enum {
    OP_COPY,
    OP_NEGATE,
    OP_NOT,
    OP_POWER,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MODULO,
    OP_ADD,
    OP_SUBTRACT,
    OP_LESS,
    OP_AT_MOST,
    OP_GREATER,
    OP_AT_LEAST,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_SQRT,
    OP_EXP,
    OP_LN,
    OP_LOG,
    OP_ABS,
    OP_SIGN,
    OP_SIN,
    OP_COS,
    OP_TAN,
    OP_ASIN,
    OP_ACOS,
    OP_ATAN,
    OP_ATAN2,
    OP_CEIL,
    OP_FLOOR,
    OP_ROUND,
    OP_RANDOM,
    OP_NORMAL,
    OP_RAMP,
    OP_VDISPLACE,
    OP_SWIGGLE,
    OP_CWIGGLE,
    /* These are for whoever runs the formula to carry out. */
    OP_TERNARY,
    OP_LOAD,
    OP_JUMP,
    OP_JUMP_IF_ZERO,
} OperationCode;

/* NaN outside the operation's domain. An overflow is no fault yet, since 1 / (1 + exp(1000)) is 0.
 * For OP_RANDOM and OP_NORMAL, z is a draw: uniform from 0 to 1, or a standard Gaussian. */
PHYSICS double formula_compute(int code, double x, double y, double z, const FormulaClock *clock) {
    switch (code) {
    case OP_NEGATE:
        return 0 - x; /* so that -0 is 0 */
    case OP_NOT:
        return x == 0;
    case OP_POWER:
        return y == 2 ? x * x : x == 0 && y < 0 ? NAN : pow(x, y);
    case OP_MULTIPLY:
        return x * y;
    case OP_DIVIDE:
        return y == 0 ? NAN : x / y;
    case OP_MODULO:
        return fmod(x, y);
    case OP_ADD:
        return x + y;
    case OP_SUBTRACT:
        return x - y;
    case OP_LESS:
        return x < y;
    case OP_AT_MOST:
        return x <= y;
    case OP_GREATER:
        return x > y;
    case OP_AT_LEAST:
        return x >= y;
    case OP_EQUAL:
        return x == y;
    case OP_UNEQUAL:
        return x != y;
    case OP_AND:
        return x != 0 && y != 0;
    case OP_OR:
        return x != 0 || y != 0;
    case OP_XOR:
        return (x != 0) != (y != 0);
    case OP_SQRT:
        return sqrt(x);
    case OP_EXP:
        return exp(x);
    case OP_LN:
        return x > 0 ? log(x) : NAN;
    case OP_LOG:
        return x > 0 ? log10(x) : NAN;
    case OP_ABS:
        return fabs(x);
    case OP_SIGN:
        return x >= 0 ? 1 : -1;
    case OP_SIN:
        return sin(x);
    case OP_COS:
        return cos(x);
    case OP_TAN:
        return tan(x);
    case OP_ASIN:
        return asin(x);
    case OP_ACOS:
        return acos(x);
    case OP_ATAN:
        return atan(x);
    case OP_ATAN2:
        return atan2(x, y);
    case OP_CEIL:
        return ceil(x);
    case OP_FLOOR:
        return floor(x);
    case OP_ROUND:
        return x - floor(x) >= 0.5 ? ceil(x) : floor(x); /* halves go up, as in LAMMPS */
    case OP_RANDOM:
        return x + (y - x) * z;
    case OP_NORMAL:
        return y < 0 ? NAN : x + y * z;
    case OP_RAMP:
        return x + (y - x) * clock->progress;
    case OP_VDISPLACE:
        return x + y * clock->elapsed_time;
    case OP_SWIGGLE:
        return x + y * sin(2 * M_PI / z * clock->elapsed_time);
    case OP_CWIGGLE:
        return x + y * (1 - cos(2 * M_PI / z * clock->elapsed_time));
    default:
        return x;
    }
}
