#include "base/philox.h"
#include "support/check.h"

/* Philox4x32-10 turns a key and a counter of zeros into 6627e8d5 e169c58d bc57ac4c 9b00dbd8. */
TEST(the_published_known_answer_comes_out) {
    vec3 draw = philox_centred(0, 0, 0);
    assert_near(draw.x * 0x1p32, 0x6627e8d5 + 0.5, 0);
    assert_near((draw.y + 1) * 0x1p32, 0xe169c58d + 0.5, 0);
    assert_near((draw.z + 1) * 0x1p32, 0xbc57ac4c + 0.5, 0);
}

TEST(the_high_bits_of_id_and_step_count) {
    const int64_t high = INT64_C(1) << 32;
    double draw = philox_centred(1, 1, 1).x;
    assert_true(philox_centred(2, 1, 1).x != draw);
    assert_true(philox_centred(1, 1 + high, 1).x != draw);
    assert_true(philox_centred(1, 1, 1 + high).x != draw);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_published_known_answer_comes_out),
        cmocka_unit_test(the_high_bits_of_id_and_step_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
