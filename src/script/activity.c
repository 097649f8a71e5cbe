#include "script/activity.h"

#include "base/memory.h"
#include "script/commands.h"

void activity_enter(Script *script, Activity *activity) {
    activity->outer = script->activity;
    script->activity = activity;
}

bool activity_leave(Script *script, bool ok) {
    script->activity = script->activity->outer;
    return ok;
}

static ActivityKind carry_kind(Carrier *carrier, ActivityKind kind) {
    carry_owner(carrier, "the place in the script");
    CARRY(carrier, kind);
    return kind;
}

static void save_from_outermost(Activity *activity, Carrier *carrier) {
    if (!activity)
        return;
    save_from_outermost(activity->outer, carrier);
    carry_kind(carrier, activity->kind);
    activity->carry(activity, carrier);
}

void activities_save(Script *script, Carrier *carrier) {
    save_from_outermost(script->activity, carrier);
    carry_kind(carrier, ACTIVITY_NONE);
}

void carry_words(Carrier *carrier, Words *words) {
    if (carrier->loads)
        carry_texts(carrier, &words->word, &words->count);
    else
        carry_texts(carrier, &(char **){words->word ? words->word + words->next : NULL},
                    &(int){words_left(words)});
}

void words_free(Words *words) {
    while (words->count > 0)
        free(words->word[--words->count]);
    free(words->word);
}

static void carry_agenda(Activity *activity, Carrier *carrier) {
    carry_words(carrier, &((Agenda *)activity)->words);
}

Agenda agenda_of(ActivityKind kind, Words words) {
    return (Agenda){{kind, carry_agenda, NULL}, words};
}

/* `resumption` may be NULL. */
static bool run_list(Script *script, Words commands, Carrier *resumption) {
    Agenda list = agenda_of(ACTIVITY_LIST, commands);
    activity_enter(script, &list.activity);
    bool ok = !resumption || activity_resume(script, resumption);
    while (ok && words_left(&list.words) > 0 && !script_has_ended(script))
        ok = script_run_command(script, list.words.word[list.words.next++]);
    return activity_leave(script, ok);
}

bool commands_run_each(Script *script, Words commands) {
    return run_list(script, commands, NULL);
}

static bool resume_agenda(Script *script, ActivityKind kind, Carrier *carrier) {
    Words words = {0};
    carry_words(carrier, &words);
    bool ok = carrier_check(carrier) && (kind == ACTIVITY_LIST ? run_list(script, words, carrier)
                                                               : commands_run(script, &words));
    words_free(&words);
    return ok;
}

bool activity_resume(Script *script, Carrier *carrier) {
    ActivityKind kind = carry_kind(carrier, ACTIVITY_NONE);
    TRY(carrier_check(carrier));
    switch (kind) {
    case ACTIVITY_NONE:
        return true;
    case ACTIVITY_FILE:
        return script_resume_file(script, carrier);
    case ACTIVITY_RUN:
        return run_command_resume(script, carrier);
    default:
        return resume_agenda(script, kind, carrier);
    }
}
