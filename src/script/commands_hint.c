/* Commands that tune LAMMPS and change no result. duomd decides these things itself, so it checks
 * their words and does nothing. */
#include "script/commands.h"

#include "base/memory.h"

typedef struct {
    const char *name;
    int value_count;
} Keyword;

static bool skip_keywords(Words *words, const char *what, const Keyword *keywords, int count) {
    do {
        int index = 0;
        const char *value = NULL;
        TRY(words_row(words, what, keywords, count, sizeof *keywords, &index));
        for (int i = 0; i < keywords[index].value_count; i++)
            TRY(words_text(words, keywords[index].name, &value));
    } while (words_left(words) > 0);
    return true;
}

/* Takes one of `choices`, and whatever follows it. */
static bool skip_style(Words *words, const char *what, const char *const *choices) {
    int index = 0;
    TRY(words_choice(words, what, choices, &index));
    words->next = words->count;
    return true;
}

static bool newton(Script *script, Words *words) {
    (void)script;
    bool flag = false;
    TRY(words_flag(words, "newton", &flag));
    return words_left(words) == 0 || words_flag(words, "newton", &flag);
}

static bool atom_modify(Script *script, Words *words) {
    (void)script;
    static const Keyword keywords[] = {{"id", 1}, {"map", 1}, {"first", 1}, {"sort", 2}};
    return skip_keywords(words, "atom_modify keyword", keywords, COUNT_OF(keywords));
}

static bool comm_style(Script *script, Words *words) {
    (void)script;
    static const Keyword styles[] = {{"brick", 0}, {"tiled", 0}};
    return skip_keywords(words, "comm_style", styles, COUNT_OF(styles));
}

static bool box(Script *script, Words *words) {
    (void)script;
    static const Keyword keywords[] = {{"tilt", 1}};
    return skip_keywords(words, "box keyword", keywords, COUNT_OF(keywords));
}

static bool run_style(Script *script, Words *words) {
    (void)script;
    static const Keyword styles[] = {{"verlet", 0}};
    commands_strip_suffix(words);
    return skip_keywords(words, "run style", styles, COUNT_OF(styles));
}

static bool package(Script *script, Words *words) {
    (void)script;
    static const char *const packages[] = {"gpu", "intel", "kokkos", "omp", NULL};
    return skip_style(words, "package", packages);
}

static bool suffix(Script *script, Words *words) {
    (void)script;
    static const char *const suffixes[] = {"off",     "on",  "gpu", "intel",  "kk", "kk/device",
                                           "kk/host", "omp", "opt", "hybrid", NULL};
    return skip_style(words, "suffix", suffixes);
}

static const char hint[] = "Accepted without effect, since duomd decides this itself.";

static const Command commands[] = {
    {"newton", newton, ANY_TIME, NOT_JOURNALED, "on|off [on|off]", hint},
    {"atom_modify", atom_modify, ANY_TIME, NOT_JOURNALED, "(id|map|first|sort VALUES)...", hint},
    {"comm_style", comm_style, ANY_TIME, NOT_JOURNALED, "brick|tiled", hint},
    {"box", box, ANY_TIME, NOT_JOURNALED, "tilt small|large", hint},
    {"run_style", run_style, ANY_TIME, NOT_JOURNALED, "verlet", hint},
    {"package", package, ANY_TIME, NOT_JOURNALED, "gpu|intel|kokkos|omp ARGUMENTS", hint},
    {"suffix", suffix, ANY_TIME, NOT_JOURNALED, "off|on|gpu|intel|kk|omp|opt|hybrid", hint},
};
const CommandTable hint_commands = {commands, COUNT_OF(commands)};
