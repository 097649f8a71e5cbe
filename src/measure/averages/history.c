#include "measure/averages/history.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { LONGEST_WINDOW = 10000000 };

bool history_read(Words *words, void *history) {
    static const char *const kinds[] = {"one", "running", "window", NULL};
    History *self = history;
    int kind = 0;
    TRY(words_choice(words, "ave", kinds, &kind));
    self->kind = (AverageKind)kind;
    return kind != AVERAGE_WINDOW ||
           words_int(words, "the window", 1, LONGEST_WINDOW, &self->window);
}

static void combine(const History *history, const double *other, double *values, size_t count) {
    for (size_t k = 0; k < count; k++)
        values[k] = k < (size_t)history->maxima ? fmax(values[k], other[k]) : values[k] + other[k];
}

/* The window is summed anew each time, so that no rounding is left of an output that has gone. */
static int64_t sum_window(History *history, double *values, size_t count) {
    size_t slot = (size_t)((history->added - 1) % history->window);
    size_t filled = history->added < history->window ? slot + 1 : (size_t)history->window;
    history->kept_count = filled * count;
    if (history->added <= history->window)
        history->kept = memory_resize(history->kept, filled * count + 1, sizeof *values);
    memcpy(history->kept + slot * count, values, count * sizeof *values);
    for (size_t other = 0; other < filled; other++)
        if (other != slot)
            combine(history, history->kept + other * count, values, count);
    return (int64_t)filled;
}

int64_t history_sum(History *history, double *values, size_t count) {
    history->added++;
    if (history->kind == AVERAGE_ONE)
        return 1;
    if (history->kind == AVERAGE_WINDOW)
        return sum_window(history, values, count);
    history->kept_count = count;
    if (history->kept)
        combine(history, history->kept, values, count);
    else
        history->kept = memory_zeroed(count + 1, sizeof *values);
    memcpy(history->kept, values, count * sizeof *values);
    return history->added;
}

void history_average(History *history, double *values, size_t count) {
    double outputs = (double)history_sum(history, values, count);
    for (size_t k = 0; k < count; k++)
        values[k] /= outputs;
}

void history_carry(History *history, Carrier *carrier) {
    CARRY(carrier, history->added);
    CARRY(carrier, history->kept_count);
    carry_doubles(carrier, &history->kept, history->kept_count);
}

void history_release(History *history) {
    free(history->kept);
}
