/* Commands that choose what the script does next. */
#include "script/commands.h"

#include "base/memory.h"
#include "script/shell.h"
#include "script/syntax.h"
#include "script/variables.h"

#include <string.h>

enum { HIGHEST_EXIT_STATUS = 255 };

static bool include(Script *script, Words *words) {
    const char *written = NULL;
    char *path = NULL;
    TRY(words_text(words, "file name", &written));
    TRY(words_end(words));
    TRY(syntax_substitute(script, written, &path));
    bool ok = script_run_file(script, path);
    free(path);
    return ok;
}

static bool test(Script *script, const char *written, bool *holds) {
    char *condition = NULL;
    bool ok = syntax_substitute(script, written, &condition) &&
              variables_test_condition(script, condition, holds);
    free(condition);
    return ok;
}

bool commands_read_branch(Words *words, bool is_first, const char **condition, Words *branch) {
    *condition = NULL;
    if (is_first || words_accept(words, "elif"))
        TRY(words_text(words, "condition", condition));
    else
        words_accept(words, "else");
    if (is_first && !words_accept(words, "then"))
        return FAIL("missing 'then' before '%s'; a condition with spaces needs quotes",
                    words_peek(words));
    *branch = *words;
    while (words_left(words) > 0 && strcmp(words_peek(words), "elif") != 0 &&
           strcmp(words_peek(words), "else") != 0)
        words->next++;
    branch->count = words->next;
    return words_left(branch) > 0 || FAIL("missing a command in a branch of 'if'");
}

static bool run_if(Script *script, Words *words) {
    Words branch = {0};
    bool holds = false;
    for (bool is_first = true; is_first || (!holds && words_left(words) > 0); is_first = false) {
        const char *condition = NULL;
        TRY(commands_read_branch(words, is_first, &condition, &branch));
        holds = !condition;
        TRY(holds || test(script, condition, &holds));
    }
    words->next = words->count;
    return !holds || commands_run_each(script, branch);
}

static bool jump(Script *script, Words *words) {
    const char *path = NULL, *label = NULL;
    TRY(words_text(words, "file name", &path));
    TRY(words_left(words) == 0 || words_text(words, "label", &label));
    bool skips = script->skips_jump;
    script->skips_jump = false;
    return skips || script_jump(script, strcmp(path, "SELF") == 0 ? NULL : path, label);
}

static bool label(Script *script, Words *words) {
    (void)script;
    const char *name = NULL;
    return words_text(words, "label", &name);
}

static bool next(Script *script, Words *words) {
    bool exhausted = false;
    TRY(variables_next(script, words, &exhausted));
    script->skips_jump |= exhausted;
    return true;
}

static bool clear(Script *script, Words *words) {
    TRY(words_end(words));
    script_clear(script);
    return true;
}

static bool quit(Script *script, Words *words) {
    TRY(words_left(words) == 0 ||
        words_int(words, "the exit status", 0, HIGHEST_EXIT_STATUS, &script->exit_status));
    script->has_quit = true;
    return true;
}

static const Command commands[] = {
    {"include", include, ANY_TIME, NOT_JOURNALED, "FILE", "Runs the commands of another file."},
    {"if", run_if, ANY_TIME, NOT_JOURNALED,
     "CONDITION then COMMAND... [elif CONDITION COMMAND...]... [else COMMAND...]",
     "Runs the quoted commands of the first branch whose condition holds."},
    {"jump", jump, ANY_TIME, NOT_JOURNALED, "FILE|SELF [LABEL]",
     "Goes on from a label, or from the top of a file."},
    {"label", label, ANY_TIME, NOT_JOURNALED, "NAME", "Marks a place to jump to."},
    {"next", next, ANY_TIME, NOT_JOURNALED, "VARIABLE...",
     "Gives variables their next values. If one runs out, it is deleted and the next jump is "
     "skipped."},
    {"clear", clear, ANY_TIME, EMPTIES_JOURNAL, "",
     "Forgets everything but the variables, the log file and the working folder."},
    {"quit", quit, ANY_TIME, NOT_JOURNALED, "[STATUS]", "Ends the script."},
    {"shell", shell_run, ANY_TIME, CHANGES_SURROUNDINGS,
     "cd FOLDER\nmkdir|rmdir FOLDER...\nmv OLD NEW\nrm [-f] FILE...\nputenv NAME=VALUE...\nPROGRAM "
     "[ARGUMENT...]",
     "Handles files, or hands a line to the shell."},
};
const CommandTable flow_commands = {commands, COUNT_OF(commands)};
