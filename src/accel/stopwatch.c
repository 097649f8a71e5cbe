#include "accel/stopwatch.h"

#include "accel/timer.h"

/* The two clocks drift apart by microseconds a second, and a GPU gives intervals as floats. */
static const double SECONDS_BETWEEN_ANCHORS = 0.25;

typedef struct StopwatchQueue Queue;

static Stream stream_of(Lane lane) {
    return lane == LANE_COPY ? COPY_STREAM : lane == LANE_BRANCH ? BRANCH_STREAM : COMPUTE_STREAM;
}

static void deliver_oldest(Stopwatch *self, Queue *queue) {
    TimedSpan *timed = &queue->ring[queue->read++ % STOPWATCH_QUEUE];
    device()->host_wait(timed->stop);
    double start = self->anchor_seconds + device()->seconds_between(self->anchor, timed->start);
    /* Work in one stream never overlaps, whatever the rounding says. */
    timed->span.start = fmax(start, queue->latest_end);
    timed->span.end = timed->span.start + device()->seconds_between(timed->start, timed->stop);
    queue->latest_end = timed->span.end;
    self->deliver(self, &timed->span, timed->number);
}

void stopwatch_flush(Stopwatch *stopwatch) {
    for (Queue *queue = stopwatch->queues; queue < stopwatch->queues + STREAM_COUNT; queue++)
        while (queue->read < queue->queued)
            deliver_oldest(stopwatch, queue);
}

/* Ties the device's clock to the host's. It waits for the compute stream, so but for the first time
 * it is called only when that is empty anyway. */
static void drop_anchor(Stopwatch *self) {
    stopwatch_flush(self);
    if (!self->anchor)
        self->anchor = device()->event_new(true);
    device()->record(self->anchor, COMPUTE_STREAM);
    device()->host_wait(self->anchor);
    self->anchor_seconds = wall_seconds();
}

static TimedSpan *next_in(Queue *queue) {
    return &queue->ring[queue->queued % STOPWATCH_QUEUE];
}

static void begin_on_device(Stopwatch *self, const TimedSpan *begun) {
    if (!self->anchor)
        drop_anchor(self);
    Stream stream = stream_of(begun->span.lane);
    Queue *queue = &self->queues[stream];
    if (queue->queued - queue->read == STOPWATCH_QUEUE)
        deliver_oldest(self, queue);
    TimedSpan *timed = next_in(queue);
    if (!timed->start) {
        timed->start = device()->event_new(true);
        timed->stop = device()->event_new(true);
    }
    timed->span = begun->span;
    timed->number = begun->number;
    device()->record(timed->start, stream);
}

static void begin(Listener *listener, const Activity *activity, int depth) {
    Stopwatch *self = (Stopwatch *)listener;
    if (activity->kind == ACTIVITY_STEP)
        self->step = activity->step;
    TimedSpan *timed = &self->open[depth];
    timed->number = self->count++;
    if (timed->number >= self->most_spans)
        return;
    timed->span = (TraceSpan){.name = activity->name,
                              .kind = activity->kind,
                              .lane = activity->lane,
                              .depth = depth,
                              .step = self->step,
                              .bytes = activity->bytes};
    if (activity->lane == LANE_HOST)
        timed->span.start = wall_seconds();
    else
        begin_on_device(self, timed);
}

static void end(Listener *listener, const Activity *activity, int depth) {
    Stopwatch *self = (Stopwatch *)listener;
    if (activity->kind == ACTIVITY_STEP)
        self->step = -1;
    TimedSpan *timed = &self->open[depth];
    if (timed->number >= self->most_spans)
        return;
    if (activity->lane != LANE_HOST) {
        Stream stream = stream_of(activity->lane);
        device()->record(next_in(&self->queues[stream])->stop, stream);
        self->queues[stream].queued++;
        return;
    }
    timed->span.end = wall_seconds();
    self->deliver(self, &timed->span, timed->number);
    if (activity->kind == ACTIVITY_WAIT &&
        timed->span.end > self->anchor_seconds + SECONDS_BETWEEN_ANCHORS)
        drop_anchor(self);
}

static void free_event(Event **event) {
    if (*event)
        device()->event_free(*event);
    *event = NULL;
}

static void let_go_of_device(Listener *listener) {
    Stopwatch *self = (Stopwatch *)listener;
    stopwatch_flush(self);
    free_event(&self->anchor);
    for (Queue *queue = self->queues; queue < self->queues + STREAM_COUNT; queue++)
        for (TimedSpan *timed = queue->ring; timed < queue->ring + STOPWATCH_QUEUE; timed++) {
            free_event(&timed->start);
            free_event(&timed->stop);
        }
}

void stopwatch_start(Stopwatch *stopwatch) {
    stopwatch->listener.begin = begin;
    stopwatch->listener.end = end;
    stopwatch->listener.device_closing = let_go_of_device;
    stopwatch->step = -1;
    listener_add(&stopwatch->listener);
}

void stopwatch_stop(Stopwatch *stopwatch) {
    let_go_of_device(&stopwatch->listener);
    listener_remove(&stopwatch->listener);
}
