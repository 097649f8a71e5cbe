/* A fix's arguments that may be numbers, NULL, or equal- or atom-style variables, and how kernels
 * see them. Variables are looked up by name at each use. */
#pragma once

#include "base/words.h"
#include "md/scope.h"

/* What a word may be besides a number and an equal-style variable, as bits. */
enum { MAY_BE_NULL = 1, MAY_BE_PER_ATOM = 2, MUST_BE_VARIABLE = 4 };
enum { MOST_PARAMETERS = 24 };

/* A zeroed one is NULL. */
typedef struct {
    bool is_set;
    double value;   /* the number, or the latest value of an equal-style variable */
    char *variable; /* owned; NULL for a number */
    bool may_be_per_atom, is_per_atom;
    Array per_atom; /* double */
} Parameter;

/* Each fix has its own meaning for the slots. */
typedef struct {
    Parameter at[MOST_PARAMETERS];
} Parameters;

C_LINKAGE bool parameter_read(Words *words, const char *what, unsigned forms, Parameter *parameter);
/* Reads three, whose names are `prefix` with x, y and z. */
C_LINKAGE bool parameter_read_vector(Words *words, const char *prefix, unsigned forms,
                                     Parameter *first);
/* Evaluates the variables. Collective. */
C_LINKAGE bool parameters_update(Parameters *parameters, const Scope *scope, GroupMask group);
C_LINKAGE Demand parameters_demand(const Parameters *parameters, const Scope *scope);
C_LINKAGE void parameters_release(Parameters *parameters);

/* Three plain numbers. */
C_LINKAGE bool read_vector(Words *words, const char *what, vec3 *vector);
/* The same, scaled to a length of 1. */
C_LINKAGE bool read_direction(Words *words, const char *what, vec3 *direction);
/* A number, or NULL, which gives 0. */
C_LINKAGE bool read_optional(Words *words, const char *what, double *number, int *is_given);

/* Of three in a row that are not per atom; 0 for NULL. */
static inline vec3 parameter_vector(const Parameter *first) {
    return vec3_of(first[0].value, first[1].value, first[2].value);
}

static inline bool parameter_vector_varies(const Parameter *first) {
    return first[0].variable || first[1].variable || first[2].variable;
}

/* What `units lattice` or `units box` multiplies lengths by. */
static inline vec3 length_scales(const Scope *scope, LengthUnit unit) {
    return unit == LATTICE_UNITS ? scope->lattice->spacing : vec3_of(1, 1, 1);
}

/* A parameter as a kernel sees it. */
typedef struct {
    const double *per_atom; /* or NULL */
    double value;
    bool is_set;
} Given;

typedef struct {
    Given at[3];
} GivenVector;

C_LINKAGE Given parameter_given(Parameter *parameter, Side side);
C_LINKAGE GivenVector parameter_given_vector(Parameter *first, Side side);

PHYSICS double given_for(const Given *given, int i) {
    return given->per_atom ? given->per_atom[i] : given->value;
}

PHYSICS vec3 given_vector_for(const GivenVector *given, int i) {
    return vec3_of(given_for(&given->at[0], i), given_for(&given->at[1], i),
                   given_for(&given->at[2], i));
}
