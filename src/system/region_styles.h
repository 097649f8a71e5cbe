/* The styles and keywords of the `region` command, for region.c. */
#pragma once

#include "system/region.h"

/* Reads the words from the style on into a zeroed region. */
bool region_read(Region *region, Words *words, const RegionSetting *setting);
/* Sets the shape and the bounds of a simple region from the numbers in its `lengths`. */
bool region_build(Region *region);
