/* Bond orders. The raw order B' depends on the bond's length alone. The corrected order B also
 * depends on S', the sum of the raw orders at each of the two atoms. */
#pragma once

#include "pair/reaxff/bonded/curves.h"
#include "pair/reaxff/model.h"

/* An order with its pi and double pi parts, or the slopes of something by those three. The sigma
 * part is what they leave of the whole. */
typedef struct {
    double whole, pi, pipi;
} Orders;

typedef struct ALIGNED(16) {
    Orders value, by_length;
} RawOrders;

/* exp(rate (r / radius)^power) */
PHYSICS Sloped raw_order_part(bool exists, double rate, double power, double radius, double r) {
    if (!exists)
        return sloped(0, 0);
    double exponent = rate * quick_power(r * quick_inverse(radius), power),
           value = quick_exp(exponent);
    return sloped(value, value * exponent * power * quick_inverse(r));
}

/* B' = (1 + c) sigma' + pi' + pipi' - c, where c is the least order. Where that would be negative
 * there is no bond, and all is 0. */
PHYSICS RawOrders raw_orders(const ReaxGlobals *g, const ReaxBond *p, double r) {
    double c = g->least_bond_order;
    Sloped sigma = raw_order_part(p->has_sigma, p->p_bo1, p->p_bo2, p->r_sigma, r);
    Sloped pi = raw_order_part(p->has_pi, p->p_bo3, p->p_bo4, p->r_pi, r);
    Sloped pipi = raw_order_part(p->has_pipi, p->p_bo5, p->p_bo6, p->r_pipi, r);
    RawOrders none = {{0, 0, 0}, {0, 0, 0}};
    RawOrders raw = {{(1 + c) * sigma.value + pi.value + pipi.value - c, pi.value, pipi.value},
                     {(1 + c) * sigma.slope + pi.slope + pipi.slope, pi.slope, pipi.slope}};
    return raw.value.whole < 0 ? none : raw;
}

/* What the corrections need of an atom: S', and exp(-p_boc1 D') and exp(-p_boc2 D'), where
 * D' = S' - valence. */
typedef struct {
    double total, decay1, decay2;
} RawTotal;

PHYSICS RawTotal raw_total_of(const ReaxGlobals *g, const ReaxType *type, double total) {
    double excess = total - type->valence;
    RawTotal raw = {total, quick_exp(-g->p_boc1 * excess), quick_exp(-g->p_boc2 * excess)};
    return raw;
}

/* A factor of a bond order, with the slopes of its logarithm by each atom's S'. */
typedef struct {
    double value, log_by_total[2];
} OrderFactor;

typedef struct {
    OrderFactor f1, f45;
    double log_f45_by_order; /* by B' */
} OrderCorrection;

/* f1, the mean over both atoms of (valence + f2) / (valence + f2 + f3). */
PHYSICS OrderFactor overcoordination_factor(const ReaxGlobals *g, const ReaxType *const type[2],
                                            const RawTotal total[2]) {
    double decay2 = total[0].decay2 + total[1].decay2;
    double f2 = total[0].decay1 + total[1].decay1;
    double f3 = -quick_log(decay2 / 2) * quick_inverse(g->p_boc2);
    double f1 = 0, by_f2 = 0, by_f3 = 0;
    for (int k = 0; k < 2; k++) {
        double inverse = quick_inverse(type[k]->valence + f2 + f3);
        double half_ratio = (type[k]->valence + f2) * inverse / 2;
        f1 += half_ratio;
        by_f2 += f3 * inverse * inverse / 2;
        by_f3 -= half_ratio * inverse;
    }
    double by_decay1 = -g->p_boc1 * by_f2 * quick_inverse(f1);
    double by_decay2 = by_f3 * quick_inverse(decay2 * f1);
    OrderFactor factor = {f1,
                          {by_decay1 * total[0].decay1 + by_decay2 * total[0].decay2,
                           by_decay1 * total[1].decay1 + by_decay2 * total[1].decay2}};
    return factor;
}

/* f45 is the product over both atoms of
 * 1 / (1 + exp(p_boc5 - p_boc3 (p_boc4 B'^2 - (S' - valence_boc)))). */
PHYSICS OrderCorrection order_correction(const ReaxGlobals *g, const ReaxBond *p,
                                         const ReaxType *const type[2], const RawTotal total[2],
                                         double raw_order) {
    OrderCorrection c = {{1, {0, 0}}, {1, {0, 0}}, 0};
    if (p->corrects_overcoordination)
        c.f1 = overcoordination_factor(g, type, total);
    if (!p->corrects_one_three)
        return c;
    for (int k = 0; k < 2; k++) {
        double excess = total[k].total - type[k]->valence_boc;
        double f4 = quick_inverse(
            1 + quick_exp(p->p_boc5 - p->p_boc3 * (p->p_boc4 * squared(raw_order) - excess)));
        c.f45.value *= f4;
        c.f45.log_by_total[k] = -p->p_boc3 * (1 - f4);
        c.log_f45_by_order -= 2 * p->p_boc4 * raw_order * c.f45.log_by_total[k];
    }
    return c;
}

/* B = B' f1 f45, and each pi part is its raw value times f1^2 f45. */
PHYSICS Orders apply_correction(const OrderCorrection *c, Orders raw) {
    double factor = c->f1.value * c->f45.value, pi_factor = factor * c->f1.value;
    Orders orders = {raw.whole * factor, raw.pi * pi_factor, raw.pipi * pi_factor};
    return orders;
}

/* A corrected order, or any part of one, counts only from 1e-10 up. */
PHYSICS double clipped_order(double order) {
    return order < 1e-10 ? 0 : order;
}

PHYSICS Orders clipped_orders(Orders order) {
    Orders clipped = {clipped_order(order.whole), clipped_order(order.pi),
                      clipped_order(order.pipi)};
    return clipped;
}

/* The slopes of the energy by a bond's length, with S' held fixed, and by each atom's S'. */
typedef struct {
    double by_length, by_total[2];
} RawSlopes;

/* The chain rule through the correction. */
PHYSICS RawSlopes uncorrect_slopes(const OrderCorrection *c, const RawOrders *raw,
                                   Orders by_order) {
    Orders by_raw = apply_correction(c, by_order);
    double whole = by_raw.whole * raw->value.whole;
    double pi = by_raw.pi * raw->value.pi + by_raw.pipi * raw->value.pipi;
    double by_log_f1 = whole + 2 * pi, by_log_f45 = whole + pi;
    RawSlopes slopes;
    slopes.by_length = (by_raw.whole + by_log_f45 * c->log_f45_by_order) * raw->by_length.whole +
                       by_raw.pi * raw->by_length.pi + by_raw.pipi * raw->by_length.pipi;
    for (int k = 0; k < 2; k++)
        slopes.by_total[k] =
            by_log_f1 * c->f1.log_by_total[k] + by_log_f45 * c->f45.log_by_total[k];
    return slopes;
}
