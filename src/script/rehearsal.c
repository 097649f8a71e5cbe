/* The course that a rehearsal takes through a script. */
#include "script/rehearsal.h"

#include "base/memory.h"
#include "base/output_file.h"
#include "script/commands.h"
#include "script/rehearsal/state.h"
#include "script/syntax.h"
#include "script/variables.h"

#include <string.h>
#include <unistd.h>

/* Loops are followed for this long. */
static const double MOST_SECONDS = 0.25;

static bool surveys(const Rehearsal *rehearsal) {
    return rehearsal->kind == REHEARSAL_SURVEY;
}

/* Nothing that follows is sure to be reached. A survey goes on all the same. */
static bool lose_track(Rehearsal *rehearsal) {
    if (!surveys(rehearsal))
        rehearsal->is_lost = rehearsal->script->has_quit = true;
    return true;
}

static bool has_guess(Words words) {
    return words_contain(words, SOME_NUMBER) || words_contain(words, SOME_WORDS);
}

/* For a command that decides the course, or on which the course may depend. */
static bool take_if_certain(Rehearsal *rehearsal, Words words) {
    if (!rehearsal_is_certain(rehearsal) || has_guess(words))
        return lose_track(rehearsal);
    return commands_perform(rehearsal->script, &words);
}

static bool survey_file(Rehearsal *rehearsal, const char *path) {
    if (names_have(&rehearsal->surveyed, path) || file_is_stream(path) || access(path, R_OK) != 0)
        return true;
    names_add(&rehearsal->surveyed, path);
    return script_run_file(rehearsal->script, path);
}

static bool can_follow(const Rehearsal *rehearsal, const char *path) {
    return wall_seconds() < rehearsal->deadline &&
           (!path || (file_is_settled(rehearsal, path) && !file_is_stream(path)));
}

static bool take_include(Rehearsal *rehearsal, Words words) {
    char *path = NULL;
    if (words.count != 2)
        return take_if_certain(rehearsal, words);
    TRY(syntax_substitute(rehearsal->script, words.word[1], &path));
    bool ok = true;
    if (surveys(rehearsal))
        ok = survey_file(rehearsal, path);
    else if (!can_follow(rehearsal, path))
        lose_track(rehearsal);
    else if (!rehearsal->in_branch || access(path, R_OK) == 0)
        ok = script_run_file(rehearsal->script, path);
    free(path);
    return ok;
}

static bool take_jump(Rehearsal *rehearsal, Words words) {
    const char *path = words.count > 1 && strcmp(words.word[1], "SELF") != 0 ? words.word[1] : NULL;
    if (surveys(rehearsal))
        return !path || survey_file(rehearsal, path);
    return can_follow(rehearsal, path) ? take_if_certain(rehearsal, words) : lose_track(rehearsal);
}

static bool take_next(Rehearsal *rehearsal, Words words) {
    for (int k = 1; k < words.count; k++)
        if (scratch_doubts_variable(rehearsal, words.word[k]))
            return lose_track(rehearsal);
    return take_if_certain(rehearsal, words);
}

static bool take_clear(Rehearsal *rehearsal, Words words) {
    if (rehearsal->in_branch)
        return lose_track(rehearsal);
    scratch_try(rehearsal, words);
    return true;
}

static bool take_shell(Rehearsal *rehearsal, Words words) {
    files_note_shell(rehearsal, words);
    bool may_set_environment = words_contain(words, "putenv") || words_find(words, SOME_WORDS) == 1;
    return !(may_set_environment && words.count > 1) || lose_track(rehearsal);
}

/* Fails if only the run will tell. */
static bool decide(Rehearsal *rehearsal, const char *written, bool *holds) {
    char *condition = NULL;
    bool known = !surveys(rehearsal) && syntax_substitute(rehearsal->script, written, &condition) &&
                 !word_is_guessed(condition) &&
                 variables_test_condition(rehearsal->script, condition, holds);
    free(condition);
    return known;
}

static bool take_if(Rehearsal *rehearsal, Words words) {
    bool was_in_branch = rehearsal->in_branch, holds = false;
    words.next = 1;
    for (bool is_first = true; is_first || (!holds && words_left(&words) > 0); is_first = false) {
        const char *condition = NULL;
        Words branch = {0};
        if (!commands_read_branch(&words, is_first, &condition, &branch)) {
            findings_judge(rehearsal, words);
            lose_track(rehearsal);
            break;
        }
        holds = !condition;
        bool known = holds || decide(rehearsal, condition, &holds);
        rehearsal->in_branch |= !known;
        TRY((known && !holds) || commands_run_each(rehearsal->script, branch));
    }
    rehearsal->in_branch = was_in_branch;
    return true;
}

/* The commands after `every` are left out if the run is. */
static bool take_run(Rehearsal *rehearsal, Words words) {
    scratch_try(rehearsal, words);
    bool was_in_branch = rehearsal->in_branch;
    rehearsal->has_run = rehearsal->in_branch = true;
    words.next = int_min(words_find(words, "every") + 2, words.count);
    if (!words_accept(&words, "NULL"))
        TRY(commands_run_each(rehearsal->script, words));
    rehearsal->in_branch = was_in_branch;
    return words_find(words, SOME_WORDS) == words.count || lose_track(rehearsal);
}

bool rehearsal_take(Rehearsal *rehearsal, Words words) {
    static const struct {
        const char *name;
        bool (*take)(Rehearsal *rehearsal, Words words);
    } courses[] = {{"include", take_include}, {"jump", take_jump},       {"next", take_next},
                   {"clear", take_clear},     {"shell", take_shell},     {"if", take_if},
                   {"run", take_run},         {"quit", take_if_certain}, {"minimize", take_run}};
    const char *name = words.word[0];
    bool defines =
        word_is_among(name, "variable group region fix unfix compute uncompute dump undump") &&
        words.count > 1;
    if (word_is_guessed(name) || (defines && word_is_guessed(words.word[1])))
        return lose_track(rehearsal);
    for (int k = 0; k < COUNT_OF(courses); k++)
        if (strcmp(name, courses[k].name) == 0)
            return courses[k].take(rehearsal, words);
    scratch_try(rehearsal, words);
    return true;
}

bool rehearsal_run(Script *scratch, const char *path, RehearsalKind kind, Findings *findings) {
    Rehearsal rehearsal = {scratch, kind, findings, .deadline = wall_seconds() + MOST_SECONDS};
    names_add(&rehearsal.surveyed, path ? path : "");
    scratch->rehearsal = &rehearsal;
    output_files_discard(true);
    output_files_watch(files_check_output, &rehearsal);
    bool ok = script_run_file(scratch, path);
    if (!ok && !word_is_guessed(error_message()))
        findings_add(&rehearsal, true);
    output_files_watch(NULL, NULL);
    output_files_discard(false);
    scratch->rehearsal = NULL;
    names_release(&rehearsal.surveyed);
    names_release(&rehearsal.doubts);
    names_release(&rehearsal.folders_made);
    names_release(&rehearsal.patterns_written);
    return ok && !rehearsal.is_lost;
}
