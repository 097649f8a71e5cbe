/* fix halt. */
#include "script/control_fixes.h"

#include "base/fields.h"
#include "base/memory.h"
#include "md/longest_bond.h"
#include "measure/reference.h"
#include "script/script.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/statvfs.h>

static const double BYTES_PER_MEGABYTE = 1 << 20;

enum { WALL_TIME, FREE_DISK, LONGEST_BOND };
static const char *const attributes[] = {"tlimit", "diskfree", "bondmax", NULL};
static const char *const comparisons[] = {"<", "<=", ">", ">=", "==", "!=", "|^", NULL};
enum { HARD, SOFT, CONTINUE };
static const char *const consequences[] = {"hard", "soft", "continue", NULL};

typedef struct {
    Fix fix;
    int every;
    char *variable; /* v_NAME; NULL for an attribute */
    int attribute, comparison;
    double limit;
    int consequence;
    bool message, universe; /* there is one partition */
    char *path;
    Demand needs;
} Halt;

static bool measure_free_disk(const Halt *halt, const Comm *comm, double *megabytes) {
    struct statvfs disk = {0};
    TRY(comm_agree(comm, comm->rank > 0 || statvfs(halt->path, &disk) == 0 ||
                             FAIL("cannot look at '%s': %s", halt->path, strerror(errno))));
    *megabytes = (double)disk.f_bavail * (double)disk.f_frsize / BYTES_PER_MEGABYTE;
    return true;
}

static bool measure(const Halt *halt, const FixStep *step, double *value) {
    if (halt->variable)
        return reference_scalar(step->scope->gauge, halt->variable, value);
    if (halt->attribute == WALL_TIME)
        *value = wall_seconds() - step->scope->gauge->simulation->statistics.started;
    else if (halt->attribute == LONGEST_BOND)
        *value = longest_bond(step);
    else
        TRY(measure_free_disk(halt, step->comm, value));
    comm_broadcast(step->comm, value, sizeof *value);
    return true;
}

static bool holds(const Halt *halt, double a) {
    double b = halt->limit;
    bool by_comparison[] = {(a < b), a <= b, (a > b), a >= b, a == b, a != b, (a == 0) != (b == 0)};
    return by_comparison[halt->comparison];
}

static bool setup(Fix *fix, const FixStep *step) {
    Halt *halt = (Halt *)fix;
    if (halt->variable && !reference_check(step->scope->gauge, halt->variable, SHAPE_SCALAR))
        return FAIL_AT("fix %s", fix->id);
    halt->needs =
        halt->variable ? reference_demand(step->scope->gauge, halt->variable) : (Demand){0};
    return true;
}

static bool is_due(const Fix *fix, int64_t step) {
    return step % ((const Halt *)fix)->every == 0;
}

/* Any step that is checked may turn out to be the last, whose energies the script may then read. */
static Demand demand(Fix *fix, const FixStep *step) {
    const Halt *halt = (Halt *)fix;
    if (!is_due(fix, step->clock->step))
        return (Demand){0};
    return demand_join(halt->needs, (Demand){.level = TALLY_ENERGY});
}

static bool after_step(Fix *fix, const FixStep *step) {
    const Halt *halt = (Halt *)fix;
    int64_t now = step->clock->step;
    double value = 0;
    TRY(measure(halt, step, &value));
    if (!holds(halt, value))
        return true;
    if (halt->consequence == HARD)
        return FAIL("the halt condition is met, with the value %.15g", value);
    if (halt->message)
        log_printf(step->log,
                   "Fix halt condition for fix-id %s met on step %" PRId64 " with value %.15g\n",
                   fix->id, now, value);
    step->scope->script->timeout.expired |= halt->consequence == SOFT;
    fix->halts = true;
    return true;
}

static void destroy(Fix *fix) {
    free(((Halt *)fix)->variable);
    free(((Halt *)fix)->path);
    free(fix);
}

static const FixMethods methods = {.setup = setup,
                                   .demand = demand,
                                   .stage = {[FIX_AFTER_STEP] = after_step},
                                   .is_due = is_due,
                                   .destroy = destroy};

static bool read_attribute(Words *words, void *field) {
    Halt *halt = field;
    if (!text_is_variable(words_peek(words)))
        return words_choice(words, "attribute", attributes, &halt->attribute);
    halt->variable = memory_text(words->word[words->next++]);
    return true;
}

bool fix_halt_new(Words *words, const FixStep *step, Fix **fix) {
    (void)step;
    static const Field values[] = {
        {"the interval", FIELD_NATURAL, AT(Halt, every)},
        {"attribute", FIELD_CUSTOM, .parse = read_attribute},
        {"comparison", FIELD_CHOICE, AT(Halt, comparison), .choices = comparisons},
        {"the value", FIELD_NUMBER, AT(Halt, limit)}};
    static const Field keywords[] = {
        {"error", FIELD_CHOICE, AT(Halt, consequence), .choices = consequences},
        {"message", FIELD_FLAG, AT(Halt, message)},
        {"path", FIELD_TEXT, AT(Halt, path)},
        {"universe", FIELD_FLAG, AT(Halt, universe)}};
    Halt *halt = NEW(Halt);
    *halt = (Halt){.fix = {.methods = &methods, .minimizes = true},
                   .consequence = SOFT,
                   .message = true,
                   .path = memory_text(".")};
    *fix = &halt->fix;
    return fields_read_values(words, values, COUNT_OF(values), halt) &&
           fields_read_keywords(words, "keyword", keywords, COUNT_OF(keywords), halt);
}
