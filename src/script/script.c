#include "script/script.h"

#include "base/memory.h"
#include "io/thermo.h"
#include "script/commands.h"
#include "script/dumps.h"
#include "script/log_file.h"
#include "script/source.h"
#include "script/syntax.h"
#include "script/variables.h"
#include "setup/molecule.h"
#include "system/groups.h"

#include <string.h>

const char *const echo_names[] = {"none", "screen", "log", "both", NULL};

/* A file that is being run. */
typedef struct Frame {
    Source source;
    size_t next; /* statement */
    const struct Frame *includer;
} Frame;

void script_init(Script *script, const Comm *comm, Log *log, Placement placement) {
    *script = (Script){
        .variables = variables_new(), .groups = NEW(Groups), .echo = ECHO_LOG, .held_steps = -1};
    simulation_init(&script->simulation, comm, log, placement);
    groups_init(script->groups);
    lattice_init(&script->lattice);
    script->simulation.scope = (Scope){.variables = script_variables(script),
                                       .groups = script->groups,
                                       .regions = &script->regions,
                                       .lattice = &script->lattice,
                                       .script = script};
    gauge_init(&script->gauge, &script->simulation);
    script->thermo = thermo_new(&script->gauge);
    script->dumps = dumps_new();
    script->minimize = commands_default_minimizer();
}

void script_release(Script *script) {
    free(script->minimize);
    dumps_free(script->dumps);
    thermo_free(script->thermo);
    while (script->simulation.fixes) /* some have computes of their own */
        fix_list_remove(&script->simulation.fixes, script->simulation.fixes->id);
    gauge_release(&script->gauge);
    while (script->regions)
        region_remove(&script->regions, script->regions->id);
    molecules_free(script->molecules);
    lattice_release(&script->lattice);
    groups_release(script->groups);
    free(script->groups);
    variables_free(script->variables);
    simulation_release(&script->simulation);
}

static void echo(const Script *script, const char *text) {
    const Log *log = script->simulation.log;
    Log chosen = {.screen = script->echo & ECHO_SCREEN ? log->screen : NULL,
                  .file = script->echo & ECHO_LOG ? log->file : NULL};
    log_printf(&chosen, "%s\n", text);
}

bool script_run_command(Script *script, const char *text) {
    char *written = memory_text(text), *expanded = NULL;
    Words words = {0};
    script->error_located = false;
    bool ok = syntax_strip_comment(written) && syntax_substitute(script, written, &expanded);
    if (ok && strcmp(written, expanded) != 0)
        echo(script, expanded);
    ok = ok && syntax_split(expanded, &words) && (words.count == 0 || commands_run(script, &words));
    free(words.word);
    free(expanded);
    free(written);
    return ok;
}

/* On failure, `statement` is the one that failed. */
static bool run_statements(Script *script, Frame *frame, Statement *statement) {
    while (script->held_steps < 0) {
        TRY(source_statement(&frame->source, frame->next++, statement));
        if (!statement->text)
            return true;
        echo(script, statement->text);
        TRY(script_run_command(script, statement->text));
        TRY(log_file_flush(script->simulation.log, script->simulation.comm));
    }
    return true;
}

static bool check_nesting(const Frame *frame) {
    const Source *source = &frame->source;
    int depth = 0;
    for (const Frame *outer = frame->includer; outer; outer = outer->includer, depth++)
        if (memcmp(outer->source.identity, source->identity, sizeof source->identity) == 0)
            return FAIL("'%s' is being read already, so it would include itself for ever",
                        source->path);
    return depth <= DEEPEST_INCLUDE || FAIL("includes are nested over %d deep", DEEPEST_INCLUDE);
}

static bool run_frame(Script *script, Frame *frame) {
    Frame *includer = script->frame;
    Statement statement = {0};
    script->frame = frame;
    script->error_located = false;
    bool ok = run_statements(script, frame, &statement);
    script->frame = includer;
    if (!ok && !script->error_located)
        error_locate("%s:%d", frame->source.path, statement.line);
    script->error_located = !ok;
    return ok;
}

bool script_run_file(Script *script, const char *path) {
    Frame frame = {.includer = script->frame};
    TRY(source_open(&frame.source, script->simulation.comm, path));
    bool ok = check_nesting(&frame) && run_frame(script, &frame);
    source_close(&frame.source);
    return ok;
}
