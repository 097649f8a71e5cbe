/* The parts of a report that need a GPU and a second host, from figures that are made up. */
#include "base/memory.h"
#include "cli/probe_report.h"
#include "support/check.h"

#include <unistd.h>

static Roofline ideal_roofline(double peak, double bandwidth) {
    Roofline roofline = {.peak = peak, .bandwidth = bandwidth, .stream_bytes = 1 << 29};
    for (int i = 0; i < ROOFLINE_POINTS; i++) {
        roofline.intensity[i] = ldexp(0.25, i);
        roofline.flop_rate[i] = fmin(peak, bandwidth * roofline.intensity[i]);
    }
    return roofline;
}

static Probe made_up_probe(void) {
    static Binding binding = {
        .threads = 8, .host = "<a&b>", .gpu = {"Made-up GPU", "0000:3b:00.0", .numa_node = 1}};
    Probe probe = {.rank_count = 1,
                   .bindings = &binding,
                   .links = {{.partner = 1, .same_host = true}, {.partner = 4}},
                   .link_count = 2,
                   .rooflines = {{ideal_roofline(8e11, 5e10), ideal_roofline(4e11, 5e10)},
                                 {ideal_roofline(6e13, 3e12), ideal_roofline(3e13, 3e12)}}};
    for (int i = 0; i < MESSAGE_SIZES; i++) {
        probe.message_sizes[i] = ldexp(4, 2 * i);
        for (int l = 0; l < probe.link_count; l++)
            probe.links[l].seconds[i] = (1 + l) * (1e-6 + probe.message_sizes[i] / 1e10);
    }
    for (int i = 0; i < COPY_SIZES; i++) {
        probe.copy_sizes[i] = ldexp(1024, 2 * i);
        for (int kind = 0; kind < COPY_KINDS; kind++)
            probe.copy_seconds[kind][i] = (1 + kind) * (1e-5 + probe.copy_sizes[i] / 5e10);
    }
    return probe;
}

/* Frees the text. The phrases end with NULL. */
static void expect(char *text, const char *const *phrases) {
    for (; *phrases; phrases++)
        if (!strstr(text, *phrases))
            fail_msg("'%s' is not in:\n%s", *phrases, text);
    free(text);
}

#define EXPECT(text, ...) expect(text, (const char *const[]){__VA_ARGS__, NULL})

TEST(the_screen_shows_the_gpu_and_both_links) {
    Probe probe = made_up_probe();
    char *text = NULL;
    size_t size = 0;
    Log log = {.screen = open_memstream(&text, &size)};
    probe_print(&probe, &log);
    fclose(log.screen);
    EXPECT(text, "Made-up GPU  0000:3b:00.0  1\n", "to rank 4, on another host",
           "64 MiB                49.6                 24.8                  16.5",
           "GPU float: 60000 GFLOP/s and 3000 GB/s, which meet at 20.0 flop/byte");
}

TEST(the_json_names_each_kind_of_copy) {
    Probe probe = made_up_probe();
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    probe_write_json(&probe, stream);
    fclose(stream);
    EXPECT(text, "\"why_no_gpu\": null", "\"pci_id\": \"0000:3b:00.0\"",
           "\"memory\": \"pageable\",\n      \"to\": \"host\"",
           "\"peak_flops_per_second\": 30000000000000");
}

TEST(the_page_plots_every_curve_and_escapes_names) {
    Probe probe = made_up_probe();
    char path[] = "/tmp/duomd-page-XXXXXX", *text = NULL;
    FILE *stream = fdopen(mkstemp(path), "r");
    assert_true(probe_save_page(&probe, path));
    size_t size = 0;
    assert_true(getdelim(&text, &size, 0, stream) > 0);
    fclose(stream);
    unlink(path);
    assert_null(strstr(text, "<a&b>"));
    EXPECT(text, "Probe of &lt;a&amp;b&gt;", "other host at 4 B: 2.00 us",
           "pageable to host at 64 MiB: 12.4 GB/s", "GPU double at 256: 30000 GFLOP/s");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_screen_shows_the_gpu_and_both_links),
        cmocka_unit_test(the_json_names_each_kind_of_copy),
        cmocka_unit_test(the_page_plots_every_curve_and_escapes_names)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
