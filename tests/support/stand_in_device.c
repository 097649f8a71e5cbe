#include "support/stand_in_device.h"

#include "accel/fft.h"
#include "accel/kernel.h"
#include "accel/sort.h"
#include "accel/timer.h"
#include "base/memory.h"
#include "support/stand_in_peers.h"

#include <string.h>

enum { POISON_BYTE = 0xff };

/* A point in a stream: after its first `position` operations. */
struct Event {
    Stream stream;
    int64_t position;
    double seconds;
};

typedef struct Operation {
    enum { COPY, FILL, RECORD, WAIT, LAUNCH, SORT, SCAN } kind;
    void *to, *order;
    const void *from;
    size_t bytes;
    int count, value;
    const Kernel *kernel;
    void *arguments; /* owned */
    Event awaited;
    Scan scan;
    struct Operation *next;
} Operation;

static struct {
    Operation *first, *last;
    int64_t queued, done;
} streams[STREAM_COUNT];

static void enqueue(Stream stream, Operation operation) {
    Operation *queued = NEW(Operation);
    *queued = operation;
    *(streams[stream].first ? &streams[stream].last->next : &streams[stream].first) = queued;
    streams[stream].last = queued;
    streams[stream].queued++;
}

static void run_until(Stream stream, int64_t position);

static void perform(const Operation *operation) {
    switch (operation->kind) {
    case COPY:
        memcpy(operation->to, operation->from, operation->bytes);
        break;
    case FILL:
        memset(operation->to, operation->value, operation->bytes);
        break;
    case RECORD:
        ((Event *)operation->to)->seconds = wall_seconds();
        break;
    case WAIT:
        run_until(operation->awaited.stream, operation->awaited.position);
        break;
    case LAUNCH:
        operation->kernel->run_range(operation->arguments, 0, operation->count, operation->to);
        break;
    case SORT:
        host_sort(operation->from, operation->to, operation->order, operation->count,
                  operation->value);
        break;
    case SCAN:
        host_scan(&operation->scan);
        break;
    }
}

static void run_until(Stream stream, int64_t position) {
    while (streams[stream].done < position) {
        Operation *operation = streams[stream].first;
        streams[stream].first = operation->next;
        perform(operation);
        streams[stream].done++;
        free(operation->arguments);
        free(operation);
    }
}

static void run_everything(void) {
    for (Stream stream = COMPUTE_STREAM; stream < STREAM_COUNT; stream++)
        run_until(stream, streams[stream].queued);
}

static bool open_stand_in(int node_rank) {
    (void)node_rank;
    return true;
}

static const char *name(void) {
    return "stand-in (not a GPU)";
}

static void *allocate(size_t bytes, const char *array_name) {
    (void)array_name;
    return memset(memory_pages(bytes), POISON_BYTE, bytes);
}

static void release(void *memory) {
    run_everything();
    free(memory);
}

static double *mailbox(void) {
    static double results[MAILBOX_VALUES];
    return results;
}

static bool holds_bits(const double *place, uint64_t bits) {
    uint64_t held = 0;
    memcpy(&held, place, sizeof held);
    return held == bits;
}

static void await_change(const double *in_mailbox, uint64_t bits) {
    for (Stream stream = COMPUTE_STREAM; stream <= BRANCH_STREAM; stream++)
        while (streams[stream].first && holds_bits(in_mailbox, bits))
            run_until(stream, streams[stream].done + 1);
}

static void pin(void *memory, size_t bytes) {
    (void)memory;
    (void)bytes;
}

static void unpin(void *memory) {
    (void)memory;
}

static void copy(void *to, const void *from, size_t bytes, Stream stream) {
    enqueue(stream, (Operation){.kind = COPY, .to = to, .from = from, .bytes = bytes});
}

static void fill(void *memory, int byte, size_t bytes) {
    enqueue(device_stream(),
            (Operation){.kind = FILL, .to = memory, .value = byte, .bytes = bytes});
}

static Event *event_new(bool timed) {
    (void)timed;
    return NEW(Event);
}

static void event_free(Event *event) {
    release(event);
}

static void record(Event *event, Stream stream) {
    enqueue(stream, (Operation){.kind = RECORD, .to = event});
    event->stream = stream;
    event->position = streams[stream].queued;
}

static void stream_wait(Stream stream, Event *event) {
    enqueue(stream, (Operation){.kind = WAIT, .awaited = *event});
}

static void host_wait(Event *event) {
    run_until(event->stream, event->position);
}

static double seconds_between(Event *start, Event *stop) {
    return stop->seconds - start->seconds;
}

static void launch(const Kernel *kernel, int count, const void *arguments, double *result) {
    void *kept = memcpy(memory_pages(kernel->argument_size), arguments, kernel->argument_size);
    enqueue(device_stream(),
            (Operation){
                .kind = LAUNCH, .kernel = kernel, .count = count, .arguments = kept, .to = result});
}

static void sort(const uint32_t *keys, uint32_t *sorted_keys, int *order, int count, int key_bits) {
    enqueue(device_stream(), (Operation){.kind = SORT,
                                         .from = keys,
                                         .to = sorted_keys,
                                         .order = order,
                                         .count = count,
                                         .value = key_bits});
}

static void scan(const Scan *given) {
    enqueue(device_stream(), (Operation){.kind = SCAN, .scan = *given});
}

const DeviceBackend *stand_in_backend(void) {
    static DeviceBackend backend = {.open = open_stand_in,
                                    .close = run_everything,
                                    .name = name,
                                    .poisons_stale_copies = true,
                                    .allocate = allocate,
                                    .release = release,
                                    .mailbox = mailbox,
                                    .await_change = await_change,
                                    .pin = pin,
                                    .unpin = unpin,
                                    .copy = copy,
                                    .fill = fill,
                                    .event_new = event_new,
                                    .event_free = event_free,
                                    .record = record,
                                    .stream_wait = stream_wait,
                                    .host_wait = host_wait,
                                    .seconds_between = seconds_between,
                                    .launch = launch,
                                    .sort = sort,
                                    .scan = scan};
    backend.fft = host_fft_backend();
    backend.peer = stand_in_peers();
    return &backend;
}
