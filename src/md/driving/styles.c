#include "md/fix_styles.h"

const FixStyle driving_fixes[] = {{0}};
