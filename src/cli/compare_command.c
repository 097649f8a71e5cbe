#include "cli/compare_command.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

static void add_word(Text *line, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+.,/:@";
    text_append_all(line, line->length > 0 ? " " : "");
    if (*word && strspn(word, plain) == strlen(word)) {
        text_append_all(line, word);
        return;
    }
    text_append_all(line, "'");
    for (; *word; word++)
        if (*word == '\'')
            text_append_all(line, "'\\''");
        else
            text_append(line, word, 1);
    text_append_all(line, "'");
}

static void add_option(Text *line, const char *name, const char *value) {
    add_word(line, name);
    add_word(line, value);
}

static void add_number(Text *line, const char *prefix, int number) {
    char *words = memory_printf("%s%s%d", line->length > 0 ? " " : "", prefix, number);
    text_append_all(line, words);
    free(words);
}

char *comparison_command(const Comparison *comparison, const Contender *contender,
                         const Options *options) {
    const Placement *placement = &contender->placement;
    const char *threads = getenv("OMP_NUM_THREADS");
    Text line = {0};
    if ((threads && *threads) || contender->threads != comparison->contenders[0].threads)
        add_number(&line, "OMP_NUM_THREADS=", contender->threads);
    if (comparison->ranks > 1)
        add_number(&line, "mpiexec -n ", comparison->ranks);
    add_word(&line, options->program);
    add_option(&line, "-in", options->input);
    for (int v = 0; v < options->variable_count; v++) {
        add_word(&line, "-var");
        for (int w = 0; w < options->variables[v].count; w++)
            add_word(&line, options->variables[v].word[w]);
    }
    add_option(&line, "--mode", mode_names[placement->mode]);
    if (placement->precision != PRECISION_MIXED)
        add_option(&line, "--precision", precision_names[placement->precision]);
    if (!placement->overlap)
        add_option(&line, "--overlap", "off");
    if (placement->transport.kind != TRANSPORT_AUTO)
        add_option(&line, "--halo", transport_names[placement->transport.kind]);
    if (!placement->tune)
        add_option(&line, "--tune", "off");
    return line.chars;
}
