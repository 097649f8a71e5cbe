#include "md/progress.h"

#include "accel/timer.h"

#include <inttypes.h>

static const double SECONDS_BEFORE_FIRST_LINE = 2, SECONDS_BETWEEN_LINES = 0.25;
enum { BAR_LENGTH = 20 };

Progress progress_begin(Log *log) {
    return (Progress){.log = log_has_terminal(log) ? log : NULL, .started = wall_seconds()};
}

void progress_update(Progress *progress, const Clock *clock) {
    if (!progress->log)
        return;
    double now = wall_seconds(), elapsed = now - progress->started;
    if (elapsed < SECONDS_BEFORE_FIRST_LINE ||
        (log_shows_status() && now < progress->drawn + SECONDS_BETWEEN_LINES))
        return;
    progress->drawn = now;
    double done =
        (double)(clock->step - clock->first_step) / (double)(clock->last_step - clock->first_step);
    double left = ceil(elapsed * (1 - done) / done);
    char bar[BAR_LENGTH + 1] = "";
    for (int i = 0; i < BAR_LENGTH; i++)
        bar[i] = i < (int)(done * BAR_LENGTH) ? '#' : '.';
    log_show_status(progress->log,
                    "[%s] %.0f%%, %.0f:%02.0f:%02.0f left, step %" PRId64 " of %" PRId64, bar,
                    floor(100 * done), floor(left / 3600), fmod(floor(left / 60), 60),
                    fmod(left, 60), clock->step, clock->last_step);
}

void progress_end(Progress *progress) {
    if (progress->log)
        log_erase_status();
}
