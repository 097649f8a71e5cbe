#include "base/json.h"
#include "support/check.h"

#include <stdlib.h>

static void assert_written(const char *text, const char *expected) {
    char *written = NULL;
    size_t size = 0;
    Json json = {.stream = open_memstream(&written, &size)};
    json_text(&json, NULL, text);
    fclose(json.stream);
    assert_string_equal(written, expected);
    free(written);
}

TEST(text_is_escaped_and_broken_utf8_is_replaced) {
    assert_written("a\"b\\c\n", "\"a\\\"b\\\\c\\u000a\"");
    assert_written("\xc3\x85 \xf0\x9f\x92\xa7", "\"\xc3\x85 \xf0\x9f\x92\xa7\"");
    assert_written("\xe2\x82", "\"\\ufffd\\ufffd\"");            /* cut short */
    assert_written("\xed\xa0\x80", "\"\\ufffd\\ufffd\\ufffd\""); /* a surrogate */
    assert_written("\xc0\xaf", "\"\\ufffd\\ufffd\"");            /* too long a form */
}

TEST(containers_nest_and_numbers_that_are_not_finite_are_null) {
    char written[128] = "";
    Json json = {.stream = fmemopen(written, sizeof written, "w"), .flat_depth = 1};
    json_open_object(&json, NULL);
    json_open_array(&json, "values");
    json_number(&json, NULL, 0.1);
    json_number(&json, NULL, NAN);
    json_open_object(&json, NULL);
    json_close(&json);
    json_close(&json);
    json_flag(&json, "done", true);
    json_close(&json);
    fclose(json.stream);
    assert_string_equal(written, "{\n  \"values\": [0.1,null,{}],\n  \"done\": true\n}\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_escaped_and_broken_utf8_is_replaced),
        cmocka_unit_test(containers_nest_and_numbers_that_are_not_finite_are_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
