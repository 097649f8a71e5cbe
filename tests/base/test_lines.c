#include "base/lines.h"
#include "base/memory.h"
#include "support/check.h"

#include <unistd.h>
#include <zlib.h>

/* Reads `bytes` and returns their lines, each followed by a bar; NULL if they are refused. */
static const char *read_all(const char *bytes, size_t count) {
    static char joined[256];
    FILE *stream = fmemopen((void *)bytes, count, "r");
    Lines lines;
    lines_open_stream(&lines, stream, "sample");
    int length = 0;
    bool ok = true;
    while ((ok = lines_next(&lines)) && lines.text)
        length += snprintf(joined + length, sizeof joined - (size_t)length, "%s|", lines.text);
    lines_close(&lines);
    fclose(stream);
    return ok ? joined : NULL;
}

#define READ(literal) read_all(literal, sizeof(literal) - 1)

TEST(every_kind_of_line_end_ends_one_line) {
    assert_string_equal(READ("a\nb\r\n\r\nc\rd"), "a|b||c|d|");
}

TEST(pasted_characters_become_ascii) {
    assert_string_equal(READ("\uFEFFx\u00A0\u22121 \u20132 \u201Cs\u201D \u2018t\u2019 \uFB01x"),
                        "x -1 -2 \"s\" 't' fix|");
}

TEST(other_characters_are_kept) {
    assert_string_equal(READ("\u00C5 \u00E0 \u5206 \U0001F4A0 \xE2"),
                        "\u00C5 \u00E0 \u5206 \U0001F4A0 \xE2|");
}

TEST(what_is_not_text_is_refused) {
    assert_refused(READ("\xFF\xFEu\0n\0"), "UTF-16");
    char *endless = memory_zeroed(LONGEST_LINE + 1, 1);
    memset(endless, 'x', LONGEST_LINE + 1);
    assert_refused(read_all(endless, LONGEST_LINE + 1), "longer than");
    free(endless);
    Lines lines;
    assert_refused(lines_open(&lines, "script", "."), "folder");
}

/* -1 if the file is refused. */
static int count_lines(const char *path) {
    Lines lines;
    assert_true(lines_open(&lines, "data file", path));
    bool ok = true;
    while ((ok = lines_next(&lines)) && lines.text)
        assert_string_equal(lines.text, "a row");
    int count = ok ? lines.number : -1;
    lines_close(&lines);
    return count;
}

TEST(a_gzipped_file_is_unpacked_unless_it_is_cut_short) {
    enum { ROWS = 5000, SHORT_SIZE = 40 };
    char path[] = "/tmp/duomd-lines-XXXXXX.gz";
    gzFile file = gzdopen(mkstemps(path, 3), "w");
    for (int row = 0; row < ROWS; row++)
        gzputs(file, "a row\n");
    gzclose(file);
    int whole = count_lines(path);
    assert_int_equal(truncate(path, SHORT_SIZE), 0);
    int cut = count_lines(path);
    unlink(path);
    assert_int_equal(whole, ROWS);
    assert_refused(cut >= 0, "cut short");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_line_end_ends_one_line),
        cmocka_unit_test(pasted_characters_become_ascii),
        cmocka_unit_test(other_characters_are_kept),
        cmocka_unit_test(what_is_not_text_is_refused),
        cmocka_unit_test(a_gzipped_file_is_unpacked_unless_it_is_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
