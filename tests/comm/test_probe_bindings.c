#include "base/memory.h"
#include "comm/probe_bindings.h"
#include "comm/seating.h"
#include "support/check.h"

#include <stdio.h>

static Binding on(const char *host, int first_core, int last_core, int threads) {
    Binding binding = {.threads = threads, .gpu.numa_node = -1};
    snprintf(binding.host, sizeof binding.host, "%s", host);
    for (int core = first_core; core <= last_core; core++)
        CPU_SET(core, &binding.cores);
    CPU_SET(0, &binding.numa_nodes);
    return binding;
}

static Binding with_gpu(Binding binding, const char *pci_id, int numa_node) {
    binding.gpu = (GpuFacts){.name = "some GPU", .numa_node = numa_node};
    snprintf(binding.gpu.pci_id, sizeof binding.gpu.pci_id, "%s", pci_id);
    return binding;
}

/* There is one warning for each phrase, and it begins with it. The phrases end with NULL. */
static void expect(Binding *ranks, int count, const char *const *phrases) {
    for (int rank = 0; rank < count; rank++)
        ranks[rank].rank = rank;
    Warnings warnings = bindings_check(ranks, count);
    int i = 0;
    for (; phrases[i]; i++)
        if (i >= warnings.count || strstr(warnings.lines[i], phrases[i]) != warnings.lines[i])
            fail_msg("warning %d does not begin with '%s'", i, phrases[i]);
    assert_int_equal(warnings.count, i);
    warnings_release(&warnings);
}

#define EXPECT(ranks, ...) expect(ranks, COUNT_OF(ranks), (const char *const[]){__VA_ARGS__})

TEST(ranks_with_cores_of_their_own_get_no_warning) {
    Binding ranks[] = {on("a", 0, 3, 4), on("a", 4, 7, 2), on("b", 0, 3, 4)};
    EXPECT(ranks, NULL);
}

TEST(only_the_ranks_that_overlap_are_named) {
    Binding ranks[] = {on("a", 0, 3, 2), on("b", 0, 3, 2), on("a", 3, 7, 2), on("a", 8, 9, 2)};
    EXPECT(ranks, "a: bindings overlap for ranks 0,2 (4 threads on cores 0-7)", NULL);
}

TEST(a_rank_with_more_threads_than_cores_is_oversubscribed) {
    Binding ranks[] = {on("a", 0, 0, 8), on("a", 1, 2, 1)};
    EXPECT(ranks, "a: cores are oversubscribed for rank 0 (8 threads on core 0)", NULL);
}

TEST(ranks_that_fit_alone_can_oversubscribe_together) {
    Binding same[] = {on("a", 0, 1, 1), on("a", 0, 1, 1), on("a", 0, 1, 1), on("a", 2, 15, 1)};
    EXPECT(same, "a: bindings overlap for ranks 0-2",
           "a: cores are oversubscribed for ranks 0-2 (3 threads on cores 0-1)", NULL);
    Binding staggered[] = {on("a", 0, 3, 4), on("a", 2, 5, 4)};
    EXPECT(staggered, "a: bindings overlap",
           "a: cores are oversubscribed for ranks 0-1 (8 threads on cores 0-5)", NULL);
}

TEST(a_gpu_is_shared_only_within_a_host) {
    Binding ranks[] = {with_gpu(on("a", 0, 0, 1), "3b", 0), with_gpu(on("b", 0, 0, 1), "3b", 0),
                       with_gpu(on("b", 1, 1, 1), "3b", 0), with_gpu(on("a", 1, 1, 1), "5e", -1)};
    EXPECT(ranks, "b: a GPU is shared for ranks 1-2", NULL);
}

TEST(a_gpu_on_another_numa_node_is_pointed_out) {
    Binding ranks[] = {with_gpu(on("a", 0, 3, 4), "3b", 0), with_gpu(on("a", 4, 7, 4), "5e", 1)};
    EXPECT(ranks, "a: the GPU is on another NUMA node for rank 1", NULL);
}

TEST(sets_are_spelled_as_ranges) {
    cpu_set_t set = on("a", 0, 3, 1).cores;
    CPU_SET(8, &set);
    CPU_SET(CPU_SETSIZE - 2, &set);
    CPU_SET(CPU_SETSIZE - 1, &set);
    char *text = bindings_spell_set(&set);
    assert_string_equal(text, "0-3,8,1022-1023");
    free(text);
}

static Seat seat_on(const char *host, int first_core, int last_core, const char *gpus) {
    Seat seat = {.cores = on(host, first_core, last_core, 2).cores, .threads = 2};
    snprintf(seat.host, sizeof seat.host, "%s", host);
    snprintf(seat.visible_gpus, sizeof seat.visible_gpus, "%s", gpus);
    return seat;
}

TEST(threads_line_up_only_among_ranks_that_were_given_the_same_cores) {
    Seat seats[] = {seat_on("a", 0, 3, ""), seat_on("b", 0, 3, ""), seat_on("a", 0, 3, ""),
                    seat_on("a", 4, 7, ""), seat_on("b", 2, 5, "")};
    int first = -1;
    assert_int_equal(seating_line_up_threads(seats, COUNT_OF(seats), 2, &first), 4);
    assert_int_equal(first, 2);
    assert_int_equal(seating_line_up_threads(seats, COUNT_OF(seats), 3, &first), 2);
    assert_int_equal(first, 0);
    assert_int_equal(seating_line_up_threads(seats, COUNT_OF(seats), 1, &first), 0);
}

TEST(ranks_are_placed_among_those_that_see_the_same_gpus) {
    Seat seats[] = {seat_on("a", 0, 0, "0,1"), seat_on("a", 0, 0, "0,1"),
                    seat_on("a", 0, 0, "2,3"), seat_on("a", 0, 0, "2,3"),
                    seat_on("b", 0, 0, "0,1"), seat_on("a", 0, 0, "0,1")};
    seats[5].open_gpus = 3;
    const int places[] = {0, 1, 0, 1, 0, 0};
    for (int rank = 0; rank < COUNT_OF(seats); rank++)
        assert_int_equal(seating_place_among_gpu_users(seats, rank), places[rank]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_with_cores_of_their_own_get_no_warning),
        cmocka_unit_test(only_the_ranks_that_overlap_are_named),
        cmocka_unit_test(a_rank_with_more_threads_than_cores_is_oversubscribed),
        cmocka_unit_test(ranks_that_fit_alone_can_oversubscribe_together),
        cmocka_unit_test(a_gpu_is_shared_only_within_a_host),
        cmocka_unit_test(a_gpu_on_another_numa_node_is_pointed_out),
        cmocka_unit_test(sets_are_spelled_as_ranges),
        cmocka_unit_test(threads_line_up_only_among_ranks_that_were_given_the_same_cores),
        cmocka_unit_test(ranks_are_placed_among_those_that_see_the_same_gpus)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
