#include "base/formula_operations.h"

#include "base/memory.h"

#include <string.h>

#define LAMMPS_VERSION 20250722 /* of the manual that the input language follows */
#define NEVER 0x1p63            /* a step that no run reaches */

/* The functions of sequences give the first of their steps that comes after the current one. */

/* first, first + interval, ..., up to last. */
static double next_stride(double step, double first, double last, double interval) {
    double next = step < first ? first : first + interval * (floor((step - first) / interval) + 1);
    return next <= last ? next : NEVER;
}

static double stagger(const double *x, double step) {
    double period = trunc(x[0]), offset = trunc(x[1]);
    if (offset <= 0 || period <= offset)
        return NAN;
    return fmin(next_stride(step, period, NEVER, period), next_stride(step, offset, NEVER, period));
}

static double stride(const double *x, double step) {
    if (x[0] < 0 || x[1] < x[0] || x[2] < 1)
        return NAN;
    return next_stride(step, trunc(x[0]), trunc(x[1]), trunc(x[2]));
}

static double stride2(const double *x, double step) {
    double coarse = stride(x, step), fine = stride(x + 3, step);
    if (isnan(coarse) || isnan(fine) || x[3] < x[0] || x[4] > x[1])
        return NAN;
    if (fine < NEVER && coarse >= x[3])
        return fine;
    return coarse < x[3] || coarse > x[4] ? coarse : stride(x, trunc(x[4]));
}

/* The last of first, first base, first base^2, ... that is not after `step`; at least `first`. */
static double decade_start(double step, double first, double base) {
    while (first * base <= step)
        first *= base;
    return first;
}

static double logfreq(const double *x, double step) {
    double count = trunc(x[1]), base = trunc(x[2]);
    if (x[0] < 1 || count < 1 || base <= count)
        return NAN;
    double start = decade_start(step, trunc(x[0]), base);
    return fmin(next_stride(step, start, count * start, start), start * base);
}

static double logfreq2(const double *x, double step) {
    double count = trunc(x[1]), base = trunc(x[2]);
    if (x[0] < 1 || count < 1 || base < 2)
        return NAN;
    double start = decade_start(step, trunc(x[0]), base);
    return ceil(next_stride(step, start, NEVER, start * (base - 1) / count));
}

/* Step k is first ratio^k rounded up, but at least first + k, so that no two are the same. */
static double logfreq3(const double *x, double step) {
    double first = trunc(x[0]), intervals = trunc(x[1]) - 1, last = trunc(x[2]);
    if (first < 1 || intervals < 1 || last - first < intervals)
        return NAN;
    if (step < first || step >= last)
        return step < first ? first : NEVER;
    double ratio = pow(last / first, 1 / intervals);
    double k = floor(log(step / first) / log(ratio)) + 1;
    k += first * pow(ratio, k) <= step;
    k = fmin(k, step - first + 1);
    return fmin(fmax(ceil(first * pow(ratio, k)), fmax(first + k, step + 1)), last);
}

static const Operation unary_operators[] = {{"-", 1, .code = OP_NEGATE}, {"!", 1, .code = OP_NOT}};

/* An operator comes before those that are its beginning. */
static const Operation binary_operators[] = {
    {"^", 2, OP_POWER, .precedence = 7},     {"*", 2, OP_MULTIPLY, .precedence = 6},
    {"/", 2, OP_DIVIDE, .precedence = 6},    {"%", 2, OP_MODULO, .precedence = 6},
    {"+", 2, OP_ADD, .precedence = 5},       {"-", 2, OP_SUBTRACT, .precedence = 5},
    {"<=", 2, OP_AT_MOST, .precedence = 4},  {"<", 2, OP_LESS, .precedence = 4},
    {">=", 2, OP_AT_LEAST, .precedence = 4}, {">", 2, OP_GREATER, .precedence = 4},
    {"==", 2, OP_EQUAL, .precedence = 3},    {"!=", 2, OP_UNEQUAL, .precedence = 3},
    {"&&", 2, OP_AND, .precedence = 2},      {"||", 2, OP_OR, .precedence = 1},
    {"|^", 2, OP_XOR, .precedence = 1},
};

const Operation formula_functions[] = {
    {"sqrt", 1, OP_SQRT, .domain = "x >= 0"},
    {"exp", 1, .code = OP_EXP},
    {"ln", 1, OP_LN, .domain = "x > 0"},
    {"log", 1, OP_LOG, .domain = "x > 0"},
    {"abs", 1, .code = OP_ABS},
    {"sign", 1, .code = OP_SIGN},
    {"sin", 1, .code = OP_SIN},
    {"cos", 1, .code = OP_COS},
    {"tan", 1, .code = OP_TAN},
    {"asin", 1, OP_ASIN, .domain = "-1 <= x <= 1"},
    {"acos", 1, OP_ACOS, .domain = "-1 <= x <= 1"},
    {"atan", 1, .code = OP_ATAN},
    {"atan2", 2, .code = OP_ATAN2},
    {"ceil", 1, .code = OP_CEIL},
    {"floor", 1, .code = OP_FLOOR},
    {"round", 1, .code = OP_ROUND},
    {"random", 3, .code = OP_RANDOM},
    {"normal", 3, OP_NORMAL, .domain = "y >= 0"},
    {"ramp", 2, .code = OP_RAMP},
    {"vdisplace", 2, .code = OP_VDISPLACE},
    {"swiggle", 3, OP_SWIGGLE, .domain = "a period other than 0"},
    {"cwiggle", 3, OP_CWIGGLE, .domain = "a period other than 0"},
    {"ternary", 3, .code = OP_TERNARY},
    {"stagger", 2, .next_step = stagger, .domain = "x > y > 0"},
    {"stride", 3, .next_step = stride, .domain = "0 <= x <= y and z > 0"},
    {"stride2", 6, .next_step = stride2, .domain = "0 <= x <= a <= b <= y, z > 0 and c > 0"},
    {"logfreq", 3, .next_step = logfreq, .domain = "x > 0 and 0 < y < z"},
    {"logfreq2", 3, .next_step = logfreq2, .domain = "x > 0, y > 0 and z > 1"},
    {"logfreq3", 3, .next_step = logfreq3, .domain = "x > 0, y > 1 and z - x >= y - 1"},
};
const int formula_function_count = COUNT_OF(formula_functions);

static const Operation *find_operator(const Operation *operators, int count, const char *text) {
    for (int i = 0; i < count; i++)
        if (strncmp(text, operators[i].name, strlen(operators[i].name)) == 0)
            return &operators[i];
    return NULL;
}

const Operation *formula_unary_operator(const char *text) {
    return find_operator(unary_operators, COUNT_OF(unary_operators), text);
}

const Operation *formula_binary_operator(const char *text) {
    return find_operator(binary_operators, COUNT_OF(binary_operators), text);
}

const Operation *formula_function(const char *name) {
    for (int i = 0; i < formula_function_count; i++)
        if (strcmp(name, formula_functions[i].name) == 0)
            return &formula_functions[i];
    return NULL;
}

bool formula_constant(const char *name, double *value) {
    static const struct {
        const char *name;
        double value;
    } constants[] = {{"PI", M_PI}, {"version", LAMMPS_VERSION},
                     {"on", 1},    {"off", 0},
                     {"true", 1},  {"false", 0},
                     {"yes", 1},   {"no", 0}};
    for (int i = 0; i < COUNT_OF(constants); i++)
        if (strcmp(name, constants[i].name) == 0) {
            *value = constants[i].value;
            return true;
        }
    return false;
}

bool formula_fail_outside_domain(const Operation *operation, const double *x) {
    if ((operation->code == OP_DIVIDE || operation->code == OP_MODULO) && x[1] == 0)
        return FAIL("division by zero in %g %s 0", x[0], operation->name);
    if (operation->precedence > 0) {
        error_set("%g %s %g", x[0], operation->name, x[1]);
    } else {
        error_set("%s(%g", operation->name, x[0]);
        for (int i = 1; i < operation->operand_count; i++)
            error_set("%s,%g", error_message(), x[i]);
        error_set("%s)", error_message());
    }
    if (!operation->domain)
        return FAIL("%s has no finite value", error_message());
    return FAIL("%s has no finite value; it needs %s", error_message(), operation->domain);
}

bool formula_fail_with_code(OperationCode code, const double *x) {
    for (int i = 0; i < COUNT_OF(binary_operators); i++)
        if (binary_operators[i].code == code)
            return formula_fail_outside_domain(&binary_operators[i], x);
    for (int i = 0; i < formula_function_count; i++)
        if (formula_functions[i].code == code && !formula_functions[i].next_step)
            return formula_fail_outside_domain(&formula_functions[i], x);
    return FAIL("the formula has no finite value: it comes to %g", x[0]);
}
