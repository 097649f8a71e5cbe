/* Commands for minimising the energy. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"
#include "io/thermo.h"
#include "md/minimize/minimize.h"
#include "measure/value_kind.h"
#include "script/activity.h"
#include "script/batch/batch.h"
#include "script/running.h"

MinimizeSettings *commands_default_minimizer(void) {
    MinimizeSettings *settings = NEW(MinimizeSettings);
    *settings = minimize_default_settings();
    return settings;
}

/* As in LAMMPS, a style begins with the default settings. */
static bool min_style(Script *script, Words *words) {
    int style = 0;
    commands_strip_suffix(words);
    if (words_accept(words, "hftn"))
        return FAIL("duomd lacks min_style hftn; cg finds the same minima");
    if (words_accept(words, "fire/old"))
        return FAIL("duomd lacks min_style fire/old; use fire, with 'min_modify integrator "
                    "eulerexplicit' for a similar path");
    TRY(words_choice(words, "minimiser style", minimize_style_names, &style));
    *script->minimize = minimize_default_settings();
    script->minimize->style = (MinimizeStyle)style;
    return true;
}

static bool check_fire(const FireSettings *fire) {
    if (fire->timestep_growth < 1)
        return FAIL("dtgrow must be at least 1, not %g", fire->timestep_growth);
    if (fire->timestep_cut > 1)
        return FAIL("dtshrink must be at most 1, not %g", fire->timestep_cut);
    if (fire->first_mixing > 1 || fire->mixing_decay > 1)
        return FAIL("alpha0 and alphashrink must be at most 1, not %g and %g", fire->first_mixing,
                    fire->mixing_decay);
    return fire->shortest_timestep <= fire->longest_timestep ||
           FAIL("tmin, %g, must not be above tmax, %g", fire->shortest_timestep,
                fire->longest_timestep);
}

static bool min_modify(Script *script, Words *words) {
    static const char *const lines[] = {"backtrack", "quadratic", "forcezero", NULL};
    static const char *const norms[] = {"two", "inf", "max", NULL};
    static const char *const schemes[] = {"eulerimplicit", "verlet", "leapfrog", "eulerexplicit",
                                          NULL};
    static const Field fields[] = {
        {"dmax", FIELD_POSITIVE, AT(MinimizeSettings, longest_move)},
        {"line", FIELD_CHOICE, AT(MinimizeSettings, line), .choices = lines},
        {"norm", FIELD_CHOICE, AT(MinimizeSettings, norm), .choices = norms},
        {"integrator", FIELD_CHOICE, AT(MinimizeSettings, fire.scheme), .choices = schemes},
        {"tmax", FIELD_POSITIVE, AT(MinimizeSettings, fire.longest_timestep)},
        {"tmin", FIELD_NON_NEGATIVE, AT(MinimizeSettings, fire.shortest_timestep)},
        {"delaystep", FIELD_COUNT, AT(MinimizeSettings, fire.delay)},
        {"dtgrow", FIELD_POSITIVE, AT(MinimizeSettings, fire.timestep_growth)},
        {"dtshrink", FIELD_POSITIVE, AT(MinimizeSettings, fire.timestep_cut)},
        {"alpha0", FIELD_NON_NEGATIVE, AT(MinimizeSettings, fire.first_mixing)},
        {"alphashrink", FIELD_NON_NEGATIVE, AT(MinimizeSettings, fire.mixing_decay)},
        {"vdfmax", FIELD_COUNT, AT(MinimizeSettings, fire.most_uphill_steps)},
        {"halfstepback", FIELD_FLAG, AT(MinimizeSettings, fire.steps_back)},
        {"initialdelay", FIELD_FLAG, AT(MinimizeSettings, fire.delays_at_first)},
        {"abcfire", FIELD_FLAG, AT(MinimizeSettings, fire.corrects_bias)},
    };
    if (words_left(words) == 0)
        return FAIL("missing min_modify keyword");
    return fields_read_keywords(words, "min_modify keyword", fields, COUNT_OF(fields),
                                script->minimize);
}

static bool drive(Simulation *simulation, const RunPlan *plan, void *settings) {
    return simulation_minimize(simulation, plan, settings);
}

static bool minimize(Script *script, Words *words) {
    MinimizeSettings *settings = script->minimize;
    Tolerances *tolerances = &settings->tolerances;
    RunPlan plan = {0};
    TRY(words_non_negative(words, "etol", &tolerances->energy));
    TRY(words_non_negative(words, "ftol", &tolerances->force));
    TRY(words_int64(words, "maxiter", 0, LARGEST_EXACT_INTEGER - script->simulation.clock.step,
                    &plan.steps));
    TRY(words_int64(words, "maxeval", 0, INT64_MAX, &tolerances->evaluations));
    TRY(words_end(words));
    TRY(settings->style != MINIMIZE_FIRE || check_fire(&settings->fire));
    if (running_is_out_of_time(script))
        return true;
    Agenda command = agenda_of(ACTIVITY_COMMAND, (Words){words->word, words->count, 0});
    activity_enter(script, &command.activity);
    TRY(activity_leave(script, batch_before_run(script, true)));
    settings->energy_is_per_atom = thermo_is_per_atom(script->thermo);
    TRY(running_drive(script, plan, NULL, drive, settings));
    running_summarize(script, true);
    return true;
}

static const Command commands[] = {
    {"minimize", minimize, AFTER_BOX, NOT_JOURNALED, "ETOL FTOL MAXITER MAXEVAL",
     "Moves the atoms to a local minimum of the potential energy."},
    {"min_style", min_style, ANY_TIME, JOURNALED, "cg|sd|fire|quickmin",
     "Chooses the method of minimisation, with its default settings."},
    {"min_modify", min_modify, ANY_TIME, JOURNALED,
     "[dmax DISTANCE] [line backtrack|quadratic|forcezero] [norm two|inf|max]\n"
     "[integrator eulerimplicit|verlet|leapfrog|eulerexplicit] [tmax FACTOR] [tmin FACTOR] "
     "[delaystep N] [dtgrow FACTOR] [dtshrink FACTOR] [alpha0 A] [alphashrink FACTOR] [vdfmax N] "
     "[halfstepback yes|no] [initialdelay yes|no] [abcfire yes|no]",
     "Changes the settings of the minimiser; the second form has those of fire."},
};
const CommandTable minimize_commands = {commands, COUNT_OF(commands)};
