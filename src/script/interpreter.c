/* Running a script's files, statement by statement. */
#include "script/script.h"

#include "base/home.h"
#include "base/memory.h"
#include "script/activity.h"
#include "script/batch/inputs.h"
#include "script/commands.h"
#include "script/log_file.h"
#include "script/source.h"
#include "script/syntax.h"

#include <string.h>

const char *const echo_names[] = {"none", "screen", "log", "both", NULL};

typedef struct {
    bool pending;
    char *path, *label; /* owned; either may be NULL */
} Jump;

/* A file that is being run. */
typedef struct Frame {
    Activity activity;
    Source source;
    Input *input; /* NULL unless there are checkpoints */
    size_t next;  /* statement */
    Jump jump;
    const struct Frame *includer;
} Frame;

static void echo(const Script *script, const char *text) {
    const Log *log = script->simulation.log;
    Log chosen = {.screen = script->echo & ECHO_SCREEN ? log->screen : NULL,
                  .file = script->echo & ECHO_LOG ? log->file : NULL};
    log_printf(&chosen, "%s\n", text);
}

/* As in LAMMPS, a jump to a label passes over the remaining commands of its `if` or `run`. */
static bool seeks_label(const Script *script) {
    return script->frame && script->frame->jump.label;
}

bool script_run_command(Script *script, const char *text) {
    if (seeks_label(script))
        return true;
    if (script->depth == DEEPEST_COMMAND)
        return FAIL("commands run each other over %d deep", DEEPEST_COMMAND);
    char *written = memory_text(text), *expanded = NULL;
    Words words = {0};
    script->error_located = false;
    script->depth++;
    bool ok = syntax_strip_comment(written) && syntax_substitute(script, written, &expanded);
    if (ok && strcmp(written, expanded) != 0)
        echo(script, expanded);
    ok = ok && syntax_split(expanded, &words);
    if (ok && words.count > 0) {
        batch_before_command(script, words);
        ok = commands_run(script, &words);
    }
    script->depth--;
    free(words.word);
    free(expanded);
    free(written);
    return ok;
}

bool script_run_statement(Script *script, const char *text) {
    echo(script, text);
    return script_run_command(script, text) &&
           log_file_flush(script->simulation.log, script->simulation.comm);
}

char *script_place(Script *script) {
    Statement statement = {0};
    source_statement(&script->frame->source, script->frame->next - 1, &statement);
    return memory_printf("%s:%d", script->frame->source.path, statement.line);
}

bool script_has_ended(const Script *script) {
    return script->has_quit || script->held_steps >= 0;
}

static void forget_jump(Jump *jump) {
    free(jump->path);
    free(jump->label);
    *jump = (Jump){0};
}

bool script_jump(Script *script, const char *path, const char *label) {
    if (!script->frame)
        return FAIL("jump works only within a script");
    forget_jump(&script->frame->jump);
    script->frame->jump =
        (Jump){true, path ? memory_text(path) : NULL, label ? memory_text(label) : NULL};
    return true;
}

/* As in LAMMPS, variables are not replaced in the search for a label. */
static bool is_label(const char *statement, const char *label) {
    char *text = memory_text(statement);
    Words words = {0};
    bool found = syntax_strip_comment(text) && syntax_split(text, &words) &&
                 words_accept(&words, "label") && words_accept(&words, label);
    free(words.word);
    free(text);
    return found;
}

static bool find_label(Source *source, const char *label, size_t *number) {
    Statement statement = {0};
    for (*number = 0; label; ++*number) {
        if (!source_statement(source, *number, &statement))
            return FAIL_AT("%s:%d", source->path, statement.line);
        if (!statement.text)
            return FAIL("'%s' has no 'label %s'", source->path, label);
        if (is_label(statement.text, label))
            break;
    }
    return true;
}

static void note_input(Script *script, Frame *frame, const char *path) {
    input_close(frame->input);
    frame->input = inputs_open(batch_inputs(script), path, script->simulation.comm);
}

static bool take_jump(Script *script, Frame *frame) {
    const Jump *jump = &frame->jump;
    if (!jump->path)
        return find_label(&frame->source, jump->label, &frame->next);
    Source target;
    TRY(source_open(&target, script->simulation.comm, jump->path));
    bool found = find_label(&target, jump->label, &frame->next);
    source_close(found ? &frame->source : &target);
    TRY(found);
    frame->source = target;
    note_input(script, frame, jump->path);
    return true;
}

static bool end_statement(Script *script, Frame *frame) {
    TRY(log_file_flush(script->simulation.log, script->simulation.comm));
    TRY(!frame->jump.pending || take_jump(script, frame));
    forget_jump(&frame->jump);
    return true;
}

/* On failure, `statement` is the one that failed. */
static bool run_statements(Script *script, Frame *frame, Statement *statement) {
    while (!script_has_ended(script)) {
        TRY(source_statement(&frame->source, frame->next++, statement));
        if (!statement->text)
            return true;
        TRY(batch_before_statement(script));
        echo(script, statement->text);
        TRY(script_run_command(script, statement->text));
        TRY(end_statement(script, frame));
    }
    return true;
}

/* A file may include itself, if an `if` ends that. */
static bool check_nesting(const Frame *frame) {
    const Source *source = &frame->source;
    int depth = 0;
    bool recurs = false;
    for (const Frame *outer = frame->includer; outer; outer = outer->includer, depth++)
        recurs |= memcmp(outer->source.identity, source->identity, sizeof source->identity) == 0;
    if (depth > DEEPEST_INCLUDE && recurs)
        return FAIL("'%s' is being read already, so it would include itself for ever",
                    source->path);
    return depth <= DEEPEST_INCLUDE || FAIL("includes are nested over %d deep", DEEPEST_INCLUDE);
}

static void carry_place(Frame *frame, char **name, Carrier *carrier) {
    carry_text(carrier, name);
    CARRY(carrier, frame->next);
    CARRY(carrier, frame->jump.pending);
    carry_text(carrier, &frame->jump.path);
    carry_text(carrier, &frame->jump.label);
}

static void save_frame(Activity *activity, Carrier *carrier) {
    Frame *frame = (Frame *)activity;
    carry_place(frame, &frame->input->name, carrier);
    carry_text(carrier, &frame->source.path);
}

static bool resume_statement(Script *script, Frame *frame, Statement *statement, Carrier *carrier) {
    carry_text(carrier, &frame->source.path);
    return source_statement(&frame->source, frame->next - 1, statement) &&
           activity_resume(script, carrier) && end_statement(script, frame);
}

static bool run_frame(Script *script, Frame *frame, Carrier *resumption) {
    Frame *includer = script->frame;
    Statement statement = {0};
    script->frame = frame;
    script->error_located = false;
    frame->activity = (Activity){ACTIVITY_FILE, save_frame, NULL};
    activity_enter(script, &frame->activity);
    bool ok = (!resumption || resume_statement(script, frame, &statement, resumption)) &&
              run_statements(script, frame, &statement);
    script->frame = includer;
    if (!ok && !script->error_located)
        error_locate("%s:%d", frame->source.path, statement.line);
    script->error_located = !ok;
    return activity_leave(script, ok);
}

/* `resumption` may be NULL. */
static bool run_file(Script *script, Frame *frame, const char *path, Carrier *resumption) {
    TRY(source_open(&frame->source, script->simulation.comm, path));
    note_input(script, frame, path);
    bool ok = check_nesting(frame) && run_frame(script, frame, resumption);
    input_close(frame->input);
    forget_jump(&frame->jump);
    source_close(&frame->source);
    return ok;
}

bool script_run_file(Script *script, const char *path) {
    return run_file(script, &(Frame){.includer = script->frame}, path, NULL);
}

bool script_resume_file(Script *script, Carrier *carrier) {
    Frame frame = {.includer = script->frame};
    char *name = NULL;
    carry_place(&frame, &name, carrier);
    char *path = home_path_of(name ? name : "");
    bool ok = carrier_check(carrier) && run_file(script, &frame, path, carrier);
    forget_jump(&frame.jump);
    free(path);
    free(name);
    return ok;
}
