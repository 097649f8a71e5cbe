#include "io/trace_file.h"

#include "base/json.h"
#include "base/memory.h"

enum { NAME_SIZE = 48, SPANS_PER_MESSAGE = 1 << 14 };

/* A span as it travels to rank 0. Its times count from the origin. */
typedef struct {
    TraceSpan span;
    char name[NAME_SIZE];
} Record;

typedef struct {
    Json json;
    const Comm *comm;
    TraceSpans mine;
    double origin;
    Record *sent, *received;
    int *send_counts, *receive_counts;
} Writer;

/* Rounded to the nanosecond, so that spans that nest still do when they are read. */
static double nanoseconds(double seconds) {
    return round(seconds * 1e9);
}

static void open_event(Json *json, const char *name, const char *type, int rank, Lane lane) {
    json_open_object(json, NULL);
    json_text(json, "name", name);
    json_text(json, "ph", type);
    json_integer(json, "pid", rank);
    json_integer(json, "tid", lane + 1); /* viewers keep thread 0 for the idle task */
}

static void write_label(Json *json, const char *what, int rank, Lane lane, const char *label) {
    open_event(json, what, "M", rank, lane);
    json_open_object(json, "args");
    json_text(json, "name", label);
    json_close(json);
    json_close(json);
}

static void write_record(Json *json, int rank, const Record *record) {
    const TraceSpan *span = &record->span;
    double start = nanoseconds(span->start), end = nanoseconds(span->end);
    open_event(json, record->name, "X", rank, span->lane);
    json_text(json, "cat", activity_kind_names[span->kind]);
    json_number(json, "ts", start / 1000);
    json_number(json, "dur", (end - start) / 1000);
    json_open_object(json, "args");
    if (span->step >= 0)
        json_integer(json, "step", span->step);
    if (span->bytes > 0)
        json_integer(json, "bytes", (int64_t)span->bytes);
    json_close(json);
    json_close(json);
}

static void pack(Writer *writer, size_t first, int count) {
    for (int i = 0; i < count; i++) {
        Record *record = &writer->sent[i];
        record->span = writer->mine.spans[first + (size_t)i];
        record->span.start -= writer->origin;
        record->span.end -= writer->origin;
        snprintf(record->name, sizeof record->name, "%s", record->span.name);
    }
}

static void write_piece(Writer *writer, int rank, size_t first, int count) {
    const Comm *comm = writer->comm;
    writer->send_counts[0] = comm->rank == rank ? count : 0;
    writer->receive_counts[rank] = comm->rank == 0 ? count : 0;
    pack(writer, first, writer->send_counts[0]);
    comm_exchange(comm, sizeof(Record), writer->sent, writer->send_counts, writer->received,
                  writer->receive_counts);
    for (int i = 0; i < writer->receive_counts[rank]; i++)
        write_record(&writer->json, rank, &writer->received[i]);
    writer->receive_counts[rank] = 0;
}

static void write_rank(Writer *writer, int rank) {
    char label[NAME_SIZE];
    snprintf(label, sizeof label, "rank %d", rank);
    write_label(&writer->json, "process_name", rank, LANE_HOST, label);
    for (Lane lane = LANE_HOST; lane < LANE_COUNT; lane++)
        write_label(&writer->json, "thread_name", rank, lane, lane_names[lane]);
    size_t count = (size_t)comm_sum_int64(
        writer->comm, writer->comm->rank == rank ? (int64_t)writer->mine.count : 0);
    for (size_t first = 0; first < count; first += SPANS_PER_MESSAGE)
        write_piece(writer, rank, first, (int)fmin((double)(count - first), SPANS_PER_MESSAGE));
}

void trace_file_write(FILE *stream, const Comm *comm, const Trace *trace, double origin) {
    Writer writer = {.json = {.stream = stream, .flat_depth = 2},
                     .comm = comm,
                     .mine = trace_spans(trace),
                     .origin = origin,
                     .sent = memory_zeroed(SPANS_PER_MESSAGE, sizeof(Record)),
                     .received = memory_zeroed(SPANS_PER_MESSAGE, sizeof(Record)),
                     .send_counts = memory_zeroed((size_t)comm->size, sizeof(int)),
                     .receive_counts = memory_zeroed((size_t)comm->size, sizeof(int))};
    json_open_object(&writer.json, NULL);
    json_open_array(&writer.json, "traceEvents");
    for (int rank = 0; rank < comm->size; rank++)
        write_rank(&writer, rank);
    json_close(&writer.json);
    json_close(&writer.json);
    free(writer.sent);
    free(writer.received);
    free(writer.send_counts);
    free(writer.receive_counts);
}
