/* The keywords that say which components of the cell may change, and under what stress: those that
 * barostats and fix box/relax have in common. */
#pragma once

#include "base/fields.h"
#include "md/barostat.h"
#include "system/system.h"

/* What the keywords say about one component of the cell. */
typedef struct {
    Ramp stress;
    bool ramps; /* whether a stress is given as Pstart Pstop Pdamp, or as one number */
    bool named; /* by its own keyword, and not through iso, aniso or tri */
    bool scaling_given, scales;
} CellComponent;

typedef struct {
    CellComponent components[TENSOR_SIZE];
    int coupling; /* an index into cell_coupling_names */
    int reset_interval;
    vec3 fixed_point;
    int dimension;
} CellKeywords;

CellKeywords cell_keywords_default(const Box *box, bool ramps);
/* Checks them against the box, and sets all of `barostat` but `mtk` and `chain`. */
bool cell_keywords_settle(const CellKeywords *keywords, System *system, BarostatSettings *barostat);

/* Rows for the Field table of a struct whose first member is a CellKeywords. */
#define CELL_FIELD(name, component, parser)                                                        \
    { name, FIELD_CUSTOM, AT(CellKeywords, components[component]), .parse = (parser) }
#define CELL_FIELDS                                                                                \
    {"iso", FIELD_CUSTOM, .parse = cell_read_iso},                                                 \
        {"aniso", FIELD_CUSTOM, .parse = cell_read_aniso},                                         \
        {"tri", FIELD_CUSTOM, .parse = cell_read_tri},                                             \
        {"couple", FIELD_CHOICE, AT(CellKeywords, coupling), .choices = cell_coupling_names},      \
        {"nreset", FIELD_COUNT, AT(CellKeywords, reset_interval)},                                 \
        {"fixedpoint", FIELD_NUMBER, AT(CellKeywords, fixed_point), .repeat = 3},                  \
        CELL_FIELD("x", XX, cell_read_stress), CELL_FIELD("y", YY, cell_read_stress),              \
        CELL_FIELD("z", ZZ, cell_read_stress), CELL_FIELD("xy", XY, cell_read_stress),             \
        CELL_FIELD("xz", XZ, cell_read_stress), CELL_FIELD("yz", YZ, cell_read_stress),            \
        CELL_FIELD("scalexy", XY, cell_read_scaling),                                              \
        CELL_FIELD("scalexz", XZ, cell_read_scaling), CELL_FIELD("scaleyz", YZ, cell_read_scaling)

/* For CELL_FIELDS. */
extern const char *const cell_coupling_names[];
bool cell_read_iso(Words *words, void *keywords);
bool cell_read_aniso(Words *words, void *keywords);
bool cell_read_tri(Words *words, void *keywords);
bool cell_read_stress(Words *words, void *component);
bool cell_read_scaling(Words *words, void *component);
