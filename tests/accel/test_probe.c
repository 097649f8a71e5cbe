#include "accel/probe.h"
#include "accel/probe_hardware.h"
#include "base/memory.h"
#include "support/target.h"

#include <omp.h>

static void *bring_home(const ProbeStream *stream) {
    size_t bytes = (size_t)stream->parts * stream->blocks * STREAM_BLOCK_BYTES;
    void *items = memory_pages(bytes);
    if (stream->side == HOST)
        return memcpy(items, stream->items, bytes);
    device()->copy(items, stream->items, bytes, COMPUTE_STREAM);
    device_wait();
    return items;
}

/* After two rounds and a block, the first block of each part has had one sweep more. */
static void check_sweeps(Side side, Precision precision) {
    enum { MULTIPLY_ADDS = 19 };
    ProbeStream stream = probe_stream_new(side, precision, (size_t)7 * STREAM_BLOCK_BYTES);
    stream.multiply_adds = MULTIPLY_ADDS;
    probe_stream_sweep(&stream, 2);
    probe_stream_sweep(&stream, 2 * stream.blocks - 1);
    void *items = bring_home(&stream);
    int item_size = precision == PRECISION_DOUBLE ? sizeof(double) : sizeof(float);
    int block_items = STREAM_BLOCK_BYTES / item_size;
    for (int i = 0; i < stream.parts * stream.blocks * block_items; i++)
        assert_near(precision == PRECISION_DOUBLE ? ((double *)items)[i] : ((float *)items)[i],
                    MULTIPLY_ADDS * (i / block_items % stream.blocks == 0 ? 3 : 2), 0);
    assert_near(probe_stream_intensity(&stream), (double)MULTIPLY_ADDS / item_size, 0);
    free(items);
    probe_stream_release(&stream);
}

TEST_ON_TARGETS(every_multiply_add_that_is_counted_is_done) {
    omp_set_num_threads(3);
    for (Isa isa = ISA_BASELINE; isa <= ISA_AVX512; isa++) {
        setenv("DUOMD_ISA", isa_name(isa), 1);
        check_sweeps(side, PRECISION_MIXED);
        check_sweeps(side, PRECISION_DOUBLE);
    }
}

TEST_ON_TARGETS(only_a_real_gpu_has_a_name_and_a_pci_id) {
    GpuFacts gpu = hardware_gpu();
    assert_int_equal(*gpu.name != 0, side_runs_cuda(side));
    assert_int_equal(strlen(gpu.pci_id), side_runs_cuda(side) ? strlen("0000:3b:00.0") : 0);
}

TEST(every_kind_of_copy_is_timed_at_every_size) {
    target_open(ON_STAND_IN);
    const double sizes[] = {1024, 65536};
    for (CopyKind kind = 0; kind < COPY_KINDS; kind++) {
        double times[] = {NAN, NAN};
        probe_copies(kind, sizes, COUNT_OF(sizes), 1e-4, times);
        assert_true(isfinite(times[0]) && isfinite(times[1]));
    }
    target_close(ON_STAND_IN);
}

TEST(the_median_is_in_the_middle) {
    assert_near(probe_median((double[]){9, 1, 2}, 3), 2, 0);
    assert_near(probe_median((double[]){9, 1, 4, 2}, 4), 3, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {ON_TARGETS(every_multiply_add_that_is_counted_is_done),
                                       ON_TARGETS(only_a_real_gpu_has_a_name_and_a_pci_id),
                                       cmocka_unit_test(every_kind_of_copy_is_timed_at_every_size),
                                       cmocka_unit_test(the_median_is_in_the_middle)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
