/* The barostat of Shinoda, Shiga and Mikami (Phys. Rev. B 69, 134103, 2004): the equations of
 * Martyna, Tobias and Klein (J. Chem. Phys. 101, 4177, 1994) with the strain energy of Parrinello
 * and Rahman. For the strain rate W of the cell h, with n driven axes and N atoms,
 *
 *     M dW/dt = V (P - p) - h S h^T + tr(K) / (n N),      dv/dt = F / m - (W + tr(W) / (n N)) v.
 *
 * K is the sum of m v (x) v, and both traces run over the driven axes. The target stress t has the
 * hydrostatic part p, and S = V0 h0^-1 (t - p) h0^-T holds the rest, for a reference cell h0.
 * Stresses are in energy / volume here. */
#pragma once

#include "md/chain.h"
#include "md/dilation.h"
#include "md/ramp.h"

typedef struct {
    Ramp stress[TENSOR_SIZE]; /* set for the driven components, 0 for the others */
    CellFreedom cell;
    bool coupled[3];    /* these axes feel their mean pressure */
    bool isotropic;     /* all axes are coupled, and no tilt is driven */
    bool deviatoric;    /* whether there is a strain energy */
    bool mtk;           /* whether the terms in 1 / N are included */
    int axis_count;     /* n */
    int driven_count;   /* axes and tilts */
    int reset_interval; /* steps between changes of the reference cell; 0: never */
    ChainSettings chain;
} BarostatSettings;

typedef struct {
    Triangle rate;   /* W, 1 / time */
    Triangle strain; /* the integral of W */
    Triangle mass;   /* M by component, energy time^2 */
    Chain chain;
    double hydrostatic;         /* p */
    Triangle reference_stress;  /* S, symmetric */
    Triangle reference_inverse; /* h0^-1 */
    double reference_volume;    /* V0; 0 before the first run */
    double mtk_weight;          /* 1 / (n N), or 0 to leave those terms out */
} Barostat;

PHYSICS bool barostat_drives(const BarostatSettings *settings, int component) {
    return settings->cell.motion[component] == CELL_DRIVEN;
}

/* A bit for each driven component. */
PHYSICS unsigned barostat_components(const BarostatSettings *settings) {
    unsigned components = 0;
    for (int k = 0; k < TENSOR_SIZE; k++)
        components |= barostat_drives(settings, k) ? 1U << k : 0U;
    return components;
}

PHYSICS void barostat_set_reference(Barostat *barostat, const Box *box) {
    barostat->reference_inverse = triangle_inverse(cell_matrix(box));
    barostat->reference_volume = box_volume(box);
}

/* Sets p and S for a point of the run. */
PHYSICS void barostat_aim(Barostat *barostat, const BarostatSettings *settings, double progress) {
    Triangle target;
    for (int k = 0; k < TENSOR_SIZE; k++)
        target.at[k] = ramp_at(&settings->stress[k], progress);
    barostat->hydrostatic =
        (target.at[XX] + target.at[YY] + target.at[ZZ]) / int_max(settings->axis_count, 1);
    if (!settings->deviatoric)
        return;
    for (int axis = 0; axis < 3; axis++)
        target.at[axis] -= barostat->hydrostatic;
    barostat->reference_stress = triangle_scale(
        barostat->reference_volume, triangle_transform(barostat->reference_inverse, target));
}

/* V P, with each coupled axis given their mean. */
PHYSICS Triangle barostat_load(const BarostatSettings *settings, const Triangle *kinetic,
                               const double *virial) {
    Triangle load;
    for (int k = 0; k < TENSOR_SIZE; k++)
        load.at[k] = kinetic->at[k] + virial[k];
    double sum = 0, count = 0;
    for (int axis = 0; axis < 3; axis++) {
        sum += settings->coupled[axis] ? load.at[axis] : 0;
        count += settings->coupled[axis];
    }
    for (int axis = 0; axis < 3; axis++)
        if (settings->coupled[axis])
            load.at[axis] = sum / count;
    return load;
}

PHYSICS double barostat_driven_trace(const BarostatSettings *settings, const Triangle *matrix) {
    double trace = 0;
    for (int axis = 0; axis < 3; axis++)
        trace += barostat_drives(settings, axis) ? matrix->at[axis] : 0;
    return trace;
}

/* Advances W by half of `timestep`, under the load V P and the trace of K. */
PHYSICS void barostat_kick(Barostat *barostat, const BarostatSettings *settings, const Box *box,
                           const Triangle *load, double kinetic_trace, double timestep) {
    Triangle strain_force = triangle_transform(cell_matrix(box), barostat->reference_stress);
    double normal = barostat->mtk_weight * kinetic_trace - barostat->hydrostatic * box_volume(box);
    double brake = 1 - timestep * barostat->chain.drag / settings->chain.loops;
    for (int k = 0; k < TENSOR_SIZE; k++)
        if (barostat_drives(settings, k)) {
            double force = load->at[k] - strain_force.at[k] + (k <= ZZ ? normal : 0);
            barostat->rate.at[k] += timestep / 2 * force / barostat->mass.at[k];
            barostat->rate.at[k] *= brake;
        }
}

/* What half a step does to velocities: a shear between two scalings. */
PHYSICS Triangle barostat_velocity_map(const Barostat *barostat, const BarostatSettings *settings,
                                       double timestep) {
    double mtk_rate = barostat->mtk_weight * barostat_driven_trace(settings, &barostat->rate);
    Triangle scaling = triangle_diagonal(0);
    Triangle shear = triangle_scale(-timestep / 2, barostat->rate);
    for (int axis = 0; axis < 3; axis++) {
        scaling.at[axis] = exp(-timestep / 4 * (barostat->rate.at[axis] + mtk_rate));
        shear.at[axis] = 1;
    }
    return triangle_product(scaling, triangle_product(shear, scaling));
}

PHYSICS double barostat_twice_kinetic(const Barostat *barostat) {
    double sum = 0;
    for (int k = 0; k < TENSOR_SIZE; k++)
        sum += barostat->mass.at[k] * barostat->rate.at[k] * barostat->rate.at[k];
    return sum;
}

/* Half a step of the barostat's own chain. */
PHYSICS void barostat_thermalise(Barostat *barostat, const BarostatSettings *settings,
                                 double timestep) {
    double scale = chain_half_step(&barostat->chain, settings->chain, timestep,
                                   barostat_twice_kinetic(barostat));
    barostat->rate = triangle_scale(scale, barostat->rate);
}

/* tr(S h h^T) / 2, as LAMMPS reports it. In a tilted box this differs from tr(S h^T h) / 2, the
 * potential of the force h S h^T. */
PHYSICS double barostat_strain_energy(const Barostat *barostat, const Box *box) {
    Triangle square = triangle_transform(cell_matrix(box), triangle_diagonal(1));
    double energy = 0;
    for (int k = 0; k < TENSOR_SIZE; k++)
        energy += (k <= ZZ ? 0.5 : 1) * barostat->reference_stress.at[k] * square.at[k];
    return energy;
}

/* The barostat's share of the conserved energy. As in LAMMPS, the chain is credited with every
 * driven component, even where an isotropic barostat has it aim for one. */
PHYSICS double barostat_energy(const Barostat *barostat, const BarostatSettings *settings,
                               const Box *box) {
    return barostat_twice_kinetic(barostat) / 2 +
           barostat->hydrostatic * (box_volume(box) - barostat->reference_volume) +
           barostat_strain_energy(barostat, box) +
           chain_energy(&barostat->chain, settings->chain, settings->driven_count);
}
