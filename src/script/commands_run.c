/* The `run` command. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"
#include "measure/value_kind.h"
#include "script/running.h"

#include <inttypes.h>

typedef struct {
    bool upto, post;
    bool pre; /* a hint: every run is set up afresh */
} RunOptions;

static bool read_run(Words *words, int64_t now, int64_t *steps, RunOptions *options) {
    static const Field fields[] = {
        {"upto", FIELD_SWITCH, AT(RunOptions, upto)},
        {"pre", FIELD_FLAG, AT(RunOptions, pre)},
        {"post", FIELD_FLAG, AT(RunOptions, post)},
    };
    TRY(words_int64(words, "the number of steps", 0, LARGEST_EXACT_INTEGER, steps));
    TRY(fields_read_keywords(words, "run keyword", fields, COUNT_OF(fields), options));
    if (options->upto && *steps < now)
        return FAIL("cannot run up to step %" PRId64 " from step %" PRId64, *steps, now);
    *steps -= options->upto ? now : 0;
    return *steps <= LARGEST_EXACT_INTEGER - now ||
           FAIL("the run would pass the last step there is, %" PRId64, LARGEST_EXACT_INTEGER);
}

static bool run(Script *script, Words *words) {
    RunOptions options = {.post = true};
    int64_t steps = 0;
    TRY(read_run(words, script->simulation.clock.step, &steps, &options));
    if (script->holds_run) {
        script->held_steps = steps;
        return true;
    }
    TRY(running_take_steps(script, (RunPlan){.steps = steps}, NULL));
    running_summarize(script, options.post);
    return true;
}

static const Command commands[] = {
    {"run", run, AFTER_BOX, "N [upto] [pre yes|no] [post yes|no]", "Takes time steps."},
};
const CommandTable run_commands = {commands, COUNT_OF(commands)};
