/* A process can attach its own pages as another would. */
#include "base/shared_pages.h"
#include "support/check.h"

#include <string.h>
#include <sys/resource.h>

enum { BYTES = 100000 };

static char *attach(const void *pages) {
    return shared_pages_attach(shared_pool_address(), shared_pages_name(pages));
}

static void attached_pages_are_the_owners_until_it_frees_them(void **state) {
    (void)state;
    char *first = shared_pages_new(BYTES, true), *second = shared_pages_new(BYTES, true);
    memset(first, 1, BYTES);
    memset(second, 2, BYTES);
    PagesName name = shared_pages_name(first);
    char *seen = attach(first);
    assert_non_null(seen);
    assert_memory_equal(seen, first, BYTES);
    seen[BYTES - 1] = 3;
    assert_int_equal(first[BYTES - 1], 3);

    shared_pages_free(first);
    char *third = shared_pages_new(BYTES, true);
    memset(third, 4, BYTES);
    assert_int_equal(seen[0], 0);
    assert_int_equal(second[0], 2);
    shared_pages_detach(seen, name);
    shared_pages_free(second);
    shared_pages_free(third);
}

static void private_pages_cannot_be_attached(void **state) {
    (void)state;
    char *shared = shared_pages_new(BYTES, true), *kept = shared_pages_new(BYTES, false);
    assert_null(attach(kept));
    shared_pages_free(kept);
    shared_pages_free(shared);
}

/* The next pool has the same descriptor. */
static void the_address_of_a_pool_that_has_ended_leads_to_no_other(void **state) {
    (void)state;
    char *pages = shared_pages_new(BYTES, true);
    PoolAddress ended = shared_pool_address();
    shared_pages_free(pages);
    pages = shared_pages_new(BYTES, true);
    assert_int_equal(shared_pool_address().descriptor, ended.descriptor);
    assert_null(shared_pages_attach(ended, shared_pages_name(pages)));
    shared_pages_free(pages);
}

static void pages_past_the_limit_on_files_are_private(void **state) {
    (void)state;
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){BYTES / 2, usual.rlim_max}), 0);
    char *pages = shared_pages_new(BYTES, true);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    memset(pages, 1, BYTES);
    assert_int_equal(shared_pages_name(pages).count, 0);
    shared_pages_free(pages);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(attached_pages_are_the_owners_until_it_frees_them),
        cmocka_unit_test(private_pages_cannot_be_attached),
        cmocka_unit_test(the_address_of_a_pool_that_has_ended_leads_to_no_other),
        cmocka_unit_test(pages_past_the_limit_on_files_are_private),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
