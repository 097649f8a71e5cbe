#include "md/fix_styles.h"

const FixStyle minimizer_fixes[] = {{0}};
