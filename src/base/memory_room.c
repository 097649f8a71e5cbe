#include "base/memory_room.h"

#include "base/memory.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

enum { KILOBYTE = 1024 };

/* The two versions of control groups. Cached files do not count as used, since they give way. */
typedef struct {
    const char *mark; /* in /proc/self/cgroup, before the group's path */
    const char *mount, *limit_file, *used_key;
} Hierarchy;

static const Hierarchy hierarchies[] = {
    {"::", "/sys/fs/cgroup", "memory.max", "anon "},
    {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "}};

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

/* The number after `key` on a line that begins with it; NaN if there is none, which fmin drops. */
static double read_number(const char *folder, const char *name, const char *key) {
    FILE *file = open_in(folder, name);
    char line[256], *start = line + strlen(key), *end = start;
    double number = 0;
    while (file && end == start && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0)
            number = strtod(start, &end);
    if (file)
        fclose(file);
    return end > start ? number : NAN;
}

/* The limit of every group above the process's own binds it too. */
static void heed_group(const char *root, const Hierarchy *hierarchy, char *group,
                       MemoryRoom *room) {
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        char folder[PATH_MAX];
        *end = '\0';
        snprintf(folder, sizeof folder, "%s%s%s", root, hierarchy->mount, group);
        double limit = read_number(folder, hierarchy->limit_file, "");
        room->total = fmin(room->total, limit);
        if (limit <= room->total)
            room->available = fmin(room->available,
                                   limit - read_number(folder, "memory.stat", hierarchy->used_key));
    }
}

static void heed_groups(const char *root, MemoryRoom *room) {
    FILE *file = open_in(root, "proc/self/cgroup");
    char line[PATH_MAX];
    while (file && fgets(line, sizeof line, file))
        for (int h = 0; h < COUNT_OF(hierarchies); h++) {
            char *mark = strstr(line, hierarchies[h].mark);
            if (mark)
                heed_group(root, &hierarchies[h], mark + strlen(hierarchies[h].mark), room);
        }
    if (file)
        fclose(file);
}

static double machine_bytes(const char *root, const char *key, double otherwise) {
    double kilobytes = read_number(root, "proc/meminfo", key);
    return isnan(kilobytes) ? otherwise : KILOBYTE * kilobytes;
}

MemoryRoom memory_room(const char *root) {
    MemoryRoom room = {machine_bytes(root, "MemTotal:", INFINITY),
                       machine_bytes(root, "MemAvailable:", INFINITY)};
    heed_groups(root, &room);
    double swap = machine_bytes(root, "SwapFree:", 0);
    return (MemoryRoom){room.total + swap, room.available + swap};
}

double memory_share(int sharers) {
    static double total; /* it is asked for by every command that adds atoms */
    if (total == 0)
        total = memory_room("").total;
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 ? fmin(total / sharers, (double)limit.rlim_cur)
                                             : total / sharers;
}
