#include "measure/reference.h"

#include "base/memory.h"

#include <limits.h>
#include <string.h>

enum { PREFIX_LENGTH = 2, LONGEST_REFERENCE = 256, MOST_INDICES = 2 };

static const char *const shape_names[] = {"scalar", "vector", "per-atom"};

/* A fix's own scalar and vector, in the guise of a compute. */
typedef struct {
    Compute base;
    ComputeMethods methods;
    Fix *fix;
} FixResults;

/* A name taken apart. It must not move, and is to be released. */
typedef struct {
    const char *name;
    char id[LONGEST_REFERENCE];
    char *index_text[MOST_INDICES]; /* within `id`, past its end */
    int index_count;
    Compute *source; /* NULL for a variable */
    FixResults fix_results;
} Parts;

bool reference_is(const char *word) {
    return word[0] && strchr("cfv", word[0]) && word[1] == '_';
}

static bool measure_fix_scalar(Compute *compute, Gauge *gauge, double *value) {
    Fix *fix = ((FixResults *)compute)->fix;
    FixStep step = simulation_fix_step(gauge->simulation);
    *value = fix->methods->scalar(fix, &step);
    return true;
}

static bool measure_fix_vector(Compute *compute, Gauge *gauge, double *values) {
    Fix *fix = ((FixResults *)compute)->fix;
    FixStep step = simulation_fix_step(gauge->simulation);
    fix->methods->vector(fix, &step, values);
    return true;
}

static bool find_fix(Gauge *gauge, Parts *parts) {
    FixResults *results = &parts->fix_results;
    TRY(fix_list_find(gauge->simulation->fixes, parts->id, &results->fix));
    const Fix *fix = results->fix;
    results->methods = (ComputeMethods){.scalar = fix->methods->scalar ? measure_fix_scalar : NULL,
                                        .vector = fix->vector_size ? measure_fix_vector : NULL};
    results->base = (Compute){.methods = &results->methods,
                              .vector_size = fix->vector_size,
                              .scalar_is_extensive = fix->scalar_is_extensive,
                              .vector_is_extensive = fix->vector_is_extensive};
    parts->source = fix->results ? fix->results : &results->base;
    return true;
}

static bool take_apart(Gauge *gauge, const char *name, Parts *parts) {
    *parts = (Parts){.name = name};
    if (!reference_is(name))
        return FAIL("'%s' is none of c_ID, f_ID and v_name", name);
    if (strlen(name) >= LONGEST_REFERENCE)
        return FAIL("'%.40s...' is longer than %d characters", name, LONGEST_REFERENCE - 1);
    snprintf(parts->id, sizeof parts->id, "%s", name + PREFIX_LENGTH);
    for (char *at = parts->id + strcspn(parts->id, "["); *at;) {
        char *close = strchr(at, ']');
        if (*at != '[' || parts->index_count == MOST_INDICES)
            return FAIL("'%s' has text after its last index", name);
        if (!close)
            return FAIL("the index '%s' lacks its closing bracket", at);
        *at = *close = '\0';
        parts->index_text[parts->index_count++] = at + 1;
        at = close + 1;
    }
    if (name[0] == 'c')
        return compute_find(gauge, parts->id, &parts->source);
    return name[0] == 'v' || find_fix(gauge, parts);
}

static void release(Parts *parts) {
    compute_release(&parts->fix_results.base);
}

/* How far each index may go. Fails if there is no such result. */
static bool find_limits(const Parts *parts, Shape shape, int limits[MOST_INDICES]) {
    const Compute *source = parts->source;
    const ComputeMethods *has = source->methods;
    const char *kind = parts->name[0] == 'c' ? "compute" : "fix";
    /* Which of the scalar, the vector and the table a global reference is to. */
    int rank = parts->index_count + (shape == SHAPE_VECTOR);
    bool has_rank[] = {has->scalar, has->vector && (source->vector_size > 0 || source->grows),
                       has->table, false};
    if (shape == SHAPE_PER_ATOM ? !has->per_atom : !has->scalar && !has->vector && !has->table)
        return FAIL("%s '%s' has no %s values", kind, parts->id,
                    shape == SHAPE_PER_ATOM ? "per-atom" : "global");
    limits[0] = shape == SHAPE_PER_ATOM ? source->atom_columns
                : shape == SHAPE_VECTOR ? source->columns
                : rank == 2             ? source->rows
                                        : source->vector_size;
    limits[1] = source->columns;
    if (shape == SHAPE_PER_ATOM ? parts->index_count == (limits[0] > 0) : has_rank[rank])
        return true;
    if (parts->index_count == 0 && limits[0] > 0)
        return FAIL("%s needs an index from 1 to %d, as in %s[1]", parts->name, limits[0],
                    parts->name);
    if (parts->index_count == 1 && (shape == SHAPE_PER_ATOM || !has->table))
        return FAIL("%s '%s' takes no index here", kind, parts->id);
    return FAIL("%s is not a %s value; %s '%s' has%s%s%s", parts->name, shape_names[shape], kind,
                parts->id, has->scalar ? " a scalar;" : "", has->vector ? " a vector;" : "",
                has->table ? " a table, indexed by [row][column]" : " no table");
}

static bool read_index(const Parts *parts, int which, int limit, int *index) {
    char *text = parts->index_text[which];
    return words_int(&(Words){&text, 1, 0}, "the index", 1, limit, index) ||
           FAIL_AT("%s", parts->name);
}

/* A result that grows need not have the index yet. */
static bool read_indices(const Parts *parts, Shape shape, int indices[MOST_INDICES]) {
    int limits[MOST_INDICES] = {0};
    TRY(find_limits(parts, shape, limits));
    if (parts->source->grows && shape == SHAPE_SCALAR)
        limits[0] = INT_MAX;
    for (int k = 0; k < parts->index_count; k++)
        TRY(read_index(parts, k, limits[k], &indices[k]));
    return true;
}

static bool check_variable(Gauge *gauge, const Parts *parts, Shape shape) {
    const VariableSource *variables = &gauge->simulation->scope.variables;
    Shape actual = SHAPE_SCALAR;
    TRY(variables->shape(variables->context, parts->id, &actual));
    if (parts->index_count == 0
            ? actual == shape
            : parts->index_count == 1 && shape == SHAPE_SCALAR && actual == SHAPE_VECTOR)
        return true;
    return FAIL("%s is not a %s value; variable '%s' is a %s one", parts->name, shape_names[shape],
                parts->id, shape_names[actual]);
}

static bool find_property(Gauge *gauge, const char *name, const AtomProperty **property) {
    char *word = (char *)name;
    return atom_property_read(&(Words){&word, 1, 0}, &gauge->simulation->system.atoms, property);
}

bool reference_check(Gauge *gauge, const char *name, Shape shape) {
    const AtomProperty *property = NULL;
    if (shape == SHAPE_PER_ATOM && !reference_is(name))
        return find_property(gauge, name, &property);
    Parts parts;
    int indices[MOST_INDICES];
    TRY(take_apart(gauge, name, &parts));
    return parts.source ? read_indices(&parts, shape, indices)
                        : check_variable(gauge, &parts, shape);
}

void references_append(References *references, char *name) {
    references->names =
        memory_resize(references->names, (size_t)references->count + 1, sizeof(char *));
    references->names[references->count++] = name;
}

static bool read_range(Gauge *gauge, Parts *parts, Shape shape, int64_t *first, int64_t *last) {
    int limits[MOST_INDICES] = {0};
    double *values = NULL;
    if (parts->source) {
        TRY(shape != SHAPE_SCALAR || compute_resize(parts->source, gauge));
        TRY(find_limits(parts, shape, limits));
    } else {
        const VariableSource *variables = &gauge->simulation->scope.variables;
        TRY(check_variable(gauge, parts, shape));
        TRY(variables->vector(variables->context, parts->id, &values, limits));
        free(values);
    }
    return words_range(&(Words){parts->index_text, 1, 0}, "the index", limits[0], first, last);
}

bool references_read(References *references, Words *words, Shape shape, Gauge *gauge) {
    const char *word = NULL;
    TRY(words_text(words, "value", &word));
    Parts parts = {0};
    TRY(!reference_is(word) || take_apart(gauge, word, &parts));
    if (parts.index_count != 1 || !strchr(parts.index_text[0], '*')) {
        TRY((parts.name && !parts.source) || reference_check(gauge, word, shape));
        references_append(references, memory_text(word));
        return true;
    }
    int64_t first = 0, last = 0;
    TRY(read_range(gauge, &parts, shape, &first, &last));
    for (int index = (int)first; index <= last; index++)
        references_append(references, memory_printf("%c_%s[%d]", word[0], parts.id, index));
    return true;
}

void references_release(References *references) {
    for (int k = 0; k < references->count; k++)
        free(references->names[k]);
    free(references->names);
    *references = (References){0};
}

Demand references_demand(const References *references, Gauge *gauge) {
    Demand demand = {0};
    for (int k = 0; k < references->count; k++)
        demand = demand_join(demand, reference_demand(gauge, references->names[k]));
    return demand;
}

Demand reference_demand(Gauge *gauge, const char *name) {
    const VariableSource *variables = &gauge->simulation->scope.variables;
    Parts parts;
    if (!reference_is(name) || !take_apart(gauge, name, &parts))
        return (Demand){0};
    return parts.source ? compute_demand(parts.source, gauge)
                        : variables->demand(variables->context, parts.id);
}

static bool is_extensive(const Compute *source, int item) {
    return source->item_is_extensive && item < source->vector_size ? source->item_is_extensive[item]
                                                                   : source->vector_is_extensive;
}

bool reference_is_extensive(Gauge *gauge, const char *name) {
    Parts parts;
    int indices[MOST_INDICES] = {0};
    if (!take_apart(gauge, name, &parts) || !parts.source ||
        !read_indices(&parts, SHAPE_SCALAR, indices))
        return false;
    if (parts.index_count == 1)
        return is_extensive(parts.source, indices[0] - 1);
    return parts.index_count == 0 ? parts.source->scalar_is_extensive
                                  : parts.source->table_is_extensive;
}

bool reference_item_is_extensive(Gauge *gauge, const char *name, int item) {
    Parts parts;
    if (!take_apart(gauge, name, &parts) || !parts.source)
        return false;
    return parts.index_count == 0 ? is_extensive(parts.source, item)
                                  : parts.source->table_is_extensive;
}

int reference_fixed_length(Gauge *gauge, const char *name) {
    Parts parts;
    if (!take_apart(gauge, name, &parts) || !parts.source || parts.source->grows)
        return 0;
    return parts.index_count == 0 ? parts.source->vector_size : parts.source->rows;
}

void reference_hold(Gauge *gauge, const char *name, int64_t last_step) {
    Parts parts;
    if (take_apart(gauge, name, &parts) && parts.source && parts.source->methods->hold)
        parts.source->methods->hold(parts.source, gauge, last_step);
}

static bool variable_scalar(Gauge *gauge, const Parts *parts, double *value) {
    const VariableSource *variables = &gauge->simulation->scope.variables;
    if (parts->index_count == 0)
        return variables->evaluate(variables->context, parts->id, value);
    double *values = NULL;
    int count = 0, index = 0;
    TRY(check_variable(gauge, parts, SHAPE_SCALAR));
    TRY(variables->vector(variables->context, parts->id, &values, &count));
    bool ok = read_index(parts, 0, count, &index);
    *value = ok ? values[index - 1] : 0;
    free(values);
    return ok;
}

static bool source_scalar(Gauge *gauge, const Parts *parts, double *value) {
    Compute *source = parts->source;
    const double *values = NULL;
    int at[MOST_INDICES] = {0};
    TRY(read_indices(parts, SHAPE_SCALAR, at));
    if (parts->index_count == 0)
        return compute_scalar(source, gauge, value);
    bool in_table = parts->index_count == 2;
    TRY(in_table ? compute_table(source, gauge, &values) : compute_vector(source, gauge, &values));
    int length = in_table ? source->rows : source->vector_size;
    *value = 0;
    if (at[0] > length)
        return source->pads || FAIL("%s is past the end, which is now at %d", parts->name, length);
    *value = values[in_table ? (size_t)(at[0] - 1) * source->columns + at[1] - 1 : at[0] - 1U];
    return true;
}

bool reference_scalar(Gauge *gauge, const char *name, double *value) {
    Parts parts;
    TRY(take_apart(gauge, name, &parts));
    bool ok =
        parts.source ? source_scalar(gauge, &parts, value) : variable_scalar(gauge, &parts, value);
    release(&parts);
    return ok;
}

static bool source_vector(Gauge *gauge, const Parts *parts, double **copy, int *count) {
    Compute *source = parts->source;
    const double *values = NULL;
    int column[MOST_INDICES] = {1};
    TRY(read_indices(parts, SHAPE_VECTOR, column));
    bool in_table = parts->index_count == 1;
    TRY(in_table ? compute_table(source, gauge, &values) : compute_vector(source, gauge, &values));
    size_t stride = in_table ? (size_t)source->columns : 1;
    *count = in_table ? source->rows : source->vector_size;
    *copy = memory_zeroed((size_t)*count + 1, sizeof **copy);
    for (int k = 0; k < *count; k++)
        (*copy)[k] = values[k * stride + column[0] - 1];
    return true;
}

bool reference_vector(Gauge *gauge, const char *name, double **values, int *count) {
    const VariableSource *variables = &gauge->simulation->scope.variables;
    Parts parts;
    TRY(take_apart(gauge, name, &parts));
    bool ok = parts.source ? source_vector(gauge, &parts, values, count)
                           : check_variable(gauge, &parts, SHAPE_VECTOR) &&
                                 variables->vector(variables->context, parts.id, values, count);
    release(&parts);
    return ok;
}

bool reference_per_atom(Gauge *gauge, const char *name, GroupMask group, Array *storage,
                        AtomProperty *property) {
    const VariableSource *variables = &gauge->simulation->scope.variables;
    const AtomProperty *own = NULL;
    if (!reference_is(name)) {
        TRY(find_property(gauge, name, &own));
        *property = *own;
        return true;
    }
    Parts parts;
    int column[MOST_INDICES] = {1};
    TRY(take_apart(gauge, name, &parts));
    if (!parts.source) {
        *property = atom_property_of_array(name, storage, 0);
        return check_variable(gauge, &parts, SHAPE_PER_ATOM) &&
               variables->per_atom(variables->context, parts.id, group, storage);
    }
    TRY(read_indices(&parts, SHAPE_PER_ATOM, column));
    *property = atom_property_of_array(name, &parts.source->atom_values, column[0] - 1);
    return compute_per_atom(parts.source, gauge);
}
