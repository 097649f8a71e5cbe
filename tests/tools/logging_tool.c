/* A Kokkos tool that writes each call it gets as a line of tool-PLACE.log, with tabs between the
 * fields. It asks for fences unless TOOL_WITHOUT_FENCES is set, and loads the library TOOL_CHILD
 * itself, as a filter does. */
#include <dlfcn.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char name[64];
} Space;

static FILE *calls;
static uint64_t latest_id;

void kokkosp_init_library(int place, uint64_t version, uint32_t device_count, void *devices) {
    (void)device_count;
    (void)devices;
    char path[32];
    snprintf(path, sizeof path, "tool-%d.log", place);
    const char *child = getenv("TOOL_CHILD");
    if (!(calls = fopen(path, "w")) || (child && !dlopen(child, RTLD_NOW | RTLD_GLOBAL)))
        abort();
    fprintf(calls, "begin\tlibrary\t%" PRIu64 "\n", version);
}

void kokkosp_finalize_library(void) {
    fprintf(calls, "end\tlibrary\n");
    fclose(calls);
}

void kokkosp_request_tool_settings(uint32_t count, bool *wants_fences) {
    if (count > 0 && getenv("TOOL_WITHOUT_FENCES"))
        *wants_fences = false;
}

#define BRACKET(kind)                                                                              \
    void kokkosp_begin_##kind(const char *name, uint32_t device, uint64_t *id) {                   \
        *id = ++latest_id;                                                                         \
        fprintf(calls, "begin\t" #kind " %" PRIu64 "\t%s\t%" PRIu32 "\n", *id, name,               \
                device >> 24);                                                                     \
    }                                                                                              \
    void kokkosp_end_##kind(uint64_t id) {                                                         \
        fprintf(calls, "end\t" #kind " %" PRIu64 "\n", id);                                        \
    }

BRACKET(parallel_for)
BRACKET(parallel_reduce)
BRACKET(parallel_scan)
BRACKET(fence)

void kokkosp_push_profile_region(const char *name) {
    fprintf(calls, "begin\tregion\t%s\n", name);
}

void kokkosp_pop_profile_region(void) {
    fprintf(calls, "end\tregion\n");
}

void kokkosp_begin_deep_copy(Space to_space, const char *to_name, const void *to, Space from_space,
                             const char *from_name, const void *from, uint64_t bytes) {
    fprintf(calls, "begin\tcopy\t%s\t%s\t%p\t%s\t%s\t%p\t%" PRIu64 "\n", to_name, to_space.name, to,
            from_name, from_space.name, from, bytes);
}

void kokkosp_end_deep_copy(void) {
    fprintf(calls, "end\tcopy\n");
}

void kokkosp_allocate_data(Space space, const char *name, const void *memory, uint64_t bytes) {
    fprintf(calls, "allocate\t%s\t%s\t%p\t%" PRIu64 "\n", space.name, name, memory, bytes);
}

void kokkosp_deallocate_data(Space space, const char *name, const void *memory, uint64_t bytes) {
    fprintf(calls, "release\t%s\t%s\t%p\t%" PRIu64 "\n", space.name, name, memory, bytes);
}
