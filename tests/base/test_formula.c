#include "base/formula.h"
#include "base/formula_condition.h"
#include "base/memory.h"
#include "support/check.h"

typedef struct {
    const char *text;
    double value;
} Example;

static bool length_of_name(void *context, const FormulaTerm *term, Operand *value) {
    (void)context;
    value->number = (double)strlen(term->name) + term->word_count;
    return true;
}

static bool evaluate(const char *text, double *value) {
    FormulaScope scope = {.value_of = length_of_name,
                          .clock = {.step = 1234, .elapsed_time = 2, .progress = 0.25},
                          .random = &(FormulaRandom){.draws = 0}};
    Formula *formula = NULL;
    Operand result = {0};
    bool ok = formula_compile(text, &formula) && formula_evaluate(formula, &scope, &result);
    formula_free(formula);
    *value = result.number;
    return ok;
}

static void check_examples(const Example *examples, int count) {
    for (const Example *example = examples; example < examples + count; example++) {
        double value = NAN;
        if (!evaluate(example->text, &value) || !(fabs(value - example->value) < 1e-12))
            fail_msg("%s gives %g, not %g", example->text, value, example->value);
    }
}

TEST(operators_bind_as_in_lammps) {
    static const Example examples[] = {
        {"-2^2", 4},    {"2^3^2", 64},  {"2^-2^2", 0.0625}, {"2+3*4^2/8-1.5e-1", 7.85},
        {"2*3%4", 2},   {"--2", 2},     {"!0+1", 2},        {"1<2==1", 1},
        {"1||0&&0", 1}, {"1||1|^1", 0}, {"-7.5%2", -1.5},   {" ( 1 + 2 ) * .5 ", 1.5},
        {"2>=2", 1},    {"3!=3", 0}};
    check_examples(examples, COUNT_OF(examples));
}

TEST(names_constants_and_functions_have_values) {
    static const Example examples[] = {{"temp+c_a[2]", 10},      {"xcm(all, x)*2", 10},
                                       {"1/(1+exp(1000))", 0},   {"cos(PI)+yes", 0},
                                       {"log(1000)+ln(1)", 3},   {"round(-2.6)", -3},
                                       {"round(-2.5)", -2},      {"round(2.5)", 3},
                                       {"atan2(1,0)", M_PI / 2}, {"ternary(0,1,sign(0)+1)", 2}};
    check_examples(examples, COUNT_OF(examples));
}

TEST(ternary_evaluates_one_branch) {
    static const Example examples[] = {{"1+ternary(0,1/0,2)*3", 7},
                                       {"ternary(2>1,ternary(0,1,5),ln(0))-1", 4}};
    check_examples(examples, COUNT_OF(examples));
}

TEST(functions_of_time_follow_the_clock) {
    static const Example examples[] = {{"ramp(1,5)", 2},
                                       {"vdisplace(1,3)", 7},
                                       {"swiggle(1,2,8)", 3},
                                       {"cwiggle(1,2,4)", 5},
                                       {"stagger(1000,100)", 2000},
                                       {"stagger(1000,300)", 1300},
                                       {"logfreq(100,4,10)", 2000},
                                       {"logfreq(200,4,10)", 2000},
                                       {"logfreq2(100,18,10)", 1500},
                                       {"logfreq3(10,7,10000)", 3163},
                                       {"logfreq3(1200,40,1300)", 1235},
                                       {"stride(1000,2000,100)", 1300},
                                       {"stride(0,1250,100)>1e18", 1},
                                       {"stride2(1000,2000,100,1200,1250,7)", 1235}};
    check_examples(examples, COUNT_OF(examples));
}

TEST(faults_are_named) {
    static const char *const refusals[][2] = {{"1/(2-2)", "division by zero"},
                                              {"sqrt(-1)", "x >= 0"},
                                              {"10^400", "no finite value"},
                                              {"random(0,1,0)", "seed"},
                                              {"x[1", "closing bracket"},
                                              {"xcm(a,b,c,d)", "too many"},
                                              {"atan2(1)", "takes 2"},
                                              {"(1+2", "')'"},
                                              {"1+", "ends"},
                                              {"", "ends"},
                                              {"2 3", "an operator at '3'"},
                                              {"0x10", "decimal"},
                                              {"$a+1", "v_name"}};
    double value = 0;
    for (int i = 0; i < COUNT_OF(refusals); i++)
        assert_refused(evaluate(refusals[i][0], &value), refusals[i][1]);
    char deep[10 * DEEPEST_FORMULA] = "";
    memset(deep, '(', sizeof deep - 1);
    assert_refused(evaluate(deep, &value), "nested");
}

TEST(conditions_compare_numbers_and_words) {
    static const Example examples[] = {{"1.0 == 1", 1},
                                       {"!(1>2) && -3 < -2", 1},
                                       {"fcc==fcc", 1},
                                       {"fcc == fc", 0},
                                       {"(a == b) |^ (a != b)", 1},
                                       {"1 || 0 && 0", 1},
                                       {"0", 0},
                                       {"2 <= 1e0", 0}};
    bool holds = false;
    for (int i = 0; i < COUNT_OF(examples); i++)
        if (!formula_test_condition(examples[i].text, &holds) || holds != (examples[i].value != 0))
            fail_msg("%s", examples[i].text);
    static const char *const refusals[][2] = {{"fcc", "'fcc' is not a number"},
                                              {"1 == one", "'one'"},
                                              {"a < b", "'a'"},
                                              {"1 + 1 == 2", "$(...)"},
                                              {"(1", "not closed"},
                                              {"1)", "not opened"},
                                              {"1 <", "ends"}};
    for (int i = 0; i < COUNT_OF(refusals); i++)
        assert_refused(formula_test_condition(refusals[i][0], &holds), refusals[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_bind_as_in_lammps),
        cmocka_unit_test(names_constants_and_functions_have_values),
        cmocka_unit_test(ternary_evaluates_one_branch),
        cmocka_unit_test(functions_of_time_follow_the_clock),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(conditions_compare_numbers_and_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
