#include "accel/tools.h"

#include "accel/device.h"
#include "accel/listener.h"
#include "base/memory.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

/* The constants and types of the interface. A device word has its type in the top byte. */
enum { INTERFACE_VERSION = 20210623, OPENMP_DEVICE = 1 << 24, CUDA_DEVICE = 2 << 24 };

typedef struct {
    char name[64];
} Space;

typedef struct {
    bool wants_fences;
    bool reserved[255];
} Settings;

typedef void Initialize(int place, uint64_t version, uint32_t device_count, void *devices);
typedef void NoteMemory(Space space, const char *name, const void *memory, uint64_t bytes);

static const Space spaces[SIDE_COUNT] = {[HOST] = {"Host"}, [DEVICE] = {"Cuda"}};

/* The activities that have a begin and an end of their own. Copies apart, the rest are regions. */
static const char *const bracket_names[ACTIVITY_KIND_COUNT] = {[ACTIVITY_KERNEL] = "parallel_for",
                                                               [ACTIVITY_REDUCTION] =
                                                                   "parallel_reduce",
                                                               [ACTIVITY_SCAN] = "parallel_scan",
                                                               [ACTIVITY_WAIT] = "fence",
                                                               [ACTIVITY_COPY_WAIT] = "fence"};

/* A library may lack any of its functions. */
typedef struct Tool {
    Listener listener;
    struct {
        void (*begin)(const char *name, uint32_t device, uint64_t *id);
        void (*end)(uint64_t id);
    } brackets[ACTIVITY_KIND_COUNT];
    void (*push_region)(const char *name);
    void (*pop_region)(void);
    void (*begin_copy)(Space, const char *, const void *to, Space, const char *, const void *from,
                       uint64_t bytes);
    void (*end_copy)(void);
    NoteMemory *allocate, *deallocate;
    void (*finalize)(void);
    Settings settings;
    uint64_t ids[DEEPEST_ACTIVITY];
    struct Tool *earlier;
} Tool;

static Tool *latest_tool;
static Listener *nvtx;

/* A tool that times on the host's clock needs the device idle at both ends of the device's work. */
static void fence(const Tool *tool, const Activity *activity) {
    if (tool->settings.wants_fences && activity->lane != LANE_HOST)
        device_fence();
}

static uint32_t device_word(const Activity *activity) {
    bool is_wait = activity->kind == ACTIVITY_WAIT || activity->kind == ACTIVITY_COPY_WAIT;
    return is_wait || activity->lane >= LANE_GPU ? CUDA_DEVICE : OPENMP_DEVICE;
}

static void begin(Listener *listener, const Activity *activity, int depth) {
    Tool *tool = (Tool *)listener;
    const char *name = activity->name;
    fence(tool, activity);
    if (bracket_names[activity->kind]) {
        tool->ids[depth] = 0;
        if (tool->brackets[activity->kind].begin)
            tool->brackets[activity->kind].begin(name, device_word(activity), &tool->ids[depth]);
    } else if (activity->lane == LANE_COPY) {
        Side to = activity->kind == ACTIVITY_COPY_TO_HOST ? HOST : DEVICE;
        if (tool->begin_copy)
            tool->begin_copy(spaces[to], name, activity->to, spaces[to == HOST ? DEVICE : HOST],
                             name, activity->from, activity->bytes);
    } else if (tool->push_region) {
        tool->push_region(name);
    }
}

static void end(Listener *listener, const Activity *activity, int depth) {
    Tool *tool = (Tool *)listener;
    fence(tool, activity);
    if (bracket_names[activity->kind]) {
        if (tool->brackets[activity->kind].end)
            tool->brackets[activity->kind].end(tool->ids[depth]);
    } else if (activity->lane == LANE_COPY) {
        if (tool->end_copy)
            tool->end_copy();
    } else if (tool->pop_region) {
        tool->pop_region();
    }
}

static void note_memory(Listener *listener, const Allocation *allocation, bool released) {
    Tool *tool = (Tool *)listener;
    NoteMemory *note = released ? tool->deallocate : tool->allocate;
    if (note)
        note(spaces[allocation->side], allocation->name, allocation->memory, allocation->bytes);
}

static void *find(void *library, const char *verb, const char *noun) {
    char symbol[64];
    snprintf(symbol, sizeof symbol, "kokkosp_%s_%s", verb, noun);
    return dlsym(library, symbol);
}

/* Returns whether there is any that would hear from us. */
static bool find_functions(Tool *tool, void *library) {
    bool has_bracket = false;
    for (int kind = 0; kind < ACTIVITY_KIND_COUNT; kind++)
        if (bracket_names[kind]) {
            tool->brackets[kind].begin = find(library, "begin", bracket_names[kind]);
            tool->brackets[kind].end = find(library, "end", bracket_names[kind]);
            has_bracket |= tool->brackets[kind].begin != NULL;
        }
    tool->push_region = find(library, "push", "profile_region");
    tool->pop_region = find(library, "pop", "profile_region");
    tool->begin_copy = find(library, "begin", "deep_copy");
    tool->end_copy = find(library, "end", "deep_copy");
    tool->allocate = find(library, "allocate", "data");
    tool->deallocate = find(library, "deallocate", "data");
    tool->finalize = find(library, "finalize", "library");
    return has_bracket || tool->push_region || tool->begin_copy || tool->allocate || tool->finalize;
}

/* The library is never unloaded, since tools leave handlers to be run at exit. */
static bool attach(const char *path, int place) {
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    if (!library)
        return FAIL("cannot load '%s' (%s); give its full path, or unset the variable", path,
                    dlerror());
    Tool tool = {.listener = {.begin = begin, .end = end, .memory = note_memory},
                 .settings.wants_fences = true,
                 .earlier = latest_tool};
    Initialize *initialize = find(library, "init", "library");
    if (!find_functions(&tool, library) && !initialize)
        return FAIL("'%s' is not a Kokkos tool: it has no kokkosp_ function that duomd calls",
                    path);
    if (initialize)
        initialize(place, INTERFACE_VERSION, 0, NULL);
    void (*ask)(uint32_t count, Settings * settings) = find(library, "request", "tool_settings");
    if (ask)
        ask(1, &tool.settings);
    latest_tool = NEW(Tool);
    *latest_tool = tool;
    listener_add(&latest_tool->listener);
    return true;
}

/* A filter or a sampler loads the library after it in the list, and passes calls on to it. */
static bool is_chained_already(const char *path, int place) {
    return place > 0 && dlopen(path, RTLD_NOW | RTLD_NOLOAD);
}

static bool attach_listed(const char *variable) {
    const char *value = getenv(variable);
    char *list = memory_text(value ? value : ""), *rest = NULL;
    bool ok = true;
    int place = 0;
    for (char *path = strtok_r(list, ";", &rest); ok && path;
         path = strtok_r(NULL, ";", &rest), place++)
        ok = is_chained_already(path, place) || attach(path, place);
    free(list);
    return ok || FAIL_AT("%s", variable);
}

bool tools_attach(void) {
    nvtx = nvtx_listener();
    if (nvtx)
        listener_add(nvtx);
    return attach_listed(getenv("KOKKOS_TOOLS_LIBS") ? "KOKKOS_TOOLS_LIBS"
                                                     : "KOKKOS_PROFILE_LIBRARY");
}

void tools_detach(void) {
    while (latest_tool) {
        Tool *tool = latest_tool;
        latest_tool = tool->earlier;
        listener_remove(&tool->listener);
        if (tool->finalize)
            tool->finalize();
        free(tool);
    }
    if (nvtx)
        listener_remove(nvtx);
    nvtx = NULL;
}
