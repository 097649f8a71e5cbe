#include "io/picture/color_map.h"

#include "base/memory.h"

enum { MOST_ENTRIES = 10000 };

ColorMap color_map_default(void) {
    ColorMapEntry *entries = memory_zeroed(2, sizeof *entries);
    entries[0] = (ColorMapEntry){{.low = -INFINITY}, vec3_of(0, 0, 1)};
    entries[1] = (ColorMapEntry){{.low = INFINITY}, vec3_of(1, 0, 0)};
    return (ColorMap){.range = {-INFINITY, INFINITY}, .entries = entries, .count = 2};
}

static bool read_value(Words *words, double *value) {
    *value = words_accept(words, "min") ? -INFINITY : words_accept(words, "max") ? INFINITY : 0;
    return isinf(*value) || words_number(words, "amap value", value);
}

static bool read_entries(ColorMap *map, Words *words, const Palette *palette) {
    for (ColorMapEntry *entry = map->entries; entry < map->entries + map->count; entry++) {
        TRY(map->kind == MAP_SEQUENTIAL || read_value(words, &entry->values.low));
        TRY(map->kind != MAP_DISCRETE || read_value(words, &entry->values.high));
        TRY(palette_read_color(palette, words, &entry->color));
        if (map->kind == MAP_CONTINUOUS && entry > map->entries &&
            entry->values.low <= entry[-1].values.low)
            return FAIL("the values of a continuous amap must rise, but %g follows %g",
                        entry->values.low, entry[-1].values.low);
    }
    Interval first = map->entries[0].values, last = map->entries[map->count - 1].values;
    if (map->kind == MAP_CONTINUOUS && !(first.low == -INFINITY && last.low == INFINITY))
        return FAIL("the entries of a continuous amap must begin with min and end with max");
    return map->kind != MAP_DISCRETE || (last.low == -INFINITY && last.high == INFINITY) ||
           FAIL("the last entry of a discrete amap must be from min to max");
}

bool color_map_read(ColorMap *map, Words *words, const Palette *palette) {
    static const char *const styles[] = {"ca", "cf", "da", "df", "sa", "sf", NULL};
    ColorMap given = {0};
    int style = 0;
    TRY(read_value(words, &given.range.low) && read_value(words, &given.range.high));
    if (given.range.low >= given.range.high)
        return FAIL("the range of amap must rise, not go from %g to %g", given.range.low,
                    given.range.high);
    TRY(words_choice(words, "amap style", styles, &style));
    given.kind = style / 2;
    given.is_fractional = style % 2;
    TRY((given.kind == MAP_SEQUENTIAL ? words_positive : words_number)(words, "amap bin width",
                                                                       &given.bin_width));
    TRY(words_int(words, "the number of amap entries", 1, MOST_ENTRIES, &given.count));
    given.entries = memory_zeroed((size_t)given.count, sizeof *given.entries);
    bool ok = read_entries(&given, words, palette);
    free(ok ? map->entries : given.entries);
    if (ok)
        *map = given;
    return ok;
}

static double within(Interval range, double value) {
    return fmin(fmax(value, range.low), range.high);
}

static Color blend(const ColorMap *map, Interval range, double value) {
    const ColorMapEntry *upper = map->entries + 1, *last = map->entries + map->count - 1;
    while (upper < last && upper->values.low < value)
        upper++;
    double low = upper == map->entries + 1 ? range.low : upper[-1].values.low;
    double high = upper == last ? range.high : upper->values.low;
    double share = high > low ? (value - low) / (high - low) : 0;
    return vec3_add_scaled(upper[-1].color, share, vec3_sub(upper->color, upper[-1].color));
}

Color color_map_apply(const ColorMap *map, Interval found, double value) {
    Interval range = {isinf(map->range.low) ? found.low : map->range.low,
                      isinf(map->range.high) ? found.high : map->range.high};
    value = within(range, value);
    if (map->is_fractional) {
        value = range.high > range.low ? (value - range.low) / (range.high - range.low) : 0;
        range = (Interval){0, 1};
    }
    if (map->kind == MAP_CONTINUOUS)
        return blend(map, range, value);
    if (map->kind == MAP_SEQUENTIAL) {
        double bin = fmod(floor((value - range.low) / map->bin_width), map->count);
        return map->entries[bin > 0 ? (int)bin : 0].color;
    }
    const ColorMapEntry *entry = map->entries;
    while (value < entry->values.low || value > entry->values.high)
        entry++;
    return entry->color;
}
