/* fix print. */
#include "script/control_fixes.h"

#include "base/memory.h"
#include "base/output_file.h"
#include "io/schedule.h"
#include "script/destination.h"
#include "script/log_file.h"
#include "script/syntax.h"

static const char file_kind[] = "file of fix print";

typedef struct {
    Fix fix;
    Schedule schedule;
    char *text, *title;
    bool screen, has_title_line;
    Log file;
    Demand needs;
} Printer;

static bool print_line(Printer *printer, const FixStep *step) {
    char *line = NULL;
    TRY(syntax_substitute(step->scope->script, printer->text, &line));
    if (printer->screen)
        log_printf(step->log, "%s\n", line);
    log_printf(&printer->file, "%s\n", line);
    free(line);
    return log_file_flush_stream(printer->file.file, step->comm, file_kind);
}

static bool write_title(Fix *fix, const FixStep *step) {
    Printer *printer = (Printer *)fix;
    if (printer->has_title_line)
        return true;
    printer->has_title_line = true;
    if (printer->title)
        log_printf(&printer->file, "%s\n", printer->title);
    else
        log_printf(&printer->file, "# Fix print output for fix %s\n", fix->id);
    return log_file_flush_stream(printer->file.file, step->comm, file_kind);
}

static bool setup(Fix *fix, const FixStep *step) {
    Printer *printer = (Printer *)fix;
    Script *script = step->scope->script;
    int64_t every = printer->schedule.every;
    printer->needs = syntax_demand(script, printer->text);
    bool prints = every > 0 && step->clock->step % every == 0 && !step->clock->continues;
    return ((!prints || print_line(printer, step)) &&
            schedule_advance(&printer->schedule, &script->gauge)) ||
           FAIL_AT("fix %s", fix->id);
}

static bool is_due(const Fix *fix, int64_t step) {
    return step == ((const Printer *)fix)->schedule.next;
}

static Demand demand(Fix *fix, const FixStep *step) {
    return is_due(fix, step->clock->step) ? ((Printer *)fix)->needs : (Demand){0};
}

static bool after_step(Fix *fix, const FixStep *step) {
    Printer *printer = (Printer *)fix;
    return print_line(printer, step) && schedule_advance(&printer->schedule, step->scope->gauge);
}

static void carry(Fix *fix, const FixStep *step, Carrier *carrier) {
    (void)step;
    CARRY(carrier, ((Printer *)fix)->schedule.next);
    carry_stream(carrier, &((Printer *)fix)->file.file, false);
}

static void destroy(Fix *fix) {
    Printer *printer = (Printer *)fix;
    if (printer->file.file)
        output_file_close(printer->file.file);
    schedule_release(&printer->schedule);
    free(printer->text);
    free(printer->title);
    free(printer);
}

static const FixMethods methods = {.survey = write_title,
                                   .setup = setup,
                                   .demand = demand,
                                   .stage = {[FIX_AFTER_STEP] = after_step},
                                   .is_due = is_due,
                                   .carry = carry,
                                   .destroy = destroy};

typedef struct {
    Destination destination;
    bool screen;
    const char *title;
} Options;

static bool read_title(Words *words, void *title) {
    return words_text(words, "the title", title);
}

bool fix_print_new(Words *words, const FixStep *step, Fix **fix) {
    static const Field keywords[] = {
        DESTINATION_FIELDS(Options, destination),
        {"screen", FIELD_FLAG, AT(Options, screen)},
        {"title", FIELD_CUSTOM, AT(Options, title), .parse = read_title}};
    Printer *printer = NEW(Printer);
    Options options = {.screen = true};
    const char *text = NULL;
    printer->fix.methods = &methods;
    *fix = &printer->fix;
    TRY(schedule_read(words, &printer->schedule));
    if (printer->schedule.every == 0 && !printer->schedule.variable)
        return FAIL("the interval must be at least 1, not 0");
    TRY(words_text(words, "text", &text));
    TRY(fields_read_keywords(words, "keyword", keywords, COUNT_OF(keywords), &options));
    printer->text = memory_text(text);
    printer->title = options.title ? memory_text(options.title) : NULL;
    printer->screen = options.screen;
    return !options.destination.path ||
           log_file_open(&printer->file.file, step->comm, file_kind, options.destination.path,
                         options.destination.append);
}
