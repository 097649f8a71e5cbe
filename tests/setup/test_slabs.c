#include "support/check.h"

#include "setup/slabs.h"

#include <stdlib.h>

enum { RANKS = 4, POINTS = 1000 };

/* A film fills a fifth of the box, across its periodic face. */
TEST(a_film_in_a_long_box_is_shared_and_each_point_has_one_home) {
    Box box = {.dimension = 3, .hi = {{10, 10, 500}}};
    Slabs slabs = slabs_cut(&box, RANKS, 0.5);
    Letters letters = {.item_size = sizeof(int)};
    for (int i = 0, is_home = 0; i < POINTS; i++)
        slabs_address(&slabs, &letters, vec3_of(1, 1, 0.1 * i - 10), &is_home, &is_home);
    int copies[RANKS] = {0}, homes = 0;
    for (size_t k = 0; k < letters.count; k++) {
        copies[letters.ranks[k]]++;
        homes += ((const int *)letters.items)[k];
    }
    assert_int_equal(homes, POINTS);
    for (int rank = 0; rank < RANKS; rank++)
        assert_in_range(copies[rank], POINTS / 5, 2 * POINTS / 5);
    free(letters.items);
    free(letters.ranks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_film_in_a_long_box_is_shared_and_each_point_has_one_home),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
