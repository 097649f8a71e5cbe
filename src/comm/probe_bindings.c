#include "comm/probe_bindings.h"

#include "base/memory.h"
#include "base/text.h"

#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

Binding *bindings_gather(const Comm *comm) {
    Binding mine = {.rank = comm->rank,
                    .threads = omp_get_max_threads(),
                    .cores = hardware_cores(),
                    .gpu = hardware_gpu()};
    mine.numa_nodes = hardware_numa_nodes(&mine.cores);
    gethostname(mine.host, sizeof mine.host - 1);
    Binding *all = memory_zeroed((size_t)comm->size, sizeof *all);
    comm_gather_all(comm, &mine, sizeof mine, all);
    return all;
}

bool bindings_share_host(const Binding *a, const Binding *b) {
    return strcmp(a->host, b->host) == 0;
}

bool bindings_share_gpu(const Binding *a, const Binding *b) {
    return *a->gpu.name && bindings_share_host(a, b) && strcmp(a->gpu.pci_id, b->gpu.pci_id) == 0;
}

/* The numbers ascend. */
static char *spell_numbers(const int *numbers, int count) {
    Text text = {0};
    text_append_all(&text, "");
    for (int i = 0; i < count; i++) {
        bool follows = i > 0 && numbers[i - 1] + 1 == numbers[i];
        if (follows && i + 1 < count && numbers[i] + 1 == numbers[i + 1])
            continue;
        char number[16];
        snprintf(number, sizeof number, "%c%d", follows ? '-' : ',', numbers[i]);
        text_append_all(&text, number + (i == 0));
    }
    return text.chars;
}

char *bindings_spell_set(const cpu_set_t *set) {
    int members[CPU_SETSIZE], count = 0;
    for (int member = 0; member < CPU_SETSIZE; member++)
        if (CPU_ISSET(member, set))
            members[count++] = member;
    return spell_numbers(members, count);
}

/* The ranks of one host. */
typedef struct {
    const Binding *ranks;
    int count;
} Host;

static bool shares_cores(Host host, const Binding *rank) {
    for (const Binding *other = host.ranks; other < host.ranks + host.count; other++) {
        cpu_set_t common;
        CPU_AND(&common, &rank->cores, &other->cores);
        if (other != rank && CPU_COUNT(&common) > 0)
            return true;
    }
    return false;
}

/* Counts the threads of all the ranks that cannot leave this one's cores. */
static bool is_oversubscribed(Host host, const Binding *rank) {
    int threads = 0;
    for (const Binding *other = host.ranks; other < host.ranks + host.count; other++) {
        cpu_set_t either;
        CPU_OR(&either, &rank->cores, &other->cores);
        if (CPU_EQUAL(&either, &rank->cores))
            threads += other->threads;
    }
    return threads > CPU_COUNT(&rank->cores);
}

static bool is_on_full_host(Host host, const Binding *rank) {
    cpu_set_t cores = rank->cores;
    int threads = 0;
    for (const Binding *other = host.ranks; other < host.ranks + host.count; other++) {
        CPU_OR(&cores, &cores, &other->cores);
        threads += other->threads;
    }
    return threads > CPU_COUNT(&cores);
}

static bool lacks_cores(Host host, const Binding *rank) {
    return is_oversubscribed(host, rank) ||
           (shares_cores(host, rank) && is_on_full_host(host, rank));
}

static bool shares_gpu(Host host, const Binding *rank) {
    for (const Binding *other = host.ranks; other < host.ranks + host.count; other++)
        if (other != rank && bindings_share_gpu(rank, other))
            return true;
    return false;
}

static bool is_far_from_gpu(Host host, const Binding *rank) {
    (void)host;
    return *rank->gpu.name && rank->gpu.numa_node >= 0 && CPU_COUNT(&rank->numa_nodes) > 0 &&
           !CPU_ISSET(rank->gpu.numa_node, &rank->numa_nodes);
}

typedef struct {
    bool (*afflicts)(Host host, const Binding *rank);
    const char *what, *remedy;
} Fault;

static const Fault faults[] = {
    {shares_cores, "bindings overlap",
     "give each rank cores of its own, as with mpiexec -bind-to core:N (MPICH), --map-by "
     "slot:PE=N (Open MPI) or srun -c N"},
    {lacks_cores, "cores are oversubscribed",
     "use fewer ranks, lower OMP_NUM_THREADS, or bind each rank to more cores"},
    {shares_gpu, "a GPU is shared", "ranks take turns on it, so start one rank for each GPU"},
    {is_far_from_gpu, "the GPU is on another NUMA node",
     "copies are faster from cores of the GPU's own node"}};

static void check_host(Warnings *warnings, Host host, const Fault *fault) {
    int *afflicted = memory_zeroed((size_t)host.count, sizeof *afflicted), count = 0, threads = 0;
    cpu_set_t cores = {0};
    for (const Binding *rank = host.ranks; rank < host.ranks + host.count; rank++) {
        if (!fault->afflicts(host, rank))
            continue;
        afflicted[count++] = rank->rank;
        threads += rank->threads;
        CPU_OR(&cores, &cores, &rank->cores);
    }
    if (count > 0) {
        char *rank_list = spell_numbers(afflicted, count), *core_list = bindings_spell_set(&cores);
        warnings->lines = memory_resize(warnings->lines, warnings->count + 1, sizeof(char *));
        warnings->lines[warnings->count++] = memory_printf(
            "%s: %s for rank%s %s (%d thread%s on core%s %s); %s", host.ranks->host, fault->what,
            count > 1 ? "s" : "", rank_list, threads, threads > 1 ? "s" : "",
            CPU_COUNT(&cores) > 1 ? "s" : "", core_list, fault->remedy);
        free(rank_list);
        free(core_list);
    }
    free(afflicted);
}

static int by_host_and_rank(const void *first, const void *second) {
    const Binding *a = first, *b = second;
    return bindings_share_host(a, b) ? a->rank - b->rank : strcmp(a->host, b->host);
}

Warnings bindings_check(const Binding *bindings, int count) {
    Binding *sorted = memory_zeroed((size_t)count, sizeof *sorted);
    memcpy(sorted, bindings, (size_t)count * sizeof *sorted);
    qsort(sorted, (size_t)count, sizeof *sorted, by_host_and_rank);
    Warnings warnings = {0};
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && bindings_share_host(&sorted[first], &sorted[end]))
            end++;
        for (int f = 0; f < COUNT_OF(faults); f++)
            check_host(&warnings, (Host){sorted + first, end - first}, &faults[f]);
    }
    free(sorted);
    return warnings;
}

void warnings_release(Warnings *warnings) {
    for (int i = 0; i < warnings->count; i++)
        free(warnings->lines[i]);
    free(warnings->lines);
    *warnings = (Warnings){0};
}
