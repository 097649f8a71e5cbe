/* Which files and folders a script may have made or changed by the time it gets to a command. Files
 * are told apart by the last part of their paths only, since one file has many paths. */
#include "base/memory.h"
#include "base/text.h"
#include "io/text_file.h"
#include "script/rehearsal/state.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

/* For fnmatch: all the names that steps, ranks and unknown numbers could make of this one. */
static void note_written(Rehearsal *rehearsal, const char *path, const char *ending) {
    Text pattern = {0};
    for (const char *at = basename(path); *at; at++) {
        bool is_guess = strncmp(at, SOME_NUMBER, strlen(SOME_NUMBER)) == 0;
        if (is_guess || *at == '*')
            text_append_all(&pattern, "[-0-9]*");
        else if (*at == '%')
            text_append_all(&pattern, "[%b]*");
        else
            text_append(&pattern, strchr("[\\", *at) ? "?" : at, 1);
        at += is_guess ? strlen(SOME_NUMBER) - 1 : 0;
    }
    text_append_all(&pattern, ending);
    names_add(&rehearsal->patterns_written, pattern.chars);
    free(pattern.chars);
}

/* Any word may be the file's name: the handler need not have got as far as that. */
void files_note_command(Rehearsal *rehearsal, Words words) {
    const char *name = words.word[0];
    bool writes = word_is_among(name, "dump fix log restart") ||
                  strncmp(name, "write_", strlen("write_")) == 0 ||
                  (strcmp(name, "print") == 0 && words.count > 2);
    for (int k = 1; writes && k < words.count; k++)
        note_written(rehearsal, words.word[k], strcmp(name, "restart") == 0 ? "*" : "");
    if (writes && words_contain(words, SOME_WORDS))
        names_add(&rehearsal->patterns_written, "*");
}

void files_note_shell(Rehearsal *rehearsal, Words words) {
    if (words.count < 2 || strcmp(words.word[1], "mkdir") != 0) {
        rehearsal->shell_has_run = true;
        return;
    }
    for (int k = 2; k < words.count; k++)
        names_add(&rehearsal->folders_made, words.word[k]);
}

/* Whether `shell mkdir` may have made a part of the path. */
static bool may_be_made(const Rehearsal *rehearsal, const char *path) {
    char *copy = memory_text(path), *rest = NULL;
    bool may = false;
    for (char *part = strtok_r(copy, "/", &rest); part; part = strtok_r(NULL, "/", &rest))
        for (int k = 0; k < rehearsal->folders_made.count; k++) {
            const char *made = rehearsal->folders_made.at[k];
            may |= word_is_guessed(made) || strstr(made, part);
        }
    free(copy);
    return may;
}

void files_check_output(void *context, const char *name) {
    Rehearsal *rehearsal = context;
    char *folder = memory_printf("%.*s", (int)(basename(name) - name), name);
    if (rehearsal_is_certain(rehearsal) && !rehearsal->shell_has_run && !word_is_guessed(folder) &&
        !may_be_made(rehearsal, folder) && !file_name_check_folder(name) && !word_is_guessed(name))
        findings_add(rehearsal, false);
    free(folder);
}

static bool may_be_written(const char *pattern, const char *name) {
    size_t stem = strcspn(name, "*%");
    if (!name[stem])
        return fnmatch(pattern, name, 0) == 0;
    size_t pattern_stem = strcspn(pattern, "[?*");
    return strncmp(pattern, name, stem < pattern_stem ? stem : pattern_stem) == 0;
}

bool file_is_settled(const Rehearsal *rehearsal, const char *path) {
    struct stat status;
    char *target = realpath(path, NULL);
    bool is_dangling_link = !target && lstat(path, &status) == 0;
    bool settled = !rehearsal->shell_has_run && !word_is_guessed(path) && !is_dangling_link &&
                   !may_be_made(rehearsal, strstr(path, "..") ? path : "");
    for (int k = 0; settled && k < rehearsal->patterns_written.count; k++) {
        const char *pattern = rehearsal->patterns_written.at[k];
        settled = !may_be_written(pattern, basename(path)) &&
                  !(target && may_be_written(pattern, basename(target)));
    }
    free(target);
    return settled;
}

bool file_is_stream(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}
