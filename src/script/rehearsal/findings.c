/* Which errors of a rehearsal the real script would meet too. A message of a kind that is not
 * listed here is left for the real script to meet, or not. */
#include "base/memory.h"
#include "script/rehearsal/state.h"

#include <fnmatch.h>
#include <string.h>

typedef enum {
    ERROR_OF_STATE,
    UNKNOWN_NAME,
    WRONG_ID,
    WRONG_ORDER,
    UNSUPPORTED,
    MALFORMED,
    MISSING_FILE
} ErrorKind;

/* The first that matches counts. */
static const struct {
    const char *pattern;
    ErrorKind kind;
} kinds[] = {
    {"*:[0-9]: *", ERROR_OF_STATE}, /* at a line of another file */
    {"*:[0-9]*[0-9]: *", ERROR_OF_STATE},
    {"*unknown element '*", ERROR_OF_STATE},
    {"*unknown group '*", UNKNOWN_NAME},
    {"variable '*' is not defined*", UNKNOWN_NAME},
    {"*there is no * with the ID '*", WRONG_ID},
    {"*there is no region '*", WRONG_ID},
    {"*there is already a * with the ID '*", WRONG_ID},
    {"region '*' exists already*", WRONG_ID},
    {"* must come before create_box or read_data", WRONG_ORDER},
    {"*cannot open *", MISSING_FILE},
    {"no restart file matches *", MISSING_FILE},
    {"*unknown *'*", UNSUPPORTED},
    {"*duomd lacks*", UNSUPPORTED},
    {"*duomd has no *", UNSUPPORTED},
    {"*duomd does not *", UNSUPPORTED},
    {"* not support*", UNSUPPORTED},
    {"* has no fix_modify keyword '?*'", UNSUPPORTED},
    {"*missing *", MALFORMED},
    {"*unexpected word '*", MALFORMED},
    {"* must be a number, not '*", MALFORMED},
    {"* must be a whole number, not '*", MALFORMED},
    {"* must be yes or no, not '*", MALFORMED},
};

static ErrorKind kind_of(const char *message) {
    for (int k = 0; k < COUNT_OF(kinds); k++)
        if (fnmatch(kinds[k].pattern, message, 0) == 0)
            return kinds[k].kind;
    return ERROR_OF_STATE;
}

bool rehearsal_is_certain(const Rehearsal *rehearsal) {
    return rehearsal->kind == REHEARSAL_FOLLOW && !rehearsal->in_branch;
}

/* The first thing in quotes is the file's name. */
static bool stays_missing(const Rehearsal *rehearsal, const char *message) {
    const char *quote = strchr(message, '\'');
    if (!quote)
        return false;
    char *path = memory_printf("%.*s", (int)strcspn(quote + 1, "'"), quote + 1);
    bool stays = file_is_settled(rehearsal, path);
    free(path);
    return stays;
}

/* A number before a list says where the list ends. */
static bool has_counted_list(Words words) {
    return words_contain(words, "union") || words_contain(words, "intersect") ||
           words_contain(words, "amap");
}

/* Computes named ID_temp and ID_press come and go with the fix. */
bool findings_doubt_id(const Rehearsal *rehearsal) {
    const char *message = error_message();
    return kind_of(message) == WRONG_ID &&
           (strstr(message, "_temp'") || strstr(message, "_press'") ||
            scratch_doubts_id(rehearsal, message));
}

static bool is_real(const Rehearsal *rehearsal, Words words, const char *message) {
    bool guesses_number = words_contain(words, SOME_NUMBER);
    bool is_exact = !guesses_number && !words_contain(words, SOME_WORDS);
    switch (kind_of(message)) {
    case WRONG_ID:
        return rehearsal_is_certain(rehearsal) && is_exact && !findings_doubt_id(rehearsal);
    case UNKNOWN_NAME:
    case WRONG_ORDER:
        return rehearsal_is_certain(rehearsal) && is_exact && !rehearsal->doubts_box;
    case MISSING_FILE:
        return rehearsal_is_certain(rehearsal) && stays_missing(rehearsal, message);
    case UNSUPPORTED:
        return !guesses_number || !has_counted_list(words);
    case MALFORMED:
        return is_exact;
    default:
        return false;
    }
}

void findings_judge(Rehearsal *rehearsal, Words words) {
    const char *message = error_message();
    if (!word_is_guessed(message) && !scratch_doubts_context(rehearsal, words) &&
        is_real(rehearsal, words, message))
        findings_add(rehearsal, false);
}

void findings_add(Rehearsal *rehearsal, bool is_located) {
    Findings *findings = rehearsal->findings;
    char *place = is_located ? NULL : script_place(rehearsal->script);
    Finding finding = {place ? memory_printf("%s: %s", place, error_message())
                             : memory_text(error_message()),
                       rehearsal_is_certain(rehearsal), rehearsal->has_run};
    free(place);
    for (int k = 0; k < findings->count; k++)
        if (strcmp(findings->at[k].message, finding.message) == 0) {
            findings->at[k].is_certain |= finding.is_certain;
            free(finding.message);
            return;
        }
    findings->at = memory_resize(findings->at, (size_t)findings->count + 1, sizeof finding);
    findings->at[findings->count++] = finding;
}

void findings_add_possible(Rehearsal *rehearsal) {
    bool was_in_branch = rehearsal->in_branch;
    rehearsal->in_branch = true;
    findings_add(rehearsal, false);
    rehearsal->in_branch = was_in_branch;
}

void findings_release(Findings *findings) {
    for (int k = 0; k < findings->count; k++)
        free(findings->at[k].message);
    free(findings->at);
    *findings = (Findings){0};
}
