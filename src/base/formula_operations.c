#include "base/formula_operations.h"

#include "base/memory.h"
#include "base/portable.h"
#include "base/words.h"

#include <string.h>

#define LAMMPS_VERSION 20250722 /* of the manual that the input language follows */
#define NEVER 0x1p63            /* a step that no run reaches */

/* Defines an operation as an expression of its operands x[] and the clock. */
#define OPERATION(name, expression)                                                                \
    static double name(const double *x, const FormulaClock *clock) {                               \
        (void)clock;                                                                               \
        return expression;                                                                         \
    }

OPERATION(negate, 0 - x[0]) /* so that -0 is 0 */
OPERATION(logical_not, x[0] == 0)
OPERATION(power, pow(x[0], x[1]))
OPERATION(multiply, x[0] * x[1])
OPERATION(divide, x[0] / x[1])
OPERATION(modulo, fmod(x[0], x[1]))
OPERATION(add, x[0] + x[1])
OPERATION(subtract, x[0] - x[1])
OPERATION(less, x[0] < x[1])
OPERATION(at_most, x[0] <= x[1])
OPERATION(greater, x[0] > x[1])
OPERATION(at_least, x[0] >= x[1])
OPERATION(equal, x[0] == x[1])
OPERATION(unequal, x[0] != x[1])
OPERATION(logical_and, x[0] != 0 && x[1] != 0)
OPERATION(logical_or, x[0] != 0 || x[1] != 0)
OPERATION(logical_xor, (x[0] != 0) != (x[1] != 0))

OPERATION(angle, atan2(x[0], x[1]))
OPERATION(sign, x[0] >= 0 ? 1 : -1)
OPERATION(ramp, x[0] + (x[1] - x[0]) * clock->progress)
OPERATION(vdisplace, x[0] + x[1] * clock->elapsed_time)
OPERATION(swiggle, x[0] + x[1] * sin(2 * M_PI / x[2] * clock->elapsed_time))
OPERATION(cwiggle, x[0] + x[1] * (1 - cos(2 * M_PI / x[2] * clock->elapsed_time)))

/* The functions below give the first step of a sequence that comes after the current one. */

/* first, first + interval, ..., up to last. */
static double next_stride(double step, double first, double last, double interval) {
    double next = step < first ? first : first + interval * (floor((step - first) / interval) + 1);
    return next <= last ? next : NEVER;
}

static double stagger(const double *x, const FormulaClock *clock) {
    double period = trunc(x[0]), offset = trunc(x[1]);
    if (offset <= 0 || period <= offset)
        return NAN;
    return fmin(next_stride(clock->step, period, NEVER, period),
                next_stride(clock->step, offset, NEVER, period));
}

static double stride(const double *x, const FormulaClock *clock) {
    if (x[0] < 0 || x[1] < x[0] || x[2] < 1)
        return NAN;
    return next_stride(clock->step, trunc(x[0]), trunc(x[1]), trunc(x[2]));
}

static double stride2(const double *x, const FormulaClock *clock) {
    double coarse = stride(x, clock), fine = stride(x + 3, clock);
    if (isnan(coarse) || isnan(fine) || x[3] < x[0] || x[4] > x[1])
        return NAN;
    if (fine < NEVER && coarse >= x[3])
        return fine;
    FormulaClock after_fine = {.step = trunc(x[4])};
    return coarse < x[3] || coarse > x[4] ? coarse : stride(x, &after_fine);
}

/* The last of first, first base, first base^2, ... that is not after `step`; at least `first`. */
static double decade_start(double step, double first, double base) {
    while (first * base <= step)
        first *= base;
    return first;
}

static double logfreq(const double *x, const FormulaClock *clock) {
    double count = trunc(x[1]), base = trunc(x[2]);
    if (x[0] < 1 || count < 1 || base <= count)
        return NAN;
    double start = decade_start(clock->step, trunc(x[0]), base);
    return fmin(next_stride(clock->step, start, count * start, start), start * base);
}

static double logfreq2(const double *x, const FormulaClock *clock) {
    double count = trunc(x[1]), base = trunc(x[2]);
    if (x[0] < 1 || count < 1 || base < 2)
        return NAN;
    double start = decade_start(clock->step, trunc(x[0]), base);
    return ceil(next_stride(clock->step, start, NEVER, start * (base - 1) / count));
}

static const Operation unary_operators[] = {{"-", 1, .of_many = negate},
                                            {"!", 1, .of_many = logical_not}};

/* An operator comes before those that are its beginning. */
static const Operation binary_operators[] = {
    {"^", 2, .of_many = power, .precedence = 7},
    {"*", 2, .of_many = multiply, .precedence = 6},
    {"/", 2, .of_many = divide, .precedence = 6},
    {"%", 2, .of_many = modulo, .precedence = 6},
    {"+", 2, .of_many = add, .precedence = 5},
    {"-", 2, .of_many = subtract, .precedence = 5},
    {"<=", 2, .of_many = at_most, .precedence = 4},
    {"<", 2, .of_many = less, .precedence = 4},
    {">=", 2, .of_many = at_least, .precedence = 4},
    {">", 2, .of_many = greater, .precedence = 4},
    {"==", 2, .of_many = equal, .precedence = 3},
    {"!=", 2, .of_many = unequal, .precedence = 3},
    {"&&", 2, .of_many = logical_and, .precedence = 2},
    {"||", 2, .of_many = logical_or, .precedence = 1},
    {"|^", 2, .of_many = logical_xor, .precedence = 1},
};

static const Operation functions[] = {
    {"sqrt", 1, .of_one = sqrt, .domain = "x >= 0"},
    {"exp", 1, .of_one = exp},
    {"ln", 1, .of_one = log, .domain = "x > 0"},
    {"log", 1, .of_one = log10, .domain = "x > 0"},
    {"abs", 1, .of_one = fabs},
    {"sign", 1, .of_many = sign},
    {"sin", 1, .of_one = sin},
    {"cos", 1, .of_one = cos},
    {"tan", 1, .of_one = tan},
    {"asin", 1, .of_one = asin, .domain = "-1 <= x <= 1"},
    {"acos", 1, .of_one = acos, .domain = "-1 <= x <= 1"},
    {"atan", 1, .of_one = atan},
    {"atan2", 2, .of_many = angle},
    {"ceil", 1, .of_one = ceil},
    {"floor", 1, .of_one = floor},
    {"round", 1, .of_one = round},
    {"ramp", 2, .of_many = ramp},
    {"vdisplace", 2, .of_many = vdisplace},
    {"swiggle", 3, .of_many = swiggle, .domain = "a period other than 0"},
    {"cwiggle", 3, .of_many = cwiggle, .domain = "a period other than 0"},
    {"stagger", 2, .of_many = stagger, .domain = "x > y > 0"},
    {"stride", 3, .of_many = stride, .domain = "0 <= x <= y and z > 0"},
    {"stride2", 6, .of_many = stride2, .domain = "0 <= x <= a <= b <= y, z > 0 and c > 0"},
    {"logfreq", 3, .of_many = logfreq, .domain = "x > 0 and 0 < y < z"},
    {"logfreq2", 3, .of_many = logfreq2, .domain = "x > 0, y > 0 and z > 1"},
};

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

bool formula_function(const char *name, const Operation **function) {
    int index = 0;
    Words words = {.word = (char **)&name, .count = 1};
    TRY(WORDS_ROW(&words, "function", functions, &index));
    *function = &functions[index];
    return true;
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

static bool fail_outside_domain(const Operation *operation, const double *x) {
    if ((operation->of_many == divide || operation->of_many == modulo) && x[1] == 0)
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

bool formula_apply(const Operation *operation, const double *operands, const FormulaClock *clock,
                   double *result) {
    double value =
        operation->of_one ? operation->of_one(operands[0]) : operation->of_many(operands, clock);
    if (!isfinite(value))
        return fail_outside_domain(operation, operands);
    *result = value;
    return true;
}
