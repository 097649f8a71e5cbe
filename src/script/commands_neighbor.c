/* Commands that set the neighbour lists and the ghosts. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"

/* duomd has one way of building lists, so the style is a hint. */
static bool neighbor(Script *script, Words *words) {
    static const char *const styles[] = {"bin", "nsq", "multi", "multi/old", NULL};
    int style = 0;
    TRY(words_non_negative(words, "skin", &script->simulation.neighbor.skin));
    return words_choice(words, "neighbor style", styles, &style);
}

typedef struct {
    Script *script;
    NeighborSettings settings;
    bool once;
    struct {
        int count;
        double length;
        bool flag;
    } hint;
} NeighborOptions;

static bool read_rule(Script *script, Words *words, ExclusionRule *rule) {
    const System *system = &script->simulation.system;
    if (!system->has_box)
        return FAIL(
            "there is no box yet; put 'neigh_modify exclude' after create_box or read_data");
    if (rule->kind >= EXCLUDE_WITHIN_MOLECULES) {
        if (!system->atoms.has_molecules)
            return FAIL("atoms have no molecule ID; use a molecular atom_style, such as full");
        TRY(script_read_group(script, words, &rule->groups[0]));
        rule->groups[1] = rule->groups[0];
        return true;
    }
    for (int end = 0; end < 2; end++) {
        Span *types = &rule->types[end];
        TRY(rule->kind == EXCLUDE_GROUPS
                ? script_read_group(script, words, &rule->groups[end])
                : words_type_range(words, system, ATOM_TYPES, &types->first, &types->end));
        types->end++;
    }
    return true;
}

static bool read_exclusion(Words *words, void *field) {
    static const char *const kinds[] = {"type",           "group", "molecule/intra",
                                        "molecule/inter", "none",  NULL};
    NeighborOptions *options = field;
    ExclusionRules *rules = &options->settings.exclusions;
    int kind = 0;
    TRY(words_choice(words, "kind of exclusion", kinds, &kind));
    if (kind > EXCLUDE_BETWEEN_MOLECULES) {
        rules->count = 0;
        return true;
    }
    if (rules->count == MOST_EXCLUSION_RULES)
        return FAIL("duomd takes at most %d exclusions; join them with groups or ranges of types",
                    MOST_EXCLUSION_RULES);
    rules->at[rules->count] = (ExclusionRule){.kind = (ExclusionKind)kind};
    return read_rule(options->script, words, &rules->at[rules->count++]);
}

static bool neigh_modify(Script *script, Words *words) {
    static const Field keywords[] = {
        {"every", FIELD_NATURAL, AT(NeighborOptions, settings.every)},
        {"delay", FIELD_COUNT, AT(NeighborOptions, settings.delay)},
        {"check", FIELD_FLAG, AT(NeighborOptions, settings.check)},
        {"once", FIELD_FLAG, AT(NeighborOptions, once)},
        {"exclude", FIELD_CUSTOM, .parse = read_exclusion},
        {"one", FIELD_NATURAL, AT(NeighborOptions, hint.count)},
        {"page", FIELD_NATURAL, AT(NeighborOptions, hint.count)},
        {"binsize", FIELD_NON_NEGATIVE, AT(NeighborOptions, hint.length)},
        {"cluster", FIELD_FLAG, AT(NeighborOptions, hint.flag)},
    };
    NeighborOptions options = {.script = script, .settings = script->simulation.neighbor};
    TRY(fields_read_keywords(words, "neigh_modify keyword", keywords, COUNT_OF(keywords),
                             &options));
    script->simulation.neighbor = options.settings;
    return !options.once || FAIL("duomd lacks 'once yes'; use 'check no' with a large 'every'");
}

static bool skip_word(Words *words, void *unused) {
    (void)unused;
    const char *word = NULL;
    return words_text(words, "value", &word);
}

/* A cutoff for some types counts for all. */
static bool read_cutoff_of_types(Words *words, void *field) {
    double *longest = field, cutoff = 0;
    TRY(skip_word(words, NULL) && words_non_negative(words, "cutoff", &cutoff));
    *longest = fmax(*longest, cutoff);
    return true;
}

/* All but the cutoffs are hints. */
static bool comm_modify(Script *script, Words *words) {
    static const Field keywords[] = {
        {"cutoff", FIELD_NON_NEGATIVE, AT(NeighborOptions, settings.ghost_cutoff)},
        {"cutoff/multi", FIELD_CUSTOM, AT(NeighborOptions, settings.ghost_cutoff),
         .parse = read_cutoff_of_types},
        {"mode", FIELD_CUSTOM, .parse = skip_word},
        {"reduce/multi", FIELD_SWITCH, AT(NeighborOptions, hint.flag)},
        {"group", FIELD_CUSTOM, .parse = skip_word},
        {"vel", FIELD_FLAG, AT(NeighborOptions, hint.flag)},
    };
    NeighborOptions options = {.settings = script->simulation.neighbor};
    TRY(fields_read_keywords(words, "comm_modify keyword", keywords, COUNT_OF(keywords), &options));
    script->simulation.neighbor = options.settings;
    return true;
}

static const Command commands[] = {
    {"neighbor", neighbor, ANY_TIME, JOURNALED, "SKIN bin|nsq|multi",
     "Sets the skin of the neighbour lists."},
    {"neigh_modify", neigh_modify, ANY_TIME, JOURNALED,
     "[every|delay STEPS] [check yes|no] [exclude type I J|group A B|molecule/intra "
     "GROUP|molecule/inter GROUP|none]...",
     "Sets when lists are rebuilt, and which pairs they leave out."},
    {"comm_modify", comm_modify, ANY_TIME, JOURNALED, "(mode|cutoff|group|vel VALUE)...",
     "Sets how far ghost atoms reach."},
};
const CommandTable neighbor_commands = {commands, COUNT_OF(commands)};
