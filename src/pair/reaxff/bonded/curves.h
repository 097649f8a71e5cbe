/* The curves that several of the bonded terms are made of. */
#pragma once

#include "base/portable.h"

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

/* x^p, for x > 0. It is faster than pow, whose last bit is not needed. */
PHYSICS double raised(double x, double p) {
    return exp(p * log(x));
}

/* 1 / (1 + weight exp(rate x)) */
PHYSICS Sloped logistic(double weight, double rate, double x) {
    double value = 1 / (1 + weight * exp(rate * x));
    return sloped(value, -rate * value * (1 - value));
}

/* (2 + exp(p x)) / (1 + exp(p x) + exp(q x)) */
PHYSICS Sloped plateau(double p, double q, double x) {
    double a = exp(p * x), b = exp(q * x), inverse = 1 / (1 + a + b), value = (2 + a) * inverse;
    return sloped(value, (p * a - value * (p * a + q * b)) * inverse);
}

/* Unlike fmin and fmax, these pass a NaN on. */
PHYSICS double at_least(double x, double least) {
    return x < least ? least : x;
}

PHYSICS double clamped_cosine(double cosine) {
    return cosine > 1 ? 1 : at_least(cosine, -1);
}
