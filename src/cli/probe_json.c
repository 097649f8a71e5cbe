/* The JSON form of a probe. Units are bytes, seconds and flops, with no prefixes. */
#include "base/json.h"
#include "cli/probe_report.h"
#include "cli/probe_sections.h"

static void write_set(Json *json, const char *key, const cpu_set_t *set) {
    json_open_array(json, key);
    for (int member = 0; member < CPU_SETSIZE; member++)
        if (CPU_ISSET(member, set))
            json_integer(json, NULL, member);
    json_close(json);
}

static void write_gpu(Json *json, const GpuFacts *gpu) {
    if (!*gpu->name) {
        json_text(json, "gpu", NULL);
        return;
    }
    json_open_object(json, "gpu");
    json_text(json, "name", gpu->name);
    json_text(json, "pci_id", gpu->pci_id);
    json_number(json, "numa_node", gpu->numa_node >= 0 ? (double)gpu->numa_node : NAN);
    json_close(json);
}

static void write_ranks(Json *json, const Probe *probe) {
    json_open_array(json, "ranks");
    for (int rank = 0; rank < probe->rank_count; rank++) {
        const Binding *binding = &probe->bindings[rank];
        json_open_object(json, NULL);
        json_integer(json, "rank", rank);
        json_text(json, "host", binding->host);
        json_integer(json, "threads", binding->threads);
        write_set(json, "cores", &binding->cores);
        write_set(json, "numa_nodes", &binding->numa_nodes);
        write_gpu(json, &binding->gpu);
        json_close(json);
    }
    json_close(json);
    json_open_array(json, "warnings");
    for (int i = 0; i < probe->warnings.count; i++)
        json_text(json, NULL, probe->warnings.lines[i]);
    json_close(json);
}

static void write_transfers(Json *json, const double *sizes, const double *seconds, int count) {
    json_open_array(json, "points");
    for (int i = 0; i < count; i++) {
        json_open_object(json, NULL);
        json_number(json, "bytes", sizes[i]);
        json_number(json, "seconds", seconds[i]);
        json_number(json, "bytes_per_second", sizes[i] / seconds[i]);
        json_close(json);
    }
    json_close(json);
}

static void write_links(Json *json, const Probe *probe) {
    json_open_array(json, "mpi");
    for (const Link *link = probe->links; link < probe->links + probe->link_count; link++) {
        json_open_object(json, NULL);
        json_integer(json, "partner", link->partner);
        json_flag(json, "same_host", link->same_host);
        write_transfers(json, probe->message_sizes, link->seconds, MESSAGE_SIZES);
        json_close(json);
    }
    json_close(json);
}

static void write_copies(Json *json, const Probe *probe) {
    json_open_array(json, "copies");
    for (CopyKind kind = 0; !*probe->no_gpu && kind < COPY_KINDS; kind++) {
        json_open_object(json, NULL);
        json_text(json, "memory", copy_is_pinned(kind) ? "pinned" : "pageable");
        json_text(json, "to", copy_is_to_host(kind) ? "host" : "gpu");
        write_transfers(json, probe->copy_sizes, probe->copy_seconds[kind], COPY_SIZES);
        json_close(json);
    }
    json_close(json);
}

static void write_roofline(Json *json, const Roofline *roofline, Side side, Precision precision) {
    json_open_object(json, NULL);
    json_text(json, "side", side == HOST ? "host" : "gpu");
    json_text(json, "type", precision == PRECISION_DOUBLE ? "double" : "float");
    json_integer(json, "stream_bytes", (int64_t)roofline->stream_bytes);
    json_number(json, "peak_flops_per_second", roofline->peak);
    json_number(json, "peak_bytes_per_second", roofline->bandwidth);
    json_open_array(json, "points");
    for (int i = 0; i < ROOFLINE_POINTS; i++) {
        json_open_object(json, NULL);
        json_number(json, "flops_per_byte", roofline->intensity[i]);
        json_number(json, "flops_per_second", roofline->flop_rate[i]);
        json_close(json);
    }
    json_close(json);
    json_close(json);
}

void probe_write_json(const Probe *probe, FILE *stream) {
    Json json = {.stream = stream, .flat_depth = 4};
    json_open_object(&json, NULL);
    json_text(&json, "version", DUOMD_VERSION);
    json_text(&json, "vectors", isa_name(isa_in_use()));
    write_ranks(&json, probe);
    json_text(&json, "why_no_mpi", probe->link_count == 0 ? probe_why_no_mpi : NULL);
    json_text(&json, "why_no_gpu", *probe->no_gpu ? probe->no_gpu : NULL);
    write_links(&json, probe);
    write_copies(&json, probe);
    json_open_array(&json, "rooflines");
    for (Side side = HOST; side <= (*probe->no_gpu ? HOST : DEVICE); side++)
        for (int precision = 0; precision < PRECISION_COUNT; precision++)
            write_roofline(&json, &probe->rooflines[side][precision], side, precision);
    json_close(&json);
    json_close(&json);
}
