/* Running commands on the scratch script, and keeping track of where it may differ from the real
 * one. */
#include "base/memory.h"
#include "script/commands.h"
#include "script/rehearsal/state.h"
#include "script/variables/store.h"
#include "system/atom_style.h"
#include "system/groups.h"

#include <glob.h>
#include <string.h>

enum { STAND_IN_TYPES = 32, STAND_IN_HALF_EDGE = 5 };

static const char *word_at(Words words, int place) {
    return place < words.count ? words.word[place] : "";
}

/* "pair" for pair_style and pair_coeff; "fix 1" for fix, unfix and fix_modify. Free it. */
static char *subject_of(Words words) {
    const char *name = words.word[0];
    name += strncmp(name, "un", 2) == 0 ? 2 : 0;
    char *family = memory_printf("%.*s", (int)strcspn(name, "_"), name);
    if (!word_is_among(family, "fix compute dump region"))
        return family;
    char *subject = memory_printf("%s %s", family, word_at(words, 1));
    free(family);
    return subject;
}

bool scratch_doubts_context(const Rehearsal *rehearsal, Words words) {
    const char *name = words.word[0];
    bool counts_types = words_contain(words, "element") || strcmp(name, "pair_coeff") == 0 ||
                        (strcmp(name, "read_data") == 0 && words_contain(words, "add"));
    if (counts_types && rehearsal->doubts_box)
        return true;
    char *subject = subject_of(words);
    bool doubts = (strstr(name, "_coeff") || strstr(name, "_modify")) &&
                  names_have(&rehearsal->doubts, subject);
    free(subject);
    return doubts;
}

static void define_variable(Script *script, const char *name, char *style, char *value) {
    char *copy = memory_text(name), *word[] = {copy, style, value};
    variable_remove(script->variables, name);
    variables_define(script, &(Words){word, COUNT_OF(word), 0});
    free(copy);
}

static void doubt_variable(Script *script, const char *name) {
    define_variable(script, name, (char[]){"index"}, (char[]){SOME_WORDS});
}

bool scratch_doubts_variable(const Rehearsal *rehearsal, const char *name) {
    const Variable *variable = variable_named(rehearsal->script->variables, name);
    return variable && variable->text_count > 0 && word_is_guessed(variable->texts[0]);
}

bool scratch_doubts_id(const Rehearsal *rehearsal, const char *message) {
    bool doubts = false;
    for (int k = 0; k < rehearsal->doubts.count; k++) {
        const char *space = strchr(rehearsal->doubts.at[k], ' ');
        char *quoted = memory_printf("'%s'", space ? space + 1 : "");
        doubts |= strstr(message, quoted) != NULL;
        free(quoted);
    }
    return doubts;
}

const char *rehearsal_stand_in(Rehearsal *rehearsal, const char *inside, bool is_formula) {
    if (is_formula) {
        formulas_check_use(rehearsal, inside, NULL);
        return SOME_NUMBER;
    }
    const Variable *variable = variable_named(rehearsal->script->variables, inside);
    if (!variable && rehearsal_is_certain(rehearsal)) {
        findings_add(rehearsal, false);
        doubt_variable(rehearsal->script, inside);
    }
    if (!variable || variable->style != STYLE_EQUAL)
        return SOME_WORDS;
    formulas_check_use(rehearsal, variable->texts[0], inside);
    return SOME_NUMBER;
}

/* No stand-in may pass for a value. Formulas move file variables on, and commands set internal
 * ones, so those are not followed. */
static void review_variable(Rehearsal *rehearsal, Words words, bool is_sure) {
    const char *name = word_at(words, 1), *style = word_at(words, 2);
    bool is_guessed = words_contain(words, SOME_NUMBER) || scratch_doubts_variable(rehearsal, name);
    if (word_is_among(style, "equal vector atom") && words.count == 4)
        formulas_check_definition(rehearsal, word_at(words, 3), name);
    if (is_sure && is_guessed && strcmp(style, "equal") == 0)
        define_variable(rehearsal->script, name, (char[]){"equal"}, (char[]){"step"});
    else if (!is_sure || is_guessed || word_is_among(style, "file atomfile internal timer"))
        doubt_variable(rehearsal->script, name);
}

static void doubt(Rehearsal *rehearsal, const char *subject, bool is_sure) {
    names_remove(&rehearsal->doubts, subject);
    if (!is_sure)
        names_add(&rehearsal->doubts, subject);
}

static void review_box(Rehearsal *rehearsal, Words words, bool is_sure) {
    const char *name = words.word[0];
    rehearsal->doubts_box |=
        !is_sure || words_contain(words, SOME_NUMBER) ||
        (strcmp(name, "read_data") == 0 && !file_is_settled(rehearsal, word_at(words, 1)));
    if (strcmp(name, "read_restart") != 0)
        return;
    doubt(rehearsal, "pair", false);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        doubt(rehearsal, kind_names[kind], false);
}

static void assume_group(Rehearsal *rehearsal, const char *name) {
    GroupMask group = 0;
    rehearsal->doubts_box |= !groups_define(rehearsal->script->groups, name, &group);
}

/* `is_sure` if the command has done to the scratch script what it will do to the real one. */
static void review(Rehearsal *rehearsal, Words words, bool is_sure) {
    const char *name = words.word[0];
    if (strcmp(name, "variable") == 0) {
        review_variable(rehearsal, words, is_sure);
    } else if (word_is_among(name, "atom_style create_box read_data read_restart")) {
        review_box(rehearsal, words, is_sure);
    } else if (strcmp(name, "group") == 0 && !is_sure) {
        assume_group(rehearsal, word_at(words, 1));
    } else if (strcmp(name, "clear") == 0) {
        names_release(&rehearsal->doubts);
        rehearsal->doubts_box = false;
    } else if (word_is_among(name, "fix unfix compute uncompute dump undump region") ||
               strstr(name, "_style")) {
        char *subject = subject_of(words);
        doubt(rehearsal, subject, is_sure);
        free(subject);
    }
}

static void assume_box(System *system) {
    char full[] = "full", *style = full;
    atom_style_read(system, &(Words){&style, 1, 0});
    for (int kind = 0; kind < TYPE_KINDS; kind++)
        type_count_set(system, kind, STAND_IN_TYPES);
    Box *box = system_modify_box(system, HOST);
    box->hi = box->given_hi = vec3_of(STAND_IN_HALF_EDGE, STAND_IN_HALF_EDGE, STAND_IN_HALF_EDGE);
    box->lo = box->given_lo = vec3_scale(-1, box->hi);
    system->has_box = true;
}

/* With one label, any word may be a type's. Those of a data file have not been read. */
static void assume_labels(System *system) {
    char type[] = "1", label[] = "?", *word[] = {type, label};
    for (int kind = 0; kind < TYPE_KINDS; kind++)
        if (type_count_of(system, kind) > 0 && system->topology.labels[kind].count == 0)
            label_read(system, kind, &(Words){word, COUNT_OF(word), 0});
}

/* Gives the command what it needs to get through its words. */
static void prepare(Rehearsal *rehearsal, const Command *command, Words words) {
    Script *script = rehearsal->script;
    System *system = &script->simulation.system;
    if (rehearsal->doubts_box && command->when == AFTER_BOX && !system->has_box)
        assume_box(system);
    if (rehearsal->doubts_box && word_is_among(command->name, "fix compute dump"))
        assume_group(rehearsal, word_at(words, 2));
    assume_labels(system);
    script->simulation.processors = ivec3_of(0, 0, 0);
    script->timeout.expired = true; /* so runs are skipped */
}

static bool restart_may_exist(const char *name) {
    glob_t found = {0};
    bool may = strpbrk(name, "%[\\") || glob(name, GLOB_NOSORT, NULL, &found) == 0;
    globfree(&found);
    return may;
}

/* Whether the handler would read all atoms, or what can be read only once. */
static bool is_too_costly(Words words) {
    if (strcmp(words.word[0], "read_restart") == 0)
        return restart_may_exist(word_at(words, 1));
    double number = 0;
    for (int k = 1; k < words.count && !word_is_among(words.word[0], "dump log print"); k++)
        if (!text_to_number(words.word[k], &number) && file_is_stream(words.word[k]))
            return true;
    return false;
}

static bool perform(Rehearsal *rehearsal, Words words) {
    Command command = {0};
    Words name = words, known = {words.word, words_find(words, SOME_WORDS), 0};
    if (commands_read(&name, &command)) {
        if (is_too_costly(words))
            return false;
        prepare(rehearsal, &command, words);
        if (commands_perform(rehearsal->script, &known))
            return known.count == words.count;
    }
    findings_judge(rehearsal, words);
    return false;
}

void scratch_try(Rehearsal *rehearsal, Words words) {
    if (strcmp(words.word[0], "variable") == 0 && strcmp(word_at(words, 2), "atomfile") == 0)
        words.word[2] += strlen("atom"); /* a file variable reads one line only */
    bool succeeded = perform(rehearsal, words);
    review(rehearsal, words, succeeded && !rehearsal->in_branch);
    files_note_command(rehearsal, words);
}
