#include "base/memory_room.h"
#include "support/check.h"
#include "support/interpreter.h"

#include <sys/stat.h>

static void make_folders(const char *const *names) {
    for (; *names; names++)
        mkdir(*names, S_IRWXU);
}

TEST(the_tightest_of_the_machine_and_the_control_groups_counts) {
    assert_true(isinf(memory_room(".").available));
    make_folders((const char *[]){"proc", "proc/self", "sys", "sys/fs", "sys/fs/cgroup",
                                  "sys/fs/cgroup/job", "sys/fs/cgroup/job/step",
                                  "sys/fs/cgroup/memory", NULL});
    write_file("proc/meminfo", "MemTotal: 1000 kB\nMemFree: 1 kB\nMemAvailable: 500 kB\n");
    assert_near(memory_room(".").total, 1024000, 0);
    assert_near(memory_room(".").available, 512000, 0);

    write_file("proc/self/cgroup", "0::/job/step\n");
    write_file("sys/fs/cgroup/job/step/memory.max", "max\n");
    write_file("sys/fs/cgroup/job/memory.max", "300000\n");
    write_file("sys/fs/cgroup/job/memory.stat", "anon_thp 7\nanon 100000\nfile 150000\n");
    assert_near(memory_room(".").total, 300000, 0);
    assert_near(memory_room(".").available, 200000, 0);

    write_file("proc/self/cgroup", "5:cpu:/job\n4:memory:/\n");
    write_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "9000\n");
    write_file("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 2000\n");
    assert_near(memory_room(".").available, 7000, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_of_the_machine_and_the_control_groups_counts)};
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
