/* The curves that several of the bonded terms are made of. */
#pragma once

#include "accel/quick_math.h"

/* A function of one variable, at one point. */
typedef struct {
    double value, slope;
} Sloped;

PHYSICS Sloped sloped(double value, double slope) {
    Sloped result = {value, slope};
    return result;
}

PHYSICS double squared(double x) {
    return x * x;
}

/* 1 / (1 + weight exp(rate x)) */
PHYSICS Sloped logistic(double weight, double rate, double x) {
    double value = quick_inverse(1 + weight * quick_exp(rate * x));
    return sloped(value, -rate * value * (1 - value));
}

/* (2 + exp(p x)) / (1 + exp(p x) + exp(q x)) */
PHYSICS Sloped plateau(double p, double q, double x) {
    double a = quick_exp(p * x), b = quick_exp(q * x), inverse = quick_inverse(1 + a + b),
           value = (2 + a) * inverse;
    return sloped(value, (p * a - value * (p * a + q * b)) * inverse);
}

/* Unlike fmin and fmax, these pass a NaN on. */
PHYSICS double at_least(double x, double least) {
    return x < least ? least : x;
}

PHYSICS double clamped_cosine(double cosine) {
    return cosine > 1 ? 1 : at_least(cosine, -1);
}
