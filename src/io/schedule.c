#include "io/schedule.h"

#include "base/memory.h"

#include <inttypes.h>

bool schedule_read(Words *words, void *field) {
    Schedule *schedule = field;
    schedule_release(schedule);
    if (!text_is_variable(words_peek(words)))
        return words_int64(words, "the interval", 0, INT64_MAX, &schedule->every);
    const char *reference = NULL;
    TRY(words_text(words, "variable", &reference));
    schedule->variable = memory_text(reference + 2);
    return true;
}

void schedule_release(Schedule *schedule) {
    free(schedule->variable);
    *schedule = (Schedule){0};
}

static bool ask_variable(Schedule *schedule, const Gauge *gauge) {
    const Clock *clock = &gauge->simulation->clock;
    double step = 0;
    TRY(gauge->simulation->scope.variables.evaluate(gauge->simulation->scope.variables.context,
                                                    schedule->variable, &step));
    if (!(floor(step) > (double)clock->step))
        return FAIL("v_%s must give a step for output after step %" PRId64 ", not %.15g",
                    schedule->variable, clock->step, step);
    if (floor(step) <= (double)clock->last_step)
        schedule->next = (int64_t)step;
    return true;
}

bool schedule_advance(Schedule *schedule, const Gauge *gauge) {
    const Clock *clock = &gauge->simulation->clock;
    schedule->next = -1;
    if (clock->step == clock->last_step)
        return true;
    if (schedule->variable)
        return ask_variable(schedule, gauge);
    int64_t wait = schedule->every > 0 ? schedule->every - clock->step % schedule->every : 0;
    if (wait > 0 && wait <= clock->last_step - clock->step)
        schedule->next = clock->step + wait;
    return true;
}
