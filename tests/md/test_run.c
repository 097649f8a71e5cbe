/* Runs and minimisations that end early, and what their summaries say of copies. */
#include "base/memory.h"
#include "md/minimize/minimize.h"
#include "script/running.h"
#include "support/interpreter.h"
#include "support/target.h"

static const char liquid[] = "lattice fcc 0.85\n"
                             "region cell block 0 3 0 3 0 3\n"
                             "create_box 1 cell\n"
                             "create_atoms 1 box\n"
                             "create_atoms 1 single 1.5 1 1\n"
                             "mass 1 1\n"
                             "pair_style lj/cut 2\n"
                             "pair_coeff * * 1 1\n"
                             "velocity all create 1 7\n"
                             "fix move all nve\n";

/* A fix that looks at the velocities on the host after every step, and halts at one. */
typedef struct {
    Fix fix;
    int64_t last_step;
} Meddler;

static Demand demand_energy(Fix *fix, const FixStep *step) {
    return (Demand){.level = step->clock->step == ((Meddler *)fix)->last_step ? TALLY_ENERGY
                                                                              : TALLY_FORCES};
}

static bool meddle(Fix *fix, const FixStep *step) {
    array_modify(&step->system->atoms.velocity, HOST);
    fix->halts = step->clock->step == ((Meddler *)fix)->last_step;
    return true;
}

static void destroy(Fix *fix) {
    free(fix);
}

static Interpreter *new_liquid(int64_t halting_step) {
    static const FixMethods methods = {
        .demand = demand_energy, .stage = {[FIX_AFTER_STEP] = meddle}, .destroy = destroy};
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter, liquid);
    Meddler *meddler = NEW(Meddler);
    *meddler = (Meddler){
        {.methods = &methods, .style = "meddler", .id = memory_text("look"), .minimizes = true},
        halting_step};
    assert_true(fix_list_add(&interpreter->script.simulation.fixes, &meddler->fix));
    return interpreter;
}

/* Notes the steps that it is shown. Like thermo, it wants the last. */
typedef struct {
    Observer observer;
    int64_t latest;
    int calls;
} Witness;

static bool begin(Observer *observer, Simulation *simulation) {
    (void)observer;
    (void)simulation;
    return true;
}

static bool is_due(Observer *observer, const Simulation *simulation) {
    (void)observer;
    return simulation->clock.step == simulation->clock.last_step;
}

static bool observe(Observer *observer, Simulation *simulation) {
    Witness *witness = (Witness *)observer;
    witness->latest = simulation->clock.step;
    witness->calls++;
    assert_int_equal(simulation->tally_step, simulation->clock.step);
    assert_int_equal(simulation->tally_level, TALLY_ENERGY);
    assert_true(simulation->tallied_per_atom);
    return true;
}

static Witness new_witness(void) {
    return (Witness){
        .observer = {
            .begin = begin, .is_due = is_due, .observe = observe, .needs = {TALLY_ENERGY, true}}};
}

static void tune_eagerly(Simulation *simulation) {
    simulation->placement.tune = simulation->tuning.eager = true;
}

TEST(a_halt_ends_dynamics_with_no_further_output_even_while_they_are_tuned) {
    Interpreter *interpreter = new_liquid(7);
    Simulation *simulation = &interpreter->script.simulation;
    Witness witness = new_witness();
    tune_eagerly(simulation);
    assert_true(
        running_take_steps(&interpreter->script, (RunPlan){.steps = 900}, &witness.observer));
    assert_int_equal(simulation->clock.step, 7);
    assert_int_equal(simulation->clock.last_step, 7);
    assert_int_equal(witness.calls, 0);
    assert_non_null(strstr(interpreter_say(interpreter, "print $(pe)\nrun 3\n"), "for 3 steps"));
    interpreter_free(interpreter);
}

TEST(a_deadline_ends_dynamics_on_a_whole_last_step_even_while_they_are_tuned) {
    Interpreter *interpreter = new_liquid(-1);
    Simulation *simulation = &interpreter->script.simulation;
    Witness witness = new_witness();
    Observer *observers[] = {&witness.observer};
    tune_eagerly(simulation);
    RunPlan plan = {.steps = 900,
                    .observers = observers,
                    .observer_count = 1,
                    .deadline = wall_seconds(),
                    .deadline_interval = 10};
    assert_true(simulation_run(simulation, &plan));
    assert_int_equal(witness.calls, 1);
    assert_int_equal(witness.latest, 10);
    assert_int_equal(simulation->clock.last_step, 10);
    interpreter_free(interpreter);
}

TEST(a_halt_or_a_deadline_ends_a_minimisation_on_a_whole_last_iteration) {
    for (int halts = 0; halts <= 1; halts++) {
        Interpreter *interpreter = new_liquid(halts ? 3 : -1);
        MinimizeSettings *settings = interpreter->script.minimize;
        Witness witness = new_witness();
        Observer *observers[] = {&witness.observer};
        RunPlan plan = {.steps = 900,
                        .observers = observers,
                        .observer_count = 1,
                        .deadline = halts ? 0 : wall_seconds(),
                        .deadline_interval = 3};
        settings->tolerances.evaluations = INT64_MAX;
        assert_true(simulation_minimize(&interpreter->script.simulation, &plan, settings));
        assert_int_equal(witness.calls, 1);
        assert_int_equal(witness.latest, 3);
        assert_int_equal(settings->result.stop, STOP_HALTED);
        interpreter_free(interpreter);
    }
}

TEST_ON_TARGETS(the_summary_names_the_fix_that_copies_an_array_on_every_step) {
    Interpreter *interpreter = new_liquid(-1);
    placement_set_mode(&interpreter->script.simulation.placement,
                       side == HOST ? MODE_CPU : MODE_HOMOGENEOUS);
    const char *line = strstr(interpreter_say(interpreter, "run 20\n"), "Copied every step");
    if (side == HOST)
        assert_null(line);
    else
        assert_true(line && strstr(line, ": velocity (fix look)\n"));
    assert_null(strstr(interpreter_say(interpreter, "unfix look\nrun 20\n"), "Copied every"));
    interpreter_free(interpreter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_halt_ends_dynamics_with_no_further_output_even_while_they_are_tuned),
        cmocka_unit_test(a_deadline_ends_dynamics_on_a_whole_last_step_even_while_they_are_tuned),
        cmocka_unit_test(a_halt_or_a_deadline_ends_a_minimisation_on_a_whole_last_iteration),
        ON_TARGETS(the_summary_names_the_fix_that_copies_an_array_on_every_step),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
