/* The commands `run` and `timer`. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"
#include "measure/value_kind.h"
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

static bool run_piece(Script *script, int64_t steps, const RunOptions *options) {
    Simulation *simulation = &script->simulation;
    int64_t now = simulation->clock.step;
    if (!simulation->system.has_box)
        return FAIL("the commands after 'every' have cleared the box");
    if (steps > LARGEST_EXACT_INTEGER - now)
        return FAIL("the run would pass the last step there is, %" PRId64, LARGEST_EXACT_INTEGER);
    RunPlan plan = {.steps = steps,
                    .ramp_start = options->start < 0 ? now : options->start,
                    .ramp_stop = options->stop < 0 ? now + steps : options->stop};
    simulation->clock.continues = !options->pre && simulation->tally_step >= 0;
    bool finished = running_take_steps(script, plan, NULL);
    simulation->clock.continues = false;
    TRY(finished);
    running_summarize(script, options->post);
    return true;
}

static bool run(Script *script, Words *words) {
    RunOptions options;
    int64_t left = 0;
    TRY(read_run(words, script->simulation.clock.step, &left, &options));
    if (script->holds_run) {
        script->held_steps = left;
        return true;
    }
    int64_t all = left, interval = options.every.interval > 0 ? options.every.interval : left;
    do {
        if (running_is_out_of_time(script))
            return true;
        int64_t steps = interval < left ? interval : left;
        /* The first piece is set up in full, and the last summed up in full. */
        RunOptions piece = options;
        piece.pre |= options.every.interval > 0 && left == all;
        piece.post |= options.every.interval > 0 && left == steps;
        left -= steps;
        TRY(run_piece(script, steps, &piece));
        TRY(commands_run_each(script, options.every.commands));
    } while (left > 0 && !script_has_ended(script));
    return true;
}

/* SECONDS, MINUTES:SECONDS or HOURS:MINUTES:SECONDS. */
static bool text_to_seconds(const char *text, double *seconds) {
    enum { MOST_PARTS = 3, SIXTY = 60 };
    char *copy = memory_text(text), *rest = copy;
    bool ok = true;
    *seconds = 0;
    for (int parts = 1; rest && ok; parts++) {
        double part = 0;
        ok = text_to_number(strsep(&rest, ":"), &part) && part >= 0 && parts <= MOST_PARTS;
        *seconds = *seconds * SIXTY + part;
    }
    free(copy);
    return ok;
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
    {"run", run, AFTER_BOX,
     "STEPS [upto] [start STEP] [stop STEP] [pre|post yes|no] [every STEPS COMMAND...|NULL]",
     "Takes time steps."},
    {"timer", timer, ANY_TIME,
     "[timeout H:M:S|off] [every STEPS] [off|loop|normal|full] [sync|nosync]",
     "Ends the present run after a wall time, and skips later ones."},
};
const CommandTable run_commands = {commands, COUNT_OF(commands)};
