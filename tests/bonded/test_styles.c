/* Every bonded style, on each target, against its energy as the manual writes it. The expected
 * forces and virial are finite differences of that energy. */
#include "base/memory.h"
#include "bonded/styles.h"
#include "support/interpreter.h"
#include "support/target.h"

#define DEGREE (M_PI / 180)

/* The molecule i-j-k-l lies across a corner of a tilted box. */
static const vec3 places[4] = {
    {{-0.9, 0.7, 0.3}}, {{0.1, -0.2, 0.15}}, {{1.3, 0.4, -0.3}}, {{1.5, -0.1, -1.6}}};
enum { I, J, K, L };

static double length(const vec3 *x, int a, int b) {
    return vec3_norm(vec3_sub(x[a], x[b]));
}

static double angle(const vec3 *x, int a, int apex, int b) {
    double p = length(x, a, apex), q = length(x, b, apex), r = length(x, a, b);
    return acos((p * p + q * q - r * r) / (2 * p * q));
}

static double torsion(const vec3 *x) {
    vec3 a = vec3_sub(x[J], x[I]), b = vec3_sub(x[K], x[J]), c = vec3_sub(x[L], x[K]);
    return atan2(vec3_norm(b) * vec3_dot(a, vec3_cross(b, c)),
                 vec3_dot(vec3_cross(a, b), vec3_cross(b, c)));
}

/* Of the bond from j to `a`, above the plane of the bonds to `b` and `c`. */
static double elevation(const vec3 *x, int a, int b, int c) {
    vec3 normal = vec3_cross(vec3_sub(x[b], x[J]), vec3_sub(x[c], x[J]));
    return asin(vec3_dot(normal, vec3_sub(x[a], x[J])) / vec3_norm(normal) / length(x, a, J));
}

static double series(double phi, double a1, double a2, double a3) {
    return a1 * cos(phi) + a2 * cos(2 * phi) + a3 * cos(3 * phi);
}

static double harmonic_bond(const vec3 *x) {
    return 30 * pow(length(x, I, J) - 1.2, 2);
}

static double fene_bond(const vec3 *x) {
    double r = length(x, I, J);
    return -0.5 * 30 * 1.8 * 1.8 * log(1 - pow(r / 1.8, 2)) +
           4 * 0.7 * (pow(1.3 / r, 12) - pow(1.3 / r, 6)) + 0.7;
}

static double morse_bond(const vec3 *x) {
    return 80 * pow(1 - exp(-1.9 * (length(x, I, J) - 1.2)), 2);
}

static double class2_bond(const vec3 *x) {
    double d = length(x, I, J) - 1.2;
    return 30 * pow(d, 2) - 50 * pow(d, 3) + 70 * pow(d, 4);
}

static double harmonic_angle(const vec3 *x) {
    return 60 * pow(angle(x, I, J, K) - 104 * DEGREE, 2);
}

static double charmm_angle(const vec3 *x) {
    return harmonic_angle(x) + 11 * pow(length(x, I, K) - 2.5, 2);
}

static double cosine_angle(const vec3 *x) {
    return 3 * (1 + cos(angle(x, I, J, K)));
}

static double cosine_squared_angle(const vec3 *x) {
    return 70 * pow(cos(angle(x, I, J, K)) - cos(104 * DEGREE), 2);
}

static double class2_angle(const vec3 *x) {
    double t = angle(x, I, J, K) - 104 * DEGREE, ij = length(x, I, J), jk = length(x, J, K);
    return 40 * pow(t, 2) - 7 * pow(t, 3) - 9 * pow(t, 4) + 6 * (ij - 1.5) * (jk - 1.1) +
           10 * (ij - 1.6) * t + 4 * (jk - 1.2) * t;
}

static double opls_dihedral(const vec3 *x) {
    double phi = torsion(x);
    return 0.5 * (1.7 * (1 + cos(phi)) - 0.4 * (1 - cos(2 * phi)) + 2.3 * (1 + cos(3 * phi)) +
                  0.6 * (1 - cos(4 * phi)));
}

/* With half of the 1-4 term. */
static double charmm_dihedral(const vec3 *x) {
    double r = length(x, I, L);
    return 0.7 * (1 + cos(2 * torsion(x) - 75 * DEGREE)) +
           0.5 * (4 * 0.3 * (pow(3.1 / r, 12) - pow(3.1 / r, 6)) + 0.4 * -0.6 / r);
}

static double charmmfsw_dihedral(const vec3 *x) {
    return charmm_dihedral(x) +
           0.5 * 4 * 0.3 * (pow(3.1, 6) / pow(4 * 5, 3) - pow(3.1, 12) / pow(4 * 5, 6));
}

static double harmonic_torsion(const vec3 *x) {
    return 1.4 * (1 - cos(3 * torsion(x)));
}

static double fourier_dihedral(const vec3 *x) {
    return 0.5 * (1 + cos(torsion(x) - 20 * DEGREE)) +
           0.8 * (1 + cos(4 * torsion(x) + 47.5 * DEGREE));
}

static double multi_harmonic_dihedral(const vec3 *x) {
    double c = cos(torsion(x));
    return 1.7 - 4.5 * c + 0.8 * pow(c, 2) + 7 * pow(c, 3) + 0.3 * pow(c, 4);
}

static double class2_dihedral(const vec3 *x) {
    double phi = torsion(x), ij = length(x, I, J), kl = length(x, K, L);
    double ijk = angle(x, I, J, K), jkl = angle(x, J, K, L);
    return 0.7 * (1 - cos(phi - 15 * DEGREE)) + 0.3 * (1 - cos(2 * phi - 40 * DEGREE)) -
           0.2 * (1 - cos(3 * phi + 20 * DEGREE)) +
           (length(x, J, K) - 1.5) * series(phi, -2, 1, 0.5) +
           (ij - 1.1) * series(phi, 0.2, 0.1, -0.3) + (kl - 1.6) * series(phi, 0.4, 0.6, -0.1) +
           (ijk - 100 * DEGREE) * series(phi, 0.3, -0.2, 0.1) +
           (jkl - 120 * DEGREE) * series(phi, -0.5, 0.4, 0.2) -
           6 * (ijk - 95 * DEGREE) * (jkl - 125 * DEGREE) * cos(phi) + 3 * (ij - 1.2) * (kl - 1.7);
}

static double harmonic_improper(const vec3 *x) {
    return 30 * pow(fabs(torsion(x)) - 35 * DEGREE, 2);
}

static double class2_improper(const vec3 *x) {
    double chi = (elevation(x, I, K, L) + elevation(x, K, L, I) + elevation(x, L, I, K)) / 3;
    double ijk = angle(x, I, J, K) - 100 * DEGREE, ijl = angle(x, I, J, L) - 110 * DEGREE,
           kjl = angle(x, K, J, L) - 120 * DEGREE;
    return 7.5 * pow(chi - 10 * DEGREE, 2) + ijk * kjl + 2 * ijk * ijl - 3 * ijl * kjl;
}

typedef struct {
    TermKind kind;
    const char *style;
    double (*energy)(const vec3 *x);
    const char *coefficients[6];
} StyleCase;

static const StyleCase cases[] = {
    {BONDS, "harmonic", harmonic_bond, {"30 1.2"}},
    {BONDS, "fene", fene_bond, {"30 1.8 0.7 1.3"}},
    {BONDS, "morse", morse_bond, {"80 1.9 1.2"}},
    {BONDS, "class2", class2_bond, {"1.2 30 -50 70"}},
    {ANGLES, "harmonic", harmonic_angle, {"60 104"}},
    {ANGLES, "charmm", charmm_angle, {"60 104 11 2.5"}},
    {ANGLES, "cosine", cosine_angle, {"3"}},
    {ANGLES, "cosine/squared", cosine_squared_angle, {"70 104"}},
    {ANGLES, "class2", class2_angle, {"104 40 -7 -9", "bb 6 1.5 1.1", "ba 10 4 1.6 1.2"}},
    {DIHEDRALS, "opls", opls_dihedral, {"1.7 -0.4 2.3 0.6"}},
    {DIHEDRALS, "charmm", charmm_dihedral, {"0.7 2 75 0.5"}},
    {DIHEDRALS, "charmmfsw", charmmfsw_dihedral, {"0.7 2 75 0.5"}},
    {DIHEDRALS, "harmonic", harmonic_torsion, {"1.4 -1 3"}},
    {DIHEDRALS, "fourier", fourier_dihedral, {"2 0.5 1 20 0.8 4 -47.5"}},
    {DIHEDRALS, "multi/harmonic", multi_harmonic_dihedral, {"1.7 -4.5 0.8 7 0.3"}},
    {DIHEDRALS,
     "class2",
     class2_dihedral,
     {"0.7 15 0.3 40 -0.2 -20", "mbt -2 1 0.5 1.5", "ebt 0.2 0.1 -0.3 0.4 0.6 -0.1 1.1 1.6",
      "at 0.3 -0.2 0.1 -0.5 0.4 0.2 100 120", "aat -6 95 125", "bb13 3 1.2 1.7"}},
    {IMPROPERS, "harmonic", harmonic_improper, {"30 35"}},
    {IMPROPERS, "cvff", harmonic_torsion, {"1.4 -1 3"}},
    {IMPROPERS, "class2", class2_improper, {"7.5 10", "aa 1 2 -3 100 110 120"}},
};
#define ONE_MORE(name, potential, Coefficients) +1 /* NOLINT(bugprone-macro-parentheses) */
_Static_assert(COUNT_OF(cases) == 0 BONDED_STYLES(ONE_MORE), "each style has a case");

/* Only the bond i-j has type 1, and only the angle i-j-k. No pair is left to the pair style. */
static Interpreter *molecule_at(const vec3 *x, Side side) {
    char *data = memory_printf(
        "chain\n\n4 atoms\n3 bonds\n1 angles\n1 dihedrals\n1 impropers\n1 atom types\n"
        "2 bond types\n1 angle types\n1 dihedral types\n1 improper types\n"
        "0 14 xlo xhi\n0 15 ylo yhi\n0 16 zlo zhi\n2 -3 1 xy xz yz\n\nMasses\n\n1 1\n\nAtoms\n\n"
        "1 1 1 0.4 %g %g %g\n2 1 1 0 %g %g %g\n3 1 1 0 %g %g %g\n4 1 1 -0.6 %g %g %g\n\n"
        "Bonds\n\n1 1 1 2\n2 2 2 3\n3 2 3 4\n\nAngles\n\n1 1 1 2 3\n\n"
        "Dihedrals\n\n1 1 1 2 3 4\n\nImpropers\n\n1 1 1 2 3 4\n",
        x[I].x, x[I].y, x[I].z, x[J].x, x[J].y, x[J].z, x[K].x, x[K].y, x[K].z, x[L].x, x[L].y,
        x[L].z);
    write_file("chain.data", data);
    free(data);
    Interpreter *interpreter = interpreter_new();
    Placement *placement = &interpreter->script.simulation.placement;
    placement_set_mode(placement, side == HOST ? MODE_CPU : MODE_HOMOGENEOUS);
    interpreter_say(interpreter,
                    "atom_style full\nread_data chain.data\n"
                    "pair_style lj/charmm/coul/charmm 4 5\npair_coeff 1 1 1 1 0.3 3.1\n");
    return interpreter;
}

/* As a hybrid, so that the other types can be `none`. */
static void set_style(Interpreter *interpreter, const StyleCase *style) {
    const char *kind = kind_names[style->kind];
    char line[200];
    snprintf(line, sizeof line, "%s_style hybrid %s\n%s_coeff * none\n", kind, style->style, kind);
    interpreter_say(interpreter, line);
    for (int set = 0; set < COUNT_OF(style->coefficients) && style->coefficients[set]; set++) {
        snprintf(line, sizeof line, "%s_coeff 1 %s %s\n", kind, style->style,
                 style->coefficients[set]);
        interpreter_say(interpreter, line);
    }
}

/* Minus the energy's slope as each atom moves along `axis` at its `speed`. */
static double descent(const StyleCase *style, int axis, const double *speed) {
    const double h = 1e-5;
    vec3 ahead[4], behind[4];
    for (int atom = I; atom <= L; atom++) {
        ahead[atom] = behind[atom] = places[atom];
        ahead[atom].at[axis] += h * speed[atom];
        behind[atom].at[axis] -= h * speed[atom];
    }
    return (style->energy(behind) - style->energy(ahead)) / (2 * h);
}

static void check_tally(Simulation *simulation, const StyleCase *style) {
    static const int rows[] = {0, 1, 2, 0, 0, 1}, columns[] = {0, 1, 2, 1, 2, 2};
    const double *tally = array_read(&simulation->tally, HOST);
    assert_near(tally[ENERGY_BOND + style->kind] + tally[ENERGY_VDW] + tally[ENERGY_COULOMB],
                style->energy(places), 1e-11);
    for (int c = 0; c < TENSOR_SIZE; c++) {
        double strain[4];
        for (int atom = I; atom <= L; atom++)
            strain[atom] = places[atom].at[rows[c]];
        assert_near(tally[VIRIAL + c], descent(style, columns[c], strain), 1e-6);
    }
}

/* Two tiny steps from rest: the velocities hold the forces of the step that tallies nothing. */
TEST_ON_TARGETS(each_style_follows_its_formula) {
    for (const StyleCase *style = cases; style < cases + COUNT_OF(cases); style++) {
        Interpreter *interpreter = molecule_at(places, side);
        Atoms *atoms = &interpreter->script.simulation.system.atoms;
        set_style(interpreter, style);
        interpreter_say(interpreter, "fix move all nve\ntimestep 5e-10\nrun 2\n");
        check_tally(&interpreter->script.simulation, style);
        for (int atom = I; atom <= L; atom++) {
            const vec3 *velocity = interpreter_atom(interpreter, &atoms->velocity, atom + 1);
            double speed[4] = {0};
            speed[atom] = 1;
            for (int axis = 0; axis < 3; axis++)
                assert_near(velocity->at[axis] / 1e-9, descent(style, axis, speed), 1e-6);
        }
        interpreter_free(interpreter);
    }
}

/* A run refuses a force or an energy that is not finite. */
TEST(atoms_in_line_have_finite_forces) {
    const vec3 line[4] = {{{1, 1, 1}}, {{2, 1, 1}}, {{3, 1, 1}}, {{4, 1, 1}}};
    for (const StyleCase *style = cases; style < cases + COUNT_OF(cases); style++) {
        Interpreter *interpreter = molecule_at(line, HOST);
        set_style(interpreter, style);
        assert_true(interpreter_run(interpreter, "run 0\n"));
        interpreter_free(interpreter);
    }
}

/* The bond i-j is 1.354 long. */
TEST_ON_TARGETS(a_long_fene_bond_warns_and_then_stops_the_run) {
    Interpreter *interpreter = molecule_at(places, side);
    interpreter_say(interpreter, "bond_style fene\nbond_coeff * 30 2 0 1\n");
    assert_null(strstr(interpreter_say(interpreter, "run 0\n"), "FENE"));
    assert_non_null(strstr(interpreter_say(interpreter, "bond_coeff 1 30 0.68 0 1\nrun 0\n"),
                           "WARNING: FENE bond too long between atoms 1 and 2"));
    assert_refused(interpreter_run(interpreter, "bond_coeff 1 30 0.67 0 1\nrun 0\n"),
                   "between atoms 1 and 2 has been stretched");
    interpreter_free(interpreter);
}

TEST(faulty_coefficients_are_refused) {
    static const char *const faults[][2] = {
        {"bond_coeff 1 30 1\n", "put bond_style first"},
        {"bond_style harmonik\n", "did you mean 'harmonic'"},
        {"bond_style harmonic\nbond_coeff 1 30\n", "missing r0"},
        {"bond_style harmonic\nbond_coeff 1 30 1 2\n", "unexpected word '2'"},
        {"bond_style harmonic\nbond_coeff 1 30 1\nrun 0\n", "bond type 2 has no coefficients"},
        {"bond_style hybrid morse\nbond_coeff 1 harmonic 30 1\n", "not among the sub-styles"},
        {"angle_style class2\nangle_coeff 1 100 1 1 1\nrun 0\n", "angle type 1 has no 'bb'"},
        {"dihedral_style harmonic\ndihedral_coeff 1 1 0 2\n", "d must be 1 or -1"},
        {"dihedral_style charmm\ndihedral_coeff 1 1 2 0 1\nspecial_bonds amber\nrun 0\n",
         "count twice"},
    };
    for (int k = 0; k < COUNT_OF(faults); k++) {
        Interpreter *interpreter = molecule_at(places, HOST);
        assert_refused(interpreter_run(interpreter, faults[k][0]), faults[k][1]);
        interpreter_free(interpreter);
    }
}

TEST(coefficients_survive_a_data_file) {
    Interpreter *interpreter = molecule_at(places, HOST);
    interpreter_say(interpreter, "improper_style class2\nimproper_coeff 1 7.5 10\n"
                                 "improper_coeff 1 aa 1 2 -3 100 110 120\nwrite_data out.data\n");
    interpreter_free(interpreter);
    interpreter = interpreter_new();
    interpreter_say(interpreter, "atom_style full\npair_style lj/charmm/coul/charmm 4 5\n"
                                 "improper_style class2\nread_data out.data\nrun 0\n");
    const double *tally = array_read(&interpreter->script.simulation.tally, HOST);
    assert_near(tally[ENERGY_IMPROPER], class2_improper(places), 1e-11);
    interpreter_free(interpreter);
}

TEST(style_zero_keeps_an_equilibrium_unless_it_ignores_coefficients) {
    Interpreter *interpreter = molecule_at(places, HOST);
    const Bonded *bonded = interpreter->script.simulation.bonded;
    double value = 0;
    interpreter_say(interpreter, "angle_style zero\nangle_coeff * 90\n"
                                 "bond_style zero nocoeff\nbond_coeff * 30 1.2\n");
    assert_true(bonded_equilibrium(bonded, ANGLES, 1, &value));
    assert_near(value, M_PI / 2, 1e-15);
    assert_refused(bonded_equilibrium(bonded, BONDS, 2, &value), "bond type 2");
    interpreter_free(interpreter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_TARGETS(each_style_follows_its_formula),
        cmocka_unit_test(atoms_in_line_have_finite_forces),
        ON_TARGETS(a_long_fene_bond_warns_and_then_stops_the_run),
        cmocka_unit_test(faulty_coefficients_are_refused),
        cmocka_unit_test(coefficients_survive_a_data_file),
        cmocka_unit_test(style_zero_keeps_an_equilibrium_unless_it_ignores_coefficients),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
