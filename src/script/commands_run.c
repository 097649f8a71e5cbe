/* The commands `run` and `timer`. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"
#include "measure/value_kind.h"
#include "script/activity.h"
#include "script/batch/batch.h"
#include "script/running.h"

#include <inttypes.h>
#include <string.h>

/* The commands that `every` runs between the pieces of a run. */
typedef struct {
    int64_t interval; /* 0 for a run in one piece */
    Words commands;
} Interludes;

typedef struct {
    bool upto, pre, post;
    int64_t start, stop; /* -1 unless given */
    Interludes every;
} RunOptions;

static bool read_step(Words *words, void *step) {
    return words_int64(words, "the step", 0, LARGEST_EXACT_INTEGER, step);
}

static bool read_interludes(Words *words, void *field) {
    Interludes *every = field;
    TRY(words_int64(words, "the interval", 1, LARGEST_EXACT_INTEGER, &every->interval));
    if (words_left(words) == 0)
        return FAIL("missing the commands after 'every', or NULL");
    if (words_left(words) > 1 || !words_accept(words, "NULL"))
        every->commands = *words;
    words->next = words->count;
    return true;
}

static bool read_run(Words *words, int64_t now, int64_t *steps, RunOptions *options) {
    static const Field fields[] = {
        {"upto", FIELD_SWITCH, AT(RunOptions, upto)},
        {"start", FIELD_CUSTOM, AT(RunOptions, start), .parse = read_step},
        {"stop", FIELD_CUSTOM, AT(RunOptions, stop), .parse = read_step},
        {"pre", FIELD_FLAG, AT(RunOptions, pre)},
        {"post", FIELD_FLAG, AT(RunOptions, post)},
        {"every", FIELD_CUSTOM, AT(RunOptions, every), .parse = read_interludes},
    };
    *options = (RunOptions){.pre = true, .post = true, .start = -1, .stop = -1};
    TRY(words_int64(words, "the number of steps", 0, LARGEST_EXACT_INTEGER, steps));
    TRY(fields_read_keywords(words, "run keyword", fields, COUNT_OF(fields), options));
    if (options->upto && *steps < now)
        return FAIL("cannot run up to step %" PRId64 " from step %" PRId64, *steps, now);
    *steps -= options->upto ? now : 0;
    if (options->start > now)
        return FAIL("start %" PRId64 " is after the run's first step, %" PRId64, options->start,
                    now);
    if (options->stop >= 0 && options->stop < now + *steps)
        return FAIL("stop %" PRId64 " is before the run's last step, %" PRId64, options->stop,
                    now + *steps);
    return true;
}

/* A `run` command under way. Without `every` it has one piece. */
typedef struct {
    Activity activity;
    RunOptions options;
    int64_t all, left; /* steps; a piece's own are taken off as it begins */
    enum { BEFORE_PIECE, IN_PIECE, AFTER_PIECE } stage;
} Pieces;

static void carry_pieces(Activity *activity, Carrier *carrier) {
    Pieces *pieces = (Pieces *)activity;
    RunOptions *options = &pieces->options;
    CARRY(carrier, options->pre);
    CARRY(carrier, options->post);
    CARRY(carrier, options->start);
    CARRY(carrier, options->stop);
    CARRY(carrier, options->every.interval);
    carry_words(carrier, &options->every.commands);
    CARRY(carrier, pieces->all);
    CARRY(carrier, pieces->left);
    CARRY(carrier, pieces->stage);
}

/* The last piece is summed up in full. */
static bool finish_piece(Script *script, Pieces *pieces, RunPlan plan) {
    const RunOptions *options = &pieces->options;
    pieces->stage = IN_PIECE;
    bool finished = running_take_steps(script, plan, NULL);
    script->simulation.clock.continues = false;
    TRY(finished);
    running_summarize(script, options->post || (options->every.interval > 0 && pieces->left == 0));
    pieces->stage = AFTER_PIECE;
    return commands_run_each(script, options->every.commands);
}

/* The first piece is set up in full. */
static bool run_piece(Script *script, Pieces *pieces) {
    Simulation *simulation = &script->simulation;
    const RunOptions *options = &pieces->options;
    int64_t now = simulation->clock.step, interval = options->every.interval;
    int64_t steps = interval > 0 && interval < pieces->left ? interval : pieces->left;
    if (!simulation->system.has_box)
        return FAIL("the commands after 'every' have cleared the box");
    if (steps > LARGEST_EXACT_INTEGER - now)
        return FAIL("the run would pass the last step there is, %" PRId64, LARGEST_EXACT_INTEGER);
    pieces->stage = BEFORE_PIECE;
    TRY(batch_before_run(script, false));
    bool is_first = interval > 0 && pieces->left == pieces->all;
    simulation->clock.continues = !options->pre && !is_first && simulation->tally_step >= 0;
    pieces->left -= steps;
    return finish_piece(script, pieces,
                        (RunPlan){.steps = steps,
                                  .ramp_start = options->start < 0 ? now : options->start,
                                  .ramp_stop = options->stop < 0 ? now + steps : options->stop});
}

static bool run_other_pieces(Script *script, Pieces *pieces) {
    while (pieces->left > 0 && !script_has_ended(script) && !running_is_out_of_time(script))
        TRY(run_piece(script, pieces));
    return true;
}

static bool run(Script *script, Words *words) {
    Pieces pieces = {.activity = {ACTIVITY_RUN, carry_pieces, NULL}};
    TRY(read_run(words, script->simulation.clock.step, &pieces.all, &pieces.options));
    pieces.left = pieces.all;
    if (script->holds_run) {
        script->held_steps = pieces.all;
        return true;
    }
    if (running_is_out_of_time(script))
        return true;
    activity_enter(script, &pieces.activity);
    return activity_leave(script, run_piece(script, &pieces) && run_other_pieces(script, &pieces));
}

static bool resume_piece(Script *script, Pieces *pieces, Carrier *carrier) {
    const Clock *clock = &script->simulation.clock;
    if (pieces->stage == AFTER_PIECE)
        return activity_resume(script, carrier);
    if (pieces->stage == BEFORE_PIECE)
        return run_piece(script, pieces);
    return finish_piece(script, pieces,
                        (RunPlan){.steps = clock->last_step - clock->step,
                                  .ramp_start = clock->ramp_start,
                                  .ramp_stop = clock->ramp_stop});
}

bool run_command_resume(Script *script, Carrier *carrier) {
    Pieces pieces = {.activity = {ACTIVITY_RUN, carry_pieces, NULL}};
    carry_pieces(&pieces.activity, carrier);
    activity_enter(script, &pieces.activity);
    bool ok = carrier_check(carrier) && resume_piece(script, &pieces, carrier) &&
              run_other_pieces(script, &pieces);
    words_free(&pieces.options.every.commands);
    return activity_leave(script, ok);
}

static bool read_timeout(Words *words, Timeout *timeout) {
    const char *text = NULL;
    double seconds = 0;
    TRY(words_text(words, "the time limit", &text));
    bool is_off = strcmp(text, "off") == 0 || strcmp(text, "unlimited") == 0;
    if (!is_off && !text_to_seconds(text, &seconds))
        return FAIL("the time limit must be S, M:S, H:M:S or off, not '%s'", text);
    timeout->deadline = is_off ? 0 : wall_seconds() + seconds;
    timeout->expired = false;
    return true;
}

static bool timer(Script *script, Words *words) {
    /* All but the first two choose how LAMMPS times a run, which duomd decides itself. */
    static const char *const keywords[] = {"timeout", "every", "off",    "loop", "normal",
                                           "full",    "sync",  "nosync", NULL};
    enum { TIMEOUT, EVERY };
    do {
        int keyword = 0;
        TRY(words_choice(words, "timer keyword", keywords, &keyword));
        TRY(keyword != TIMEOUT || read_timeout(words, &script->timeout));
        TRY(keyword != EVERY ||
            words_int(words, "the interval", 1, INT32_MAX, &script->timeout.interval));
    } while (words_left(words) > 0);
    return true;
}

static const Command commands[] = {
    {"run", run, AFTER_BOX, NOT_JOURNALED,
     "STEPS [upto] [start STEP] [stop STEP] [pre|post yes|no] [every STEPS COMMAND...|NULL]",
     "Takes time steps."},
    {"timer", timer, ANY_TIME, JOURNALED,
     "[timeout H:M:S|off] [every STEPS] [off|loop|normal|full] [sync|nosync]",
     "Ends the present run after a wall time, and skips later ones."},
};
const CommandTable run_commands = {commands, COUNT_OF(commands)};
