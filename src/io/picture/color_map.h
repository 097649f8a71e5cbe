/* A map from numbers to colours, as `dump_modify amap` gives it. */
#pragma once

#include "io/picture/color.h"

typedef struct {
    double low, high;
} Interval;

typedef struct {
    Interval values; /* a continuous map has only `low` */
    Color color;
} ColorMapEntry;

/* `min` and `max` are held as infinities. The owner frees `entries`. */
typedef struct {
    Interval range;
    enum { MAP_CONTINUOUS, MAP_DISCRETE, MAP_SEQUENTIAL } kind;
    bool is_fractional;
    double bin_width;
    ColorMapEntry *entries;
    int count;
} ColorMap;

/* From blue for the least value to red for the greatest. */
ColorMap color_map_default(void);
/* Replaces the map by the one that the words give. */
bool color_map_read(ColorMap *map, Words *words, const Palette *palette);
/* `found` spans the values of everything that is drawn. */
Color color_map_apply(const ColorMap *map, Interval found, double value);
