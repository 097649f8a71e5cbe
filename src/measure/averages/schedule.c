#include "measure/averages/schedule.h"

#include <limits.h>

bool sample_schedule_read(SampleSchedule *schedule, Words *words, bool in_sets) {
    TRY(words_int(words, "Nevery", 1, INT_MAX, &schedule->every));
    TRY(words_int(words, "Nrepeat", 1, INT_MAX, &schedule->repeat));
    TRY(words_int(words, "Nfreq", 1, INT_MAX, &schedule->period));
    if (schedule->period % schedule->every != 0)
        return FAIL("Nfreq, %d, is not a multiple of Nevery, %d", schedule->period,
                    schedule->every);
    if (in_sets && schedule->repeat > schedule->period / schedule->every)
        return FAIL("%d samples that are %d steps apart do not fit in Nfreq, %d; lower Nrepeat",
                    schedule->repeat, schedule->every, schedule->period);
    return true;
}

void sample_schedule_restart(SampleSchedule *schedule, int64_t step) {
    int64_t span = (int64_t)(schedule->repeat - 1) * schedule->every;
    int64_t earliest = step + span > schedule->start ? step + span : schedule->start;
    int64_t end = (earliest + schedule->period - 1) / schedule->period * schedule->period;
    schedule->next = end - span;
    schedule->taken = 0;
}

bool sample_schedule_advance(SampleSchedule *schedule) {
    if (++schedule->taken < schedule->repeat) {
        schedule->next += schedule->every;
        return false;
    }
    sample_schedule_restart(schedule, schedule->next + 1);
    return true;
}
